"""Sums, means and variances by class."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, Values, dense, is_sparse
from mlexplorer.core.task import FeatureSpace
from mlexplorer.numerics.fast.reuse import reused


def per_class(measure: Callable[..., Any], x: Matrix, y: Values, classes: int) -> Array:
    """`measure(x[y == c], axis=0)` for each class. One with no rows gets the sum 0, or the measure of all rows."""
    if measure in (np.mean, np.var):
        return _moments(x, y, classes)[measure is np.var].copy()
    if measure is np.sum:
        return np.array([x[y == c].sum(axis=0) for c in range(classes)])
    return np.array([measure(dense(x[y == c] if c in y else x), axis=0) for c in range(classes)])


def typical_sizes(x: Matrix, y: Values, classes: int, space: FeatureSpace) -> Array:
    """`x.std(axis=0)`, or 1 for a constant. Pixels or words share one size, since many of them hardly vary."""
    overall = _moments(x, y, classes)[2]
    typical = np.full(len(overall), overall.mean()) if are_alike(x, space) else overall
    return np.sqrt(np.where(typical > 0, typical, 1))


def are_alike(x: Matrix, space: FeatureSpace) -> bool:
    return is_sparse(x) or space.image_shape is not None


def class_shares(y: Values, weights: Array, classes: int) -> Array:
    """For each row and class c: `weights[y == c].sum() / weights.sum()` along that row."""
    places = y + classes * np.arange(len(y))[:, None]
    votes = np.bincount(places.ravel(), weights.ravel(), len(y) * classes).reshape(len(y), classes)
    return np.asarray(votes / (votes @ np.ones(classes))[:, None])


def _moments(x: Matrix, y: Values, classes: int) -> tuple[Array, Array, Array]:
    """Each class's means and variances, and the variances over all rows."""

    def compute() -> tuple[Array, Array, Array]:
        sizes = np.bincount(y, minlength=classes)
        means, variances = np.zeros((2, classes, x.shape[1]))
        for c in np.flatnonzero(sizes):
            rows = dense(x[y == c])
            moved = rows - rows[0]  # so that a constant has a variance of exactly 0
            means[c], variances[c] = rows[0] + moved.mean(axis=0), moved.var(axis=0)
        center = sizes @ means / len(y)
        overall = sizes @ (variances + np.square(means - center)) / len(y)
        means[sizes == 0], variances[sizes == 0] = center, overall
        return means, variances, overall

    return reused((x, y), "class moments", classes, compute)
