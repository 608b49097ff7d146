"""Fit one model to many samples, and split its error into three.

    E (ŷ − y)² = (E ŷ − f)² + E (ŷ − E ŷ)² + σ²            error = bias² + variance + noise

Where the true f is unknown, y stands in for it, and bias² and noise come as one. A class is written as a one-hot row
over √2, so that a wrong answer costs 1 and the parts add up to the error rate.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from math import isfinite, nan

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, Values, thinned
from mlexplorer.core.errors import InputError
from mlexplorer.core.model import Classifier, Regressor
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.randomness import LARGEST_SEED, generator
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.sources import Builtin
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.fits import DivergedError, fit
from mlexplorer.engine.studies.folds import Folds
from mlexplorer.engine.studies.sweep_axes import SweepAxis, with_values
from mlexplorer.engine.studies.trials import refuse_too_many, share_of

USUAL_SAMPLES = 20
_MOST_ASKED = 1_000


@dataclass(frozen=True, eq=False)
class Decomposition:
    bias: float = nan
    """Squared. It includes the noise where that is unknown."""
    variance: float = nan
    probed: tuple[Array, ...] = ()
    """What each fit so far predicts at the probe."""
    trouble: str = ""


@dataclass(frozen=True, eq=False)
class BiasVariance:
    axis: SweepAxis
    parts: tuple[Decomposition, ...]
    """One for each of the axis's values."""
    noise: float | None
    baseline: float
    """The error of always giving the commonest class, or the mean."""
    is_fresh: bool
    """The samples were simulated anew, rather than drawn from the training rows."""
    rows: int

    def error(self, index: int) -> float:
        return self.parts[index].bias + self.parts[index].variance + (self.noise or 0.0)


def decompose(predictions: Array, truth: Array) -> tuple[float, float]:
    """Bias² and variance, from (fits, rows, outputs) and (rows, outputs). They add up to the mean squared error.

    The mean of B fits still wobbles by variance / B. That is counted as variance, or it would pass for bias.
    """
    error = float(((predictions - truth) ** 2).sum(axis=2).mean())
    variance = min(error, float(predictions.var(axis=0, ddof=1).sum(axis=1).mean()))
    return error - variance, variance


def true_function(folds: Folds) -> Callable[[Mapping[str, Values]], Array] | None:
    """If the data still follows it, and it is of the column being predicted."""
    holds = _simulator(folds) and folds.problem.target_name == folds.dataset.target and not folds.problem.classes
    return folds.dataset.truth if holds else None


def bias_variance(
    folds: Folds,
    axis: SweepAxis,
    samples: int = USUAL_SAMPLES,
    probe: Mapping[str, Values] | None = None,
    progress: Progress = unwatched,
) -> Iterator[BiasVariance]:
    """Every value of the axis meets the same samples. `probe` gives points at which to keep each fit's predictions."""
    refuse_too_many(len(axis.values) * samples)
    problem, division, source, truth = folds.problem, folds.holdout(), _simulator(folds), true_function(folds)
    training, held_out = (np.flatnonzero(division == part) for part in (Part.TRAIN, Part.VALIDATION))
    assert problem.target

    def sample(index: int, rows: int) -> Dataset:
        rng = generator(folds.experiment.seed, "resample", index)
        if not source:
            return problem.table.take(rng.choice(training, rows))
        fresh = source.edit(seed=int(rng.integers(LARGEST_SEED)), points=max(rows, 10)).load()
        return fresh.take(np.arange(rows))

    if not source and not len(held_out):
        raise InputError("The split has no validation rows to measure the fits on. Give it some.")
    asked = (
        sample(samples, _MOST_ASKED) if source else problem.table.take(held_out[thinned(len(held_out), _MOST_ASKED)])
    )
    answers = asked.column(problem.target.name)
    y = answers.as_category().recoded(problem.classes).values if problem.classes else answers.values
    wanted = _as_rows(truth({c.name: c.values for c in asked.columns}) if truth else y, problem.classes)
    noise = recipe.noise**2 if truth and source and (recipe := source.recipe()) else None
    known = problem.target.values[training]
    trivial = _as_rows(np.array([np.bincount(known).argmax() if problem.classes else known.mean()]), problem.classes)
    baseline = float(((trivial - wanted) ** 2).sum(axis=1).mean()) + (noise or 0.0)

    parts = [Decomposition() for _ in axis.values]

    def so_far() -> BiasVariance:
        return BiasVariance(axis, tuple(parts), noise, baseline, source is not None, len(training))

    yield so_far()
    everything = np.full(len(training), Part.TRAIN)
    for place, value in enumerate(axis.values):
        experiment, predictions = with_values(folds.experiment, {axis.key: value}), []
        experiment = experiment.edit(features=experiment.features.edit(left_out=()))  # a sample has other numbers
        try:
            for index in range(samples):
                share = share_of(progress, place * samples + index, len(parts) * samples)
                fitted = fit(experiment, sample(index, len(training)), everything, share)
                features = fitted.table.features
                predictions.append(_as_rows(_predict(fitted, features.of_table(asked), folds), problem.classes))
                if probe:
                    at = features.at(probe)
                    parts[place] = replace(parts[place], probed=(*parts[place].probed, _predict(fitted, at, folds)))
                    yield so_far()
            bias, variance = decompose(np.array(predictions), wanted)
            if not isfinite(bias + variance):
                raise DivergedError("Its predictions are too large to score.")
            parts[place] = replace(parts[place], bias=bias, variance=variance)
        except InputError as error:
            parts[place] = Decomposition(trouble=str(error))
        yield so_far()


def _simulator(folds: Folds) -> Builtin | None:
    """The source, if it can draw more rows like these."""
    if folds.problem.choice.is_prepared:
        return None
    source, problem = folds.experiment.data, folds.problem
    plain = not problem.is_edited and not problem.choice.categorical
    return source if isinstance(source, Builtin) and source.recipe() and plain else None


def _predict(fitted: Snapshot, x: Matrix, folds: Folds) -> Array:
    """A sample may lack a class, so classes are matched by name."""
    classes = folds.problem.classes
    if bool(classes) != bool(fitted.table.classes):
        raise InputError(f"It reads '{folds.problem.target_name}' another way, so its error cannot be compared.")
    assert isinstance(fitted.model, Classifier | Regressor)
    predicted: Values = fitted.model.predict(x)
    if not classes:
        return predicted
    return np.array([classes.index(name) for name in fitted.table.classes])[predicted]


def _as_rows(y: Values, classes: tuple[str, ...]) -> Array:
    return np.asarray(np.eye(len(classes))[y] / np.sqrt(2) if classes else y[:, None])
