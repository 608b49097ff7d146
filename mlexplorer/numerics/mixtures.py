"""A mixture of Gaussians, and the two steps that fit one. Responsibilities r are shaped (components, rows)."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from mlexplorer.core.arrays import Array, Mask
from mlexplorer.numerics.centers import chunks
from mlexplorer.numerics.gaussians import Covariance

Shape: TypeAlias = Literal["separate", "shared", "diagonal", "spherical"]
_FEWEST_ROWS = 1e-100
_LEAST_EXPONENT = -300.0  # below this, products are subnormal numbers, which are slow


@dataclass(frozen=True)
class Mixture:
    weights: Array
    means: Array
    covariances: tuple[Covariance, ...]
    floored: Mask
    """The components that would be narrower but for the floor."""

    def log_joint(self, x: Array) -> Array:
        """ln πⱼ + ln N(x; μⱼ, Σⱼ), shaped (components, rows)."""
        joint, width = np.empty((len(self.weights), len(x))), x.shape[1]
        whiteners = [_whitener(covariance) for covariance in self.covariances]
        for chunk in chunks(*x.shape):
            columns = np.ascontiguousarray(x[chunk].T)
            for j, whitener in enumerate(whiteners):
                white = columns - self.means[j, :, None]
                white = whitener @ white if whitener.ndim == 2 else np.multiply(white, whitener[:, None], out=white)
                joint[j, chunk] = np.einsum("ij,ij->j", white, white)
        joint += np.array([[each.log_determinant + width * np.log(2 * np.pi)] for each in self.covariances])
        joint *= -0.5
        joint += np.log(self.weights)[:, None]
        return joint

    def posterior(self, x: Array) -> tuple[Array, Array]:
        """Each row's responsibilities, and its ln p(x)."""
        r = self.log_joint(x)
        largest = r.max(axis=0)
        r -= largest
        total = np.exp(np.maximum(r, _LEAST_EXPONENT, out=r), out=r).sum(axis=0)
        r /= total
        return r, largest + np.log(total)


def expectation(mixture: Mixture, x: Array) -> tuple[Array, float]:
    """The responsibilities, and the mean log-likelihood."""
    r, log_density = mixture.posterior(x)
    return r, float(log_density.mean())


def maximization(old: Mixture, x: Array, r: Array, shape: Shape, floors: Array) -> Mixture:
    """A component with no rows at all has no mean, and stays as it was."""
    n = r.sum(axis=1)
    alive, weights = n > _FEWEST_ROWS, n / len(x)
    means = np.where(alive[:, None], r @ x / n[:, None], old.means)
    spreads = _scatter(x, r, means, full=shape in ("separate", "shared"))
    if shape == "shared":
        fits = [_with_floor(spreads.sum(axis=0) / len(x), floors)] * len(n)
    elif shape == "spherical":
        ones = np.ones(len(floors))
        fits = [_with_floor(s.mean() / rows * ones, floors.mean() * ones) for s, rows in zip(spreads, n, strict=True)]
    else:
        fits = [_with_floor(s / rows, floors) for s, rows in zip(spreads, n, strict=True)]
    covariances = tuple(fit[0] if alive[j] or shape == "shared" else old.covariances[j] for j, fit in enumerate(fits))
    return Mixture(weights, means, covariances, np.array([floored for _, floored in fits]))


def free_parameters(k: int, width: int, shape: Shape) -> int:
    full = width * (width + 1) // 2
    return k - 1 + k * width + {"separate": k * full, "shared": full, "diagonal": k * width, "spherical": k}[shape]


def _scatter(x: Array, r: Array, means: Array, full: bool) -> Array:
    """Σᵢ rᵢⱼ (xᵢ − μⱼ)(xᵢ − μⱼ)ᵀ for each component, or only its diagonal."""
    total = np.zeros((*means.shape, means.shape[1]) if full else means.shape)
    for chunk in chunks(*x.shape):
        columns = np.ascontiguousarray(x[chunk].T)
        for j, share in enumerate(r[:, chunk]):
            offsets = columns - means[j, :, None]
            total[j] += (offsets * share) @ offsets.T if full else np.square(offsets, out=offsets) @ share
    return total


def _with_floor(spread: Array, floors: Array) -> tuple[Covariance, bool]:
    """The likeliest covariance that is nowhere narrower than the floors, and whether they mattered."""
    if spread.ndim == 1:
        return Covariance.diagonal(np.maximum(spread, floors)), bool((spread < floors).any())
    units = np.sqrt(floors)
    variances, axes = np.linalg.eigh(spread / np.outer(units, units))
    return Covariance(axes, np.maximum(variances, 1), units), bool(variances[0] < 1)


def _whitener(covariance: Covariance) -> Array:
    """What turns x − μ into standard deviations: a matrix, or for a diagonal Σ one factor for each feature."""
    if not len(covariance.variances):
        return 1 / covariance.units
    return np.asarray((covariance.axes / np.sqrt(covariance.variances)).T / covariance.units)
