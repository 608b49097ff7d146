import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlexplorer.core.errors import InputError
from mlexplorer.data.edits import PointEdit
from mlexplorer.data.split import Part
from mlexplorer.engine.changes import DataChange, Move, SettingChange
from mlexplorer.engine.checkpoints import Checkpoints
from mlexplorer.engine.curves import next_recorded
from mlexplorer.engine.run import Run
from tests.helpers import finished, run_of, same_state


def change(run, **values):
    (key, value), *_ = values.items()
    run.revise(run.experiment.with_change(SettingChange(step=run.step, setting=key, value=value)))


def paint(run, row, **cells):
    point = PointEdit(row=row, cells=tuple(cells.items()))
    run.revise(run.experiment.with_change(DataChange(step=run.step, point=point)))


def same_curves(first, second):
    a, b = first.snapshot().curves, second.snapshot().curves
    return np.array_equal(a.steps, b.steps) and all(np.array_equal(a.series[key], b.series[key]) for key in a.series)


def test_curves_do_not_depend_on_how_the_steps_were_taken():
    whole, pieces = (run_of("moons", "mlp", batch_size=10, stop={"early": "off"}) for _ in range(2))
    whole.advance(1_500)
    while pieces.step < 1_500:
        pieces.advance(min(37, 1_500 - pieces.step))
        pieces.snapshot()
    assert same_curves(whole, pieces)
    assert same_state(whole.state, pieces.state)


def test_a_long_run_keeps_few_points():
    step, points = 0, 0
    while step < 1_000_000:
        step, points = next_recorded(step, 1), points + 1
    assert 3_000 < points < 3_400


ACTIONS = st.one_of(
    st.tuples(st.just("advance"), st.integers(1, 400)),
    st.tuples(st.just("seek"), st.floats(0, 1)),
    st.tuples(st.just("rate"), st.sampled_from([0.001, 0.01, 0.03])),
    st.tuples(st.just("batch"), st.sampled_from([1, 5, "all"])),
    st.tuples(st.just("move"), st.floats(-2, 2)),
    st.tuples(st.just("edit"), st.floats(-4, 4)),
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(ACTIONS, max_size=10))
def test_whatever_was_done_a_fresh_replay_of_the_experiment_agrees(actions):
    run = run_of("blobs", "logistic", optimizer="momentum", batch_size=8)
    for action, value in actions:
        if action == "advance":
            run.advance(value)
        elif action == "seek":
            run.seek(round(value * run.frontier))
        elif action == "move":
            run.revise(run.experiment.with_change(Move(step=run.step, handle="parameters", values=(value, 1, 0))))
        elif action == "edit":
            paint(run, int(run.stage.problem.rows(Part.TRAIN)[0]), x1=value)
        else:
            change(run, **{"learning_rate" if action == "rate" else "batch_size": value})
    replay = Run(run.experiment, run.dataset)
    replay.reach(run.frontier, most=10_000)
    replay.seek(run.step)
    assert same_state(run.state, replay.state)
    assert same_curves(run, replay)


def test_a_snapshot_is_not_changed_by_what_happens_next():
    run = run_of("line", "linear")
    run.advance(20)
    before = run.snapshot()
    losses = before.curves.series["train", "loss"].copy()
    run.seek(5)
    change(run, learning_rate=0.001)
    run.advance(30)
    assert np.array_equal(before.curves.series["train", "loss"], losses)
    assert [(mark.step, mark.text) for mark in run.snapshot().marks] == [(5, "learning rate 0.1 → 0.001")]


def test_checkpoints_stay_within_their_budget_and_keep_the_first():
    checkpoints = Checkpoints(budget=50_000)
    for step in range(2_000):
        checkpoints.offer(step, np.full(100, step))
    kept = sorted({checkpoints.at_or_before(step)[0] for step in range(2_000)})
    assert checkpoints.bytes <= 50_000
    assert kept[0] == 0
    assert np.diff([*kept, 2_000]).max() <= 128


