"""Every measure of a classifier or a regressor. Curves keep only a model's own, so these cost training nothing."""

from dataclasses import replace
from math import isfinite

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, Values
from mlexplorer.core.capabilities.language import LOSS
from mlexplorer.core.errors import InputError
from mlexplorer.core.model import Classifier, Model, Regressor
from mlexplorer.core.scores import (
    ACCURACY,
    AUC,
    F1,
    MAE,
    MSE,
    PRECISION,
    R2,
    RECALL,
    RMSE,
    Measure,
    Scores,
    class_scores,
    confusion_of,
    error_sizes,
    finding_scores,
    number_scores,
)
from mlexplorer.core.wording import listed, percent
from mlexplorer.data.split import Part
from mlexplorer.engine.studies.thresholds import Thresholds
from mlexplorer.engine.table_problem import TableProblem

_RARE, _FEWEST_TO_LEAD = 0.3, 15
"""A class is rare below this share of an equal share: 15% of the rows, of two classes."""
_LONGEST_NAME = 16


def class_counts(problem: TableProblem) -> Values:
    """Over all rows that the filter keeps, so that every fold agrees on which class is rare."""

    def count() -> Values:
        assert problem.target
        kept = ~problem.target.missing
        kept[problem.filtered_out] = False
        return np.bincount(problem.target.values[kept], minlength=len(problem.classes))

    return problem.task.remember("class counts", count)


def rare_class(problem: TableProblem) -> int | None:
    """The rarest, if accuracy would hide it. A handful of rows are too few to judge a model by."""
    if len(problem.classes) < 2 or problem.paradigm != "supervised":
        return None
    counts = class_counts(problem)
    rare = np.flatnonzero((counts >= _FEWEST_TO_LEAD) & (counts < _RARE * counts.mean()))
    return int(rare[counts[rare].argmin()]) if len(rare) else None


def positive_class(problem: TableProblem) -> int | None:
    """Of two, the rare one or else the second. None among more."""
    if len(problem.classes) != 2:
        return None
    counts = class_counts(problem)
    return 0 if counts[0] < _RARE * counts.mean() else 1


def measures_of(problem: TableProblem) -> tuple[Measure, ...]:
    if problem.paradigm == "language":
        return (LOSS,)
    if not problem.classes:
        return MSE, RMSE, MAE, R2
    if (positive := positive_class(problem)) is None:
        return ACCURACY, *(replace(each, label=f"macro {each.label}") for each in (PRECISION, RECALL, F1, AUC))
    name = problem.classes[positive]
    name = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
    return ACCURACY, *(replace(each, label=f"{each.label} of '{name}'") for each in (PRECISION, RECALL, F1)), AUC


def measure_of(problem: TableProblem, key: str | None = None) -> Measure:
    """The one that is asked for, or else the one to lead with."""
    offered = {measure.key: measure for measure in measures_of(problem)}
    if key is None:
        return offered[F1.key] if rare_class(problem) is not None else next(iter(offered.values()))
    if key.lower() not in offered:
        kind, known = "classes" if problem.classes else "numbers", listed(list(offered), last="or")
        raise InputError(f"'{problem.target_name}' is read as {kind}, which are scored by {known}, not {key}.")
    return offered[key.lower()]


def judged(problem: TableProblem, model: Classifier | Regressor, x: Matrix, y: Values) -> Scores:
    """On any rows with a truth, by every measure that is defined there."""
    chances = model.probabilities(x) if isinstance(model, Classifier) else None
    return scores_of(problem, model.predict(x), y, chances)


@np.errstate(all="ignore")
def scores_of(problem: TableProblem, predicted: Values, y: Values, chances: Array | None = None) -> Scores:
    if not problem.classes:
        return _number_scores(*map(problem.in_original_units, (predicted, y)))
    positive = positive_class(problem)
    scores = class_scores(predicted, y) | finding_scores(confusion_of(predicted, y, len(problem.classes)), positive)
    present = np.unique(y).tolist()
    if chances is not None and len(present) > 1 and np.isfinite(chances).all():
        areas = [Thresholds.of(chances[:, k], y == k).area for k in (present if positive is None else [positive])]
        scores[AUC.key] = float(np.mean(areas))
    return scores


def further_scores(problem: TableProblem, model: Model, part: Part) -> Scores:
    """Empty for a model that predicts no target, and for the rows whose labels were hidden from it."""
    samples = problem.samples(part)
    is_hidden = problem.paradigm != "supervised" and part == Part.TRAIN
    if not isinstance(model, Classifier | Regressor) or is_hidden or not samples.labeled.any():
        return {}
    known = samples if samples.labeled.all() else samples.take(samples.labeled)
    return {key: value for key, value in judged(problem, model, known.x, known.y).items() if isfinite(value)}


def baseline_scores(problem: TableProblem, y: Values) -> Scores:
    """Of always answering with the training rows' commonest class, or their mean."""
    known = problem.task.y[problem.task.labeled]
    if not len(known) or not len(y):
        return {}
    if problem.classes:
        return scores_of(
            problem, np.full(len(y), np.bincount(known).argmax()), y, np.zeros((len(y), len(problem.classes)))
        )
    return _number_scores(np.full(len(y), problem.in_original_units(known).mean()), problem.in_original_units(y))


def baseline_on(problem: TableProblem, part: Part) -> Scores:
    samples = problem.samples(part)
    if problem.paradigm in ("unsupervised", "language"):
        return problem.baseline(part)
    return samples.remember("every baseline", lambda: baseline_scores(problem, samples.y[samples.labeled]))


def with_headline(problem: TableProblem, model: Model, scores: dict[str, Scores]) -> dict[str, Scores]:
    """With a rare class, the last part also gets the measure that shows it."""
    if not scores or not isinstance(model, Classifier) or rare_class(problem) is None:
        return scores
    name = next(reversed(scores))
    samples = problem.samples(Part[name.upper()])
    found = scores_of(problem, model.predict(samples.x), samples.y)
    return scores | {name: scores[name] | ({F1.key: found[F1.key]} if F1.key in found else {})}


def rarity_in_words(problem: TableProblem) -> str:
    if (rare := rare_class(problem)) is None:
        return ""
    return (
        f"Only {percent(float(np.mean(problem.task.y == rare)))} of the training rows are '{problem.classes[rare]}', "
        "so accuracy can be high while they are all missed. F1 is high only if they are found (recall), with few "
        "false alarms (precision)."
    )


def _number_scores(predicted: Array, truth: Array) -> Scores:
    return number_scores(predicted, truth) | error_sizes(predicted, truth)
