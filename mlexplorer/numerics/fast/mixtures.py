"""The sums behind a mixture of Gaussians. Responsibilities r are shaped (components, rows)."""

from typing import Literal, TypeAlias

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.task import FeatureSpace
from mlexplorer.numerics.fast.centers import chunks, cloud_around
from mlexplorer.numerics.fast.reuse import reused
from mlexplorer.numerics.gaussians import Covariance

Shape: TypeAlias = Literal["separate", "shared", "diagonal", "spherical"]

_LEAST_EXPONENT = -300.0  # below this, products are subnormal numbers, which are slow


def posterior(x: Array, weights: Array, means: Array, covariances: tuple[Covariance, ...]) -> tuple[Array, Array]:
    """rⱼᵢ = πⱼ N(xᵢ; μⱼ, Σⱼ) / p(xᵢ), and ln p(xᵢ). Those that score an M step serve the next E step too."""

    def compute() -> tuple[Array, Array]:
        r = log_joint(x, weights, means, covariances)
        largest = r.max(axis=0)
        r -= largest
        total = np.exp(np.maximum(r, _LEAST_EXPONENT, out=r), out=r).sum(axis=0)
        r /= total
        return r, largest + np.log(total)

    return reused((x,), "posterior", (weights.tobytes(), means.tobytes(), covariances), compute, most=2)


def log_joint(x: Array, weights: Array, means: Array, covariances: tuple[Covariance, ...]) -> Array:
    """ln πⱼ + ln N(xᵢ; μⱼ, Σⱼ)"""
    joint, width = np.empty((len(weights), len(x))), x.shape[1]
    whiteners = [_whitener(covariance) for covariance in covariances]
    for chunk in chunks(*x.shape):
        columns = np.ascontiguousarray(x[chunk].T)
        for j, whitener in enumerate(whiteners):
            white = columns - means[j, :, None]
            white = whitener @ white if whitener.ndim == 2 else np.multiply(white, whitener[:, None], out=white)
            joint[j, chunk] = np.einsum("ij,ij->j", white, white)
    joint += np.array([[each.log_determinant + width * np.log(2 * np.pi)] for each in covariances])
    joint *= -0.5
    joint += np.log(weights)[:, None]
    return joint


def scatter(x: Array, r: Array, means: Array, full: bool) -> Array:
    """Σᵢ rⱼᵢ (xᵢ − μⱼ)(xᵢ − μⱼ)ᵀ for each component, or only its diagonal."""
    total = np.zeros((*means.shape, means.shape[1]) if full else means.shape)
    for chunk in chunks(*x.shape):
        columns = np.ascontiguousarray(x[chunk].T)
        for j, share in enumerate(r[:, chunk]):
            offsets = columns - means[j, :, None]
            total[j] += (offsets * share) @ offsets.T if full else np.square(offsets, out=offsets) @ share
    return total


def variance_floors(x: Array, share: float, space: FeatureSpace) -> Array:
    """That share of each feature's variance. Pixels have one floor, since some hardly vary in the training rows."""
    variances = reused((x,), "variances", (), lambda: x.var(axis=0))
    own = (variances > 1e-24 * cloud_around(x).origin ** 2) & (space.image_shape is None)
    return np.asarray(share * np.where(own, variances, variances.mean()))


def floored(sigma: Array, floors: Array) -> tuple[Covariance, bool]:
    """The likeliest covariance, full or diagonal, nowhere narrower than the floors; and whether they mattered."""
    if sigma.ndim == 1:
        return Covariance.diagonal(np.maximum(sigma, floors)), bool((sigma < floors).any())
    units = np.sqrt(floors)
    variances, axes = np.linalg.eigh(sigma / np.outer(units, units))
    return Covariance(axes, np.maximum(variances, 1), units), bool(variances[0] < 1)


def _whitener(covariance: Covariance) -> Array:
    """What turns x − μ into standard deviations: a matrix, or for a diagonal Σ one factor for each feature."""
    if not len(covariance.variances):
        return 1 / covariance.units
    return np.asarray((covariance.axes / np.sqrt(covariance.variances)).T / covariance.units)