@pytest.mark.parametrize("rate", [1.02, 5, 1e80])
def test_a_blow_up_rests_on_its_last_finite_state_and_offers_a_rate_that_works(rate):
    last = finished("line", "linear", learning_rate=rate)
    assert last.outcome.status == "diverged"
    assert f"step {last.step + 1}: the learning rate is too high" in last.outcome.message
    assert np.isfinite(last.curves.series["train", "loss"]).all()
    assert finished("line", "linear", learning_rate=last.outcome.remedy.value).outcome.status == "converged"


def test_epochs_run_exactly_that_many_even_past_convergence():
    assert finished("line", "linear", stop={"epochs": 300}).step == 300
    assert finished("line", "linear", batch_size=25, stop={"epochs": 7}).step == 21
    assert finished("line", "linear", stop={"epochs": 0}).step == 0


def test_epochs_are_counted_through_a_change_of_batch_size():
    run = run_of("line", "linear", batch_size=10, stop={"epochs": 2})
    run.advance(9)
    change(run, batch_size=30)
    run.finish()
    assert (run.step, run.snapshot().epoch) == (10, 2)


def test_the_baseline_has_a_loss_too():
    assert run_of("three-blobs", "mlp").snapshot().baseline(Part.TRAIN)["loss"] == pytest.approx(np.log(3))
    for model in "linear", "mlp":
        snapshot = run_of("line", model).snapshot()
        assert snapshot.baseline(Part.TRAIN)["loss"] == pytest.approx(snapshot.problem.task.y.var())


def test_early_stopping_goes_back_to_the_best_step_and_can_be_overruled():
    run = run_of("blobs", "mlp", stop={"early": "on", "patience": 15})
    run.finish()
    assert run.step == run.snapshot().curves.series["validation", "loss"].argmin() == run.frontier - 15
    run.resume()
    run.advance(100)
    assert run.outcome is None
    assert run.step == run.frontier


def test_a_limit_can_be_passed():
    run = run_of("rings", "mlp", stop={"early": "off"})
    run.finish()
    limit = run.step
    run.resume()
    run.finish()
    assert run.step == 2 * limit


def test_an_edit_takes_effect_at_its_step_and_leaves_the_other_rows_alone():
    run = run_of("line", "linear")
    run.advance(10)
    before, parameters = run.stage.problem, run.state.parameters
    paint(run, 100, x=4.0, y=-30.0)
    after = run.stage.problem
    assert np.array_equal(run.state.parameters, parameters)
    assert np.array_equal(after.parts, [*before.parts, Part.TRAIN])
    assert np.array_equal(after.task.x[:-1], before.task.x)
    assert run.dataset.rows == 100
    run.seek(9)
    assert run.stage.problem.task.rows == 60


def test_a_blank_canvas_waits_for_two_classes():
    run = run_of("canvas", "logistic")
    for row, (x, label) in enumerate([(-1.0, "A"), (-2.0, "A"), (1.0, "B")]):
        assert run.outcome.status == "waiting"
        paint(run, row, x1=x, x2=0.5 * row, **{"class": label})
    run.advance(50)
    assert run.snapshot().scores["train"]["accuracy"] == 1


def test_powers_on_a_canvas_are_scaled_so_that_descent_gets_there():
    run = run_of("canvas-curve", "linear", features={"degree": 3})
    for row, x in enumerate(np.linspace(-3, 3, 9).tolist()):
        paint(run, row, x=x, y=x**3 / 9 - x / 2)
    run.finish()
    assert (run.outcome.status, run.step < 1_000) == ("converged", True)


def test_only_live_settings_can_change_mid_run():
    run = run_of("moons", "mlp")
    with pytest.raises(InputError, match="cannot change in the middle"):
        change(run, activation="relu")


def test_going_on_from_the_frontier_of_an_early_stop_comes_to_rest_at_the_best_step():
    run = run_of("moons", "mlp", stop={"early": "on", "patience": 3}, learning_rate=0.3)
    run.finish()
    best = run.step
    run.seek(run.frontier)
    assert run.step > best
    run.advance(1)
    assert run.step == best and run.outcome


def test_a_model_no_better_than_the_mean_has_an_r2_of_exactly_zero():
    assert {run_of("hills", "tree", seed=seed).snapshot().scores["train"]["r2"] for seed in range(20)} == {0}
