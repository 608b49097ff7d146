"""Scores recorded along a run. The schedule is a function of the step, never of the clock."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.scores import Scores

_POINTS_PER_DOUBLING = 256


def next_recorded(step: int, least_stride: int) -> int:
    """Every `least_stride` steps at first. The stride then doubles with the step, so long runs stay small."""
    stride = least_stride << max(0, (step // least_stride // _POINTS_PER_DOUBLING).bit_length() - 1)
    return (step // stride + 1) * stride


@dataclass(frozen=True)
class Curves:
    steps: Indices
    series: Mapping[tuple[str, str], Array]
    """By (part, measure). NaN where a point has no such score."""
    traces: tuple[Array | None, ...]


class CurveLog:
    """Appends in place and hands out views. Going back makes new arrays, so a view never changes."""

    def __init__(self, curves: Curves | None = None) -> None:
        self._steps: Indices = curves.steps.copy() if curves else np.zeros(0, np.intp)
        self._series = {key: values.copy() for key, values in curves.series.items()} if curves else {}
        self._traces = list(curves.traces) if curves else []

    def __len__(self) -> int:
        return len(self._traces)

    def append(self, step: int, scores: Mapping[str, Scores], trace: Array | None) -> None:
        index = len(self)
        if index == len(self._steps):
            room = index + 64
            self._steps = np.append(self._steps, np.zeros(room, np.intp))
            self._series = {key: np.append(old, np.full(room, np.nan)) for key, old in self._series.items()}
        self._steps[index] = step
        for part, values in scores.items():
            for measure, value in values.items():
                if (part, measure) not in self._series:
                    self._series[part, measure] = np.full(len(self._steps), np.nan)
                self._series[part, measure][index] = value
        self._traces.append(trace)

    @property
    def steps(self) -> Indices:
        return self._steps[: len(self)]

    def series(self, part: str, measure: str) -> Array:
        return self._series[part, measure][: len(self)] if (part, measure) in self._series else np.zeros(0)

    def view(self, count: int | None = None) -> Curves:
        count = len(self) if count is None else count
        series = {key: values[:count] for key, values in self._series.items()}
        return Curves(self._steps[:count], series, tuple(self._traces[:count]))

    def before(self, step: int) -> Self:
        return type(self)(self.view(int(np.searchsorted(self.steps, step))))
