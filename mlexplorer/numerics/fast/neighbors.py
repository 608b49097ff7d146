"""The k nearest rows: by a k-d tree for a few features, otherwise by comparing all pairs, dense or sparse.

Equally distant rows come in a fixed order, so the nearest k are always the first k of the nearest k + 1.
"""

from abc import ABC, abstractmethod
from typing import Literal, TypeAlias

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, dense, is_sparse
from mlexplorer.numerics.fast.neighbor_tiles import nearest_by_tiles

Metric: TypeAlias = Literal["l2", "l1", "cosine"]
Found: TypeAlias = tuple[Array, Indices]
"""Distances and rows, each shaped (queries, k), nearest first."""

TREE_WIDTH = 8
_PAIRS_AT_ONCE = 1 << 20
_ROUNDING = 1e-13


class Search(ABC):
    @abstractmethod
    def nearest(self, queries: Matrix, k: int) -> Found:
        """`k` is from 1 to the number of points. A query that is one of the points finds itself too."""


def search_among(points: Matrix, metric: Metric = "l2") -> Search:
    return _Tree(points, metric) if uses_tree(points) else _AllPairs(points, metric)


def nearest(points: Matrix, queries: Matrix, k: int, metric: Metric = "l2") -> Found:
    return search_among(points, metric).nearest(queries, k)


def uses_tree(points: Matrix) -> bool:
    return not is_sparse(points) and points.shape[1] <= TREE_WIDTH


def distances_from(point: Array, rows: Matrix, metric: Metric) -> Array:
    """From one point to each row. A row of zeros has no direction, and is at cosine distance 1 from everything."""
    if metric == "cosine":
        return np.asarray(np.maximum(1 - _unit(rows) @ _unit(point[None])[0], 0))
    return np.asarray(np.linalg.norm(dense(rows) - point, ord=1 if metric == "l1" else 2, axis=1))


