"""One channel, oriented gradients, learned features and pretrained ones."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

import mlexplorer
from mlexplorer.cli import main
from mlexplorer.core.errors import Cancelled, InputError, NoWeightsError
from mlexplorer.core.progress import watched_by
from mlexplorer.data.features import pretrained_weights
from mlexplorer.data.sources import Builtin
from mlexplorer.data.split import Part
from mlexplorer.engine.race import Race
from mlexplorer.numerics.oriented_gradients import as_strokes, oriented_gradients
from mlexplorer.workspace import project
from tests.helpers import finished, run_of

PRETRAINED, LEARNED = {"image_features": "pretrained"}, {"image_features": "learned"}


def few(name="tiles", every=25):
    dataset = Builtin(name=name).load()
    return dataset.take(np.arange(0, dataset.rows, every))


def test_a_histogram_of_one_channel():
    problem = run_of(
        few(), "knn", features={"image_features": "histogram", "image_color": "blue", "scale": "none"}
    ).stage.problem
    picture = problem.table.column("image").values[problem.rows(Part.TRAIN)[0]]
    np.testing.assert_allclose(problem.task.x[0], np.histogram(picture[..., 2], 16, (0, 256))[0] / 32**2)
    assert problem.features.space.names[1] == "blue 16-31"
    assert not problem.features.picture.colors[:, :2].any()


@pytest.mark.parametrize(("down", "across", "direction"), [(0, 1, 0), (1, 1, 2), (1, 0, 4), (1, -1, 6)])
def test_an_edge_votes_for_its_direction_and_is_drawn_along_itself(down, across, direction):
    rows, columns = np.mgrid[-6:6, -6:6]
    ramp = (down * rows + across * columns) / 24
    middle = oriented_gradients(ramp[None], (3, 3))[0, 1:2, 1:2]
    assert np.flatnonzero(middle.ravel() > 1e-9).tolist() == [direction]
    stroke = np.argwhere(as_strokes(middle) > 0.9 * middle.max()) - 5
    assert len(stroke) > 4
    assert not (stroke @ (down, across)).any()


def test_learned_features_beat_pixels_and_know_only_the_training_rows():
    dataset = few(every=3)
    learned, pixels = (finished(dataset, "knn", features=features) for features in (LEARNED, {}))
    assert learned.scores["validation"]["accuracy"] > pixels.scores["validation"]["accuracy"] + 0.05
    pictures, held_out = dataset.column("image"), learned.table.parts != Part.TRAIN
    spoiled = replace(pictures, values=np.where(held_out[:, None, None, None], 255 - pictures.values, pictures.values))
    twin = run_of(dataset.with_columns(spoiled), "knn", features=LEARNED).stage.problem
    np.testing.assert_array_equal(twin.task.x, learned.table.task.x)


def test_learned_features_do_not_peek_at_hidden_labels():
    with pytest.raises(InputError, match="give away"):
        run_of(few(), "label-propagation", features=LEARNED)


def test_nothing_is_fetched_unasked(hub, capsys):
    with pytest.raises(NoWeightsError):
        run_of(few(), "knn", features=PRETRAINED)
    assert main(["train", "tiles", "--model", "knn", "--image-features", "pretrained"]) == 2
    assert "--download" in capsys.readouterr().err
    assert not hub.requests


def test_a_download_reports_progress_can_be_cancelled_and_is_made_once(hub):
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        pretrained_weights.download(cancel)
    assert not pretrained_weights.are_at_hand()
    pretrained_weights.download((shares := []).append)
    assert len(shares) > 2
    assert shares[-1] == 1
    hub.requests.clear()
    mlexplorer.pretrained(download=True)
    assert not hub.requests


def test_a_download_that_fails_says_what_to_do(hub):
    hub.is_down = True
    with pytest.raises(InputError, match=r"offline.*choose the folder"):
        pretrained_weights.download()


def test_a_folder_must_hold_the_very_weights(hub, tmp_path):
    with pytest.raises(InputError, match=r"holds no model\.safetensors"):
        mlexplorer.pretrained(tmp_path)
    (tmp_path / "model.safetensors").write_bytes(hub.content[:-1] + b"x")
    with pytest.raises(InputError, match="damaged"):
        mlexplorer.pretrained(tmp_path)
    (tmp_path / "model.safetensors").write_bytes(hub.content)
    mlexplorer.pretrained(tmp_path)
    assert run_of(few(), "knn", features=PRETRAINED).stage.problem.task.width == 12
    assert not hub.requests


def test_a_project_opens_and_trains_other_models_without_the_weights(hub, tmp_path):
    pretrained_weights.download()
    with watched_by((shares := []).append):
        run = run_of(few(), "logistic", features=PRETRAINED)
    assert len(shares) > 2
    run.advance(5)
    project.save(tmp_path / "a.mlexp", project.Project(Race(run)))
    shutil.rmtree(tmp_path / "cache")
    opened = project.load(tmp_path / "a.mlexp").race.run
    assert opened.snapshot().scores == run.snapshot().scores
    assert finished(opened.dataset, "knn", features=PRETRAINED, seed=4).scores["validation"]
    with pytest.raises(NoWeightsError):
        opened.stage.problem.features.at({"image": np.zeros((32, 32, 3))})
