"""Scores against the number of training rows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.scores import Measure
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.split import Part
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.fits import fit
from mlexplorer.engine.studies.folds import USUAL_FOLDS, Folds
from mlexplorer.engine.studies.trials import Trial, fitting_notes, run_trials

_SIZES, _FEWEST = 8, 5


@dataclass(frozen=True)
class LearningCurve:
    measure: Measure
    trials: tuple[Trial, ...]
    """Each has the setting "rows"."""
    notes: tuple[str, ...]


def learning_curve(
    experiment: Experiment, dataset: Dataset, fold_count: int = USUAL_FOLDS, progress: Progress = unwatched
) -> Iterator[LearningCurve]:
    """Every size is scored on the same rows, and each sample of training rows is part of the next."""
    folds = Folds.of(experiment, dataset)
    divisions = folds.divisions(fold_count)
    most = min(int((division == Part.TRAIN).sum()) for division in divisions)
    fewest = min(most, max(_FEWEST, 2 * len(folds.problem.classes), most // 100))
    sizes = np.unique(np.geomspace(fewest, most, _SIZES).round().astype(int)).tolist()

    def fit_one(settings: Mapping[str, Any], fold: int, progress: Progress) -> Snapshot:
        return fit(folds.experiment, folds.dataset, folds.sampled(divisions[fold], settings["rows"]), progress)

    for trials in run_trials([{"rows": size} for size in sizes], fold_count, folds.measure, fit_one, progress):
        yield LearningCurve(folds.measure, trials, folds.notes(fold_count) + fitting_notes(trials))