class _Tree(Search):
    """It holds each distinct point once, since a k-d tree cannot divide copies."""

    def __init__(self, points: Array, metric: Metric) -> None:
        from scipy.spatial import cKDTree

        self._metric, self._p = metric, 1 if metric == "l1" else 2
        points = self._placed(points, spare=0)
        by_place = np.lexsort(points.T)
        starts = np.flatnonzero(np.r_[True, np.diff(points[by_place], axis=0).any(axis=1)])
        by_first_row = np.argsort(by_place[starts])
        self._rows, self._starts = by_place, starts[by_first_row]
        self._copies = np.diff(starts, append=len(points))[by_first_row]
        self._tree = cKDTree(points[by_place[self._starts]])

    def _placed(self, x: Array, spare: int) -> Array:
        """On the unit sphere 1 − cos is half the squared distance. Rows of zeros get an axis of their own."""
        if self._metric != "cosine":
            return x
        extra = np.zeros((len(x), 2))
        extra[:, spare] = ~x.any(axis=1)
        return np.hstack([_unit(x), extra])

    def nearest(self, queries: Matrix, k: int) -> Found:
        distinct = min(k, len(self._copies))
        queries = self._placed(dense(queries), spare=1)
        distances, found, is_sure = nearest_by_tiles(self._tree, queries, distinct, self._p)
        rest = np.flatnonzero(~is_sure)
        distances[rest], found[rest] = self._distinct(queries[rest], distinct, distinct + 1)
        if self._metric == "cosine":
            distances = np.where(distances < _ROUNDING, 0, distances**2 / 2)
        if len(self._copies) == len(self._rows):
            return distances, found
        taken = np.diff(np.minimum(self._copies[found].cumsum(axis=1), k), axis=1, prepend=0).ravel()
        copy = np.arange(len(found) * k) - np.repeat(taken.cumsum() - taken, taken)
        rows = self._rows[np.repeat(self._starts[found].ravel(), taken) + copy]
        return np.repeat(distances.ravel(), taken).reshape(-1, k), rows.reshape(-1, k)

    def _distinct(self, queries: Array, k: int, asked: int) -> Found:
        """Asks for more than k, and for more again wherever a tie may reach past those."""
        asked = min(asked, len(self._copies))
        answer = self._tree.query(queries, asked, p=self._p)
        distances, found = (part.reshape(len(queries), asked) for part in answer)
        tied = np.unique(np.flatnonzero(distances[:, 1:] == distances[:, :-1]) // max(1, asked - 1))
        found[tied] = np.take_along_axis(found[tied], np.lexsort((found[tied], distances[tied])), axis=1)
        unsure = tied[distances[tied, k - 1] == distances[tied, -1]]
        if len(unsure) and asked < len(self._copies):
            found[unsure, :k] = self._distinct(queries[unsure], k, 2 * asked)[1]
        return distances[:, :k], found[:, :k]


class _AllPairs(Search):
    def __init__(self, points: Matrix, metric: Metric) -> None:
        self._metric, self._sparse, self._count = metric, is_sparse(points), int(points.shape[0])
        # ‖a‖² − 2a·b + ‖b‖² loses its digits far from the origin.
        self._center = points.mean(axis=0) if metric == "l2" and not self._sparse else None
        points = self._placed(points)
        self._sizes = self._size_of(points)
        self._columns = points.T.tocsr() if self._sparse else points.T

    def _placed(self, x: Matrix) -> Matrix:
        from scipy.sparse import csr_array

        x = csr_array(x, dtype=float) if self._sparse else np.ascontiguousarray(dense(x))
        if self._metric == "cosine":
            return _unit(x)
        return x if self._center is None else x - self._center

    def _size_of(self, x: Matrix) -> Array:
        if self._metric == "cosine":
            return np.full(x.shape[0], 0.5)
        return np.asarray((abs(x) if self._metric == "l1" else x * x).sum(axis=1))

    def nearest(self, queries: Matrix, k: int) -> Found:
        # The row number takes the place of a distance's last bits. One sort then settles ties, rounding error and all.
        row_mask = (1 << max(16, self._count.bit_length())) - 1
        rows, chunk = np.arange(self._count), max(1, min(1024, max(64, _PAIRS_AT_ONCE // self._count)))
        best = np.empty((queries.shape[0], k), np.int64)
        for first in range(0, len(best), chunk):
            keys = self._compare(self._placed(queries[first : first + chunk])).view(np.int64)
            keys += row_mask // 2
            keys &= ~row_mask
            keys |= rows
            keys.partition(k - 1, axis=1)
            best[first : first + chunk] = np.sort(keys[:, :k], axis=1)
        distances = (best & ~row_mask).view(float)
        return np.sqrt(distances) if self._metric == "l2" else distances, (best & row_mask).astype(np.intp)

    def _compare(self, queries: Matrix) -> Array:
        """The distance of each query from each point; squared, for L2."""
        if self._metric == "l1" and not self._sparse:
            from scipy.spatial.distance import cdist

            return np.asarray(cdist(queries, self._columns.T, "cityblock"))
        if self._metric == "l1":
            result = -self._overlaps(queries)
        else:
            result = np.ascontiguousarray(dense(queries * (-2 if self._metric == "l2" else -1) @ self._columns))
        sizes = self._size_of(queries)[:, None]
        result += self._sizes
        result += sizes
        result[result <= 2 * _ROUNDING * sizes] = 0
        return result

    def _overlaps(self, queries: Matrix) -> Array:
        """‖a‖₁ + ‖b‖₁ − ‖a − b‖₁, to which only the features that both rows have can add."""
        overlaps = np.empty((queries.shape[0], self._count))
        for row, (start, end) in enumerate(zip(queries.indptr[:-1], queries.indptr[1:], strict=True)):
            shared = self._columns[queries.indices[start:end]]
            own = np.repeat(queries.data[start:end], np.diff(shared.indptr))
            saved = np.abs(own) + np.abs(shared.data) - np.abs(own - shared.data)
            overlaps[row] = np.bincount(shared.indices, saved, self._count)
        return overlaps


def _unit(x: Matrix) -> Matrix:
    lengths = np.sqrt((x * x).sum(axis=1))
    scaled = x * (1 / np.where(lengths > 0, lengths, 1))[:, None]
    return scaled.tocsr() if is_sparse(x) else scaled
