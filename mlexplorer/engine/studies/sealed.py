"""The test rows: scoring them, and counting how often that has been done."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from mlexplorer.core.arrays import thinned
from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.wording import counted
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.split import Part
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.studies.dials import with_values
from mlexplorer.engine.studies.fits import fit
from mlexplorer.engine.studies.ground import Ground
from mlexplorer.engine.studies.trials import Score

NO_TEST_ROWS = "The split has no test rows."
_COLUMNS_READ, _ROWS_READ = 50, 16


@dataclass
class Looks:
    """How often each set of test rows has been scored. Neither the model nor the features are part of its name."""

    counts: dict[str, int] = field(default_factory=dict)

    def count(self, experiment: Experiment, dataset: Dataset) -> int:
        return self.counts.get(_name(experiment, dataset), 0)

    def add(self, experiment: Experiment, dataset: Dataset) -> None:
        self.counts[_name(experiment, dataset)] = self.count(experiment, dataset) + 1

    def merge(self, kept: object) -> None:
        """From a project file. Opening an older copy takes no look back."""
        if not isinstance(kept, dict):
            return
        for name, count in kept.items():
            if type(count) is int and count > self.counts.get(name, 0):
                self.counts[name] = count


def looks_in_words(count: int) -> str:
    if not count:
        return "No looks yet: the test rows are sealed."
    if count == 1:
        return "1 look at the test rows. Only this first one is an honest estimate."
    return f"{counted(count, 'look')} at the test rows. Choosing by them makes them a second validation set."


def final_score(
    experiment: Experiment,
    dataset: Dataset,
    settings: Mapping[str, Any],
    with_validation: bool,
    progress: Progress = unwatched,
) -> Score:
    """Fit the chosen settings once more. The `validation` and `baseline` of the result are those of the test rows."""
    ground = Ground.of(experiment, dataset)
    if not len(ground.problem.rows(Part.TEST)):
        raise InputError(NO_TEST_ROWS)
    fitted = fit(with_values(ground.experiment, settings), ground.dataset, ground.final(with_validation), progress)
    return Score.of(fitted, ground.measure)


def _name(experiment: Experiment, dataset: Dataset) -> str:
    """The border between training and validation, folds and samples all leave the test rows as they are."""
    split = experiment.split
    return f"{_fingerprint(dataset)} {split.test:g}% seed {experiment.seed if split.seed is None else split.seed}"


@lru_cache(maxsize=1)
def _fingerprint(dataset: Dataset) -> str:
    """By content, so that the count follows a file that is moved or read again."""
    rows = thinned(dataset.rows, _ROWS_READ)
    cells = [(column.name, column.values[rows].tolist()) for column in dataset.columns[:_COLUMNS_READ]]
    return hashlib.sha256(repr((dataset.rows, cells)).encode()).hexdigest()[:16]
