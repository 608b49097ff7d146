"""The learners in a world: textbook values, sums that can be checked by hand, and worlds that have no solution."""

import json
from dataclasses import replace

import numpy as np
import pytest

from mlexplorer.core.worksheet import Formula, Table
from mlexplorer.data.sources import source_named
from mlexplorer.data.worlds import World, worlds
from mlexplorer.engine.changes import SettingChange
from mlexplorer.engine.report import report
from mlexplorer.numerics import bellman
from mlexplorer.numerics.autodiff.gradients import worst_slope
from mlexplorer.numerics.episodes import play
from tests.helpers import demonstrated, finished, run_of, same_state

PLANNERS = [("value-iteration", {}), *(("policy-iteration", {"sweeps": sweeps}) for sweeps in (1, 10, "exact"))]
AGENTS = "value-iteration", "policy-iteration", "q-learning", "sarsa", "policy-gradient"


def tables(sheet):
    return [block for block in sheet if isinstance(block, Table)]


def after(data, model, steps, **options):
    """Straight from the learner, without the cost of curves."""
    run = run_of(data, model, **options)
    learner, task = run.stage.learner, run.stage.problem.task
    return learner.view(learner.advance(run.state, task, steps or learner.episodes), task)


@pytest.mark.parametrize(("model", "settings"), PLANNERS)
def test_planning_gives_the_textbooks_values(model, settings):
    result = report(finished("grid-4x3", model, **settings))
    assert result["values"][1][1] is None
    expected = [[0.812, 0.868, 0.918, 1], [0.762, np.nan, 0.660, -1], [0.705, 0.655, 0.611, 0.388]]
    np.testing.assert_allclose(np.array(result["values"], float), expected, atol=6e-4)
    assert result["policy"][2] == [["up"], ["left"], ["left"], ["left"]]
    jumps = report(finished("grid-5x5", model, **settings))
    np.testing.assert_allclose(jumps["values"][0], [22.0, 24.4, 22.0, 19.4, 17.5], atol=0.05)
    assert result["status"] == jumps["status"] == "converged"


def test_policy_iteration_first_values_the_random_policy():
    values = after("grid-5x5", "policy-iteration", 1, sweeps="exact").values()
    np.testing.assert_allclose(values[:5], [3.3, 8.8, 4.4, 5.3, 1.5], atol=0.05)


@pytest.mark.parametrize("model", ["value-iteration", "policy-iteration"])
def test_a_cells_backup_is_what_the_next_sweep_does(model):
    now, then = after("grid-4x3", model, 3), after("grid-4x3", model, 4)
    for cell in np.flatnonzero(now.mdp.active):
        *weighted, terms = tables(now.backup(cell))
        for _, _, p, r, value, term, _ in terms.rows:
            assert term == pytest.approx(float(p) * (float(r.replace("−", "-")) + value))
        sums = [q for q in terms.column("Q(s, a)") if q != ""]
        assert sum(sums) == pytest.approx(sum(terms.column("P × (r + γV)")))
        assert then.values()[cell] == pytest.approx(sum(weighted[0].column("π × Q")) if weighted else max(sums))


@pytest.mark.parametrize("model", ["q-learning", "sarsa"])
def test_the_update_shown_is_the_one_made(model):
    run = run_of("grid-4x3", model, unit="move", discount=0.9, exploration=0.5, warm_up=0)
    planned, explored = None, []
    for _ in range(300):
        before = run.snapshot().model
        shown = dict(tables(before.this_step())[0].rows)
        run.advance(1)
        now = run.snapshot().model
        move, q = now.trail()[-1], before.action_values()
        assert now.position == move.to
        assert planned in (None, move.action), "SARSA takes the action that it backed up"
        planned = run.state.chosen[0] if run.state.chosen else None
        if now.mdp.ends[move.to]:
            ahead = now.mdp.worth[move.to]
        else:
            ahead = q[move.to, planned] if model == "sarsa" else q[move.to].max()
        old = q[move.cell, move.action]
        expected = old + shown["rate α"] * (move.reward + 0.9 * ahead - old)
        assert now.action_values()[move.cell, move.action] == shown["new Q(s, a)"] == pytest.approx(expected)
        assert model == "sarsa" or move.exploratory or old == q[move.cell].max()
        explored.append(move.exploratory)
    assert 0.4 < np.mean(explored) < 0.6
    assert now.visits().sum() == 300 + now.episodes + (run.state.cell is not None)


@pytest.mark.parametrize("model", ["q-learning", "sarsa"])
def test_stepping_by_move_or_by_episode_learns_the_same(model):
    whole = after("grid-4x3", model, 30)
    assert same_state(whole.state, after("grid-4x3", model, whole.state.moves, unit="move").state)


@pytest.mark.parametrize("world", worlds())
def test_q_learning_comes_close_along_the_best_route_whatever_the_seed(world):
    for seed in range(3):
        model = after(world, "q-learning", None, seed=seed)
        route = list(model.best_route())
        np.testing.assert_allclose(model.values()[route], model.exact_values()[route], rtol=0.05)


def test_on_the_cliff_q_learning_takes_the_edge_and_sarsa_earns_more():
    bold, careful = (finished("cliff", model, episodes=500) for model in ("q-learning", "sarsa"))
    above_the_start = 24
    assert [run.model.policy()[above_the_start].argmax() for run in (bold, careful)] == [1, 0]
    assert careful.curves.series["train", "return"][200:].mean() > bold.curves.series["train", "return"][200:].mean()


