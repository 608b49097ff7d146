"""Worlds as values, their rules against gymnasium's, and driving in them."""

import gymnasium
import numpy as np
import pytest

from mlexplorer.core.errors import InputError
from mlexplorer.core.worksheet import Table
from mlexplorer.data.sources import source_named
from mlexplorer.data.worlds import World, mdp_of
from mlexplorer.data.worlds.driving import MOST_MOVES, Drive
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.setups import experiment_on, objection
from mlexplorer.learners import learner_named
from tests.helpers import demonstrated, finished, run_of

UP, RIGHT, DOWN, LEFT = range(4)


def frozen_lake(size, slippery):
    lake = gymnasium.make("FrozenLake-v1", map_name=size, is_slippery=slippery).unwrapped
    world = World(rows=lake.nrow, columns=lake.ncol, slip=2 / 3 if slippery else 0)
    for at, mark in np.ndenumerate(lake.desc):
        if mark in b"HG":
            world = world.with_tile(at, "end", float(mark == b"G"))
    return world, lake.P, (3, 2, 1, 0)


def cliff_walking(slippery):
    table = gymnasium.make("CliffWalking-v1", is_slippery=slippery).unwrapped.P
    return source_named("cliff").edit(slip=2 / 3 if slippery else 0), table, (0, 1, 2, 3)


@pytest.mark.parametrize("slippery", [False, True])
@pytest.mark.parametrize("name", ["4x4", "8x8", "cliff"])
def test_transitions_agree_with_gymnasium(name, slippery):
    world, table, their_action = cliff_walking(slippery) if name == "cliff" else frozen_lake(name, slippery)
    mdp = mdp_of(world)
    assert mdp.active.sum() > 10
    for cell in np.flatnonzero(mdp.active):
        for action in range(4):
            theirs = {}
            for chance, *result in table[cell][their_action[action]]:
                theirs[tuple(result)] = theirs.get(tuple(result), 0) + chance
            # Gymnasium pays an end's worth with the move that reaches it.
            ours = {
                (b.to, b.reward + mdp.worth[b.to], mdp.ends[b.to]): b.probability for b in mdp.branches(cell, action)
            }
            assert ours == pytest.approx(theirs)


@pytest.mark.parametrize("model", ["value-iteration", "policy-iteration"])
@pytest.mark.parametrize("discount", [0.9, 1])
def test_values_agree_with_sweeps_over_gymnasiums_table(model, discount):
    world, table, _ = frozen_lake("4x4", slippery=True)
    values = np.zeros(16)
    for _ in range(1_000):
        values = [
            max(sum(p * (r + discount * values[to] * (not done)) for p, to, r, done in ways) for ways in row.values())
            for row in table.values()
        ]
    last = finished(world, model, discount=discount)
    active = last.problem.task.active
    assert last.outcome.status == "converged"
    np.testing.assert_allclose(last.model.values()[active], discount * np.array(values)[active], atol=1e-4)


def test_edits_give_new_worlds_that_are_equal_when_they_look_the_same():
    plain = World()
    one = plain.with_tile((1, 1), "wall").with_tile((0, 2), "end", 1)
    other = plain.with_tile((0, 2), "reward", 5).with_tile((0, 2), "end", 1).with_tile((1, 1), "wall")
    assert one == other != plain
    assert one.cleared((1, 1)).cleared((0, 2)) == plain


def test_a_reward_cell_pays_on_entry_and_not_for_staying():
    mdp = mdp_of(World(rows=1, columns=2, step_cost=0.5, bump_cost=1).with_tile((0, 1), "reward", 3))
    assert [mdp.branches(*move)[0].reward for move in ((0, RIGHT), (1, RIGHT), (1, LEFT))] == [2.5, -1.5, -0.5]


