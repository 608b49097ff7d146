"""Past classroom size a network trains in float32, and its training curve is the mean of its batches."""

import numpy as np
import pytest

from mlexplorer.core.errors import InputError
from mlexplorer.learners.descent import shortcuts
from tests.helpers import finished, run_of, same_state, table

LARGE = [
    ("digits", "mlp", {"hidden": 128}),
    ("breast-cancer", "mlp", {"hidden": 200, "activation": "sigmoid"}),
    *(("auto-mpg", "mlp", {"hidden": (80, 80), "loss": loss}) for loss in ("squared", "absolute", "huber")),
    ("digits", "autoencoder", {"hidden": 64}),
    ("reviews", "mlp", {}),
]
each_case = pytest.mark.parametrize(("data", "model", "settings"), LARGE)


def test_a_small_network_is_exact():
    learner = run_of("digits", "mlp").stage.learner
    assert (learner.precision, learner.training_curve) == ("double", "exact")


@each_case
def test_it_stays_in_single_precision_and_near_to_double(data, model, settings):
    single, double = (
        run_of(data, model, batch_size=32, optimizer="sgd", precision=each, **settings) for each in ("auto", "double")
    )
    _, gradient_on = shortcuts.batch_gradient(
        single.stage.learner, single.stage.problem.task, single.state.parameters, 0
    )
    assert [each.dtype for each in gradient_on(np.arange(5), 0)] == [np.float32] * 2
    for run in single, double:
        run.advance(5)
    np.testing.assert_allclose(single.state.parameters, double.state.parameters, atol=1e-4)


@each_case
def test_chunking_changes_no_bit(data, model, settings):
    run = run_of(data, model, batch_size=7, **settings)
    learner, task, in_pieces = run.stage.learner, run.stage.problem.task, run.state
    for steps in 1, 1, 60, 3, 135:
        in_pieces = learner.advance(in_pieces, task, steps)
    assert same_state(in_pieces, learner.advance(run.state, task, 200))


@each_case
def test_when_nothing_moves_the_mean_of_the_batches_is_the_exact_score(data, model, settings):
    end = finished(data, model, batch_size=32, learning_rate=1e-30, stop={"epochs": 2}, **settings)
    assert end.model.batch_scores() == pytest.approx(end.scores["train"], rel=1e-4, abs=1e-6)


def test_the_curve_is_the_batches_mean_and_the_score_stays_exact():
    run, losses = run_of("digits", "mlp", hidden=128, batch_size=100), []
    for _ in range(run.stage.steps_per_epoch):
        coming = run.snapshot().model.coming
        losses += [coming.data_loss] * len(coming.rows)
        run.advance(1)
    end = run.snapshot()
    assert end.curves.series["train", "loss"][-1] == pytest.approx(np.mean(losses), rel=1e-5)
    assert end.scores["train"] == end.model.scores(end.problem.task)
    assert any("mean over each epoch's batches" in note for note in end.stage.notes)


def test_a_blow_up_is_still_caught_at_its_step():
    single, double = (
        finished(
            "auto-mpg",
            "mlp",
            hidden=(80, 80),
            activation="relu",
            optimizer="sgd",
            learning_rate=5,
            batch_size=16,
            **each,
        )
        for each in ({}, {"precision": "double", "training_curve": "exact"})
    )
    assert single.outcome.status == "diverged" and single.step == double.step


def test_features_too_large_for_float32_get_float64():
    x = np.linspace(1, 2, 50) * 1e25
    options = {"hidden": (80, 80), "features": {"scale": "none"}}
    assert run_of(table(x=x, y=np.sin(x)), "mlp", **options).stage.learner.precision == "double"
    with pytest.raises(InputError, match="too large for single"):
        run_of(table(x=x, y=np.sin(x)), "mlp", precision="single", **options)
