"""Predictions set against the truth."""

import numpy as np

from mlexplorer.core.arrays import Array, Indices, thinned
from mlexplorer.core.model import Classifier, Regressor
from mlexplorer.core.scores import confusion_of
from mlexplorer.core.wording import percent
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot

_MOST_POINTS = 3_000


def confusion(snapshot: Snapshot, part: Part) -> Indices:
    """Counts, with a row for each true class and a column for each predicted one."""
    assert isinstance(snapshot.model, Classifier)
    samples, size = snapshot.table.samples(part), len(snapshot.table.classes)
    if not samples.rows:
        return np.zeros((size, size), np.intp)
    return confusion_of(snapshot.model.predict(samples.x)[samples.labeled], samples.y[samples.labeled], size)


def class_bar(probability: float | None, is_predicted: bool) -> tuple[float, str]:
    """The length of a class's bar, from 0 to 1, and its text. A model without probabilities only chooses."""
    if probability is not None:
        return float(np.nan_to_num(probability)), percent(probability)
    return (1.0, "chosen") if is_predicted else (0.0, "")


def predicted_and_actual(snapshot: Snapshot) -> dict[Part, Array]:
    """Rows of (actual, predicted), for an even sample of a large part."""
    assert isinstance(snapshot.model, Regressor)
    pairs = {}
    for part in Part.TRAIN, Part.VALIDATION:
        samples = snapshot.table.samples(part)
        if samples.rows:
            some = thinned(samples.rows, _MOST_POINTS)
            pairs[part] = np.column_stack([samples.y[some], snapshot.model.predict(samples.x[some])])
    return pairs
