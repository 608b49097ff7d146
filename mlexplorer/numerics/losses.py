"""Losses, each with its derivative beside it. Outputs s and targets t are (rows, outputs)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.numerics.autodiff import Node, logistic, operation

OfOutputs: TypeAlias = Callable[[Array, Array], Any]


@dataclass(frozen=True)
class Loss:
    label: str
    latex: str
    """The loss of one row."""
    value: OfOutputs
    """One number for each row."""
    slope: OfOutputs
    """d value / d s"""
    curvature: OfOutputs | None
    """d² value / d s², as (rows, outputs, outputs). None for a loss with a kink, where Newton's method fails."""
    steepest: float
    """The most that the curvature can be. It sets how large a learning rate is safe."""

    def average(self, s: Array, t: Array) -> float:
        return float(np.add.reduce(self.value(s, t))) / len(s)  # as np.mean, in a third of its time on few rows

    def mean(self, s: Node, t: Node) -> Node:
        return operation(
            self.label,
            lambda: self.average(s.value, t.value),
            (s, lambda g: self.slope(s.value, t.value) * (g / len(s.value))),
            (t, None),
        )


def weighted(loss: Loss, weights: Array) -> Loss:
    """Each row counts for the weight of its class."""

    def of_rows(t: Array) -> Any:
        c = weights.astype(t.dtype)
        return c[0] + (c[1] - c[0]) * t if t.shape[1] == 1 else t @ c[:, None]

    curvature = loss.curvature
    return Loss(
        f"weighted {loss.label}",
        rf"c_y \, ({loss.latex})",
        value=lambda s, t: of_rows(t)[:, 0] * loss.value(s, t),
        slope=lambda s, t: of_rows(t) * loss.slope(s, t),
        curvature=(lambda s, t: of_rows(t)[:, :, None] * curvature(s, t)) if curvature else None,
        steepest=loss.steepest,  # the weights average 1
    )


def log_sum_exp(s: Array) -> Array:
    by_class = np.ascontiguousarray(s.T)
    largest = by_class.max(axis=0)
    return np.asarray(largest + np.log(np.exp(by_class - largest).sum(axis=0)))


def softmax(s: Array) -> Array:
    raised = s.T.astype(
        np.promote_types(s.dtype, np.float32), order="C"
    )  # NumPy is several times slower along a short last axis
    raised -= np.maximum.reduce(raised)
    np.exp(raised, out=raised)
    raised /= np.add.reduce(raised)
    return raised.T


def chances_of(s: Array) -> Array:
    """A column for each class. A lone score is the log-odds of the second of two."""
    return softmax(s) if s.shape[1] > 1 else np.hstack([logistic(-s), logistic(s)])


def winners_of(s: Array) -> Indices:
    return np.asarray(s.argmax(axis=1) if s.shape[1] > 1 else s[:, 0] > 0, dtype=np.intp)


def squared_error(s: Array, y: Array) -> Any:
    return ((s - y) ** 2).sum(axis=1)


def absolute_error(s: Array, y: Array) -> Any:
    return np.abs(s - y).sum(axis=1)


def log_loss(s: Array, y: Array) -> Any:
    """−ln p of the true class, where y is 0 or 1: ln(1 + e⁻ˢ) for a 1, and ln(1 + eˢ) for a 0."""
    return np.logaddexp(0.0, (1.0 - 2.0 * y) * s)[:, 0]


def cross_entropy(s: Array, y: Array) -> Any:
    """−ln p of the true class, where y is 1 in its column."""
    return log_sum_exp(s) - np.vecdot(s, y)


def hinge(s: Array, y: Array) -> Any:
    return np.maximum(0.0, 1.0 - (2.0 * y - 1.0) * s)[:, 0]


def multiclass_hinge(s: Array, y: Array) -> Any:
    return _margin_violations(s, y).sum(axis=1)


SQUARED = Loss(
    "mean squared error",
    r"(\hat{y} - y)^2",
    value=squared_error,
    slope=lambda s, t: 2.0 * (s - t),
    curvature=lambda s, t: np.broadcast_to(2.0 * np.eye(s.shape[1]), (*s.shape, s.shape[1])),
    steepest=2.0,
)

HALF_SQUARED = Loss(
    "½ mean squared error",
    r"\frac{1}{2} (\hat{y} - y)^2",
    value=lambda s, t: squared_error(s, t) / 2,
    slope=lambda s, t: s - t,
    curvature=lambda s, t: np.broadcast_to(np.eye(s.shape[1]), (*s.shape, s.shape[1])),
    steepest=1.0,
)

ABSOLUTE = Loss(
    "mean absolute error",
    r"|\hat{y} - y|",
    value=absolute_error,
    slope=lambda s, t: np.sign(s - t),
    curvature=None,
    steepest=1.0,
)


def huber(delta: float) -> Loss:
    """½ r² for a residual r within delta, and delta (|r| - ½ delta) beyond."""

    def value(s: Array, t: Array) -> Any:
        size = np.abs(s - t)
        inner = np.minimum(size, delta)
        return (inner * (size - inner / 2)).sum(axis=1)

    return Loss(
        "mean Huber loss",
        r"m\,(|\hat{y} - y| - m/2),\; m = \min(|\hat{y} - y|, \delta)",
        value,
        slope=lambda s, t: np.clip(s - t, -delta, delta),
        # Beyond delta the true curvature is 0; a trace of it keeps Newton's equations solvable.
        curvature=lambda s, t: np.where(np.abs(s - t) <= delta, 1.0, 1e-6)[:, :, None],
        steepest=1.0,
    )


LOGISTIC = Loss(
    "cross-entropy",
    r"-\ln p_y",
    value=log_loss,
    slope=lambda s, t: logistic(s) - t,
    curvature=lambda s, t: (logistic(s) * logistic(-s))[:, :, None],
    steepest=0.25,
)


def _softmax_curvature(s: Array, t: Array) -> Array:
    p = softmax(s)
    return p[:, :, None] * (np.eye(p.shape[1]) - p[:, None, :])


SOFTMAX = Loss(
    "cross-entropy",
    r"-\ln p_y",
    value=cross_entropy,
    slope=lambda s, t: softmax(s) - t,
    curvature=_softmax_curvature,
    steepest=0.5,
)

HINGE = Loss(
    "hinge loss",
    r"\max(0, 1 - y\,s),\; y = \pm 1",
    value=hinge,
    slope=lambda s, t: (1.0 - 2.0 * t) * ((2.0 * t - 1.0) * s < 1.0),
    curvature=None,
    steepest=1.0,
)


def _margin_violations(s: Array, t: Array) -> Any:
    return np.maximum(0.0, 1.0 + s - (s * t).sum(axis=1, keepdims=True)) * (1.0 - t)


def _multiclass_hinge_slope(s: Array, t: Array) -> Any:
    violated = _margin_violations(s, t) > 0
    return violated - t * violated.sum(axis=1, keepdims=True)


MULTICLASS_HINGE = Loss(
    "hinge loss",
    r"\sum_{k \ne y} \max(0, 1 + s_k - s_y)",
    value=multiclass_hinge,
    slope=_multiclass_hinge_slope,
    curvature=None,
    steepest=1.0,
)
