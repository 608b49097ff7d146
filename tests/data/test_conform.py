"""New rows, matched to the columns of training."""

import numpy as np
import pytest

from mlexplorer.core.errors import InputError
from mlexplorer.data.conform import conform
from mlexplorer.data.dataset import Column, Dataset
from tests.helpers import table


def texts(**columns):
    return Dataset("new", tuple(Column(name, "text", np.array(v, dtype=object)) for name, v in columns.items()))


def pictures(shape, value=0):
    return Dataset("new", (Column("image", "image", np.full(shape, value, np.uint8)),))


def test_levels_are_matched_by_name_and_unseen_ones_come_last():
    new = conform(table(Color=["RED", "pink", "blue"]), table(color=["blue", "green", "red"]), ["color"])
    assert new.column("color").values.tolist() == [2, 3, 0]
    assert new.column("color").levels == ("blue", "green", "red", "pink")


def test_pictures_take_the_size_and_channels_of_training():
    new = conform(pictures((2, 30, 20, 3), (255, 0, 0)), pictures((5, 8, 8, 1)), ["image"])
    np.testing.assert_array_equal(new.column("image").values, np.full((2, 8, 8, 1), 76))


def test_a_table_is_no_picture():
    with pytest.raises(InputError, match="needs pictures"):
        conform(table(image=[1, 2]), pictures((5, 8, 8, 1)), ["image"])


def test_short_texts_that_were_read_as_categories_are_texts():
    new = conform(table(review=["good", "bad", "good"]), texts(review=["fine"]), ["review"])
    assert new.column("review").values.tolist() == ["good", "bad", "good"]


def test_the_only_text_column_needs_no_matching_name():
    assert conform(texts(text=["good"]), texts(review=["fine"]), ["review"]).column("review").values[0] == "good"
    with pytest.raises(InputError, match="no column named 'body'"):
        conform(texts(title=["good"]), texts(title=["a"], body=["b"]), ["title", "body"])
    with pytest.raises(InputError, match="no column named 'body'"):
        conform(texts(text=["good"]), texts(body=["a"], title=["b"]), ["body", "title"])
