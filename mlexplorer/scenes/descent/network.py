"""A network, unit by unit: what each responds to, and the weights between them."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, dense
from mlexplorer.core.capabilities.differentiable import Layer, Layered
from mlexplorer.core.model import Model, Partition, Regressor
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.data.axes import Axes, Bounds, home, plottable
from mlexplorer.scenes.data.grids import grid
from mlexplorer.scenes.data.telling_axes import usual_axes

MOST_UNITS = 10
_SIDE = 24


@dataclass(frozen=True)
class UnitColumn:
    size: int
    names: tuple[str, ...]
    """Of inputs and outputs."""
    pictures: Array | None
    """(units, y, x) over two inputs, or (units, x) along one, from -1 to 1. None without axes, or if it is wide."""
    layer: Layer | None
    """The weights into it."""
    classes: tuple[int, ...] = ()
    """For outputs that are probabilities, the class of each."""

    @property
    def is_wide(self) -> bool:
        return self.size > MOST_UNITS


def network(snapshot: Snapshot, axes: Axes | None, bounds: Bounds | None) -> list[UnitColumn]:
    model, problem = snapshot.model, snapshot.table
    assert isinstance(model, Layered)
    layers, names = model.layers(), problem.features.space.names
    sizes = [len(names), *(len(layer.bias) for layer in layers)]
    pictures: list[Array | None] = [None] * len(sizes)
    if not axes and plottable(problem):  # no data view is open to take them from
        axes = usual_axes(problem)
        bounds = home(problem, axes)
    if axes and bounds:
        on = grid(problem, axes, bounds, _SIDE)
        for depth, values in enumerate(_responses(model, on.features)[: len(sizes)]):
            if sizes[depth] <= MOST_UNITS:
                units = values.T / np.abs(values).max(axis=0).clip(1.0 if depth else 1e-300)[:, None]
                pictures[depth] = units.reshape(len(units), len(on.ys), -1) if len(on.ys) else units
    inputs = UnitColumn(sizes[0], names, pictures[0], None)
    hidden = [UnitColumn(sizes[depth], (), pictures[depth], layers[depth - 1]) for depth in range(1, len(layers))]
    classes: tuple[int, ...] = ()
    if isinstance(model, Partition):
        classes = tuple(range(len(problem.classes)))[-sizes[-1] :]  # two classes have one output, the second's
        outputs = tuple(problem.classes[k] for k in classes)
    else:
        outputs = (problem.task.target,) if isinstance(model, Regressor) else names
    return [inputs, *hidden, UnitColumn(sizes[-1], outputs, pictures[-1], layers[-1], classes)]


def unit_response(model: Model, x: Matrix, depth: int, unit: int) -> Array:
    assert isinstance(model, Layered)
    responses = _responses(model, x)
    return responses[depth][:, unit] if depth < len(responses) else np.zeros(x.shape[0])


def _responses(model: Layered, x: Matrix) -> list[Array]:
    """Inputs, each hidden layer, and the prediction if there is one."""
    responses = [dense(x), *model.responses(x)]
    if isinstance(model, Partition):
        chances = model.probabilities(x)
        responses.append(chances[:, 1:] if chances.shape[1] == 2 else chances)
    elif isinstance(model, Regressor):
        predicted = model.predict(x)[:, None]
        responses.append((predicted - predicted.mean()) / (np.ptp(predicted) / 2 or 1.0))
    return responses
