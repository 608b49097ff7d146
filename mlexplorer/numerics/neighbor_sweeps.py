"""A neighbor search that serves a sweep over k, and the sizes at which searching is still bearable."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, is_sparse
from mlexplorer.core.wording import rounded
from mlexplorer.numerics.neighbors import Found, Metric, Search, search_among, uses_tree

_MOST_KEPT = 4_500_000
_BATCHES_KEPT = 3
_WORTH_KEEPING = 50
_MOST_NEIGHBORS = 15_000_000
_MOST_WORK = 1e10
"""In units of about a nanosecond."""


class SweepSearch:
    """Searches for the largest k, and keeps its last few answers, since each step asks about the same grid."""

    def __init__(self, points: Matrix, metric: Metric, k: int) -> None:
        self._points, self._metric, self.k = points, metric, k
        self._recent: tuple[tuple[Array, Found], ...] = ()

    @cached_property
    def _search(self) -> Search:
        return search_among(self._points, self._metric)

    def nearest(self, queries: Matrix, k: int) -> Found:
        return self._search.nearest(queries, k)

    def in_parts(self, queries: Matrix, k: int) -> Iterator[Found]:
        """The nearest k of all the queries in order, a bounded number at a time."""
        count = queries.shape[0]
        if is_sparse(queries) or count < _WORTH_KEEPING or max(count * self.k, queries.size) > _MOST_KEPT:
            step = max(1, _MOST_KEPT // k)
            yield from (self.nearest(queries[first : first + step], k) for first in range(0, count, step))
            return
        found = next((found for asked, found in self._recent if np.array_equal(asked, queries)), None)
        if found is None:
            found = self.nearest(queries, self.k)
            self._recent = (queries.copy(), found), *self._recent[: _BATCHES_KEPT - 1]
        yield found[0][:, :k], found[1][:, :k]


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
