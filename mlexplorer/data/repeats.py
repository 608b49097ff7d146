"""Rows that are copies of one another. With a copy among the training rows, a held-out row is no test."""

import numpy as np

from mlexplorer.core.arrays import Indices, Values, thinned
from mlexplorer.data.dataset import Column, Dataset

_ROWS_READ = 5_000
_MOST_TWINS_BY_CHANCE, _LARGEST_SHARE = 0.5, 0.1
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def repeats_in(dataset: Dataset) -> Indices | None:
    """For each row, the first that is the same in all but its identifiers. None if there are no copies.

    In a table of a few categories, rows are alike by chance, and new rows will be too. Those are not copies.
    """
    telling = [column for column in dataset.columns if not (column.is_identifier or column.formula)]
    return dataset.remember("repeats", lambda: _find(telling, dataset.rows))


def _find(columns: list[Column], rows: int) -> Indices | None:
    digest = np.zeros(rows, np.uint64)
    for column in columns:
        digest ^= _bits(column)
        digest *= _MIXER
        digest ^= digest >> np.uint64(32)
    if np.diff(np.sort(digest)).all():
        return None
    _, first, places, counts = np.unique(digest, return_index=True, return_inverse=True, return_counts=True)
    some = np.sort(first)[thinned(len(first), _ROWS_READ)]
    if rows * np.prod([_chance_of_a_match(column, some) for column in columns]) > _MOST_TWINS_BY_CHANCE:
        return None
    is_copied = (counts > 1) & (counts <= max(2, _LARGEST_SHARE * rows))  # one huge group would be all of a part
    return np.where(is_copied[places], first[places], np.arange(rows)) if is_copied.any() else None


def _bits(column: Column) -> Values:
    if column.kind in ("text", "image"):
        cells = column.values if column.kind == "text" else (picture.tobytes() for picture in column.values)
        return np.fromiter(map(hash, cells), np.int64, len(column.values)).view(np.uint64)
    values = column.values + 0.0  # which turns −0 into 0
    values[column.missing] = np.nan
    return np.asarray(values.view(np.uint64))


def _chance_of_a_match(column: Column, different_rows: Indices) -> float:
    """That two unrelated rows agree in this column."""
    counts = np.unique(_bits(column.take(different_rows)), return_counts=True)[1]
    pairs = float(counts @ (counts - 1)) / max(1, len(different_rows) * (len(different_rows) - 1))
    return max(pairs, 1 / len(counts)) if column.kind == "category" else pairs
