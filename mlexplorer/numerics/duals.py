"""The dual problems of a support vector machine, laid end to end so that a state is a few flat arrays.

    maximize  W = Σ βᵢ tᵢ − ½ Σ Σ βᵢ βⱼ Kᵢⱼ        with  lowᵢ ≤ βᵢ ≤ highᵢ  and  Σ βᵢ = 0

The slope of W along βᵢ is gᵢ = tᵢ − Σ βⱼ Kᵢⱼ.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, Values
from mlexplorer.numerics.fast.reuse import reused
from mlexplorer.numerics.kernels import Kernel, nearest_power

NEVER_WINS = -1e300
_TOLERANCE, _FLAT, _DUELS_AT_ONCE = 1e-3, 1e-12, 2_000_000


@dataclass(frozen=True, eq=False)
class Dual:
    span: slice
    """Its part of the state's arrays."""
    rows: Indices
    """The training row that each weight belongs to."""
    signs: Array
    """A weight runs from 0 to sign × C."""
    t: Array
    classes: tuple[int, int]
    """The negative class and the positive one."""
    c: float
    tolerance: float
    diagonal: Array
    K: Callable[[int], Array]
    """A row of the kernel matrix."""

    @cached_property
    def low(self) -> Array:
        return np.minimum(self.c * self.signs, 0.0)

    @cached_property
    def high(self) -> Array:
        return np.maximum(self.c * self.signs, 0.0)

    @cached_property
    def _least_curvature(self) -> Array:
        return np.full(len(self.t), 2 * _FLAT * (float(self.diagonal.max()) or 1.0))

    @cached_property
    def _zeros(self) -> Array:
        """An array is several times quicker to compare with than a number."""
        return np.zeros(len(self.t))

    def steepest(self, beta: Array, g: Array) -> tuple[int, Array]:
        """The i that can rise and has the largest g; and max(gᵢ − gⱼ, 0) for each j, or 0 if that cannot fall."""
        rising = g.copy()
        np.putmask(rising, beta >= self.high, -np.inf)
        gaps = np.subtract(g[i := int(rising.argmax())], g, out=rising)
        gaps *= beta > self.low
        return i, np.maximum(gaps, self._zeros, out=gaps)

    def curvature(self, i: int, j: int) -> float:
        """η = Kᵢᵢ + Kⱼⱼ − 2 Kᵢⱼ. Duplicate points have next to none, and so move until a bound stops them."""
        return max(self.diagonal.item(j) - 2 * self.K(i).item(j) + self.diagonal.item(i), self._least_curvature.item(j))

    def curvatures(self, i: int) -> Array:
        """For every j."""
        eta = self.K(i) * -2
        eta += self.diagonal
        eta += self.diagonal[i]
        return np.maximum(eta, self._least_curvature, out=eta)

    def moved(self, beta: Array, i: int, change: float) -> float:
        """βᵢ + change. Rounding must not leave it a hair from its bound, where it would pass for a support vector."""
        old, bound = beta.item(i), (self.high if change > 0 else self.low).item(i)
        return bound if abs(bound - old) <= abs(change) * (1 + 1e-12) else old + change

    def intercept(self, beta: Array, g: Array) -> float:
        """A row whose weight is between its bounds lies on the margin, where b = g. Failing those, b has a range."""
        free = (self.low < beta) & (beta < self.high)
        if free.any():
            return float(g[free].mean())
        return float(g[beta < self.high].max() + g[beta > self.low].min()) / 2

    def support(self, beta: Array) -> tuple[Indices, Array]:
        """The training rows whose weight is not 0, and those weights."""
        weights = np.bincount(self.rows, beta)
        return np.flatnonzero(weights), weights[weights != 0]


