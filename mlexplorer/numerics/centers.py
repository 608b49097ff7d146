"""Distances from many rows to a few centers, and where to put the first centers. Rows may be sparse."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import Any

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, dense, is_sparse

_CELLS_AT_ONCE = 65_536


def chunks(rows: int, width: int) -> Iterator[slice]:
    """Runs of rows few enough to stay in the processor's cache."""
    size = max(64, _CELLS_AT_ONCE // max(width, 1))
    return (slice(start, start + size) for start in range(0, rows, size))


def distinct_rows(x: Matrix, enough: int) -> int:
    """How many different rows there are, counting no further than `enough`."""
    seen: set[bytes] = set()
    for chunk in chunks(*x.shape):
        for row in dense(x[chunk]) + 0.0:  # adding 0 turns −0 into 0
            seen.add(row.tobytes())
            if len(seen) >= enough:
                return enough
    return len(seen)


class Cloud:
    """Rows, ready for ‖x − c‖² = ‖x‖² − 2 x·c + ‖c‖², which is one matrix product.

    All three terms are measured from `origin`, by default the mean. From a far-off zero they would cancel.
    """

    def __init__(self, x: Matrix, origin: Array | None = None) -> None:
        self.x, self.rows = x, int(x.shape[0])
        self.origin: Array = np.ones(self.rows) @ x / self.rows if origin is None else origin

    @cached_property
    def squares(self) -> Array:
        """Each row's squared distance from the origin."""
        x, origin = self.x, self.origin
        if is_sparse(x):
            return np.asarray(np.maximum((x * x).sum(axis=1) - 2 * (x @ origin) + origin @ origin, 0))
        squares = np.empty(self.rows)
        for chunk in chunks(*x.shape):
            offsets = x[chunk] - origin
            squares[chunk] = np.einsum("ij,ij->i", offsets, offsets)
        return squares

    def squared_distances(self, centers: Array) -> Array:
        """(centers, rows)"""
        slopes, constants = self._terms(centers)
        squared: Array = slopes @ self.x.T
        squared += constants
        squared += self.squares
        return np.maximum(squared, 0, out=squared)

    def nearest(self, centers: Array) -> tuple[Indices, Array]:
        """Each row's nearest center, the first of equals, and its squared distance from it."""
        (slopes, constants), k = self._terms(centers), len(centers)
        members, least = np.empty(self.rows, np.intp), np.empty(self.rows)
        countdown = np.arange(k, 0, -1, dtype=np.min_scalar_type(k))[:, None]
        for chunk in chunks(self.rows, k):
            scores = slopes @ self.x[chunk].T
            scores += constants
            least[chunk] = lowest = scores.min(axis=0)
            members[chunk] = k - ((scores == lowest) * countdown).max(axis=0)  # argmin, but several times quicker
        least += self.squares
        return members, np.maximum(least, 0, out=least)

    def sums(self, members: Indices, k: int) -> Array:
        """The sum of each group's rows."""
        if self.rows * k * self.x.shape[1] < _CELLS_AT_ONCE:
            return dense((members == np.arange(k)[:, None]).astype(float) @ self.x)
        from scipy.sparse import csc_array

        return dense(csc_array((np.ones(self.rows), members, np.arange(self.rows + 1)), (k, self.rows)) @ self.x)

    @contextmanager
    def reused(self) -> Iterator[None]:
        """Meanwhile the functions below, when they are given these very rows, need not measure them again."""
        token = _reused.set(self)
        try:
            yield
        finally:
            _reused.reset(token)

    def at(self, rows: Indices | list[int]) -> Array:
        return dense(self.x[rows])

    def _terms(self, centers: Array) -> tuple[Array, Array]:
        offsets = centers - self.origin
        return -2 * offsets, ((offsets + 2 * self.origin) * offsets).sum(axis=1, keepdims=True)


_reused = ContextVar[Cloud | None]("reused", default=None)


def _cloud(x: Matrix) -> Cloud:
    known = _reused.get()
    return known if known is not None and known.x is x else Cloud(x)


def nearest(x: Matrix, centers: Array) -> tuple[Indices, Array]:
    """The argmin and the min over j of ‖xᵢ − centerⱼ‖², for each row i."""
    return _cloud(x).nearest(centers)


def per_cluster(middle: Callable[..., Any], x: Matrix, cluster: Indices, k: int) -> Array:
    """`middle(x[cluster == j], axis=0)` for each j. An empty cluster gets the row that is farthest from the others."""
    cloud, sizes = _cloud(x), np.bincount(cluster, minlength=k)
    placed = sizes > 0
    if middle is np.mean:
        centers = cloud.sums(cluster, k) / np.maximum(sizes, 1)[:, None]
    else:
        centers = np.zeros((k, x.shape[1]))
        centers[placed] = [middle(dense(x[cluster == j]), axis=0) for j in np.flatnonzero(placed)]
    for empty in np.flatnonzero(~placed):
        centers[empty], placed[empty] = cloud.at([int(cloud.nearest(centers[placed])[1].argmax())])[0], True
    return centers


def random_rows(x: Matrix, k: int, rng: np.random.Generator) -> Array:
    return dense(x[rng.choice(x.shape[0], k, replace=False)])


def spread_rows(x: Matrix, k: int, rng: np.random.Generator) -> Array:
    """Greedy k-means++: draw a few rows, by squared distance from the centers so far, and keep the best."""
    cloud = _cloud(x)
    chosen = [int(rng.integers(cloud.rows))]
    least = cloud.squared_distances(cloud.at(chosen))[0]
    for _ in range(k - 1):
        running = least.cumsum()
        drawn = np.searchsorted(running, rng.random(2 + int(np.log(k))) * running[-1]).clip(max=cloud.rows - 1)
        after = cloud.squared_distances(cloud.at(drawn))
        best = int(np.minimum(after, least, out=after).sum(axis=1).argmin())
        chosen.append(int(drawn[best]))
        least = after[best]
    return cloud.at(chosen)
