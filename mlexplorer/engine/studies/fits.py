"""One fit, from raw rows to a finished model, and the scores of several."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import isfinite, nan
from typing import Any, Literal, Self

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Values
from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.scores import Measure
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.split import FixedSplit, Part
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.problem import TRAIN
from mlexplorer.engine.run import Run
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.ground import measure_of

MOST_FITS = 2_000
SCORED = Part.TEST
"""Where a fit keeps the rows that score it: in the part that no run ever looks at."""
_STOPPING_SHARE = 5


class DivergedError(InputError):
    """The fit blew up."""


def refuse_too_many(fits: int) -> None:
    limits.refuse_above(fits, MOST_FITS, "fits", "Use fewer values or fewer folds.")


def share_of(progress: Progress, index: int, count: int) -> Progress:
    """The progress of one of `count` equal pieces of work."""
    return lambda share: progress((index + share) / count)


def fit(experiment: Experiment, dataset: Dataset, division: Values, progress: Progress = unwatched) -> Snapshot:
    """Fit the features and then the model to the division's training rows. Its validation rows end up in SCORED.

    A run that stops early needs rows to stop by. It gives up a fifth of its training rows for that.
    """
    progress(0.0)
    parts = np.where(division == Part.VALIDATION, SCORED, division)
    run = _run(experiment, dataset, parts)
    if run.stage.stop.early != "off":
        problem = run.snapshot().table
        assert problem.target
        strata = problem.target.values if problem.classes else None
        dealt = experiment.split.deal((problem.parts == Part.TRAIN) & ~problem.target.missing, strata, experiment.seed)
        parts[dealt[len(dealt) - len(dealt) // _STOPPING_SHARE :]] = Part.VALIDATION
        run = _run(experiment, dataset, parts)
    elif optimum := _straight_to_the_optimum(run, progress):
        return optimum
    run.finish(progress)
    if run.outcome and run.outcome.status == "diverged":
        raise DivergedError(run.outcome.message)
    return run.snapshot()


def _run(experiment: Experiment, dataset: Dataset, parts: Values) -> Run:
    run = Run(experiment.edit(split=FixedSplit.of(parts)), dataset)
    if run.stage.obstacle:
        raise InputError(run.stage.obstacle)
    return run


def _straight_to_the_optimum(run: Run, progress: Progress) -> Snapshot | None:
    """Left to itself, descent is paced to be watched. Newton's method gets to the same place in a few steps."""
    experiment = run.experiment
    learner = experiment.learner.edit(**experiment.live_settings())
    controls, fields = learner.controls(), type(learner).model_fields
    if "optimizer" not in controls or "newton" not in controls["optimizer"].choices:
        return None
    chosen = any(
        c.section == "training" and getattr(learner, key) != fields[key].default for key, c in controls.items()
    )
    if chosen or experiment.stop.epochs is not None or dict(run.stage.learner)["optimizer"] == "newton":
        return None
    try:
        quick = Run(experiment.edit(learner=experiment.learner.edit(optimizer="newton")), run.dataset)
    except InputError:
        return None
    quick.finish(lambda _: progress(0.0))
    return quick.snapshot() if quick.outcome and quick.outcome.status == "converged" else None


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
        if measure_of(problem) != measure:
            raise InputError(f"It reads '{problem.target_name}' another way, so it has no {measure.label}.")
        held_out = problem.samples(SCORED)
        train = fitted.scores[TRAIN].get(key, nan)
        validation = fitted.model.scores(held_out)[key] if held_out.rows else nan
        if not isfinite(train) or (held_out.rows and not abs(validation) < 1e150):
            raise DivergedError("Its predictions are too large to score.")
        return cls(
            train,
            validation,
            problem.baseline(Part.TRAIN)[key],
            problem.baseline(SCORED).get(key, nan),
            stopped_by_own_rows=len(problem.rows(Part.VALIDATION)) > 0,
            at_limit=fitted.step >= fitted.stage.step_limit and fitted.experiment.stop.epochs is None,
        )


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
            scores = [
                Score.of(
                    fit_one(settings, fold, share_of(progress, index * folds + fold, len(trials) * folds)), measure
                )
                for fold in range(folds)
            ]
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
