"""Labels as they have spread, beside the supervised line that had only the same few."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.capabilities.few_labels import FewLabels
from mlexplorer.core.exhibits import Lines
from mlexplorer.core.model import Classifier
from mlexplorer.core.settings import given
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.numerics.fast.centers import Cloud
from mlexplorer.numerics.fast.principal_axes import principal_axes
from mlexplorer.scenes.data import axes as placing
from mlexplorer.scenes.data import grids
from mlexplorer.scenes.data.axes import Axes, Bounds, span
from mlexplorer.scenes.data.data_picture import spreading, vividness
from mlexplorer.scenes.data.grids import Grid, leaders
from mlexplorer.scenes.data.lines import NO_LINES, joined
from mlexplorer.scenes.data.overlays import on_axes

_SIDE = 60


@dataclass(frozen=True, eq=False)
class Floor:
    """Where the training rows are drawn: on their own two inputs, or else in a projection."""

    points: Array
    rows: Indices
    names: tuple[str, str]
    bounds: Bounds
    axes: Axes | None = None
    basis: Array | None = None
    """(features, 2), for a projection."""
    unit_ratio: float | None = 1.0


@dataclass
class Answers:
    shares: Array
    """(training rows, classes). All 0 where it has no answer."""
    shading: tuple[Indices, Array] | None = None
    boundary: Array = field(default_factory=lambda: NO_LINES)


@dataclass(frozen=True)
class Contest:
    floor: Floor
    labeled: Indices
    links: Array
    spread: Answers
    line: Answers


def contest(snapshot: Snapshot) -> Contest:
    problem, model = snapshot.table, snapshot.model
    assert isinstance(model, FewLabels)
    floor = _floor(problem)
    on = grids.grid(problem, floor.axes, floor.bounds, _SIDE) if floor.axes else None
    spread, rival = Answers(model.memberships() * vividness(model, problem.task.x)[:, None]), model.rival()
    if on:
        winners, lead, spread.boundary = spreading(model, on)
        spread.shading = winners, lead
    known = np.isin(np.arange(problem.task.rows), model.labeled_rows())
    line = _line(rival, problem, on) if rival else Answers(spread.shares * known[:, None])
    return Contest(floor, model.labeled_rows(), _links(snapshot, floor), spread, line)


@lru_cache(maxsize=1)
def _floor(problem: TableProblem) -> Floor:
    task, rows, inputs = problem.task, problem.rows(Part.TRAIN), placing.plottable(problem)
    if len(inputs) == 2:
        axes = Axes(*inputs)
        shown, (x, y) = placing.points(problem, axes), map(problem.table.column, inputs)
        if x.kind == y.kind == "number":
            home = placing.home(problem, axes)
            ratio = placing.unit_ratio(problem, axes, home, measures_distance=True)[0]
            return Floor(shown.places[: shown.training], rows, (x.label, y.label), home, axes, unit_ratio=ratio)
    basis = np.zeros((task.width, 2))
    basis[:, : task.width] = principal_axes(Cloud(task.x), min(2, task.width)).directions.T
    points = np.asarray(task.x @ basis)
    names = "PC1 of the features", "PC2 of the features" if task.width > 1 else "(no second feature)"
    return Floor(points, rows, names, Bounds(*span(points[:, 0]), *span(points[:, 1])), basis=basis)


@lru_cache(maxsize=1)
def _line(rival: Classifier, problem: TableProblem, on: Grid | None) -> Answers:
    shares = np.eye(len(problem.classes))[rival.predict(problem.task.x)]
    if on is None:
        return Answers(shares)
    chances = rival.probabilities(on.features)
    winners, lead = leaders(on, chances)
    return Answers(shares, (winners, np.sqrt(lead)), grids.boundary(on, chances))  # a few labels make it timid


def _links(snapshot: Snapshot, floor: Floor) -> Array:
    for overlay in snapshot.model.overlays(None):
        if isinstance(overlay, Lines):
            ends = on_axes(snapshot, floor.axes, overlay.points) if floor.axes else overlay.points @ given(floor.basis)
            return NO_LINES if ends is None else joined(ends)
    return NO_LINES
