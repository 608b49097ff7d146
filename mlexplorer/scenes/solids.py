"""Surfaces in three dimensions: the loss over two parameters, and a fit over two inputs."""

from dataclasses import dataclass, field

import numpy as np

from mlexplorer.core.arrays import Array, Mask, thinned
from mlexplorer.core.capabilities.differentiable import Parametric
from mlexplorer.core.model import Regressor
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.data.axes import Axes, home, points, span
from mlexplorer.scenes.data.grids import centers
from mlexplorer.scenes.descent.surface import Memory, surface

_LOSS_SIDE, _FIT_SIDE, _MOST_DOTS = 29, 17, 400


def _none() -> Array:
    return np.zeros((0, 3))


@dataclass(frozen=True, eq=False)
class Solid:
    """Points are rows of (x, y, z), in their own units."""

    names: tuple[str, str, str]
    ranges: Array
    """(low, high) for each axis."""
    mesh: Array
    """(y, x, 3)"""
    path: Array = field(default_factory=_none)
    minimum: Array = field(default_factory=_none)
    dots: Array = field(default_factory=_none)
    feet: Array = field(default_factory=_none)
    """Where each dot's residual meets the surface."""
    hollow: Mask = field(default_factory=lambda: np.zeros(0, bool))
    caption: str = ""


def loss_solid(snapshot: Snapshot, memory: Memory, hides_minimum: bool) -> Solid:
    model = snapshot.model
    assert isinstance(model, Parametric)
    is_exact = len(model.parameters) == 2
    flat = surface(snapshot, (1, 0) if is_exact else None, None, None, 1.0, memory, hides_minimum)
    bounds, loss = flat.relief.bounds, flat.relief.loss
    xs, ys = centers(*bounds[:2], len(loss)), centers(*bounds[2:], len(loss))

    def on_surface(places: Array) -> Array:
        """Out of sight, the pen is lifted."""
        across = np.array([np.interp(places[:, 0], xs, line, np.nan, np.nan) for line in loss])
        z = [np.interp(y, ys, heights, np.nan, np.nan) for y, heights in zip(places[:, 1], across.T, strict=True)]
        return np.column_stack([places, z])

    some = np.unique(np.linspace(0, len(loss) - 1, _LOSS_SIDE).round().astype(int))
    across, up = map(model.parameter_name, (1, 0)) if is_exact else ("main direction", "second direction")
    return Solid(
        (across, up, "loss + penalty" if len(flat.relief.penalty) else "loss"),
        np.array([xs[[0, -1]], ys[[0, -1]], span(np.append(loss, 0 if is_exact else loss.min()), 0)]),
        np.stack([*np.meshgrid(xs[some], ys[some]), loss[np.ix_(some, some)]], axis=-1),
        on_surface(flat.past),
        _none() if flat.minimum is None or not is_exact else on_surface(flat.minimum[None]),
        caption="" if is_exact else "A slice: the plane that best holds the path, which is projected on it.",
    )


def fit_solid(snapshot: Snapshot) -> Solid:
    problem, model = snapshot.table, snapshot.model
    assert isinstance(model, Regressor) and problem.target
    axes = Axes(*problem.features.inputs)
    shown, bounds = points(problem, axes), home(problem, axes)
    some = thinned(len(shown.rows), _MOST_DOTS)
    rows, truths = shown.rows[some], problem.target.values[shown.rows]
    x, y = np.meshgrid(np.linspace(*bounds[:2], _FIT_SIDE), np.linspace(*bounds[2:], _FIT_SIDE))
    z = model.predict(problem.features_at(dict(zip(axes.inputs, (x.ravel(), y.ravel()), strict=True))))
    across, up = (problem.table.column(name).label for name in axes.inputs)
    return Solid(
        (across, up, problem.target.label),
        np.array([bounds[:2], bounds[2:], span(truths, 0.15)]),
        np.stack([x, y, z.reshape(x.shape)], axis=-1),
        dots=np.column_stack([shown.places[some], truths[some]]),
        feet=np.column_stack([shown.places[some], model.predict(problem.features_of(rows))]),
        hollow=some >= shown.training,
        caption=f"{len(some):,} of the {len(shown.rows):,} rows are drawn." if len(some) < len(shown.rows) else "",
    )
