"""Try each value of one or two settings, and score them on rows that their fits have not seen."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import isclose, isfinite, prod
from typing import Any

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.scores import Measure
from mlexplorer.core.wording import rounded
from mlexplorer.data.dataset import Dataset
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.measures import measure_of
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.fits import fit
from mlexplorer.engine.studies.folds import USUAL_FOLDS, Folds
from mlexplorer.engine.studies.sweep_axes import SweepAxis, with_values
from mlexplorer.engine.studies.trials import Trial, baseline_of, fitting_notes, refuse_too_many, run_trials

NO_VALIDATION = "The split has no validation rows to score a setting on. Give it some, or use folds."


@dataclass(frozen=True)
class Sweep:
    axes: tuple[SweepAxis, ...]
    folds: int
    measure: Measure
    trials: tuple[Trial, ...]
    """The last axis turns fastest."""
    notes: tuple[str, ...]

    def best(self, part: str = "validation") -> Trial | None:
        """Of those that finished in every fold. In a tie, the first."""
        sign = -1 if self.measure.higher_is_better else 1
        scored = [trial for trial in self.trials if isfinite(trial.mean(part))]
        return min(scored, key=lambda trial: sign * rounded(trial.mean(part), 12), default=None)

    @property
    def beats_baseline(self) -> bool:
        """Whether the leader does better than ignoring the features, by more than rounding."""
        best, baseline = self.best(), baseline_of(self.trials)
        if not best:
            return False
        return best.mean() > baseline + 1e-9 if self.measure.higher_is_better else best.mean() < 0.999 * baseline

    @property
    def edges(self) -> tuple[SweepAxis, ...]:
        """The axes at whose end the leader lies, still improving, although the setting could go further."""
        best = self.best()
        return tuple(axis for axis in self.axes if best and self._is_at_edge(best, axis))

    @property
    def ties(self) -> list[Trial]:
        """The others that are within one standard error of the leader."""
        best = self.best()
        if not best or self.folds < 2:
            return []
        error = best.std() / (self.folds - 1) ** 0.5
        return [
            t for t in self.trials if t is not best and t.status == "scored" and abs(t.mean() - best.mean()) <= error
        ]

    @property
    def standing(self) -> str:
        """What the leader may be called."""
        return "no better than the baseline" if not self.beats_baseline else "best so far" if self.edges else "best"

    def _is_at_edge(self, best: Trial, axis: SweepAxis) -> bool:
        value, control = best.settings[axis.key], axis.control
        if axis.key == "seed" or len(axis.values) < 2 or not all(type(each) in (int, float) for each in axis.values):
            return False
        ordered = sorted(axis.values, reverse=value == max(axis.values))
        if value != ordered[0] or value == (control.high if value == max(axis.values) else control.low):
            return False
        beside = next(trial for trial in self.trials if trial.settings == {**best.settings, axis.key: ordered[1]})
        return not isclose(beside.mean(), best.mean(), rel_tol=1e-3)

    def name(self, trial: Trial) -> str:
        return ", ".join(f"{axis.name} = {axis.control.show(trial.settings[axis.key])}" for axis in self.axes)

    def report(self) -> dict[str, Any]:
        best = self.best()
        return {
            "measure": self.measure.key,
            "folds": self.folds,
            "baseline": baseline_of(self.trials),
            "results": [_reported(trial) for trial in self.trials],
            "best": _reported(best) if best else None,
            "beats_baseline": self.beats_baseline,
            "at_edge": [axis.key for axis in self.edges],
            "notes": list(self.notes),
        }


def sweep(
    experiment: Experiment,
    dataset: Dataset,
    axes: Sequence[SweepAxis],
    fold_count: int = USUAL_FOLDS,
    progress: Progress = unwatched,
    metric: str | None = None,
) -> Iterator[Sweep]:
    """Yields all that is known so far, after each candidate. One fold means the split's own validation rows."""
    keys = [axis.key for axis in axes]
    if not 1 <= len(set(keys)) == len(keys) <= 2:
        raise InputError("Vary one setting, or two different ones.")
    refuse_too_many(prod(len(axis.values) for axis in axes) * fold_count)
    # The rows are dealt once for all candidates, so those with gaps must be among them.
    folds = Folds.of(with_values(experiment, {"missing": "impute"}) if "missing" in keys else experiment, dataset)
    candidates = [dict(zip(keys, values, strict=True)) for values in product(*(axis.values for axis in axes))]
    for axis in axes:
        if not any(_applies(folds, settings, axis.key) for settings in candidates):
            raise InputError(f"With the other settings as they are, {axis.name} has no effect, so it cannot be swept.")
    divisions, notes = folds.divisions(fold_count), folds.notes(fold_count)
    if "missing" in keys:
        notes += ("Dropped rows are not scored either, so the two ways are not scored on quite the same rows.",)

    def fit_one(settings: Mapping[str, Any], fold: int, progress: Progress) -> Snapshot:
        return fit(with_values(folds.experiment, settings), folds.dataset, divisions[fold], progress)

    measure = measure_of(folds.problem, metric)
    for trials in run_trials(candidates, fold_count, measure, fit_one, progress):
        yield Sweep(tuple(axes), fold_count, measure, trials, notes + fitting_notes(trials))


def sweep_by(
    experiment: Experiment, dataset: Dataset, axes: Sequence[SweepAxis], folds: int, metric: str, progress: Progress
) -> Iterator[Sweep]:
    """With `progress` last, as a study in the window takes it."""
    return sweep(experiment, dataset, axes, folds, progress, metric)


def _applies(folds: Folds, settings: Mapping[str, Any], key: str) -> bool:
    experiment = with_values(folds.experiment, settings)
    if key in experiment.learner.controls():
        learner = experiment.learner.edit(**experiment.live_settings())
        try:
            learner.check(folds.problem.task)
        except InputError:
            return True  # its fits will say what is wrong
        return key in learner.settled(folds.problem.task).applicable()
    if key in experiment.features.controls():
        learner = experiment.learner
        return key in experiment.features.offered(folds.dataset, learner.fixed_features())
    return True


def _reported(trial: Trial) -> dict[str, Any]:
    return {
        "settings": dict(trial.settings),
        "status": trial.status,
        "mean": trial.mean(),
        "std": trial.std(),
        "train_mean": trial.mean("train"),
        "train_std": trial.std("train"),
        "scores": trial.values(),
    } | ({"reason": trial.trouble} if trial.trouble else {})
