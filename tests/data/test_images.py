"""Pictures as pixels and as color histograms."""

from dataclasses import replace

import numpy as np
import pytest

from mlexplorer.core.errors import InputError
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.features import ColorHistogram, FeatureChoice, Features, Pixels
from mlexplorer.data.split import Part
from tests.helpers import run_of, table

NOISE = np.random.default_rng(0).integers(0, 256, (20, 6, 8, 3), dtype=np.uint8)


def album(pictures=NOISE, *others):
    return Dataset("album", (Column("image", "image", pictures), *others))


def fitted(dataset, **choice):
    return Features.fit(dataset, FeatureChoice(**choice).spelled_out(dataset))


@pytest.mark.parametrize("scale", ["standard", "minmax", "none"])
def test_features_fold_back_into_the_picture(scale):
    features = fitted(album(), scale=scale)
    x = features.of_table(album())
    np.testing.assert_allclose(features.space.to_original(x).reshape(-1, *features.space.image_shape), NOISE, atol=1e-9)
    assert features.space.names[3 * (8 * 2 + 5) + 1] == "green[2,5]"
    if scale == "standard":
        np.testing.assert_allclose([np.abs(x.mean(axis=0)).max(), x.std()], [0, 1], atol=1e-12)
    if scale == "minmax":
        assert (x.min(), x.max()) == (0, 1)


def test_dark_and_rarely_lit_pixels_stay_and_stay_small():
    pictures = NOISE.copy()
    pictures[:, 0] = 0
    pictures[0, 0, 0] = 1
    features = fitted(album(pictures))
    assert len(features.space.names) == 6 * 8 * 3
    assert np.abs(features.at({"image": np.full((6, 8, 3), 255)})).max() < 5


def test_size_keeps_proportions_and_gray_is_brightness():
    assert fitted(album(), image_size=4).space.image_shape == (3, 4, 3)
    assert fitted(album(NOISE.repeat(8, axis=1).repeat(8, axis=2))).space.image_shape == (24, 32, 3)
    gray = fitted(album(), image_color="gray", scale="none").of_table(album())
    np.testing.assert_allclose(gray, (NOISE @ [0.299, 0.587, 0.114]).reshape(20, -1), atol=0.51)


@pytest.mark.parametrize(("channels", "bins"), [(3, 2), (3, 5), (1, 7)])
def test_the_histogram_matches_numpy(channels, bins):
    data = album(NOISE[..., :channels])
    features = fitted(data, image_features="histogram", bins=bins, scale="none")
    expected = [np.histogramdd(p.reshape(-1, channels), bins, [(0, 256)] * channels)[0] for p in data.columns[0].values]
    np.testing.assert_allclose(features.of_table(data), np.reshape(expected, (20, -1)) / 48)
    assert features.space.image_shape is None
    [(histogram, _)] = features.blocks(ColorHistogram)
    swatches = features.at({"image": histogram.colors[:, None, None]})
    np.testing.assert_array_equal(swatches, np.eye(bins**channels))


def test_one_altered_picture_of_any_size():
    features = fitted(album(), scale="none")
    np.testing.assert_array_equal(features.at({"image": NOISE[3]}), features.of_table(album())[3:4])
    np.testing.assert_array_equal(features.transform({"image": NOISE[3] + 300.0}, 1), np.full((1, 144), 255))
    np.testing.assert_array_equal(features.at({"image": np.full((50, 50), 7.0)}), np.full((1, 144), 7))
    with pytest.raises(InputError, match="1 or 3 channels"):
        features.at({"image": np.zeros((6, 8, 5))})


def test_pictures_beside_other_columns():
    data = album(NOISE, Column.of_numbers("age", range(20)))
    features = fitted(data, scale="none")
    assert features.space.image_shape is None
    assert features.blocks(Pixels)[0][1] == slice(1, 145)
    held = features.at({"age": np.array([3.0, 4.0])})
    np.testing.assert_allclose(held[:, 1:], [NOISE.mean(axis=0).ravel()] * 2, atol=0.5)


@pytest.mark.parametrize("kind", ["pixels", "histogram"])
def test_held_out_pictures_change_no_training_feature(kind):
    data = replace(album(NOISE, Column.of_labels("class", list("ab" * 10))), target="class")
    problem = run_of(data, "logistic", features={"image_features": kind}).stage.problem
    spoiled = np.where((problem.parts == Part.TRAIN)[:, None, None, None], NOISE, 255).astype(np.uint8)
    twin = run_of(data.with_columns(Column("image", "image", spoiled)), "logistic", features={"image_features": kind})
    np.testing.assert_array_equal(twin.stage.problem.task.x, problem.task.x)


def test_only_the_controls_that_matter_are_offered():
    def offered(data, **choice):
        return list(FeatureChoice(**choice).offered(data))

    assert offered(album()) == ["scale", "image_features", "image_size", "image_color"]
    assert offered(album(NOISE[..., :1]), image_features="histogram") == ["scale", "image_features", "bins"]
    numbers = table(x=[1, 2, 3], gappy=[1, np.nan, 3], y=[1, 2, np.nan])
    assert offered(numbers) == ["degree", "scale", "missing"]
    assert offered(numbers, columns=["x"], categorical=["x"]) == ["scale"]
