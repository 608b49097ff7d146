"""Where a weighted sum, or a layer of a network, begins its descent."""

from math import prod
from typing import Any

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, is_sparse

STARTS = "he", "xavier", "small", "large", "zeros"


def log_unit(y: Array) -> float:
    """The natural size of a change in the logarithm of the mean."""
    return float(np.clip(y.std() / y.mean(), 1e-3, 0.5))


def flat_scores(y: Array, classes: bool) -> Array:
    """The best that ignore the features: the mean, or the logarithms of the class shares."""
    if not classes:
        return np.asarray(y.mean(axis=0))
    counts = y.sum(axis=0) if y.shape[1] > 1 else np.array([len(y) - y.sum(), y.sum()])
    log_counts = np.log(counts.clip(0.5))
    return np.asarray(log_counts - log_counts.mean() if y.shape[1] > 1 else np.diff(log_counts))


def starting_line(
    x: Matrix, y: Array, start_from: str, rng: np.random.Generator, *, classes: bool, log_link: bool = False
) -> dict[str, Any]:
    """w and b: "zeros"; "flat", the best that ignores x; or "random", as is "usual" for one or two features."""
    flat, unit, width = flat_scores(y, classes), 1.0 if classes else float(y.std()) or 1.0, x.shape[1]
    flat, unit = (np.log(flat), log_unit(y)) if log_link else (flat, unit)
    table = np.zeros((width + 1, len(flat)))
    if start_from == "random" or (start_from == "usual" and width <= 2 and not log_link):
        # Wrong enough to be worth watching, yet near enough to the data to be in the picture.
        mean = np.asarray(x.mean(axis=0))
        deviation = np.sqrt(np.maximum((x * x).mean(axis=0) - mean**2, 0)) if is_sparse(x) else x.std(axis=0)
        table = rng.uniform(0.5, 1.2, table.shape) * rng.choice([-unit, unit], table.shape)
        table -= table.mean(axis=1, keepdims=True) if len(flat) > 1 else 0
        table[:-1] /= np.where(deviation > 0, deviation, 1.0)[:, None] * np.sqrt(width)
        table[-1] -= mean @ table[:-1]
    if start_from != "zeros":
        table[-1] += flat
    return {"w": table[:-1], "b": table[-1]}


def starting_weights(shape: tuple[int, ...], init: str, rng: np.random.Generator) -> Array:
    """For a layer of (inputs, units), or of filters. He's and Xavier's sizes keep signals from growing or fading."""
    fan_in, fan_out = prod(shape[:-1]), prod(shape[:-2]) * shape[-1]
    variance = {"he": 2 / fan_in, "xavier": 2 / (fan_in + fan_out), "small": 0.01**2, "large": 1, "zeros": 0}[init]
    return rng.normal(0, np.sqrt(variance), shape)
