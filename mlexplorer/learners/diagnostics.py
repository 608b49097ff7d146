"""A run that blows up, or ends no better than a constant guess, says so, and names the likeliest cause."""

from dataclasses import replace

import numpy as np

from mlexplorer.core.arrays import thinned
from mlexplorer.core.capabilities.embedding import EXPLAINED, Encodes
from mlexplorer.core.learner import Outcome, Remedy
from mlexplorer.core.model import Classifier, Model, Regressor
from mlexplorer.core.scores import ACCURACY, R2
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import short

_ROWS_TO_SCREEN = 500
_SLIGHT, _CLEAR = 0.05, 0.25
"""Shares of the constant guess's errors that are mended: too few to count, and plenty even among a few rows."""


def shortfall(model: Model, task: Samples, screen: bool = True) -> str:
    """A sentence if it hardly beats the baseline on the training rows.

    Most models show on a few rows that they do. To `screen` so is wasted where the training scores are at hand.
    """
    if isinstance(model, Encodes) and model.scores(task).get(EXPLAINED.key, 0.0) <= _SLIGHT:
        return "It rebuilds the training rows little or no better than their mean would."
    if not isinstance(model, Classifier | Regressor) or (task.is_worked and (task.y == task.y[0]).all()):
        return ""
    screen = screen and task.rows > _ROWS_TO_SCREEN
    if screen and _beats_baseline(model, task.take(thinned(task.rows, _ROWS_TO_SCREEN)), _CLEAR):
        return ""
    if _beats_baseline(model, task, _SLIGHT):
        return ""
    guess = f"'{task.classes[np.bincount(task.y[task.labeled]).argmax()]}'" if task.classes else "with the mean"
    return f"On the training rows it does little or no better than always answering {guess}."


def explained(outcome: Outcome, model: Model, task: Samples, cause: str, screen: bool = True) -> Outcome:
    """The outcome as it is if the model has learned something, and otherwise with the cause."""
    said = shortfall(model, task, screen)
    return replace(outcome, message=f"{outcome.message} {said} {cause}") if said else outcome


def rate_too_high(lower: float) -> tuple[str, Remedy]:
    """The cause of a blow-up, and the offer of a `lower` rate."""
    return "the learning rate is too high", Remedy(f"Rewind and lower it to {short(lower)}", "learning_rate", lower)


def rate_too_low(usual: float) -> tuple[str, Remedy]:
    remedy = Remedy(f"Raise it to {short(usual)}", "learning_rate", usual)
    return "The learning rate is so low that the steps hardly move it.", remedy


def _beats_baseline(model: Classifier | Regressor, samples: Samples, by: float) -> bool:
    scores = model.scores(samples)
    if not samples.classes:
        return scores.get(R2.key, 0.0) > by
    known = samples.y[samples.labeled]
    return bool(len(known) and 1 - scores[ACCURACY.key] < (1 - by) * (1 - np.bincount(known).max() / len(known)))
