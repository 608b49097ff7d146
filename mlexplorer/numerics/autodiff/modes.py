"""Dropout and batch normalization, which do one thing in training and another in scoring.

The program says which it is, with `Training` or `Scoring` around a pass, so a `forward` need not know.
"""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any, Self, TypeAlias

import numpy as np

from mlexplorer.core.arrays import Values
from mlexplorer.numerics.autodiff.tape import WithRules, layer

DROPOUT, BATCH_NORM = "dropout", "batch norm"
Moments: TypeAlias = tuple[Values, Values]
"""The mean and the variance of each unit."""

VARIANCE_FLOOR = 1e-5


class Mode:
    """Nothing is dropped, and the rows at hand give the moments. It notes those, layer by layer."""

    def __init__(self) -> None:
        self.measured: list[Moments] = []

    def __enter__(self) -> Self:
        self._token = _mode.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _mode.reset(self._token)

    def kept(self, shape: tuple[int, ...], rate: float) -> Values | None:
        return None

    def fixed_moments(self) -> Moments | None:
        return None


class Training(Mode):
    def __init__(self, rng: np.random.Generator) -> None:
        super().__init__()
        self.rng, self.masks = rng, list[Values]()

    def kept(self, shape: tuple[int, ...], rate: float) -> Values:
        self.masks.append(self.rng.random(shape, np.float32) >= rate)
        return self.masks[-1]


class Scoring(Mode):
    """A row's answer must not depend on the rows that are asked with it, so the moments are those of training rows."""

    def __init__(self, population: Callable[[], list[Moments]]) -> None:
        self._population = population
        self._coming: Iterator[Moments] | None = None

    def fixed_moments(self) -> Moments:
        self._coming = self._coming or iter(self._population())
        return next(self._coming)


_mode = ContextVar[Mode | None]("mode", default=None)


def dropout(h: Any, rate: float) -> Any:
    """In training, each value is 0 with this chance, and the rest are divided by 1 − rate. Otherwise it is h."""

    def dropped(h: Values) -> WithRules:
        if (kept := (_mode.get() or Mode()).kept(h.shape, rate)) is None:
            return h, (lambda g: g,)
        factor = kept / h.dtype.type(1 - rate)
        return h * factor, (lambda g: g * factor,)

    return layer(DROPOUT, dropped, h) if rate else h


def batch_norm(z: Any) -> Any:
    """(z − mean) / √(variance + 10⁻⁵), for each unit or channel along the last axis."""

    def normalized(z: Values) -> WithRules:
        mode, axes = _mode.get() or Mode(), tuple(range(z.ndim - 1))
        if not (fixed := mode.fixed_moments()):
            mode.measured.append((z.mean(axes), z.var(axes)))
        mean, variance = fixed or mode.measured[-1]
        gain = 1 / np.sqrt(variance + VARIANCE_FLOOR)
        y = (z - mean) * gain
        return y, (lambda g: gain * (g if fixed else g - g.mean(axes) - y * (g * y).mean(axes)),)

    return layer(BATCH_NORM, normalized, z)
