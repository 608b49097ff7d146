"""The rows raised along one direction of feature space, and two of them compared."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, dense, thinned
from mlexplorer.core.capabilities.lift import Comparison, Form, HasTwoForms, Height, Lifts
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.data import axes as placing
from mlexplorer.scenes.data.axes import Axes, span
from mlexplorer.scenes.explanations.typeset import prepared

_MOST_POINTS, _MOST_VALUES, _MESH = 400, 30_000, 13


@dataclass(frozen=True, eq=False)
class Lifted:
    rows: Indices
    """Of the table."""
    points: Array
    """Rows of (across, back, up), each from -1 to 1."""
    classes: Indices
    """-1 for a row that this height has nothing to say about."""
    mesh: Array | None
    """The surface that the points lie on, shaped (lines, points on each, 3)."""
    names: tuple[str, str]
    """Of the floor's axes."""
    heights: tuple[str, ...]
    chosen: int
    extent: tuple[float, float]
    """What -1 and 1 stand for, upwards."""
    cut: float | None
    margins: tuple[float, ...]
    cut_name: str
    pair: tuple[int, int]
    """The two that are compared, as positions among the points."""
    comparison: Comparison


def lift(snapshot: Snapshot, axes: Axes | None, wanted: int | None, pair: tuple[int | None, int | None]) -> Lifted:
    """`wanted` is one of the model's heights, or None for the first that is not level. `pair` are rows of the table."""
    model, problem = snapshot.model, snapshot.table
    assert isinstance(model, Lifts)
    some = thinned(problem.task.rows, min(_MOST_POINTS, max(100, _MOST_VALUES // problem.task.width)))
    rows, x, heights = problem.rows(Part.TRAIN)[some], problem.task.x[some], model.heights()
    candidates = [wanted] if wanted is not None and wanted < len(heights) else range(len(heights))
    for chosen in candidates:
        height = heights[chosen]
        up = height.function(x)
        if np.ptp(up):
            break
    classes = problem.task.y[some] if problem.classes else np.zeros(len(some), np.intp)
    cut, cut_name = (height.cut, "the boundary") if height.cut is not None else _divider(problem, height, up, classes)
    names, across, back = _floor(problem, axes, rows)
    extents = np.array([span(across, 0.04), span(back, 0.04), span(np.append(up, height.margins), 0.02)])

    def fitted(places: Array) -> Array:
        return np.asarray(2 * (places - extents[:, 0]) / (extents[:, 1] - extents[:, 0]) - 1)

    def level(value: float) -> float:
        return float(fitted(np.array([0, 0, value]))[2])

    mesh = _mesh(problem, axes, height, extents)
    first, second = _position(rows, pair[0], usual=0), _position(rows, pair[1], usual=len(rows) // 2)
    comparison = model.compare(dense(x[first : first + 1]), dense(x[second : second + 1]))
    prepared(comparison.sheet)
    return Lifted(
        rows=rows,
        points=fitted(np.column_stack([across, back, up])),
        classes=np.where(np.isin(classes, height.classes or classes), classes, -1),
        mesh=None if mesh is None else fitted(mesh),
        names=names,
        heights=tuple(each.label for each in heights),
        chosen=chosen,
        extent=(extents[2, 0], extents[2, 1]),
        cut=None if cut is None else level(cut),
        margins=tuple(map(level, height.margins)),
        cut_name=cut_name,
        pair=(first, second),
        comparison=comparison,
    )


def both_forms(snapshot: Snapshot) -> tuple[tuple[Form, Form], float | None]:
    assert isinstance(snapshot.model, HasTwoForms)
    forms = snapshot.model.forms()
    for form in forms:
        prepared(form.sheet)
    return forms, snapshot.model.disagreement()


def _position(rows: Indices, row: int | None, usual: int) -> int:
    found = np.flatnonzero(rows == row)
    return int(found[0]) if len(found) else usual


def _divider(problem: TableProblem, height: Height, up: Array, classes: Indices) -> tuple[float | None, str]:
    """A level that has all of one class's training rows below it, and all of the other's above."""
    if len(problem.classes) != 2:
        return None, ""
    if len(up) < problem.task.rows:
        up, classes = height.function(problem.task.x), problem.task.y
    lower, upper = sorted((up[classes == k] for k in (0, 1)), key=np.min)
    return (float(lower.max() + upper.min()) / 2, "divides the classes") if lower.max() < upper.min() else (None, "")


def _floor(problem: TableProblem, axes: Axes | None, rows: Indices) -> tuple[tuple[str, str], Array, Array]:
    """The data picture's axes. Where it has fewer than two, the rows are only spread out."""
    found = [(name, placing.positions(problem, name, rows)) for name in (axes.inputs if axes else ())]
    found += [("(spread out)", placing.jitter(f"floor/{index}", rows)) for index in range(2 - len(found))]
    return (found[0][0], found[1][0]), found[0][1], found[1][1]


def _mesh(problem: TableProblem, axes: Axes | None, height: Height, extents: Array) -> Array | None:
    """Only where the floor shows all there is to a point."""
    if not axes or not placing.shows_whole_points(problem, axes):
        return None
    lines, along = np.meshgrid(np.linspace(0, 1, _MESH), np.linspace(0, 1, 2 * _MESH - 1), indexing="ij")
    shares = np.concatenate([np.stack([lines, along], axis=-1), np.stack([along, lines], axis=-1)])
    floor = extents[:2, 0] + shares * (extents[:2, 1] - extents[:2, 0])
    up = height.function(problem.features_at({name: floor[..., j].ravel() for j, name in enumerate(axes.inputs)}))
    up = np.where((extents[2, 0] <= up) & (up <= extents[2, 1]), up, np.nan)
    return np.concatenate([floor, up.reshape(*floor.shape[:2], 1)], axis=-1)
