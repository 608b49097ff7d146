"""Distances from many rows to a few centers, and where to put the first centers. Rows may be sparse."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, dense, is_sparse
from mlexplorer.numerics.fast.reuse import reused

_CELLS_AT_ONCE = 65_536
_MANY_ROWS, _AT_REST, _MOST_ROUNDS = 2_000, 1e-4, 500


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

    @cached_property
    def variance(self) -> float:
        """Of the average feature."""
        return float(self.squares.mean()) / len(self.origin)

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

    def at(self, rows: Indices | list[int]) -> Array:
        return dense(self.x[rows])

    def _terms(self, centers: Array) -> tuple[Array, Array]:
        offsets = centers - self.origin
        return -2 * offsets, ((offsets + 2 * self.origin) * offsets).sum(axis=1, keepdims=True)


def cloud_around(x: Matrix) -> Cloud:
    return reused((x,), "cloud", (), lambda: Cloud(x))


def nearest(x: Matrix, centers: Array) -> tuple[Indices, Array]:
    """The argmin and the min over j of ‖xᵢ − centerⱼ‖², for each row i."""
    return cloud_around(x).nearest(centers)


def per_cluster(middle: Callable[..., Any], x: Matrix, cluster: Indices, k: int) -> Array:
    """`middle(x[cluster == j], axis=0)` for each j. An empty cluster gets the row that is farthest from the others."""
    cloud, sizes = cloud_around(x), np.bincount(cluster, minlength=k)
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
    cloud = cloud_around(x)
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


def is_at_rest(x: Matrix, shift: float) -> bool:
    """Among many rows, a few keep changing sides long after the centers' summed squared `shift` has all but ended."""
    return x.shape[0] > _MANY_ROWS and bool(shift <= _AT_REST * cloud_around(x).variance)


class Clustering(NamedTuple):
    centers: Array
    cluster: Indices
    inertia: float


def k_means(x: Matrix, k: int, *starts: np.random.Generator) -> Clustering:
    """Where k-means ends, for an algorithm that has it as one of its steps. Of several starts, the best."""
    cloud = cloud_around(x)

    def from_start(rng: np.random.Generator) -> Clustering:
        centers = spread_rows(x, k, rng)
        cluster, squared = cloud.nearest(centers)
        for _ in range(_MOST_ROUNDS):
            before, old, centers = cluster, centers, per_cluster(np.mean, x, cluster, k)
            cluster, squared = cloud.nearest(centers)
            if np.array_equal(cluster, before) or is_at_rest(x, ((centers - old) ** 2).sum()):
                break
        return Clustering(centers, cluster, float(squared.sum()))

    return min(map(from_start, starts), key=lambda end: end.inertia)
