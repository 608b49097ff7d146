"""The curse of dimensionality: add columns of pure noise, and see what becomes of distances and of scores."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from mlexplorer.core.arrays import Array, dense, thinned
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.randomness import generator
from mlexplorer.core.scores import Measure
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.engine.experiment import Experiment, StopRule
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.fits import fit
from mlexplorer.engine.studies.folds import USUAL_FOLDS, Folds
from mlexplorer.engine.studies.trials import Trial, fitting_notes, run_trials
from mlexplorer.learners import learner_named

COUNTS = 0, 1, 2, 5, 10, 20, 50, 100
_MOST_CELLS, _MOST_MEASURED = 20_000_000, 300


@dataclass(frozen=True, eq=False)
class Distances:
    relative: Array
    """Between each two rows, over the mean of them all."""
    contrast: float
    """A row's distance to its nearest neighbor over that to its farthest, on average. At 1, near means nothing."""

    @classmethod
    def between(cls, x: Array) -> "Distances":
        from scipy.spatial.distance import pdist, squareform

        pairs = pdist(x)
        square = squareform(pairs)
        farthest = square.max(axis=1)
        np.fill_diagonal(square, np.inf)
        ratios = np.divide(square.min(axis=1), farthest, out=np.ones(len(x)), where=farthest > 0)
        return cls(pairs / (pairs.mean() or 1.0), float(ratios.mean()))


@dataclass(frozen=True, eq=False)
class Curse:
    measure: Measure
    counts: tuple[int, ...]
    distances: tuple[Distances, ...]
    trials: Mapping[str, tuple[Trial, ...]]
    """By the model's title, one for each count: the open model, then nearest neighbors if that is another."""
    notes: tuple[str, ...]


def with_noise(experiment: Experiment, dataset: Dataset, noise: Array) -> tuple[Experiment, Dataset]:
    """`noise` has a row for each new column. The experiment's features must be spelled out."""
    stem = "noise"
    while any(name.casefold().startswith(stem) for name in dataset.names):
        stem = f"more {stem}"
    added = tuple(Column.of_numbers(f"{stem} {index + 1}", values) for index, values in enumerate(noise))
    features = experiment.features.edit(columns=(*(experiment.features.columns or ()), *(c.name for c in added)))
    return experiment.edit(features=features), replace(dataset, columns=(*dataset.columns, *added))


def curse(
    experiment: Experiment, dataset: Dataset, fold_count: int = USUAL_FOLDS, progress: Progress = unwatched
) -> Iterator[Curse]:
    """Each noise column is Gaussian, and varies as much as the average feature."""
    had_powers = experiment.features.degree > 1  # powers of a hundred more columns would be past every limit
    folds = Folds.of(experiment.edit(features=experiment.features.edit(degree=1)), dataset)
    problem, divisions = folds.problem, folds.divisions(fold_count)
    counts = tuple(count for count in COUNTS if count * problem.table.rows <= _MOST_CELLS)
    x = dense(problem.task.x[thinned(problem.task.rows, _MOST_MEASURED)])
    spread = float(np.sqrt(x.var(axis=0).mean())) or 1.0
    noise = generator(experiment.seed, "noise columns").normal(0, spread, (counts[-1], problem.table.rows))
    distances = tuple(Distances.between(np.hstack([x, noise[:count, : len(x)].T])) for count in counts)

    neighbors = learner_named("knn")
    models = {experiment.learner.title: folds.experiment}
    models.setdefault(neighbors.title, folds.experiment.edit(learner=neighbors(), changes=(), stop=StopRule()))

    @lru_cache(maxsize=1)
    def widened(title: str, count: int) -> tuple[Experiment, Dataset]:
        return with_noise(models[title], problem.table, noise[:count])

    def fit_one(settings: Mapping[str, Any], fold: int, progress: Progress) -> Snapshot:
        return fit(*widened(settings["model"], settings["columns"]), divisions[fold], progress)

    candidates = [{"model": title, "columns": count} for count in counts for title in models]
    notes = folds.notes(fold_count)
    if had_powers:
        notes += ("This study uses degree 1.",)
    for trials in run_trials(candidates, fold_count, folds.measure, fit_one, progress):
        by_model = {title: trials[first :: len(models)] for first, title in enumerate(models)}
        yield Curse(folds.measure, counts, distances, by_model, notes + fitting_notes(trials))
