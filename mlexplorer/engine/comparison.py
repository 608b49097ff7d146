"""Several models on the same folds, and which of their differences are more than noise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import isfinite, sqrt
from typing import Any

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import AnyLearner
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.scores import RMSE, Measure
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.split import Part
from mlexplorer.engine.changes import DataChange
from mlexplorer.engine.experiment import Experiment, StopRule
from mlexplorer.engine.measures import measure_of, measures_of
from mlexplorer.engine.setups import learners, objection, with_learner
from mlexplorer.engine.studies.fits import SCORED, fit
from mlexplorer.engine.studies.folds import USUAL_FOLDS, Folds, objection_to
from mlexplorer.engine.studies.trials import Score, Trial, baseline_of, fitting_notes, refuse_too_many, share_of
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.engine.targets import kind_of

USUAL_MODELS = "linear", "logistic", "knn", "tree", "forest", "boosting"
_SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Entrant:
    name: str
    experiment: Experiment


@dataclass(frozen=True)
class Comparison:
    entrants: tuple[Entrant, ...]
    trials: tuple[Trial, ...]
    folds: int
    measure: Measure
    notes: tuple[str, ...]

    @property
    def baseline(self) -> float:
        return baseline_of(self.trials)

    @property
    def ranking(self) -> list[int]:
        """The best first, and those without a score last."""
        sign = -1 if self.measure.higher_is_better else 1
        means = [sign * trial.mean() for trial in self.trials]
        return sorted(range(len(means)), key=lambda index: means[index] if isfinite(means[index]) else np.inf)

    def standing(self, index: int) -> str:
        trial, best = self.trials[index], self.trials[self.ranking[0]]
        if trial.status != "scored":
            return trial.status
        lead = trial.mean() - self.baseline
        if (lead if self.measure.higher_is_better else -lead) <= 1e-9 * abs(self.baseline):
            return "no better than the baseline"
        if trial is best:
            return "best"
        if self.folds < 2:
            return ""
        return "within the noise" if chance_of_gap(trial.values(), best.values()) > _SIGNIFICANT else "worse"

    def report(self) -> dict[str, Any]:
        results = [
            {
                "model": entrant.name,
                "status": trial.status,
                "mean": trial.mean(),
                "std": trial.std(),
                "train_mean": trial.mean("train"),
                "scores": trial.values(),
                "standing": self.standing(index),
            }
            | ({"reason": trial.trouble} if trial.trouble else {})
            for index, (entrant, trial) in enumerate(zip(self.entrants, self.trials, strict=True))
        ]
        about = {"measure": self.measure.key, "folds": self.folds, "baseline": self.baseline}
        return about | {"results": results, "notes": list(self.notes)}


def chance_of_gap(first: Sequence[float], second: Sequence[float]) -> float:
    """The p-value of a paired t-test, as corrected by Nadeau and Bengio for folds that share their training rows."""
    from scipy.special import stdtr

    gaps, folds = np.subtract(first, second), len(first)
    error = sqrt((1 / folds + 1 / (folds - 1)) * gaps.var(ddof=1))
    return float(2 * stdtr(folds - 1, -abs(gaps.mean()) / error)) if error else float(not gaps.any())


def suitable_models(experiment: Experiment, dataset: Dataset) -> dict[str, AnyLearner]:
    """With their usual settings: all that can predict the target as it is read."""
    choice = experiment.features.spelled_out(dataset)
    kind = choice.target and kind_of(choice.extended(dataset).column(choice.target), choice)
    kind = kind if kind in experiment.learner.predicts() else experiment.learner.predicts()[0]
    usual = (each() for each in learners().values() if each.paradigm == "supervised")
    return {each.name: each for each in usual if kind in each.predicts() and not objection(each, experiment, dataset)}


def entrant_of(experiment: Experiment, learner: AnyLearner) -> Experiment:
    """Another model on the same features, left to stop when it would."""
    return with_learner(experiment, learner).edit(stop=StopRule())


def usual_measure(problem: TableProblem) -> Measure:
    return measure_of(problem) if problem.classes else RMSE


def compare(
    experiment: Experiment,
    dataset: Dataset,
    entrants: Sequence[Entrant],
    fold_count: int = USUAL_FOLDS,
    metric: str | None = None,
    progress: Progress = unwatched,
) -> Iterator[Comparison]:
    """The rows and folds are those of `experiment`. Yields all that is known so far, after each entrant."""
    if not entrants:
        raise InputError("Choose some models to compare.")
    refuse_too_many(len(entrants) * fold_count)
    folds = Folds.of(experiment, dataset)
    measure = measure_of(folds.problem, metric) if metric else usual_measure(folds.problem)
    if fold_count == 1 and not len(folds.problem.rows(Part.VALIDATION)):
        raise InputError("The split has no validation rows to compare on. Give it some, or use folds.")
    notes, trials = folds.notes(fold_count), [Trial({"model": entrant.name}) for entrant in entrants]
    folds.divisions(fold_count)  # too many are refused before anything is fitted
    edits = tuple(change for change in experiment.changes if isinstance(change, DataChange))
    for index, entrant in enumerate(entrants):
        yield Comparison(tuple(entrants), tuple(trials), fold_count, measure, notes)
        share = share_of(progress, index, len(entrants))
        key = (
            "compared",
            experiment.features,
            experiment.split,
            experiment.split_seed,
            edits,
            entrant.experiment,
            fold_count,
        )
        try:
            scores = dataset.remember(key, partial(_scores_by_measure, folds, entrant.experiment, fold_count, share))
            if isinstance(found := scores[measure.key], InputError):
                raise found
            trials[index] = replace(trials[index], scores=found, status="scored")
        except InputError as error:
            trials[index] = trials[index].failed(error)
    yield Comparison(tuple(entrants), tuple(trials), fold_count, measure, notes + fitting_notes(trials))


def _scores_by_measure(
    folds: Folds, experiment: Experiment, fold_count: int, progress: Progress
) -> dict[str, tuple[Score, ...] | InputError]:
    """All at once, so that choosing another measure fits nothing again."""
    if reason := objection_to(experiment.learner):
        raise InputError(reason)
    start = experiment.restarted()
    start = start.edit(changes=[change for change in start.changes if not isinstance(change, DataChange)])
    found: dict[str, tuple[Score, ...] | InputError] = {each.key: () for each in measures_of(folds.problem)}
    for fold, division in enumerate(folds.divisions(fold_count)):
        fitted = fit(start, folds.dataset, division, share_of(progress, fold, fold_count))
        if fitted.table.choice.target != folds.problem.choice.target:
            raise InputError(
                f"It predicts '{fitted.table.choice.target}', and the others '{folds.problem.choice.target}'."
            )
        if not np.array_equal(fitted.table.rows(SCORED), np.flatnonzero(division == Part.VALIDATION)):
            raise InputError("It leaves out rows that the others are scored on, so it cannot be compared with them.")
        for measure in measures_of(folds.problem):
            if not isinstance(so_far := found[measure.key], InputError):
                try:
                    found[measure.key] = *so_far, Score.of(fitted, measure)
                except InputError as error:
                    found[measure.key] = error.with_traceback(None)
    return found
