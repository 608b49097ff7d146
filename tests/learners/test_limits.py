"""Sizes past the limits of docs/limits.md are refused before memory is taken for them."""

import tracemalloc

import numpy as np
import pytest
from PIL import Image

from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.sources import source_named
from tests.helpers import run_of, table
from tests.learners.arrays import fitted, samples


def refusal(attempt, megabytes=30):
    tracemalloc.start()
    try:
        with pytest.raises(InputError) as refused:
            attempt()
        assert tracemalloc.get_traced_memory()[1] < megabytes * 10**6
    finally:
        tracemalloc.stop()
    return refused.value


def noise(rows, width, classes=2):
    columns = [Column.of_numbers(f"x{j}", x) for j, x in enumerate(np.random.default_rng(0).normal(size=(width, rows)))]
    return Dataset("noise", (*columns, Column.of_labels("y", [f"c{i % classes}" for i in range(rows)])), target="y")


def test_a_file_too_large_is_not_read(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(1_001_000_000)  # a hole, which takes no room on the disk
    assert "the limit is 1,000 MB" in str(refusal(source_named(str(tmp_path / "large.csv")).load))


@pytest.mark.parametrize(
    ("line", "lines", "words"),
    [("1\n", 5_000_100, "rows; the limit is 5,000,000"), ("1," * 10_000 + "1\n", 3, "columns; the limit is 10,000")],
    ids=["rows", "columns"],
)
def test_a_table_too_long_or_too_wide(tmp_path, line, lines, words):
    (tmp_path / "table.csv").write_text(line * lines)
    import pandas  # noqa: F401 (so that loading it is not counted)

    assert words in str(refusal(source_named(str(tmp_path / "table.csv")).load))


def test_a_picture_with_too_many_pixels_is_skipped_unread(tmp_path):
    for name, side in ("a/1.png", 8), ("b/1.png", 8), ("b/2.png", 9_000):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.new("1", (side, side)).save(tmp_path / name)
    dataset = source_named(str(tmp_path)).load()
    assert dataset.rows == 2
    assert "A picture may have up to 80,000,000 pixels, and 1 had more." in dataset.notes


@pytest.mark.parametrize(
    ("data", "model", "options", "words"),
    [
        (lambda: noise(202, 1, 101), "logistic", {}, "101 classes in 'y'; the limit is 100"),
        (
            lambda: table(x=[f"level {i // 2}" for i in range(2_002)], y=np.arange(2_002.0)),
            "linear",
            {"features": {"columns": ["x"]}},
            "1,001 categories of 'x'; the limit is 1,000",
        ),
        (lambda: noise(50, 30), "logistic", {"features": {"degree": 20}}, "polynomial terms; the limit is 5,000"),
        (lambda: noise(50, 2), "mlp", {"hidden": (4_096, 4_096)}, "parameters; the limit is 5,000,000"),
        (lambda: noise(50, 2), "mlp", {"hidden": (2,) * 13}, "hidden layers; the limit is 12"),
        (lambda: noise(50_000, 2), "mlp", {"hidden": (4_096,)}, "unit outputs; the limit is 200,000,000"),
        (lambda: noise(2_000, 2), "mlp", {"hidden": (2_000, 2_000), "batch_size": "all"}, "batches of up to 1,745"),
        (lambda: noise(50_000, 4), "logistic", {"features": {"degree": 16}}, "values; the limit is 200,000,000"),
    ],
)
def test_a_model_too_large(data, model, options, words):
    data = data()
    assert words in str(refusal(lambda: run_of(data, model, split="100/0/0", **options)))


@pytest.mark.parametrize(
    ("shape", "model", "settings", "most"),
    [
        ((8_000, 2), "mlp", {"hidden": (2_000, 2_000)}, 7_481),
        ((1_000, 9, 100), "logistic", {"optimizer": "newton"}, 833),
        ((2_000, 2), "spectral", {"k": 200}, 1_500),
        ((60_000, 2), "gmm", {"k": 200}, 50_000),
        ((200_000, 2), "kmeans", {"k": 256}, 195_312),
    ],
)
def test_work_that_could_not_be_paused_names_the_rows_that_would_do(shape, model, settings, most):
    data = noise(*shape)
    refused = refusal(lambda: run_of(data, model, split="100/0/0", **settings))
    assert isinstance(refused, TooManyRowsError)
    assert refused.most == most


def test_components_of_too_many_wide_rows():
    with pytest.raises(TooManyRowsError) as refused:
        fitted("pca", samples(np.broadcast_to(np.arange(4_000.0)[:, None], (4_000, 4_000)), np.zeros(4_000, int)))
    assert refused.value.most == 3_072


def test_a_head_start_of_endless_episodes_is_given_up():
    with pytest.raises(InputError, match="episodes are so long"):
        run_of("cliff", "q-learning", unit="move", head_start=1_700, learning_rate=0)
