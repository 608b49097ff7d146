"""The rows behind the confusion matrix."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Indices
from mlexplorer.core.model import Classifier
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Mistakes:
    part: Part
    cell: tuple[int, int] | None
    """(true class, predicted class), or None for every mistake."""
    rows: Indices
    truth: Indices
    predicted: Indices


def mistakes(snapshot: Snapshot, part: Part, cell: tuple[int, int] | None) -> Mistakes:
    assert isinstance(snapshot.model, Classifier)
    samples = snapshot.table.samples(part)
    predicted = snapshot.model.predict(samples.x) if samples.rows else np.zeros(0, np.intp)
    wanted = (samples.y == cell[0]) & (predicted == cell[1]) if cell else samples.labeled & (samples.y != predicted)
    return Mistakes(part, cell, snapshot.table.rows(part)[wanted], samples.y[wanted], predicted[wanted])
