"""The training loss over a plane of parameters, with the path that training took across it."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, thinned
from mlexplorer.core.capabilities.differentiable import Parametric
from mlexplorer.core.randomness import generator
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.stages import Stage
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.data.axes import Bounds
from mlexplorer.scenes.data.grids import centers, contours
from mlexplorer.scenes.data.lines import NO_LINES

MOST_COST = 2_000_000
_BUDGET = 2.5e7
"""For the whole relief, in the units of a model's `objective_cost`."""
_FEWEST_CELLS, _MOST_CELLS, _MOST_CELLS_OF_A_SLICE = 9, 181, 61
"""Along one side."""
_PATH_POINTS, _POINTS_FOR_PLANE = 400, 60
_RINGS = [(ring + 0.7) / 9.5 for ring in range(9)]
"""The heights of the contours."""
Pair = tuple[int, int] | None
"""Two parameters, or None for the plane that best holds the path."""


@dataclass(frozen=True, eq=False)
class Plane:
    origin: Array
    directions: Array
    """Two rows, of length 1 and at right angles."""
    share: float = 1.0
    """How much of the path's spread lies in it."""

    def place(self, parameters: Array) -> Array:
        return (parameters - self.origin) @ self.directions.T

    def parameters(self, place: Array) -> Array:
        return self.origin + place @ self.directions

    def same_as(self, other: "Plane") -> bool:
        return np.array_equal(self.origin, other.origin) and np.array_equal(self.directions, other.directions)


@dataclass(frozen=True, eq=False)
class Relief:
    stage: Stage
    plane: Plane
    bounds: Bounds
    heights: Array
    """(y, x): the square root of the loss above the lowest in view, from 0 to 1."""
    loss: Array
    """(y, x)"""
    rings: Array
    penalty: Array
    """Where the penalty is as large as it is at the minimum."""


@dataclass(frozen=True)
class Surface:
    pair: Pair
    relief: Relief
    past: Array
    future: Array
    downhill: Array
    minimum: Array | None
    loss: float
    ghosts: list[tuple[int, Array]]


class Memory:
    """The last relief, which stays good for as long as its plane, bounds and settings do."""

    relief: Relief | None = None
    aspect = 0.0


def surface(
    snapshot: Snapshot,
    pair: Pair,
    bounds: Bounds | None,
    held: Plane | None,
    aspect: float,
    memory: Memory,
    hides_minimum: bool = False,
) -> Surface:
    """Without `bounds` it picks some that hold the path and the minimum, and keeps them while they do.

    A plane is `held` while the user drags on it.
    """
    model = snapshot.model
    assert isinstance(model, Parametric)
    past, future = _path(snapshot)
    plane, minimum = held or _plane(snapshot, model, pair), model.minimum()
    ghosts = [
        (ghost.color, plane.place(_path(ghost.snapshot)[0]))
        for ghost in snapshot.ghosts
        if _same_parameters(ghost.snapshot, snapshot)
    ]
    known = memory.relief
    if bounds is None:
        anchors = np.vstack([past[:1], *([] if minimum is None else [minimum])])
        same_axes = known and aspect == memory.aspect and np.array_equal(known.plane.directions, plane.directions)
        old, memory.aspect = known.bounds if known and same_axes else None, aspect
        bounds = _framing(
            plane.place(anchors), plane.place(np.vstack([past, future])), aspect, old, minimum is not None
        )
    if not (known and known.stage is snapshot.stage and known.bounds == bounds and known.plane.same_as(plane)):
        known = memory.relief = _relief(snapshot.stage, model, plane, bounds)
    return Surface(
        pair,
        known,
        plane.place(past),
        plane.place(future),
        np.zeros(2)
        if snapshot.outcome and snapshot.outcome.status == "converged"
        else -plane.directions @ model.gradient(),
        None if minimum is None or hides_minimum else plane.place(minimum),
        float(model.objective_at(model.parameters[None])[0]),
        ghosts,
    )


def _path(snapshot: Snapshot) -> tuple[Array, Array]:
    """The parameters up to and including now, and from now on."""
    assert isinstance(snapshot.model, Parametric)
    steps, traces, now = snapshot.curves.steps, snapshot.curves.traces, snapshot.model.parameters

    def some(start: int, stop: int) -> list[Array]:
        return [trace for i in start + thinned(stop - start, _PATH_POINTS) if (trace := traces[i]) is not None]

    before, after = int(np.searchsorted(steps, snapshot.step)), int(np.searchsorted(steps, snapshot.step, "right"))
    return np.array([*some(0, before), now]), np.array([now, *some(after, len(steps))])


