"""Rows rebuilt from their codes, and the error that is left."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, dense, thinned
from mlexplorer.core.capabilities.embedding import Decomposes, Encodes
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.data.rows import visible_parts
from mlexplorer.scenes.pictures import examples
from mlexplorer.scenes.pictures.examples import Example

_MOST_CELLS, _SAMPLE_PICTURES = 3_000, 12
_COUNTS = 1, 2, 4, 8, 16, 32, 64


@dataclass(frozen=True)
class Rebuilt:
    """Pictures: a column for each sample row, and a line for each way of rebuilding it."""

    lines: list[list[Example]]
    names: list[str]
    counts: list[int | None]
    """The components that each line uses."""
    kept: int | None
    part: Part


def rebuilt_pictures(snapshot: Snapshot, most_lines: int) -> Rebuilt:
    problem, model = snapshot.table, snapshot.model
    assert isinstance(model, Encodes)
    part = visible_parts(problem)[0]
    x = problem.samples(part).x
    x = x[thinned(x.shape[0], _SAMPLE_PICTURES)]
    originals = examples.of_features(problem, x)
    if not isinstance(model, Decomposes):
        lines = [originals, examples.of_features(problem, model.reconstruct(x))]
        return Rebuilt(lines, ["original", "rebuilt"], [None, None], None, part)
    found, kept = model.components(), model.kept
    others = sorted({min(count, len(found.variances)) for count in _COUNTS} - {kept})
    counts = sorted([kept, *(others[i] for i in thinned(len(others), max(0, most_lines - 2)))])
    lines = [examples.of_features(problem, found.reconstruct(x, count)) for count in counts]
    return Rebuilt(
        [originals, *lines], ["original", *(f"k = {count}" for count in counts)], [None, *counts], kept, part
    )


@dataclass(frozen=True)
class Errors:
    """Rows of (components, reconstruction error), from none up."""

    train: Array
    validation: Array
    kept: int


def errors_by_count(snapshot: Snapshot) -> Errors:
    model, curves = snapshot.model, []
    assert isinstance(model, Decomposes)
    for samples in map(snapshot.table.samples, (Part.TRAIN, Part.VALIDATION)):
        errors = model.errors(samples.x) if samples.rows else np.zeros(0)
        curves.append(np.column_stack([np.arange(len(errors)), errors]))
    return Errors(curves[0], curves[1], model.kept)


def rebuilt_values(snapshot: Snapshot) -> Array:
    """Rows of (a feature's value, the same rebuilt), as the model sees them."""
    task, model = snapshot.table.task, snapshot.model
    assert isinstance(model, Encodes)
    x = dense(task.x[thinned(task.rows, max(1, _MOST_CELLS // task.width))])
    return np.column_stack([x.ravel(), model.reconstruct(x).ravel()])
