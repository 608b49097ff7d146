"""A straight fit or boundary that can be dragged: from parameters to a line on the axes, and back."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.differentiable import Parametric
from mlexplorer.core.model import Classifier, Linear, Regressor
from mlexplorer.core.task import FeatureSpace
from mlexplorer.engine.coefficients import in_original_units
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.data.axes import Axes, Bounds


@dataclass(frozen=True)
class StraightLine:
    """The line normal · (x, y) + offset = 0, in the user's units."""

    normal: Array
    offset: float
    space: FeatureSpace
    order: tuple[int, ...]
    """Which feature each axis is. With only one, the line is a fit and y is its prediction."""

    def grips(self, bounds: Bounds) -> Array | None:
        """Two points on it, well inside the picture, or None if it does not cross the picture."""
        corner, size = np.array([bounds.left, bounds.bottom]), np.array([bounds.width, bounds.height])
        normal = self.normal * size
        if not normal.any():
            return None
        middle = 0.5 - normal * (normal.sum() / 2 + self.normal @ corner + self.offset) / (normal @ normal)
        along = np.array([-normal[1], normal[0]]) / np.linalg.norm(normal)
        with np.errstate(divide="ignore", invalid="ignore"):
            crossings = np.sort((np.array([[0.0], [1.0]]) - middle) / along, axis=0)
        enters, leaves = crossings[0].max(), crossings[1].min()
        if not leaves - enters > 0.05:
            return None
        return np.asarray(
            corner + size * (middle + np.outer(enters + np.array([0.12, 0.88]) * (leaves - enters), along))
        )

    def parameters_through(self, grips: Array) -> Array | None:
        """A boundary keeps its sharpness, and which class lies to the left of the way from one grip to the other."""
        run, rise = grips[1] - grips[0]
        order, scale = list(self.order), self.space.scale
        if len(order) == 1:
            if not run:
                return None
            weights, bias = np.array([rise / run]), grips[0, 1] - rise / run * grips[0, 0]
        else:
            normal = np.array([rise, -run])
            if not normal.any():
                return None
            normal *= np.linalg.norm(self.normal * scale[order]) / np.linalg.norm(normal * scale[order])
            weights, bias = normal[np.argsort(order)], -normal @ grips[0]
        return np.append(weights * scale, bias + weights @ self.space.offset)


def straight_line(snapshot: Snapshot, axes: Axes) -> StraightLine | None:
    model, features = snapshot.model, snapshot.table.features
    order = tuple(j for name in axes.inputs if (j := features.position_of(name)) is not None)
    if not isinstance(model, Linear) or not isinstance(model, Parametric):
        return None
    if len(order) != len(axes.inputs) or len(model.parameters) != len(order) + 1:
        return None
    weights = in_original_units(model, features.space)
    w, b = weights.matrix[:, 0], float(weights.bias[0])
    if axes.y is not None:
        is_boundary = isinstance(model, Classifier) and not model.threshold
        return StraightLine(w[list(order)], b, features.space, order) if is_boundary else None
    return StraightLine(np.array([w[0], -1.0]), b, features.space, order) if predicts_its_score(snapshot) else None


def predicts_its_score(snapshot: Snapshot) -> bool:
    """Not so for a model with a link, such as Poisson regression."""
    model = snapshot.model
    if not isinstance(model, Linear) or not isinstance(model, Regressor):
        return False
    weights, origin = model.weights(), np.zeros((1, len(snapshot.table.features.space.names)))
    return bool(model.predict(origin)[0] == weights.bias[0])