def test_shrinking_drops_what_no_longer_fits():
    small = source_named("grid-5x5").edit(rows=3)
    assert ([tile.at for tile in small.tiles], small.start) == ([(0, 3)], (2, 4))
    assert source_named("maze").with_start((6, 8)).edit(rows=2, columns=2).start == (0, 1)
    assert World(start=(3, 3)).with_tile((0, 0), "wall").edit(rows=1, columns=1).tiles == ()
    assert 0 < mdp_of(demonstrated("maze").edit(rows=2)).demonstrated.sum() < 100


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (lambda w: w.edit(rows=10**9), "Rows must be from 1 to 20"),
        (lambda w: w.edit(slip=1.5), "Slip must be from 0 to 1"),
        (lambda w: w.edit(step_cost=float("nan")), "step cost"),
        (lambda w: w.with_tile((2, 0), "wall"), "The start cannot be on the wall"),
        (lambda w: w.with_start((0, 3)), "The start cannot be on the end"),
        (lambda w: w.with_tile((-1, 0), "wall"), "outside a grid"),
        (lambda w: w.with_tile((0, 0), "jump", 1), "A jump needs a cell"),
        (lambda w: w.with_tile((0, 0), "jump", 1, to=(1, 1)), "cannot land on the wall"),
        (lambda w: w.with_tile((0, 0), "end", 1e300), "Reward must be from"),
        (lambda w: w.with_demonstration([(0, 0, 4)]), "action must be"),
        (lambda w: w.with_demonstration([(0, 0, 1)] * 20_001), "at most 20,000 moves"),
    ],
)
def test_a_bad_edit_is_refused_with_its_cause(edit, said):
    with pytest.raises(InputError, match=said):
        edit(source_named("grid-4x3"))


def test_an_edited_world_survives_json_with_its_demonstrations():
    experiment = run_of(demonstrated("maze").with_tile((0, 1), "jump", 2, to=(0, 8)), "sarsa").experiment
    assert Experiment.model_validate_json(experiment.model_dump_json()) == experiment


def test_choosing_a_world_switches_the_learner_and_back():
    def chosen(name, before):
        source = source_named(name)
        return experiment_on(source, source.load(), before)

    in_world = chosen("maze", chosen("iris", None))
    assert in_world.learner.name == chosen("cliff", None).learner.name == "value-iteration"
    assert "not in a world" in objection(learner_named("linear")(), in_world, in_world.data.load())
    elsewhere = chosen("cliff", in_world.edit(learner=learner_named("sarsa")(discount=0.5)))
    assert (elsewhere.learner.name, elsewhere.learner.discount) == ("sarsa", None)
    assert chosen("iris", elsewhere).learner.name == "logistic"


def test_a_drive_adds_up_its_discounted_payoff_and_becomes_a_demonstration():
    world = source_named("grid-4x3").edit(slip=0)
    drive = Drive(mdp_of(world), discount=0.5)
    for action in UP, UP, RIGHT, RIGHT, RIGHT:
        drive = drive.moved(action)
    assert drive.payoff == pytest.approx(-0.04 * (1 + 0.5 + 0.25 + 0.125 + 0.0625) + 0.5**5)
    ledger = [block for block in drive.worksheet() if isinstance(block, Table)][-1]
    assert ledger.column("payoff")[0] == pytest.approx(drive.payoff)
    assert drive.has_ended
    assert drive.moved(LEFT) == drive
    assert not drive.undone().has_ended
    shown = mdp_of(world.with_demonstration(drive.choices)).demonstrated
    assert np.argwhere(shown).tolist() == [[0, RIGHT], [1, RIGHT], [2, RIGHT], [4, UP], [8, UP]]


def test_a_drive_slips_as_often_as_the_world_says():
    drive, reached = Drive(mdp_of(source_named("grid-4x3")), 1), []
    chances = {branch.to: branch.probability for branch in drive.branches(UP)}
    assert chances == pytest.approx({4: 0.8, 8: 0.1, 9: 0.1})
    for _ in range(2_000):
        reached.append(drive.moved(UP).position)
        drive = drive.restarted()
    assert {cell: reached.count(cell) / 2_000 for cell in chances} == pytest.approx(chances, abs=0.03)


def test_a_drive_with_no_end_is_cut_off():
    drive = Drive(mdp_of(World()), 0.9)
    for _ in range(MOST_MOVES + 5):
        drive = drive.moved(UP)
    assert drive.is_over
    assert len(drive.moves) == MOST_MOVES
