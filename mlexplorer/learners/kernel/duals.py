"""The dual problems that make up a support vector machine, laid end to end so that a state is a few flat arrays."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Mask
from mlexplorer.core.task import Samples
from mlexplorer.learners.kernel.learner import newest
from mlexplorer.numerics.kernels import Kernel
from mlexplorer.numerics.smo import Solver


@dataclass(frozen=True)
class SmoState:
    beta: Array
    slope: Array
    unsolved: Mask
    """One for each dual."""
    turn: int = 0
    """The duals take turns, so that every boundary improves together."""

    @property
    def next_dual(self) -> int | None:
        return next_unsolved(self.unsolved, self.turn)


def next_unsolved(unsolved: Mask, turn: int) -> int | None:
    if unsolved[turn]:
        return turn
    left = np.flatnonzero(unsolved)
    return int(left[np.searchsorted(left, turn) % len(left)]) if len(left) else None


@dataclass(frozen=True, eq=False)
class Dual:
    span: slice
    """Its part of the state's arrays."""
    rows: Indices
    """The training row that each weight belongs to."""
    signs: Array
    """A weight runs from 0 to sign × C."""
    targets: Array
    classes: tuple[int, int] = 0, 0
    """The negative class and the positive one."""

    def bounds(self, c: float) -> tuple[Array, Array]:
        return np.minimum(c * self.signs, 0.0), np.maximum(c * self.signs, 0.0)

    def solver(self, beta: Array, slope: Array, c: float, kernel: Kernel, task: Samples) -> Solver:
        whole: Callable[[int], Array] = newest(task, "kernel rows", kernel, lambda: kernel.rows_of(task.x))
        diagonal = newest(task, "kernel diagonal", kernel, lambda: kernel.diagonal(task.x))
        every_row = len(task.classes) == 2
        row = whole if every_row else lambda i: whole(int(self.rows[i])).take(self.rows)
        return Solver(beta[self.span], slope[self.span], *self.bounds(c), diagonal[self.rows], row)


def class_duals(task: Samples) -> tuple[Dual, ...]:
    """One for each two classes that have training rows, with t = y = ±1."""
    duals, start = [], 0
    for negative, positive in combinations(np.unique(task.y).tolist(), 2):
        rows = np.flatnonzero((task.y == negative) | (task.y == positive))
        signs = np.where(task.y[rows] == positive, 1.0, -1.0)
        duals.append(Dual(slice(start, start + len(rows)), rows, signs, signs, (negative, positive)))
        start += len(rows)
    return tuple(duals)


def tube_dual(task: Samples, epsilon: float) -> Dual:
    """Each row has two weights: one pulls the fit up to y − ε, and the other down to y + ε."""
    rows, signs = np.tile(np.arange(task.rows), 2), np.repeat([1.0, -1.0], task.rows)
    return Dual(slice(0, len(rows)), rows, signs, task.y[rows] - epsilon * signs)