def test_played_returns_average_to_the_policys_value():
    mdp = run_of("grid-4x3", "policy-gradient").stage.problem.task
    policy = (bellman.uniform(mdp) + bellman.solution(mdp, 0.9).policy) / 2
    played = play(replace(mdp, discount=0.9), policy, 5_000, 200, np.random.default_rng(0))
    assert played.returns[0].mean() == pytest.approx(bellman.evaluate(mdp, policy, 0.9)[mdp.start], abs=0.015)


def test_the_policy_loss_has_the_gradient_that_finite_differences_give():
    model = after(demonstrated("grid-4x3"), "policy-gradient", 5)
    agent, state, world = model.algorithm, model.state, model.mdp
    batch = agent.batch(state, world, np.random.default_rng(0))
    gradient = agent.gradient(state, batch, world)
    assert worst_slope(lambda p: agent.losses(p, batch, world)[0], gradient, state).error < 1e-7


@pytest.mark.parametrize("seed", range(2))
def test_demonstrations_rescue_the_maze_when_the_slider_moves(seed):
    run = run_of(demonstrated("maze"), "policy-gradient", imitation=0, seed=seed)
    run.finish()
    start, remedy = run.stage.problem.task.start, run.outcome.remedy
    best = run.snapshot().model.exact_values()[start]
    assert run.snapshot().model.values()[start] < 0.05 * best
    run.revise(run.experiment.with_change(SettingChange(step=run.step, setting=remedy.setting, value=remedy.value)))
    run.advance(150)
    assert run.snapshot().model.values()[start] > 0.8 * best


def test_pure_imitation_copies_even_a_bad_demonstration():
    world = source_named("grid-4x3").with_demonstration([(2, 0, 1), (2, 1, 1), (2, 2, 0), (1, 2, 1)])
    assert after(world, "policy-gradient", 100, imitation=1).policy()[6, 1] > 0.99  # straight into the -1


SEALED = source_named("grid-4x3").with_tile((1, 0), "wall").with_tile((2, 1), "wall")
UNSOLVABLE = [
    (source_named("grid-5x5").edit(discount=1), "no end"),
    (SEALED, "No end can be reached from (2, 0)"),
    (source_named("grid-4x3").with_tile((0, 0), "reward", 1), "no bound"),
    (source_named("grid-4x3").edit(step_cost=-0.1), "no bound"),
    (World(discount=1).with_tile((3, 3), "end", -1), "never ending"),
]


@pytest.mark.parametrize("model", AGENTS)
@pytest.mark.parametrize(("world", "said"), UNSOLVABLE)
def test_a_world_with_no_solution_is_explained_and_a_discount_mends_it(world, said, model):
    run = run_of(world, model)
    run.finish()
    assert run.outcome.status == "waiting"
    assert said in run.outcome.message
    run.revise(run.experiment.with_change(SettingChange(step=0, setting="discount", value=0.9)))
    run.advance(3)
    assert run.snapshot().scores["train"]
    json.dumps(report(run.snapshot()), allow_nan=False)


def test_an_end_that_is_out_of_reach_is_noted():
    last = finished(SEALED.edit(discount=0.9), "q-learning", episodes=100, decay=0)
    assert "No end can be reached from the start." in last.stage.notes
    assert last.model.values()[last.problem.task.start] == pytest.approx(-0.04 / (1 - 0.9), abs=1e-3)


def test_values_that_settle_in_the_wrong_place_are_not_called_converged():
    # The jump pays 5 and leads to a loss of 3 two moves later, which each sweep can put off by waiting.
    world = World(rows=1, columns=6, discount=1).with_tile((0, 1), "jump", 5, to=(0, 3)).with_tile((0, 2), "wall")
    world = world.with_tile((0, 3), "jump", 0, to=(0, 4)).with_tile((0, 4), "jump", -3, to=(0, 5))
    last = finished(world.with_tile((0, 5), "end"), "value-iteration")
    assert (last.model.exact_values()[0], last.outcome.status) == (2, "stopped")


def random_world(rng):
    rows, columns = rng.integers(1, 6, 2).tolist()
    numbers = {"step_cost": [0, 0.04, 1], "slip": [0, 0.2, 1], "discount": [0, 0.5, 0.9, 1, 1]}
    world = World(rows=rows, columns=columns, **{key: rng.choice(options) for key, options in numbers.items()})
    for cell in range(1, rows * columns):
        if rng.random() < 0.35:
            kind = str(rng.choice(["wall", "end", "end", "cliff", "reward", "jump"]))
            to = (0, 0) if kind == "jump" else None
            world = world.with_tile(divmod(cell, columns), kind, rng.choice([-5, -1, 0, 1]), to)
    return world


@pytest.mark.parametrize("seed", range(40))
def test_any_world_is_solved_or_explained(seed):
    world = random_world(np.random.default_rng(seed))
    for model in AGENTS:
        run = run_of(world, model)
        if run.stage.obstacle:
            assert world.discount == 1
            continue
        run.advance(10_000 if model.endswith("iteration") else 3)
        last = run.snapshot()
        json.dumps(report(last), allow_nan=False)
        assert any(isinstance(block, Formula) for block in last.model.this_step())
        if model.endswith("iteration"):
            assert last.outcome.status == "converged"
            np.testing.assert_allclose(last.model.values(), last.model.exact_values(), rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize(("model", "settings"), PLANNERS)
def test_planning_settles_where_the_best_values_are_all_zero_or_one_reward_dwarfs_the_rest(model, settings):
    idle = finished(World(bump_cost=1), model, **settings)
    assert idle.outcome.status == "converged"
    np.testing.assert_allclose(idle.model.values(), 0, atol=1e-5)
    steep = finished(source_named("grid-4x3").with_tile((1, 3), "end", -1e6), model, **settings)
    np.testing.assert_allclose(steep.model.values(), steep.model.exact_values(), atol=1e-3)
