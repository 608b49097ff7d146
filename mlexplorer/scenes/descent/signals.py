"""What goes on in a deep network's layers, and what its coming step is shown."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Values
from mlexplorer.core.capabilities.differentiable import Deep, Dropped, DropsUnits, Parametric
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.pictures.examples import of_features

_BINS, _MOST_PAIRS, _MOST_VALUES = 31, 32, 40_000


@dataclass(frozen=True)
class LayerSignal:
    counts: Array
    """Of the activations other than 0, over the range that all layers share."""
    zeros: float
    size: float
    """The root mean square of the activations."""
    gradient_size: float


def layer_signals(snapshot: Snapshot) -> tuple[list[LayerSignal], tuple[float, float]]:
    """And their range."""
    assert isinstance(snapshot.model, Deep)
    signals = snapshot.model.signals()
    values = [np.nan_to_num(signal.activations, posinf=0, neginf=0) for signal in signals]
    values = [each[: 1 + _MOST_VALUES // each.shape[1]].ravel() for each in values]
    top = max((float(np.quantile(np.abs(each), 0.999)) for each in values), default=0) or 1.0
    top = float(np.ceil(top / (step := 10 ** np.floor(np.log10(top))) - 1e-9) * step)  # so that it seldom moves
    reach = -top if any(each.min() < 0 for each in values) else 0.0, top
    return [
        LayerSignal(
            np.histogram(each[each != 0].clip(*reach), _BINS, reach)[0].astype(float),
            float(np.mean(each == 0)),
            float(np.nan_to_num(signal.size)),
            float(np.nan_to_num(signal.gradient_size)),
        )
        for each, signal in zip(values, signals, strict=True)
    ], reach


def dropped_units(snapshot: Snapshot) -> tuple[Indices, tuple[Dropped, ...]]:
    """With the table's rows that are in the coming batch."""
    model = snapshot.model
    assert isinstance(model, DropsUnits) and isinstance(model, Parametric)
    return snapshot.table.rows(Part.TRAIN)[model.coming_batch()[0]], model.dropped()


def augmented_pairs(snapshot: Snapshot) -> list[tuple[Values | None, Values | None]]:
    """Some pictures of the coming batch: as they are stored, and as the step will see them."""
    model, problem = snapshot.model, snapshot.table
    assert isinstance(model, Parametric)
    rows, seen = model.coming_batch()
    stored, altered = (of_features(problem, x[:_MOST_PAIRS]) for x in (problem.task.x[rows[:_MOST_PAIRS]], seen))
    return [(before.picture, after.picture) for before, after in zip(stored, altered, strict=True)]
