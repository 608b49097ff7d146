"""Kernels: dot products in a feature space, computed without going there."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import log
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from mlexplorer.core.arrays import Array, Mask, Matrix, dense, is_sparse
from mlexplorer.numerics.fast.reuse import reused

KernelName: TypeAlias = Literal["linear", "poly", "rbf"]
WIDE = 32
"""With more features than this, the dot products are most of a kernel's cost."""
_CELLS_AT_ONCE, _CELLS_KEPT = 60_000, 27_000_000
_SMALLEST_GRID, _LONGEST_SIDE = 1_000, 600
_NEGLIGIBLE = 1e-12
_LATEX = {
    "linear": r"K(x, z) = x \cdot z",
    "poly": r"K(x, z) = (\gamma\, x \cdot z + r)^d",
    "rbf": r"K(x, z) = \exp(-\gamma \|x - z\|^2)",
}


def squared_lengths(x: Matrix) -> Array:
    return np.asarray((x * x).sum(axis=1) if is_sparse(x) else np.einsum("ij,ij->i", x, x), dtype=float)


class Kernel(NamedTuple):
    name: str
    """One of KernelName."""
    gamma: float = 1.0
    power: int = 3
    offset: float = 1.0

    @property
    def latex(self) -> str:
        return _LATEX[self.name]

    def diagonal(self, x: Matrix) -> Array:
        """K(x, x) for each row."""
        return np.ones(x.shape[0]) if self.name == "rbf" else self._of_dots(squared_lengths(x))

    def against(self, z: Matrix) -> Callable[[Matrix], Array]:
        """The function from rows x to the matrix K(x, z), with the work that depends only on z done once."""
        if self.name == "rbf" and not is_sparse(z):
            padded, bumps = self._bumps_at(dense(z))
            return lambda x: bumps(padded(x))
        columns = z.T.tocsr().astype(float) if is_sparse(z) else dense(z).T
        if self.name != "rbf":
            return lambda x: self._of_dots(dense(x @ columns))
        lengths = squared_lengths(z)
        return lambda x: np.exp(self.gamma * (2 * dense(x @ columns) - lengths - squared_lengths(x)[:, None]))

    def blocks(self, x: Matrix, z: Matrix) -> Iterator[Array]:
        """K(x, z), a few rows at a time, so that a grid or a large table takes little memory."""
        values = self.against(z)
        size = 256 if x.shape[1] > WIDE else min(2_048, max(8, _CELLS_AT_ONCE // max(1, z.shape[0])))
        for start in range(0, max(1, x.shape[0]), size):
            yield values(x[start : start + size])

    def weighted_sum(self, x: Matrix, z: Matrix, weights: Array) -> Array:
        """Σⱼ weightsⱼ K(x, zⱼ) for each row of x."""
        if self.name == "linear":
            return np.asarray(x @ (z.T @ weights))
        if self.name == "rbf" and (grid := _as_grid(x)):
            # A bump is the product of one bump along each axis, which takes p + q exponentials instead of p × q.
            down, across = (self.against(dense(z)[:, columns])(points) for columns, points in grid)
            sums = [(down * column) @ across.T for column in np.atleast_2d(weights.T)]
            return np.stack(sums, axis=-1).reshape(x.shape[0], *weights.shape[1:])
        return np.concatenate([block @ weights for block in self.blocks(x, z)])

    def matrix(self, x: Matrix) -> Array:
        """K(xᵢ, xⱼ) for every two rows."""

        def compute() -> Array:
            whole, start = np.empty((x.shape[0], x.shape[0])), 0
            for block in self.blocks(x, x):
                whole[start : start + len(block)] = block
                start += len(block)
            return whole

        return reused((x,), "kernel matrix", self, compute)

    def rows_of(self, x: Matrix) -> Callable[[int], Array]:
        """Rows of the kernel matrix on demand, with the most recently used ones kept."""
        values, count, rows = self.against(x), x.shape[0], x
        if self.name == "rbf" and not is_sparse(x) and x.shape[1] <= WIDE:
            padded, values = self._bumps_at(x)
            rows = padded(x)
        size = 64 if x.shape[1] > WIDE and count**2 <= _CELLS_KEPT else 1

        if size == 1:
            return lru_cache(int(_CELLS_KEPT // count))(lambda row: values(rows[row : row + 1])[0])

        @lru_cache(maxsize=int(_CELLS_KEPT // (count * size)))
        def block(index: int) -> Array:
            return values(rows[index * size : (index + 1) * size])

        return lambda row: block(row // size)[row % size]

    def _of_dots(self, dots: Array) -> Array:
        if self.name == "linear":
            return dots
        base = self.gamma * dots + self.offset
        result = base.copy()
        for _ in range(self.power - 1):  # many times quicker than ** for a negative base
            result *= base
        return result

    def _bumps_at(self, z: Array) -> tuple[Callable[[Matrix], Array], Callable[[Matrix], Array]]:
        """−γ|x − z|² = 2γ x·z − γ|x|² − γ|z|² is one matrix product, of x padded with |x|² and 1.

        Centering keeps it from losing digits.
        """
        center = z.mean(axis=0) if len(z) else np.zeros(z.shape[1])
        z = z - center
        right = self.gamma * np.vstack([2 * z.T, -np.ones(len(z)), -squared_lengths(z)])

        def padded(x: Matrix) -> Array:
            left = np.ones((x.shape[0], len(right)))
            centered = np.subtract(dense(x), center, out=left[:, :-2])
            left[:, -2] = squared_lengths(centered)
            return left

        def bumps(left: Array) -> Array:
            exponents: Array = left.dot(right)
            return np.exp(exponents, out=exponents)

        return padded, bumps


def solve_ridge(matrix: Array, ridge: float, y: Array) -> tuple[Array, bool]:
    """(K + ridge I)⁻¹ y, and whether there is no such inverse. The answer is then the smallest that fits best."""
    from scipy.linalg import cho_factor, cho_solve

    if not is_lost_beside(ridge, matrix.diagonal()):
        matrix = matrix.copy()
        matrix[np.diag_indices(len(y))] += ridge
        return cho_solve(cho_factor(matrix.T, overwrite_a=True, check_finite=False), y), False
    sizes, axes = np.linalg.eigh(matrix)
    kept = sizes > _NEGLIGIBLE * sizes[-1]
    return axes[:, kept] @ (y @ axes[:, kept] / (sizes[kept] + ridge)), not kept.all()


def is_lost_beside(ridge: float, diagonal: Array) -> bool:
    """In the rounding of the kernel's values."""
    return bool(ridge <= _NEGLIGIBLE * diagonal.sum())


def nearest_power(value: float, base: int) -> float:
    """Automatic settings come in coarse steps, so that they hold still while a point is dragged."""
    return float(base ** round(log(value, base))) if value > 1e-200 else 1.0


def _as_grid(x: Matrix) -> list[tuple[Mask, Array]] | None:
    """If x is a grid read line by line: for each of its two axes, the columns that follow it and their values."""
    if is_sparse(x) or len(x) < _SMALLEST_GRID or x.shape[1] > WIDE:
        return None
    fast = x[0] != x[1]
    slow = ~fast
    length = int((x[: _LONGEST_SIDE + 1, slow] != x[0, slow]).any(axis=1).argmax())
    if not length or len(x) % length or len(x) > length * _LONGEST_SIDE:
        return None
    lines = x.reshape(-1, length, x.shape[1])
    down, across = lines[:, :1, slow], lines[:1, :, fast]
    if (lines[:, :, slow] != down).any() or (lines[:, :, fast] != across).any():
        return None
    return [(slow, down[:, 0]), (fast, across[0])]
