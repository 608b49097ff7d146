"""Newton's method for a loss of linear scores: jump to the bottom of the quadratic that fits here."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.numerics.losses import Loss
from mlexplorer.numerics.penalties import Penalty

LATEX = r"\theta \leftarrow \theta - \alpha\, H^{-1} g"
_WELL_CONDITIONED = 1e-7
_FLAT = 1e-14
_HALVINGS = 60
_ROWS_AT_ONCE = 20_000  # so that a long table is not copied whole


@dataclass(frozen=True, eq=False)
class LinearObjective:
    design: Array
    """The features, then a column of ones for the bias."""
    targets: Array
    loss: Loss
    penalty: Penalty

    def scores(self, parameters: Array) -> Array:
        return self.design @ parameters.reshape(self.design.shape[1], -1)

    def value(self, parameters: Array) -> float:
        return float(self.loss.average(self.scores(parameters), self.targets) + self.penalty.value(parameters))

    def curvature(self, scores: Array) -> Array:
        assert self.loss.curvature, "Newton's method needs a smooth loss"
        return np.asarray(self.loss.curvature(scores, self.targets))

    def hessian(self, scores: Array) -> Array:
        curvature = self.curvature(scores)
        (rows, width), outputs = self.design.shape, scores.shape[1]
        blocks = np.empty((width, outputs, width, outputs))
        parts = [slice(start, start + _ROWS_AT_ONCE) for start in range(0, rows, _ROWS_AT_ONCE)]
        for j in range(outputs):
            for k in range(j + 1):
                total = sum((self.design[part].T * curvature[part, j, k]) @ self.design[part] for part in parts)
                blocks[:, j, :, k] = blocks[:, k, :, j] = total / rows
        return blocks.reshape(width * outputs, -1) + np.diag(2 * self.penalty.l2 * self.penalty.mask)

    def direction(self, parameters: Array) -> Array:
        """The full Newton step. Along a direction in which the loss is flat, it does not move."""
        scores = self.scores(parameters)
        slope = self.loss.slope(scores, self.targets)
        gradient = (self.design.T @ slope).ravel() / len(scores) + self.penalty.smooth_gradient(parameters)
        hessian = self.hessian(scores)
        # Dividing each parameter by its own scale keeps the units of a column from looking like flatness.
        scale = np.sqrt(np.diag(hessian))
        scale[scale == 0] = 1
        hessian = hessian / np.outer(scale, scale)
        if self.penalty.l1:
            costs = self.penalty.l1 * self.penalty.mask / scale
            return _lasso(hessian, gradient / scale, parameters * scale, costs) / scale - parameters
        sizes, axes = np.linalg.eigh(hessian)
        if sizes[0] < _WELL_CONDITIONED * sizes[-1] and scores.shape[1] == 1:
            return self._by_least_squares(parameters, scores, slope, scale)
        curved = sizes > _FLAT * len(sizes) * sizes[-1]
        return np.asarray(-(axes[:, curved] @ (axes[:, curved].T @ (gradient / scale) / sizes[curved])) / scale)

    def _by_least_squares(self, parameters: Array, scores: Array, slope: Array, scale: Array) -> Array:
        """The same step from a factorization of the design. Forming the Hessian loses twice as many digits."""
        rows = len(scores)
        root = np.sqrt(np.maximum(self.curvature(scores)[:, 0, 0], 1e-30) / rows)
        ridge = np.sqrt(2 * self.penalty.l2 * self.penalty.mask)
        left = np.vstack([self.design * root[:, None], np.diag(ridge)]) / scale
        right = -np.concatenate([slope[:, 0] / (root * rows), ridge * parameters])
        return np.asarray(np.linalg.lstsq(left, right, rcond=_FLAT)[0] / scale)

    def step(self, parameters: Array) -> tuple[Array, float]:
        """The next parameters, and the share α of the full step that was taken: halved until the loss falls."""
        direction, now = self.direction(parameters), self.value(parameters)
        with np.errstate(over="ignore", invalid="ignore"):
            for halvings in range(_HALVINGS):
                rate = 0.5**halvings
                if self.value(parameters + rate * direction) <= now + 1e-14 * abs(now):
                    return parameters + rate * direction, rate
        return parameters, 0.0


def _lasso(hessian: Array, gradient: Array, start: Array, costs: Array) -> Array:
    """Minimize the quadratic around `start`, plus Σ costs |w|, exactly.

    With the signs of the weights fixed the problem is smooth. So solve it for the weights that are not zero,
    stopping at any that would change sign, and free one more whenever its slope outweighs its cost.
    """
    hessian = hessian + 1e-12 * np.eye(len(start))
    w, signs = start.copy(), np.sign(start)
    for _ in range(20 * len(start) + 20):
        free = (signs != 0) | (costs == 0)
        slope = gradient + hessian @ (w - start)
        move = np.zeros_like(w)
        move[free] = -np.linalg.solve(hessian[np.ix_(free, free)], (slope + costs * signs)[free])
        crossing = np.flatnonzero((costs > 0) & (signs * (w + move) < 0))
        if crossing.size:
            shares = -w[crossing] / move[crossing]
            first = crossing[shares.argmin()]
            w += shares.min() * move
            w[first] = signs[first] = 0
            continue
        w += move
        slope = gradient + hessian @ (w - start)
        excess = np.where(free, 0, np.abs(slope) - costs * (1 + 1e-9))
        if excess.max() <= 0:
            break
        signs[excess.argmax()] = -np.sign(slope[excess.argmax()])
    return w
