"""The multivariate Gaussian.

    ln N(x; μ, Σ) = −½ [(x − μ)ᵀ Σ⁻¹ (x − μ) + ln |Σ| + d ln 2π]

Σ is kept as its principal axes, so that thousands of pixels in a few hundred rows never need a d-by-d matrix.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mlexplorer.core.arrays import Array, Indices

LEAST_RIDGE = 1e-6
"""What a singular covariance gets even if the user asks for none."""
_NEGLIGIBLE = 1e-10
_ROUNDING = 1e-14


@dataclass(frozen=True, eq=False)
class Covariance:
    """Σ = U (A diag(variances) Aᵀ + ridge I) U, where U = diag(units). A singular one needs a ridge to be used."""

    axes: Array
    """A: orthonormal columns, (features, rank)."""
    variances: Array
    units: Array
    ridge: float = 0.0

    @classmethod
    def diagonal(cls, variances: Array) -> Self:
        return cls(np.zeros((len(variances), 0)), np.zeros(0), np.sqrt(variances), ridge=1.0)

    @classmethod
    def of_deviations(cls, deviations: Array, units: Array) -> Self:
        """The mean of x xᵀ over rows whose mean has been taken off. `units` is a typical size for each feature.

        With no rows it is a ball of that size.
        """
        if not len(deviations):
            return cls.diagonal(units**2)
        scaled = deviations / (units * np.sqrt(len(deviations)))
        wide = len(scaled) < len(units)
        variances, axes = np.linalg.eigh(scaled @ scaled.T if wide else scaled.T @ scaled)
        kept = variances > _NEGLIGIBLE
        variances, axes = variances[kept], axes[:, kept]
        return cls(scaled.T @ axes / np.sqrt(variances) if wide else axes, variances, units)

    def widened(self, ridge: float) -> Self:
        """Σ + ridge U²"""
        return replace(self, ridge=max(self.ridge + ridge, LEAST_RIDGE if self.is_singular else 0.0))

    @property
    def is_singular(self) -> bool:
        return bool(self.flat_directions and not self.ridge)

    @property
    def flat_directions(self) -> int:
        """How many directions have no variance but the ridge."""
        return len(self.units) - len(self.variances)

    @property
    def log_determinant(self) -> float:
        flat = self.flat_directions * np.log(self.ridge) if self.flat_directions else 0.0
        return float(np.log(self.variances + self.ridge).sum() + flat + 2 * np.log(self.units).sum())

    def block(self, features: Indices) -> Array:
        """The rows and columns of Σ for some features."""
        axes, units = self.axes[features], self.units[features]
        inner = (axes * self.variances) @ axes.T + self.ridge * (features[:, None] == features)
        inner[np.abs(inner) < _ROUNDING] = 0
        return np.asarray(inner * np.outer(units, units))

    def squared_distances(self, deviations: Array) -> Array:
        """(x − μ)ᵀ Σ⁻¹ (x − μ) for each row of x − μ: the squared Mahalanobis distance."""
        scaled = deviations / self.units
        along = np.square(scaled @ self.axes)
        total = along @ (1 / (self.variances + self.ridge))
        if self.flat_directions:
            total += np.maximum(np.einsum("ij,ij->i", scaled, scaled) - along.sum(axis=1), 0) / self.ridge
        return np.asarray(total)

    def solve(self, rows: Array) -> Array:
        """Σ⁻¹ times each row."""
        scaled = rows / self.units
        along = scaled @ self.axes
        solved = along / (self.variances + self.ridge) @ self.axes.T
        if self.flat_directions:
            solved += (scaled - along @ self.axes.T) / self.ridge
        return np.asarray(solved / self.units)

    def log_density(self, deviations: Array) -> Array:
        constant = self.log_determinant + len(self.units) * np.log(2 * np.pi)
        return np.asarray(-0.5 * (self.squared_distances(deviations) + constant))

    def draw(self, count: int, random: np.random.Generator) -> Array:
        """Rows from N(0, Σ)."""
        along = random.standard_normal((count, len(self.variances))) * np.sqrt(self.variances)
        around = random.standard_normal((count, len(self.units))) * np.sqrt(self.ridge)
        return np.asarray((along @ self.axes.T + around) * self.units)


def log_densities(x: Array, means: Array, covariances: tuple[Covariance, ...]) -> Array:
    """ln N(x; μ, Σ), with a column for each mean. Where they share one Σ, its costly term is worked out once."""
    if len(covariances) == len(means):
        return np.column_stack([each.log_density(x - mean) for each, mean in zip(covariances, means, strict=True)])
    center = means.mean(axis=0)
    w = covariances[0].solve(means - center)
    linear = (x - center) @ w.T - (w * (means - center)).sum(axis=1) / 2
    return np.asarray(covariances[0].log_density(x - center)[:, None] + linear)


def ellipse(mean: Array, covariance: Array, radius: float = 2.0, points: int = 65) -> Array:
    """A closed line `radius` standard deviations from the mean. Beyond two features, in the plane of most variance."""
    variances, axes = np.linalg.eigh(covariance)
    arms = (axes * np.sqrt(np.maximum(variances, 0))).T[::-1][:2]
    angles = np.linspace(0, 2 * np.pi, points)
    return np.asarray(mean + radius * np.column_stack([np.cos(angles), np.sin(angles)])[:, : len(arms)] @ arms)
