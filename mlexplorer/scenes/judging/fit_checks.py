"""Whether a model's errors and probabilities are what they claim to be."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, thinned
from mlexplorer.core.model import Classifier, Regressor
from mlexplorer.data.split import Part
from mlexplorer.engine.measures import positive_class
from mlexplorer.engine.snapshot import Snapshot

_MOST_POINTS, _MOST_ROWS, _BINS, _Z = 3_000, 50_000, 10, 1.96


@dataclass(frozen=True, eq=False)
class Residuals:
    rows: Indices
    predicted: Array
    residuals: Array
    expected: Array
    """For each, the quantile of the standard normal distribution that has its rank."""
    is_sample: bool


def residuals(snapshot: Snapshot, part: Part) -> Residuals:
    from scipy.special import ndtri

    assert isinstance(snapshot.model, Regressor)
    samples = snapshot.table.samples(part)
    some = thinned(samples.rows, _MOST_POINTS)
    predicted = snapshot.model.predict(samples.x[some])
    missed = samples.y[some] - predicted
    expected = ndtri((np.argsort(np.argsort(missed)) + 0.5) / len(missed))
    return Residuals(snapshot.table.rows(part)[some], predicted, missed, expected, len(some) < samples.rows)


@dataclass(frozen=True, eq=False)
class Calibration:
    """For each tenth of the probabilities that holds any rows."""

    claimed: Array
    observed: Array
    counts: Indices
    low: Array
    high: Array
    """Wilson's 95% interval of what was observed."""


def calibration(snapshot: Snapshot, part: Part) -> Calibration:
    """Of the positive class; or among more than two, of each row's likeliest."""
    assert isinstance(snapshot.model, Classifier)
    samples, positive = snapshot.table.samples(part), positive_class(snapshot.table)
    some = np.flatnonzero(samples.labeled)
    some = some[thinned(len(some), _MOST_ROWS)]
    chances = np.nan_to_num(snapshot.model.probabilities(samples.x[some]))
    about = chances.argmax(axis=1) if positive is None else np.full(len(some), positive)
    claims, came_true = chances[np.arange(len(some)), about], samples.y[some] == about
    _, bins, n = np.unique((claims * _BINS).astype(int).clip(0, _BINS - 1), return_inverse=True, return_counts=True)
    claimed, observed = np.bincount(bins, claims) / n, np.bincount(bins, came_true) / n
    middle, reach = observed + _Z**2 / (2 * n), _Z * np.sqrt(observed * (1 - observed) / n + _Z**2 / (4 * n**2))
    return Calibration(claimed, observed, n, (middle - reach) / (1 + _Z**2 / n), (middle + reach) / (1 + _Z**2 / n))
