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
from mlexplorer.engine.experiment import Experiment, StopRule
from mlexplorer.engine.studies.fits import fit
from mlexplorer.engine.studies.folds import Folds
from mlexplorer.engine.studies.sweep_axes import with_values
from mlexplorer.engine.studies.trials import Score

NO_TEST_ROWS = "The split has no test rows."
_COLUMNS_READ, _ROWS_READ = 50, 16


@dataclass
class Looks:
    """How often a dataset's test rows have been scored, however they were dealt, and what each look showed."""

    counts: dict[str, int] = field(default_factory=dict)
    revealed: dict[str, str] = field(default_factory=dict)
    """By `model_key`."""

    def count(self, dataset: Dataset) -> int:
        return self.counts.get(_fingerprint(dataset), 0)

    def add(self, dataset: Dataset, model: str, shown: str) -> None:
        """The same model's score tells nothing new, so it is not another look."""
        self.counts[_fingerprint(dataset)] = self.count(dataset) + (model not in self.revealed)
        self.revealed[model] = shown

    def kept(self, dataset: Dataset) -> dict[str, Any]:
        """For a project of this dataset, and nothing about any other."""
        name, count = _fingerprint(dataset), self.count(dataset)
        revealed = {model: shown for model, shown in self.revealed.items() if model.startswith(name)}
        return {"test_looks": {name: count}, "test_scores": revealed} if count else {}

    def merge(self, kept: Mapping[str, object]) -> None:
        """From a project file. Opening an older copy takes no look back."""
        if isinstance(counts := kept.get("test_looks"), dict):
            self.counts |= {key: n for key, n in counts.items() if type(n) is int and n > self.counts.get(key, 0)}
        if isinstance(revealed := kept.get("test_scores"), dict):
            self.revealed |= {model: shown for model, shown in revealed.items() if isinstance(shown, str)}


def model_key(experiment: Experiment, dataset: Dataset, which: int | str) -> str:
    """The same for the same model, wherever its data was read from. `which` is its step, or says how it was fitted."""
    if isinstance(which, int):
        changes = tuple(change for change in experiment.replayed_changes() if change.step <= which)
        experiment = experiment.edit(changes=changes, stop=StopRule())
    settings = experiment.model_dump_json(exclude={"data"}, exclude_defaults=True)
    return f"{_fingerprint(dataset)} {hashlib.sha256(f'{settings} {which}'.encode()).hexdigest()[:16]}"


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
    folds = Folds.of(experiment, dataset)
    if not len(folds.problem.rows(Part.TEST)):
        raise InputError(NO_TEST_ROWS)
    fitted = fit(with_values(folds.experiment, settings), folds.dataset, folds.final(with_validation), progress)
    return Score.of(fitted, folds.measure)


@lru_cache(maxsize=1)
def _fingerprint(dataset: Dataset) -> str:
    """By content, so that the count follows a file that is moved or read again."""
    rows = thinned(dataset.rows, _ROWS_READ)
    cells = [(column.name, column.values[rows].tolist()) for column in dataset.columns[:_COLUMNS_READ]]
    return hashlib.sha256(repr((dataset.rows, cells)).encode()).hexdigest()[:16]
