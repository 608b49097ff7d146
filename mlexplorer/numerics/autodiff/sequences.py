"""The layers of language models, each as one operation."""

from typing import Any

import numpy as np

from mlexplorer.core.arrays import Values
from mlexplorer.numerics.autodiff.modes import VARIANCE_FLOOR
from mlexplorer.numerics.autodiff.tape import WithRules, layer

_SAFE_SUMS = 1e-15, 1e30


def softmax(scores: Any) -> Any:
    """exp(s) / Σ exp(s), along the last axis."""

    def with_rule(s: Values) -> WithRules:
        y, sums, _ = _exponentials(s)
        y /= sums
        return y, (lambda g: y * (g - _sums(g * y)),)

    return layer("softmax", with_rule, scores)


def layer_norm(h: Any) -> Any:
    """(h − mean) / √(variance + 10⁻⁵), along the last axis."""

    def with_rule(h: Values) -> WithRules:
        width = h.shape[-1]
        y = h - _sums(h) / width
        gain = 1 / np.sqrt(_sums(y * y) / width + VARIANCE_FLOOR)
        y *= gain
        return y, (lambda g: gain * (g - _sums(g) / width - y * (_sums(g * y) / width)),)

    return layer("layer norm", with_rule, h)


def cross_entropy(scores: Any, y: Values) -> Any:
    """The mean of −ln softmax(scores)[y], over the places where y is not negative."""

    def with_rule(s: Values) -> WithRules:
        e, sums, shifted = _exponentials(s)
        share = ((y >= 0) / np.count_nonzero(y >= 0)).astype(s.dtype)[..., None]
        truths = np.arange(y.size) * s.shape[-1] + y.clip(0).ravel()

        def rule(g: Values) -> Values:
            gradient = np.ascontiguousarray(e * (g * share / sums))
            gradient.reshape(-1)[truths] -= (g * share).ravel()
            return gradient

        return np.asarray((np.log(sums).ravel() - shifted.ravel()[truths]) @ share.ravel()), (rule,)

    return layer("cross-entropy", with_rule, scores)


def surprises(scores: Values, y: Values) -> Values:
    """−ln softmax(scores)[y] at each place."""
    _, sums, shifted = _exponentials(scores)
    return np.asarray(np.log(sums) - np.take_along_axis(shifted, y.clip(0)[..., None], -1), float)[..., 0]


def _exponentials(s: Values) -> tuple[Values, Values, Values]:
    """exp(s − c), its sums, and s − c. Finding each row's largest is slow, so c is 0 wherever that is safe."""
    with np.errstate(over="ignore", invalid="ignore"):
        sums = _sums(e := np.exp(s))
    if not _SAFE_SUMS[0] < sums.min() <= sums.max() < _SAFE_SUMS[1]:
        s = s - s.max(axis=-1, keepdims=True)
        sums = _sums(e := np.exp(s))
    return e, sums, s


def _sums(a: Values) -> Values:
    """Along a short last axis, a product with ones is several times as fast as `sum`."""
    return np.asarray(a.reshape(-1, a.shape[-1]) @ np.ones(a.shape[-1], a.dtype)).reshape(*a.shape[:-1], 1)
