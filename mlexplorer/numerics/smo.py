"""Sequential minimal optimization: solve the dual of a support vector machine two weights at a time.

    maximize  W = Σ βᵢ tᵢ − ½ Σ Σ βᵢ βⱼ Kᵢⱼ        with  lowᵢ ≤ βᵢ ≤ highᵢ  and  Σ βᵢ = 0

The slope of W along βᵢ is gᵢ = tᵢ − Σ βⱼ Kᵢⱼ. To keep the sum at 0, one weight rises by as much as another falls.
The one that rises has the steepest slope; its partner is the one with which W would gain most.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array

_FLAT = 1e-12


@dataclass(frozen=True)
class Pair:
    rises: int
    falls: int
    curvature: float
    """Kᵢᵢ + Kⱼⱼ − 2 Kᵢⱼ"""
    amount: float
    """(gᵢ − gⱼ) / curvature, or less where a weight meets its bound."""


class Solver:
    """Works in place on `beta` and `slope`."""

    def __init__(
        self, beta: Array, slope: Array, low: Array, high: Array, diagonal: Array, row: Callable[[int], Array]
    ) -> None:
        self.beta, self.slope, self._low, self._high, self._row = beta, slope, low, high, row
        self._half_diagonal = diagonal / 2
        # Duplicate points give a pair no curvature. It then moves until a bound stops it.
        self._least = np.full(len(beta), _FLAT * (float(diagonal.max()) or 1.0))
        self._zeros = np.zeros(len(beta))
        # Added to the slopes, these rule out the weights that are at a bound.
        self._at_top, self._at_bottom = np.where(beta < high, 0.0, -np.inf), np.where(beta > low, 0.0, np.inf)
        self._look()

    def _look(self) -> None:
        rising = self.slope + self._at_top
        self._steepest = int(rising.argmax())
        self._gaps = rising[self._steepest] - (self.slope + self._at_bottom)
        self.gap = float(self._gaps[self._gaps.argmax()])
        """The largest gᵢ − gⱼ of any pair that can move. At the optimum none is above 0."""

    def choose(self) -> Pair:
        i = self._steepest
        half_curvatures = self._half_diagonal - self._row(i)
        half_curvatures += self._half_diagonal[i]
        np.maximum(half_curvatures, self._least, out=half_curvatures)
        gains = np.maximum(self._gaps, self._zeros)
        gains *= gains
        gains /= half_curvatures
        j = int(gains.argmax())
        curvature = 2 * float(half_curvatures[j])
        room = min(self._high[i] - self.beta[i], self.beta[j] - self._low[j])
        return Pair(i, j, curvature, float(min(self._gaps[j] / curvature, room)))

    def step(self) -> None:
        pair = self.choose()
        for k, change in (pair.rises, pair.amount), (pair.falls, -pair.amount):
            old, low, high = float(self.beta[k]), float(self._low[k]), float(self._high[k])
            bound = high if change > 0 else low
            # Rounding must not leave a weight a hair from its bound, where it would pass for a support vector.
            self.beta[k] = new = bound if abs(bound - old) <= pair.amount * (1 + 1e-12) else old + change
            self._at_top[k] = 0.0 if new < high else -np.inf
            self._at_bottom[k] = 0.0 if new > low else np.inf
        difference = self._row(pair.rises) - self._row(pair.falls)
        difference *= pair.amount
        self.slope -= difference
        self._look()


def intercept(beta: Array, slope: Array, low: Array, high: Array) -> float:
    """A row whose weight is between its bounds lies on the margin, where b = g. Failing those, b has a range."""
    free = (low < beta) & (beta < high)
    if free.any():
        return float(slope[free].mean())
    return float(slope[beta < high].max() + slope[beta > low].min()) / 2
