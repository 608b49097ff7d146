"""The weights of a linear model against the strength of its penalty, for L1 and for L2."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.learner import AnyLearner
from mlexplorer.core.model import Linear
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.scores import Measure
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import rounded
from mlexplorer.data.dataset import Dataset
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.fits import fit
from mlexplorer.engine.studies.folds import Folds
from mlexplorer.engine.studies.sweep_axes import with_values
from mlexplorer.engine.studies.trials import Trial, fitting_notes, run_trials

KINDS = "l1", "l2"
KEYS = "penalty", "strength"
_POINTS = 24


@dataclass(frozen=True, eq=False)
class Path:
    trials: tuple[Trial, ...]
    """From the strongest penalty to the weakest."""
    weights: Array
    """(trials, weights), as the penalty sees them: of the scaled features, without the bias. NaN until fitted."""
    norms: Array
    """Σ|w| under L1, and √Σw² under L2."""

    @property
    def strengths(self) -> Array:
        return np.array([trial.settings["strength"] for trial in self.trials])


@dataclass(frozen=True, eq=False)
class Paths:
    measure: Measure
    names: tuple[str, ...]
    paths: Mapping[str, Path]
    is_scaled: bool
    notes: tuple[str, ...]


def has_path(snapshot: Snapshot) -> bool:
    return isinstance(snapshot.model, Linear) and set(KEYS) <= set(snapshot.learner.controls())


def penalty_paths(experiment: Experiment, dataset: Dataset, progress: Progress = unwatched) -> Iterator[Paths]:
    """Early stopping is off, since it would shrink the weights too."""
    folds = Folds.of(with_values(experiment, {"early": "off"}), dataset)
    division, task = folds.holdout(), folds.problem.task
    strengths = {kind: _strengths(experiment.learner, task, kind) for kind in KINDS}
    candidates = [{"penalty": kind, "strength": strengths[kind][i]} for i in range(_POINTS) for kind in KINDS]
    found: dict[int, Array] = {}
    names: list[str] = []

    def fit_one(settings: Mapping[str, Any], fold: int, progress: Progress) -> Snapshot:
        fitted = fit(with_values(folds.experiment, settings), folds.dataset, division, progress)
        assert isinstance(fitted.model, Linear)
        weights, features = fitted.model.weights(), fitted.table.features.space.names
        found[candidates.index(dict(settings))] = weights.matrix.ravel()
        if not names:
            several = len(weights.outputs) > 1
            names.extend(f"{name} → {output}" if several else name for name in features for output in weights.outputs)
        return fitted

    for trials in run_trials(candidates, 1, folds.measure, fit_one, progress):
        weights = np.array([found.get(index, np.full(len(names), np.nan)) for index in range(len(trials))])
        paths = {}
        for first, kind in enumerate(KINDS):
            own, power = weights[first :: len(KINDS)], 1 if kind == "l1" else 2
            norms = (np.abs(own) ** power).sum(axis=1) ** (1 / power) if names else np.full(len(own), np.nan)
            paths[kind] = Path(trials[first :: len(KINDS)], own, norms)
        yield Paths(folds.measure, tuple(names), paths, task.space.is_scaled, fitting_notes(trials))


def _strengths(learner: AnyLearner, task: Samples, kind: str) -> list[float]:
    low, high = learner.edit(penalty=kind).spans(task)["strength"]
    return [min(rounded(value, 2), 1e12) for value in np.geomspace(high, low, _POINTS)]
