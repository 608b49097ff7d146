"""The measures that a run is scored by."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Values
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
RMSE = Measure("rmse", "RMSE", "RMSE")
MAE = Measure("mae", "MAE", "MAE")
PRECISION = Measure("precision", "Precision", "precision", higher_is_better=True, is_share=True)
RECALL = Measure("recall", "Recall", "recall", higher_is_better=True, is_share=True)
F1 = Measure("f1", "F1", "F1", higher_is_better=True, is_share=True)
AUC = Measure("auc", "AUC", "AUC", higher_is_better=True)


def class_scores(predicted: Values, truth: Values) -> Scores:
    return {ACCURACY.key: int(np.count_nonzero(predicted == truth)) / len(truth)}


def number_scores(predicted: Array, truth: Array) -> Scores:
    """R² is left out where the truth does not vary, since it would divide by zero."""
    errors, deviations = predicted - truth, truth - truth.mean()
    squared, total = float(errors @ errors), float(deviations @ deviations)
    varies = total > 0 and truth.min() < truth.max()
    return {MSE.key: squared / len(truth)} | ({R2.key: share_explained(squared, total)} if varies else {})


def error_sizes(predicted: Array, truth: Array) -> Scores:
    errors = predicted - truth
    return {RMSE.key: float(np.sqrt(np.mean(errors**2))), MAE.key: float(np.abs(errors).mean())}


def confusion_of(predicted: Values, truth: Values, classes: int) -> Indices:
    """Counts, with a row for each true class and a column for each predicted one."""
    return np.bincount(truth * classes + predicted, minlength=classes * classes).reshape(classes, classes)


def finding_scores(confusion: Indices, positive: int | None) -> Scores:
    """Of the positive class; or without one, the mean over the classes that occur. Nothing if no row is positive.

    A class that is never predicted has a precision of 0.
    """
    hits, true, called = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    counted = np.flatnonzero(true + called) if positive is None else np.array([positive])
    if not true[counted].any():
        return {}
    out_of = {PRECISION: called, RECALL: true, F1: (true + called) / 2}
    return {measure.key: float((hits / np.maximum(all_, 0.5))[counted].mean()) for measure, all_ in out_of.items()}


def share_explained(missed: float, total: float) -> float:
    """Exactly 0 for a model that answers with the mean, however the two sums were rounded."""
    share = 1 - missed / total
    return 0.0 if abs(share) < _ROUNDING else share
