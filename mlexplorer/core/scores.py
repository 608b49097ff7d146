"""The measures that a run is scored by."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from mlexplorer.core.arrays import Array, Values
from mlexplorer.core.wording import number, percent

Scores: TypeAlias = dict[str, float]
_ROUNDING = 1e-13


@dataclass(frozen=True)
class Measure:
    key: str
    title: str
    """Short, for a menu."""
    label: str
    """Exact, for an axis or a sentence."""
    higher_is_better: bool = False
    is_share: bool = False
    can_reach_zero: bool = True
    """If not, its axis need not begin there."""

    @property
    def noun(self) -> str:
        """The title as it stands within a sentence. A symbol such as R² keeps its capital."""
        return self.title[0].lower() + self.title[1:] if self.title[1:2].islower() else self.title

    def show(self, value: float) -> str:
        return percent(value) if self.is_share else number(value)


ACCURACY = Measure("accuracy", "Accuracy", "accuracy", higher_is_better=True, is_share=True)
MSE = Measure("mse", "Squared error", "mean squared error")
R2 = Measure("r2", "R²", "R²", higher_is_better=True)


def class_scores(predicted: Values, truth: Values) -> Scores:
    return {ACCURACY.key: int(np.count_nonzero(predicted == truth)) / len(truth)}


def number_scores(predicted: Array, truth: Array) -> Scores:
    """R² is left out where the truth does not vary, since it would divide by zero."""
    errors, deviations = predicted - truth, truth - truth.mean()
    squared, total = float(errors @ errors), float(deviations @ deviations)
    varies = total > 0 and truth.min() < truth.max()
    return {MSE.key: squared / len(truth)} | ({R2.key: share_explained(squared, total)} if varies else {})


def share_explained(missed: float, total: float) -> float:
    """Exactly 0 for a model that answers with the mean, however the two sums were rounded."""
    share = 1 - missed / total
    return 0.0 if abs(share) < _ROUNDING else share
