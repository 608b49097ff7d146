"""A neighbor search that serves every k up to the largest, and the sizes at which searching is still bearable."""

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, is_sparse
from mlexplorer.core.wording import rounded
from mlexplorer.numerics.fast.neighbors import Found, Metric, search_among, uses_tree
from mlexplorer.numerics.fast.reuse import reused

MOST_FOUND = 4_500_000
"""Neighbors, in one answer."""
_BATCHES_KEPT = 3
_WORTH_KEEPING = 50
_MOST_NEIGHBORS = 15_000_000
_MOST_WORK = 1e10
"""In units of about a nanosecond."""


def nearest_rows(points: Matrix, queries: Matrix, k: int, metric: Metric = "l2") -> Found:
    """For each query, the k smallest of its distances to the points, and the rows of those points.

    The last few answers are kept, since each step asks about the same grid.
    """
    search = reused((points,), "search", metric, lambda: search_among(points, metric))
    recent: list[tuple[Array, Found]] = reused((points,), "searches", (metric, k), list)
    if is_sparse(queries) or len(queries) < _WORTH_KEEPING or max(len(queries) * k, queries.size) > MOST_FOUND:
        return search.nearest(queries, k)
    found = next((found for asked, found in recent[:] if np.array_equal(asked, queries)), None)
    if found is None:
        found = search.nearest(queries, k)
        for part in found:
            part.flags.writeable = False
        recent[:] = (queries.copy(), found), *recent[: _BATCHES_KEPT - 1]
    return found


def most_rows(points: Matrix, metric: Metric, k: int) -> int:
    """How many rows like these can each be given their k neighbors within seconds."""
    rows, width = points.shape
    if uses_tree(points):
        in_time = _MOST_WORK / ((k + 5) * 130 * 1.7**width)
    elif is_sparse(points):
        shared = np.square(np.bincount(points.indices) / rows).sum()  # features that two rows have in common
        in_time = np.sqrt(_MOST_WORK / (12 + shared * (20 if metric == "l1" else 4)))
    else:
        in_time = np.sqrt(_MOST_WORK / (12 + width * (1.5 if metric == "l1" else 0.1)))
    return int(rounded(min(in_time, _MOST_NEIGHBORS / k), 2))
