"""The convolutional network; and dropout, batch normalization, initialization and augmentation."""

from dataclasses import replace

import numpy as np
import pytest

from mlexplorer.core.capabilities.convolution import filter_handle
from mlexplorer.core.errors import InputError
from mlexplorer.data.split import Part
from mlexplorer.engine.changes import Move
from mlexplorer.engine.run import Run
from mlexplorer.engine.studies.shifts import shifted, shifted_accuracy
from mlexplorer.numerics.augmentation import augmented
from mlexplorer.workspace.script_export import needs_only_numpy
from tests.helpers import finished, run_of, same_state

NOISY = {"dropout": 0.4, "batch_norm": True, "augment": "turn", "batch_size": 16}
each_network = pytest.mark.parametrize("model", ["mlp", "convnet"])


def after(steps, data, model, **options):
    run = run_of(data, model, **options)
    run.advance(steps)
    return run


@pytest.mark.slow
def test_the_defaults_read_digits_and_augmentation_cures_shifts():
    assert finished("mnist", "convnet").scores["validation"]["accuracy"] >= 0.95
    plain, cured = (finished("mnist", "convnet", stop={"epochs": 10}, augment=how) for how in ("none", "shift"))
    assert shifted_accuracy(plain, 0) == plain.scores["validation"]["accuracy"]
    assert shifted_accuracy(plain, 3) < 0.75 < 0.88 < shifted_accuracy(cured, 3)


@each_network
def test_a_noisy_run_replays_to_the_bit_however_it_is_chunked(model):
    run, stepped = after(30, "digits", model, **NOISY), run_of("digits", model, **NOISY)
    last = run.state
    for _ in range(30):
        stepped.advance(1)
        stepped.snapshot()
    run.seek(3)
    run.seek(30)
    assert same_state(last, run.state)
    assert same_state(last, stepped.state)


@each_network
@pytest.mark.parametrize("setting", ["dropout", "batch_norm", "augment"])
def test_each_setting_changes_training(model, setting):
    plain, other = (after(3, "digits", model, **extra).state.parameters for extra in ({}, {setting: NOISY[setting]}))
    assert not np.allclose(plain[-10:], other[-10:])


@each_network
def test_scoring_drops_nothing_and_does_not_depend_on_the_other_rows(model):
    snapshot = after(20, "digits", model, **NOISY).snapshot()
    fitted, x = snapshot.model, snapshot.table.samples(Part.VALIDATION).x
    together = fitted.probabilities(x)
    np.testing.assert_allclose(np.vstack([fitted.probabilities(x[[i]]) for i in range(5)]), together[:5], atol=1e-5)
    without = replace(fitted, learner=fitted.learner.edit(dropout=0, augment="none"))
    np.testing.assert_array_equal(without.probabilities(x), together)


@each_network
def test_the_worksheet_has_the_noise_of_the_real_step(model):
    step = after(4, "digits", model, optimizer="sgd", precision="double", **NOISY).snapshot().model.coming
    np.testing.assert_allclose(step.after.parameters, step.now.parameters - step.rate * step.gradient, atol=1e-12)


def test_the_units_shown_as_dropped_are_those_that_get_no_gradient():
    fitted = after(2, "iris", "mlp", hidden=(30,), dropout=0.5, batch_size=1).snapshot().model
    (layer,), gradient = fitted.dropped(), fitted.learner.layout(fitted.task).named(fitted.coming.gradient)
    assert 5 < layer.kept.sum() < 25
    np.testing.assert_array_equal(gradient["b1"] != 0, layer.kept[0])
    scores = (layer.activations * layer.kept * 2) @ fitted.layers()[1].weights + fitted.layers()[1].bias
    np.testing.assert_allclose(scores, fitted.coming.scores)


def test_a_normalized_layer_has_its_weights_where_the_view_looks_for_them():
    fitted = after(2, "moons", "mlp", batch_norm=True).snapshot().model
    for layer in fitted.layers():
        assert fitted.parameters[layer.first + 1] == layer.weights.ravel()[1]
    assert fitted.parameter_name(fitted.layers()[1].first - 1) == "gain of h₁,₈"