def dual_problems(x: Matrix, y: Values, classes: int, kernel: Kernel, c: float, epsilon: float) -> tuple[Dual, ...]:
    """One for each two classes that have rows, with t = ±1.

    For a number there is one, in which each row has two weights: one pulls f up to t = y − ε, the other down to y + ε.
    """

    def compute() -> tuple[Dual, ...]:
        whole, diagonal = reused((x,), "kernel rows", kernel, lambda: (kernel.rows_of(x), kernel.diagonal(x)))

        def dual(start: int, rows: Indices, signs: Array, t: Array, pair: tuple[int, int]) -> Dual:
            row = whole if classes == 2 else lambda i: whole(int(rows[i])).take(rows)
            tolerance = _TOLERANCE * size_of_f(y, classes)
            return Dual(slice(start, start + len(rows)), rows, signs, t, pair, c, tolerance, diagonal[rows], row)

        if not classes:
            rows, signs = np.tile(np.arange(len(y)), 2), np.repeat([1.0, -1.0], len(y))
            return (dual(0, rows, signs, y[rows] - epsilon * signs, (0, 0)),)
        duals: list[Dual] = []
        for negative, positive in combinations(np.unique(y).tolist(), 2):
            rows = np.flatnonzero((y == negative) | (y == positive))
            signs = np.where(y[rows] == positive, 1.0, -1.0)
            duals.append(dual(duals[-1].span.stop if duals else 0, rows, signs, signs, (negative, positive)))
        return tuple(duals)

    return reused((x, y), "duals", (kernel, c, epsilon), compute)


def size_of_f(y: Values, classes: int) -> float:
    """1 for classes, and for numbers the power of ten nearest to their standard deviation."""
    return 1.0 if classes else nearest_power(float(y.std()), 10)


def next_unsolved(pairs: Indices, turn: int) -> int:
    """The problems take turns, so that every boundary improves together. A solved one has the pair −1, −1."""
    turn %= len(pairs)
    if pairs[turn, 0] >= 0 or not len(left := np.flatnonzero(pairs[:, 0] >= 0)):
        return turn
    return int(left[np.searchsorted(left, turn) % len(left)])


def duels(
    queries: Matrix, x: Matrix, y: Values, classes: int, kernel: Kernel, duals: tuple[Dual, ...], beta: Array, g: Array
) -> tuple[Array, Array]:
    """For each query and class: how many of its duals' f favor it, and the f that favors it least.

    A class's support vectors are compared with the queries once, for all its duels. One with no rows loses them all.
    """
    alpha, bias = np.zeros((len(y), classes)), np.zeros((classes, classes))
    bias[np.bincount(y, minlength=classes) == 0] = NEVER_WINS
    for dual in duals:
        alpha[dual.rows, sum(dual.classes) - y[dual.rows]] = np.abs(beta[dual.span])
        bias[dual.classes[::-1]] = dual.intercept(beta[dual.span], g[dual.span])
    sides = [np.flatnonzero(alpha.any(axis=1) & (y == k)) for k in range(classes)]
    size, (votes, worst) = _DUELS_AT_ONCE // classes**2, np.empty((2, queries.shape[0], classes))
    for part in (slice(start, start + size) for start in range(0, queries.shape[0], size)):
        pulls = np.array([kernel.weighted_sum(queries[part], x[rows], alpha[rows]).T for rows in sides])
        f = pulls - pulls.transpose(1, 0, 2) + (bias - bias.T)[:, :, None]
        votes[part] = (f > 0).sum(axis=1).T
        f[np.arange(classes), np.arange(classes)] = np.inf
        worst[part] = f.min(axis=1).T
    return votes, worst


def by_votes(votes: Array, worst: Array) -> Array:
    """Scores that follow the worst duel, which changes smoothly, but are highest for the class with the most votes."""
    winners = np.where(votes == votes.max(axis=1, keepdims=True), worst, -np.inf).argmax(axis=1)
    upset, scores = np.flatnonzero(winners != worst.argmax(axis=1)), worst.copy()
    best = worst[upset].max(axis=1)
    scores[upset, winners[upset]] = best + 1e-9 * (1 + np.abs(best))
    return scores
