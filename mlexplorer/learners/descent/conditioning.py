"""How stretched the bowl of a linear model's loss is. That decides which learning rates are safe."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, is_sparse
from mlexplorer.core.randomness import generator
from mlexplorer.core.task import Samples
from mlexplorer.numerics.fast.centers import chunks

_POWER_ITERATIONS = 30


@dataclass(frozen=True)
class Spread:
    """Of the features together with a column of ones, as the bias sees them."""

    largest_eigenvalue: float
    """Of XᵀX / N."""
    largest_row: float
    """Squared length."""
    mean_row_sum: float
    """Of absolute values."""
    mean: Array
    deviation: Array


def spread(task: Samples) -> Spread:
    return task.remember("spread", lambda: _measure(task))


def _measure(task: Samples) -> Spread:
    x = task.x
    direction, size = generator(0, "power").normal(size=task.width + 1), 1.0
    mean, is_long = np.asarray(x.mean(axis=0)), not is_sparse(x) and task.rows > 100 * task.width
    gram = np.block([[x.T @ x / task.rows, mean[:, None]], [mean, 1]]) if is_long else None  # one pass, not sixty
    for _ in range(_POWER_ITERATIONS):
        if gram is None:
            scores = (x @ direction[:-1] + direction[-1]) / task.rows
            direction = np.append(x.T @ scores, scores.sum())
        else:
            direction = gram @ direction
        largest = np.abs(direction).max()  # divided out first, since its square may overflow
        size = float(largest * np.linalg.norm(direction / largest))
        direction /= size
    largest_row, row_sums, scatter = 0.0, 0.0, np.zeros(task.width)
    for part in [x] if is_sparse(x) else (x[rows] for rows in chunks(*x.shape)):
        squares = part * part
        largest_row = max(largest_row, float(squares.sum(axis=1).max()))
        row_sums += float(abs(part).sum(axis=1).sum())
        scatter += squares.sum(axis=0) if is_sparse(x) else ((part - mean) ** 2).sum(axis=0)
    deviation = np.sqrt(np.maximum(scatter / task.rows - mean**2, 0) if is_sparse(x) else scatter / task.rows)
    return Spread(size, largest_row + 1, row_sums / task.rows + 1, mean, np.where(deviation > 0, deviation, 1.0))


def target_unit(task: Samples) -> float:
    """The natural size of a change in the scores: the target's standard deviation, or 1 for log-odds."""
    return 1.0 if task.classes else task.remember("unit", lambda: float(task.y.std()) or 1.0)


def strength_span(task: Samples, penalty: str) -> tuple[float, float]:
    """From a penalty that hardly matters to one that flattens the model.

    L1 holds every weight at zero once λ passes the loss's steepest slope there. L2 competes with its curvature.
    """

    def measure() -> tuple[float, float]:
        targets = np.eye(len(task.classes))[task.y] if task.classes else 2 * task.y[:, None]
        slope = float(np.abs(task.x.T @ (targets - targets.mean(axis=0))).max()) / task.rows or 1.0
        variance = float(((task.x * task.x).mean(axis=0) - task.x.mean(axis=0) ** 2).mean())
        return slope, max(variance, 1e-12) * (0.1 if task.classes else 1)

    if penalty == "none":
        return 1e-3, 1e3
    slope, curvature = task.remember("slope and curvature", measure)
    return (1e-3 * slope, 1.5 * slope) if penalty == "l1" else (1e-3 * curvature, 1e3 * curvature)


def target_scale(task: Samples) -> tuple[float, float]:
    """The unit in which a network learns a number, and the mean that it learns it from."""
    return (1.0, 0.0) if task.is_worked else (target_unit(task), task.remember("mean", lambda: float(task.y.mean())))
