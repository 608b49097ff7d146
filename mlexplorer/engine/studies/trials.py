"""Candidates, each fitted and scored on every fold."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import isfinite, nan
from typing import Any, Literal, Self

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress
from mlexplorer.core.scores import ACCURACY, MSE, Measure, Scores
from mlexplorer.data.split import Part
from mlexplorer.engine.measures import baseline_on, further_scores, measures_of
from mlexplorer.engine.problem import TRAIN
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.fits import SCORED, DivergedError

MOST_FITS = 2_000


def refuse_too_many(fits: int) -> None:
    limits.refuse_above(fits, MOST_FITS, "fits", "Use fewer values or fewer folds.")


def share_of(progress: Progress, index: int, count: int) -> Progress:
    """The progress of one of `count` equal pieces of work."""
    return lambda share: progress((index + share) / count)


@dataclass(frozen=True)
class Score:
    train: float
    validation: float
    """NaN where the division has no validation rows."""
    train_baseline: float
    baseline: float
    stopped_by_own_rows: bool = False
    at_limit: bool = False

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, fitted: Snapshot, measure: Measure) -> Self:
        problem, key = fitted.table, measure.key
        if key not in (each.key for each in measures_of(problem)):
            raise InputError(f"It reads '{problem.target_name}' another way, so it has no {measure.label}.")
        held_out, is_own = problem.samples(SCORED), measure in (ACCURACY, MSE)
        trained = fitted.scores[TRAIN] if is_own else fitted.all_scores[TRAIN]
        scored: Scores = {}
        if held_out.rows:
            scored = problem.score_on(SCORED, fitted.model) if is_own else _held_out_scores(fitted)
            if key not in baseline_on(problem, SCORED):
                raise InputError(f"The scored rows are too few or too alike to have {measure.label}. Use fewer folds.")
        train, validation = trained.get(key, nan), scored.get(key, nan)
        if (is_own and not isfinite(train)) or (held_out.rows and not abs(validation) < 1e150):
            raise DivergedError("Its predictions are too large to score.")
        return cls(
            train,
            validation,
            baseline_on(problem, Part.TRAIN).get(key, nan),
            baseline_on(problem, SCORED).get(key, nan),
            stopped_by_own_rows=len(problem.rows(Part.VALIDATION)) > 0,
            at_limit=fitted.step >= fitted.stage.step_limit and fitted.experiment.stop.epochs is None,
        )


def _held_out_scores(fitted: Snapshot) -> Scores:
    """A fit has its problem to itself, so one prediction serves every measure."""
    return fitted.table.samples(SCORED).remember("scores", lambda: further_scores(fitted.table, fitted.model, SCORED))


@dataclass(frozen=True)
class Trial:
    """One candidate, scored on each fold."""

    settings: Mapping[str, Any]
    scores: tuple[Score, ...] = ()
    status: Literal["waiting", "scored", "diverged", "refused"] = "waiting"
    trouble: str = ""

    def values(self, part: str = "validation") -> list[float]:
        return [getattr(score, part) for score in self.scores]

    def mean(self, part: str = "validation") -> float:
        """NaN until every fold is in: an average over the easier folds would flatter it."""
        return float(np.mean(self.values(part))) if self.status == "scored" else nan

    def std(self, part: str = "validation") -> float:
        return float(np.std(self.values(part))) if self.status == "scored" else nan

    def failed(self, error: InputError) -> Self:
        status: Literal["diverged", "refused"] = "diverged" if isinstance(error, DivergedError) else "refused"
        return replace(self, scores=(), status=status, trouble=str(error))


def run_trials(
    candidates: Sequence[Mapping[str, Any]],
    folds: int,
    measure: Measure,
    fit_one: Callable[[Mapping[str, Any], int, Progress], Snapshot],
    progress: Progress,
) -> Iterator[tuple[Trial, ...]]:
    """Call `fit_one` for each candidate and fold. A candidate that fails in one fold has failed."""
    refuse_too_many(len(candidates) * folds)
    trials = [Trial(settings) for settings in candidates]
    yield tuple(trials)
    for index, settings in enumerate(candidates):
        try:
            scores = []
            for fold in range(folds):
                share = share_of(progress, index * folds + fold, len(trials) * folds)
                scores.append(Score.of(fit_one(settings, fold, share), measure))
            trials[index] = Trial(settings, tuple(scores), "scored")
        except InputError as error:
            trials[index] = trials[index].failed(error)
        yield tuple(trials)


def baseline_of(trials: Sequence[Trial], part: str = "baseline") -> float:
    """Of always giving the training rows' commonest class, or their mean."""
    return next((trial.mean(part) for trial in trials if trial.status == "scored"), nan)


def fitting_notes(trials: Sequence[Trial]) -> tuple[str, ...]:
    scores, notes = [score for trial in trials for score in trial.scores], []
    if any(score.stopped_by_own_rows for score in scores):
        notes.append("Early stopping watched a fifth of each fit's training rows, never the rows that score it.")
    if unfinished := sum(score.at_limit for score in scores):
        notes.append(f"{unfinished:,} of {len(scores):,} fits ended at the step limit.")
    return tuple(notes)
