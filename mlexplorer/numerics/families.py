"""The exponential family: p(y | η) = h(y, φ) exp((η·y − A(η)) / φ).

η is the natural parameter, A the log-partition function and φ the dispersion. The slope of A is the mean μ, and φ
times its curvature is the variance. Each loss is A(η) − η·y, plus the constant that makes a perfect prediction cost 0:
half the deviance. Scores s and natural parameters are (rows, outputs).
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.numerics.autodiff import logistic
from mlexplorer.numerics.losses import LOGISTIC, SOFTMAX, Loss, log_sum_exp, softmax

_LARGEST_EXPONENT = 300.0
_NEARLY_NORMAL = 1e7


@dataclass(frozen=True)
class Scatter:
    """How a number varies around its mean μ, given the dispersion φ."""

    variance: Callable[[Array], Any]
    """At φ = 1."""
    log_density: Callable[[Array, float, float], Any]
    """Of (y, μ, φ)."""
    quantile: Callable[[float, Array, float], Any]
    """Of (share, μ, φ)."""
    counts: bool = False
    """Whole numbers, with φ fixed at 1."""


@dataclass(frozen=True)
class Family:
    title: str
    natural_latex: str
    log_partition_latex: str
    mean_latex: str
    log_partition: Callable[[Array], Any]
    """A(η)"""
    mean: Callable[[Array], Any]
    """μ, from the scores."""
    loss: Loss
    scatter: Scatter | None = None
    """None for classes."""
    natural: Callable[[Array], Any] = lambda s: s
    """η, from the scores."""
    log_link: bool = False
    impossible: Callable[[Any], Any] = np.isnan
    """Which targets it gives no probability at all."""


def _exp(s: Array) -> Array:
    return np.exp(np.clip(s, -_LARGEST_EXPONENT, _LARGEST_EXPONENT))


def _above_tangent(d: Array) -> Array:
    """eᵈ − 1 − d, without losing the digits of a small d."""
    return np.expm1(np.minimum(d, _LARGEST_EXPONENT)) - d


def half_squared_error(s: Array, y: Array) -> Any:
    return (s - y)[:, 0] ** 2 / 2


def gamma_loss(s: Array, y: Array) -> Any:
    """y/μ − 1 − ln(y/μ), with μ = eˢ."""
    return _above_tangent(np.log(y) - s)[:, 0]


def poisson_loss(s: Array, y: Array) -> Any:
    """μ − y + y ln(y/μ), with μ = eˢ."""
    return np.where(y > 0, y * _above_tangent(s - np.log(np.where(y > 0, y, 1.0))), _exp(s))[:, 0]


def _special() -> Any:
    import scipy.special

    return scipy.special


def _normal_quantile(share: float, mean: Array, variance: Any) -> Any:
    return mean + _special().ndtri(share) * np.sqrt(variance)


def _normal_log_density(y: Array, mean: float, variance: float) -> Any:
    return -((y - mean) ** 2 / variance + np.log(2 * np.pi * variance)) / 2


def _poisson_quantile(share: float, mean: Array, _: float) -> Any:
    exact = np.ceil(_special().pdtrik(share, np.clip(mean, 1e-12, _NEARLY_NORMAL)))
    return np.where(mean < _NEARLY_NORMAL, exact, np.round(_normal_quantile(share, mean, mean)))


def _poisson_log_density(y: Array, mean: float, _: float) -> Any:
    if mean > _NEARLY_NORMAL:
        return _normal_log_density(y, mean, mean)
    return y * np.log(mean) - mean - _special().gammaln(y + 1)


def _gamma_log_density(y: Array, mean: float, dispersion: float) -> Any:
    shape = 1 / dispersion
    if shape > _NEARLY_NORMAL:
        return _normal_log_density(y / mean, 1.0, dispersion) - np.log(mean)
    return shape * (np.log(shape * y / mean) - y / mean) - np.log(y) - _special().gammaln(shape)


FAMILIES = {
    "gaussian": Family(
        "Gaussian",
        r"\eta = s",
        r"A(\eta) = \eta^2 / 2",
        r"\mu = A'(\eta) = s",
        log_partition=lambda eta: eta[:, 0] ** 2 / 2,
        mean=lambda s: s,
        loss=Loss(
            "½ mean squared error",
            r"\frac{1}{2} (\mu - y)^2",
            value=half_squared_error,
            slope=lambda s, t: s - t,
            curvature=lambda s, t: np.ones((len(s), 1, 1)),
            steepest=1.0,
        ),
        scatter=Scatter(np.ones_like, _normal_log_density, _normal_quantile),
    ),
    "bernoulli": Family(
        "Bernoulli",
        r"\eta = s",
        r"A(\eta) = \ln(1 + e^\eta)",
        r"p = A'(\eta) = 1 / (1 + e^{-s})",
        log_partition=lambda eta: np.logaddexp(0.0, eta[:, 0]),
        mean=logistic,
        loss=LOGISTIC,
    ),
    "multinomial": Family(
        "Multinomial",
        r"\eta_k = s_k",
        r"A(\eta) = \ln \sum_j e^{\eta_j}",
        r"p_k = \partial A / \partial \eta_k = e^{s_k} / \sum_j e^{s_j}",
        log_partition=log_sum_exp,
        mean=softmax,
        loss=SOFTMAX,
    ),
    "poisson": Family(
        "Poisson",
        r"\eta = s",
        r"A(\eta) = e^\eta",
        r"\mu = A'(\eta) = e^s",
        log_partition=lambda eta: _exp(eta[:, 0]),
        mean=_exp,
        loss=Loss(
            "½ Poisson deviance",
            r"(\mu - y + y \ln(y / \mu))",
            value=poisson_loss,
            slope=lambda s, t: _exp(s) - t,
            curvature=lambda s, t: _exp(s)[:, :, None],
            steepest=1.0,
        ),
        scatter=Scatter(lambda mean: mean, _poisson_log_density, _poisson_quantile, counts=True),
        log_link=True,
        impossible=lambda y: y < 0,
    ),
    # Its η must stay below 0, which a weighted sum cannot promise. So the score is ln μ, as is usual.
    "gamma": Family(
        "Gamma",
        r"\eta = -e^{-s}",
        r"A(\eta) = -\ln(-\eta)",
        r"\mu = A'(\eta) = e^s",
        log_partition=lambda eta: -np.log(-eta[:, 0]),
        mean=_exp,
        loss=Loss(
            "½ gamma deviance",
            r"(y / \mu - 1 - \ln(y / \mu))",
            value=gamma_loss,
            slope=lambda s, t: 1 - _exp(np.log(t) - s),
            curvature=lambda s, t: _exp(np.log(t) - s)[:, :, None],
            steepest=1.0,
        ),
        scatter=Scatter(
            np.square,
            _gamma_log_density,
            lambda share, mean, phi: mean * phi * max(_special().gammaincinv(1 / phi, share), 1e-100),
        ),
        natural=lambda s: -_exp(-s),
        log_link=True,
        impossible=lambda y: y <= 0,
    ),
}