@pytest.mark.parametrize(("init", "size"), [("he", (2 / 64) ** 0.5), ("xavier", (2 / 264) ** 0.5), ("small", 0.01)])
def test_the_size_of_each_start(init, size):
    weights = run_of("digits", "mlp", hidden=(200,), init=init).snapshot().model.layers()[0].weights
    assert weights.std() == pytest.approx(size, rel=0.03)


def test_augmentation_moves_the_picture_and_not_its_difference_from_the_mean():
    fitted = run_of("mnist", "mlp", augment="shift").snapshot().model
    rows, seen = fitted.coming_batch()
    stored, altered = (fitted.task.space.to_original(x).reshape(-1, 28, 28) for x in (fitted.task.x[rows], seen))
    places = [np.s_[2 + i : 26 + i, 2 + j : 26 + j] for i in range(-2, 3) for j in range(-2, 3)]
    found = [
        [np.allclose(a[2:26, 2:26], b[place]) for place in places].index(True)
        for a, b in zip(stored, altered, strict=True)
    ]
    assert len(set(found)) > 15


def test_mirroring_mirrors_about_half():
    ramp = np.broadcast_to(np.arange(8.0)[:, None], (200, 8, 8, 1))
    rises = np.diff(augmented(ramp, "flip", np.random.default_rng(0))[:, 0, [0, -1], 0]) > 0
    assert 0.35 < rises.mean() < 0.65


def test_shifted_pictures_take_turns_in_four_directions():
    pictures = np.full((4, 5, 5, 1), 9, np.uint8)
    pictures[:, 2, 2] = 200
    moved = shifted(pictures, 2)[..., 0]
    assert [np.argwhere(each != 9).tolist() for each in moved] == [[[2, 4]], [[4, 2]], [[2, 0]], [[0, 2]]]


@pytest.mark.parametrize(
    "settings", [{}, {"pooling": "none"}, {"head": "global", "batch_norm": True, "filters": "2,3,4,5"}]
)
def test_the_layout_is_that_of_the_algorithm(settings):
    stage = run_of("tiles", "convnet", features={"image_size": 11}, **settings).stage
    made = stage.learner.model_algorithm(stage.problem.task).parameters(0, 6, np.random.default_rng(0))
    assert stage.learner.layout(stage.problem.task).shapes == tuple((name, each.shape) for name, each in made.items())


def test_it_sees_every_pixel_on_one_scale():
    problem = run_of("mnist", "convnet").stage.problem
    pictures = problem.table.column("image").values[problem.rows(Part.TRAIN)]
    np.testing.assert_allclose(problem.task.x, pictures.reshape(len(pictures), -1) / 255)


def test_a_typed_filter_changes_nothing_else():
    run = after(3, "digits", "convnet")
    before = run.state.parameters
    run.revise(run.experiment.with_change(Move(step=3, handle=filter_handle(2), values=tuple(range(1, 11)))))
    filters = run.snapshot().model.first_filters()
    assert [*filters.weights[..., 2].ravel(), filters.bias[2]] == list(range(1, 11))
    assert np.count_nonzero(run.state.parameters != before) == 10


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ("iris", {}, "learns from pictures"),
        ("digits", {"features": {"image_features": "histogram"}}, "takes a picture as pixels"),
        ("digits", {"filters": "none"}, "at least one layer"),
        ("digits", {"filters": (2,) * 7}, "7 layers of filters"),
        ("mnist", {"filters": (256, 256), "pooling": "none"}, "values in the maps"),
        ("mnist", {"batch_size": "all"}, "smaller batch"),
        ("digits", {"batch_size": 1, "batch_norm": True}, "at least 2 rows"),
    ],
)
def test_what_cannot_work_is_refused(data, options, words):
    with pytest.raises(InputError, match=words):
        run_of(data, "convnet", **options)


def test_scores_in_passing_are_the_last_recorded_and_a_pause_makes_them_exact():
    run = after(33, "digits", "convnet")
    exact = Run(run.experiment, run.dataset)
    exact.advance(33)
    assert (
        run.snapshot(in_passing=True).scores["validation"]["loss"] == run.past().curves.series["validation", "loss"][-1]
    )
    assert run.snapshot().scores == exact.snapshot().scores


@pytest.mark.parametrize("settings", [{"dropout": 0.2}, {"batch_norm": True}])
def test_the_standalone_script_is_not_offered_for_what_it_cannot_repeat(settings):
    assert not needs_only_numpy(after(2, "moons", "mlp", **settings).snapshot())