def _plane(snapshot: Snapshot, model: Parametric, pair: Pair) -> Plane:
    now = model.parameters
    if pair:
        directions = np.zeros((2, len(now)))
        directions[[0, 1], list(pair)] = 1
        return Plane(np.where(directions.any(axis=0), 0, now), directions)
    traces = snapshot.curves.traces
    path = np.array([trace for i in thinned(len(traces), _POINTS_FOR_PLANE) if (trace := traces[i]) is not None])
    moves = path - path[-1]
    # Before there is a path, the plane is the one of the gradient and a random direction.
    seeds = np.vstack(
        [model.gradient() if len(path) < 3 else 0 * now, 1e-3 * generator(0, "plane").normal(size=len(now))]
    )
    seeds *= (1e-6 * np.abs(moves).max() or 1.0) / np.abs(seeds).max()
    _, sizes, directions = np.linalg.svd(np.vstack([moves, seeds]), full_matrices=False)
    towards = np.vstack([moves[0], moves.sum(axis=0)]) + seeds
    signs = np.where((directions[:2] * towards).sum(axis=1) > 0, -1.0, 1.0)
    return Plane(path[-1], directions[:2] * signs[:, None], float((sizes[:2] ** 2).sum() / (sizes**2).sum()))


def _framing(anchors: Array, path: Array, aspect: float, old: Bounds | None, has_minimum: bool) -> Bounds:
    """A path that blows up is left to run out of the picture."""
    reach = np.ptp(anchors, axis=0)
    if reach.max() < 1e-4 * (1 + np.abs(anchors).max()):  # it starts at the minimum, which gives no scale
        reach = np.ones(2)
        anchors = np.vstack([anchors[-1] - 0.5, anchors[-1] + 0.5, anchors[-1]]) if has_minimum else anchors
    if has_minimum:
        path = path[(np.abs(path - anchors[-1]) <= 4 * np.maximum(reach, reach.max() / 5)).all(axis=1)]
    held = np.vstack([anchors, path])
    low, high = held.min(axis=0), held.max(axis=0)
    if old and old.contains(*low) and old.contains(*high):
        return old
    middle = (low + high) / 2 if not has_minimum else (low + high + 2 * anchors[-1]) / 4
    half = np.maximum(high - middle, middle - low) * (1.45 if has_minimum else 1.8)
    if half.max() < 1e-9 * (1 + np.abs(middle).max()):
        half = np.ones(2)
    is_long_valley = has_minimum and 0 < half.min() <= half.max() / 12
    if not is_long_valley:  # the same scale both ways, so that a round bowl looks round
        half = max(half[0] / aspect, half[1]) * np.array([aspect, 1.0])
    return Bounds(middle[0] - half[0], middle[0] + half[0], middle[1] - half[1], middle[1] + half[1])


def _relief(stage: Stage, model: Parametric, plane: Plane, bounds: Bounds) -> Relief:
    cost = model.objective_cost + 20 * len(model.parameters)
    most = _MOST_CELLS if len(model.parameters) == 2 else _MOST_CELLS_OF_A_SLICE
    side = int(np.clip((_BUDGET / cost) ** 0.5, _FEWEST_CELLS, most))
    xs, ys = centers(bounds.left, bounds.right, side), centers(bounds.bottom, bounds.top, side)
    candidates = plane.parameters(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
    loss = model.objective_at(candidates).reshape(side, side)
    loss = np.where(np.isfinite(loss), loss, loss[np.isfinite(loss)].max(initial=0))
    heights = np.sqrt((loss - loss.min()) / (np.quantile(loss, 0.97) - loss.min() or 1.0)).clip(0, 1)
    minimum, penalty = model.minimum(), NO_LINES
    level = float(model.penalty_at(model.parameters if minimum is None else minimum))
    if level > 0:
        penalty = contours(xs, ys, model.penalty_at(candidates).reshape(side, side), [level])
    return Relief(stage, plane, bounds, heights, loss, contours(xs, ys, heights, _RINGS), penalty)


def _same_parameters(pinned: Snapshot, run: Snapshot) -> bool:
    """Whether its parameters mean the same: the same kind of model, on features that are scaled alike."""
    if type(pinned.model) is not type(run.model) or not isinstance(pinned.problem, TableProblem):
        return False
    assert isinstance(pinned.model, Parametric) and isinstance(run.model, Parametric)
    first, second = pinned.table.features.space, run.table.features.space
    same_features = first.names == second.names and np.array_equal(
        [first.offset, first.scale], [second.offset, second.scale]
    )
    return same_features and pinned.model.parameters.shape == run.model.parameters.shape
