"""The bundled real data."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn import datasets

from mlexplorer.core.resources import RESOURCES
from mlexplorer.data.builtin import catalog
from mlexplorer.data.builtin.real import ENTRIES
from mlexplorer.data.features import FeatureChoice
from mlexplorer.data.sources import Builtin
from tests.helpers import finished

FOLDER = RESOURCES / "datasets"


def load(name):
    return catalog()[name].load(None)


def test_it_is_small_and_every_file_is_credited():
    files = list(FOLDER.iterdir())
    assert sum(file.stat().st_size for file in files) < 10_000_000
    data = [file for file in files if file.suffix in (".csv", ".npz")]
    assert {file.stem for file in data} == {entry.name for entry in ENTRIES}
    assert all(f"`{file.name}`" in (FOLDER / "CREDITS.md").read_text("utf-8") for file in data)


def test_it_loads_without_the_slow_libraries():
    script = (
        "import sys; from mlexplorer.data.builtin.real import ENTRIES; [entry.load(None) for entry in ENTRIES];"
        "sys.exit(' '.join({'pandas', 'scipy', 'PIL'} & set(sys.modules)) or 0)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=RESOURCES.parent)


@pytest.mark.parametrize(
    ("name", "rows", "inputs"),
    [
        ("penguins", 344, 6),
        ("auto-mpg", 392, 7),
        ("bikes", 8_645, 7),
        ("galton", 898, 3),
        ("faithful", 272, 2),
        ("ames", 2_930, 11),
        ("fashion", 4_000, 1),
        ("tiles", 1_339, 1),
        ("reviews", 3_697, 1),
    ],
)
def test_sizes(name, rows, inputs):
    data = load(name)
    assert (data.rows, len(FeatureChoice().spelled_out(data).inputs)) == (rows, inputs)


@pytest.mark.parametrize("name", ["iris", "wine", "breast-cancer", "diabetes"])
def test_tables_match_scikit_learn(name):
    options = {"scaled": False} if name == "diabetes" else {}
    bunch = getattr(datasets, f"load_{name.replace('-', '_')}")(**options)
    *inputs, target = load(name).columns
    np.testing.assert_allclose(sorted(column.values.tolist() for column in inputs), sorted(bunch.data.T.tolist()))
    assert len(set(zip(target.values, bunch.target, strict=True))) == len(set(bunch.target)) == target.distinct


def test_digits_match_scikit_learn():
    bunch, (image, digit) = datasets.load_digits(), load("digits").columns
    np.testing.assert_array_equal((image.values[..., 0] / 255 * 16).round(), bunch.images)
    np.testing.assert_array_equal(digit.values, bunch.target)


def test_no_tile_or_review_could_stand_on_both_sides_of_a_split():
    tiles, reviews = load("tiles").column("image").values, load("reviews").column("text")
    assert len({tile.tobytes() for tile in tiles}) == len(tiles)
    assert reviews.distinct == len(reviews.values)


def test_a_histogram_tells_tiles_apart_better_than_pixels():
    pixels, histogram = (
        finished("tiles", "logistic", features={"image_features": kind}, stop={"epochs": 30}).scores["validation"]
        for kind in ("pixels", "histogram")
    )
    assert histogram["accuracy"] > pixels["accuracy"] + 0.1


def test_two_openings_of_bundled_data_are_separate_work_on_the_same_columns():
    first, second = (Builtin(name="mnist").load() for _ in range(2))
    first.saved_splits["kept"] = first.columns[0].values
    assert not second.saved_splits
    assert first.columns[0].values is second.columns[0].values
