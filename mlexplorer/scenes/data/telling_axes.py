"""Of many inputs, which to draw first; and whether any slice is worth opening on."""

import numpy as np

from mlexplorer.core.arrays import Array, Indices, is_sparse, thinned
from mlexplorer.data.dataset import Column
from mlexplorer.data.split import Part
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.data.axes import FEW_VALUES, Axes, plottable, predicts_numbers

_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 2_000, 100, 300_000
_CANDIDATES, _WIDEST_TRIED, _WORSE = 20, 60, 0.1


def usual_axes(problem: TableProblem) -> Axes:
    return problem.task.remember("usual axes", lambda: _usual_axes(problem))


def _usual_axes(problem: TableProblem) -> Axes:
    """The input that says most about the target, and the one that adds most to it. One must have many values."""
    inputs = plottable(problem)
    if len(inputs) <= 2:
        return Axes(inputs[0], inputs[1] if len(inputs) == 2 else None)
    columns, rows = list(map(problem.table.column, inputs)), _some_rows(problem, len(inputs))
    y = _targets(problem, rows)
    x = np.array([_as_numbers(column, rows, y) for column in columns])
    x -= x.mean(axis=1, keepdims=True) if len(rows) else 0
    ranked = np.argsort(-_share_explained(x, y), kind="stable")[:_CANDIDATES].tolist()
    many = [j for j in ranked if columns[j].is_numeric and len(np.unique(x[j])) > FEW_VALUES]
    if predicts_numbers(problem):
        return Axes(inputs[(many or ranked)[0]], None)
    first = ranked[0] if y.any() else (many or ranked)[0]
    rivals = [j for j in many if j != first] or [j for j in ranked if j != first]
    beyond_first = x[rivals] - np.outer(x[rivals] @ x[first], x[first]) / (x[first] @ x[first] or 1)
    second = rivals[int(_share_explained(beyond_first, y).argmax())]
    return Axes(*(inputs[j] for j in sorted((first, second))))


def slice_misleads(problem: TableProblem) -> bool:
    """Whether the best plane, with the other inputs held still, runs much further from the cloud than a line could."""
    return problem.task.remember("slice misleads", lambda: _slice_misleads(problem))


def _slice_misleads(problem: TableProblem) -> bool:
    if len(plottable(problem)) <= 2 or problem.task.rows < 2 or is_sparse(problem.task.x):
        return False
    if problem.task.width > _WIDEST_TRIED:
        return True
    name, rows = usual_axes(problem).x, _some_rows(problem, problem.task.width)
    y = _targets(problem, rows)[:, 0]
    x, on_slice = problem.features_of(rows), problem.features_at({name: problem.table.column(name).values[rows]})
    mean = x.mean(axis=0)
    weights = np.linalg.lstsq(x - mean, y)[0]
    best_alone = (on_slice - on_slice.mean(axis=0)) @ np.linalg.lstsq(on_slice - on_slice.mean(axis=0), y)[0]
    misses = [((y - fit) ** 2).sum() for fit in ((on_slice - mean) @ weights, best_alone)]
    return bool(misses[0] - misses[1] > _WORSE * (y @ y))


def _some_rows(problem: TableProblem, width: int) -> Indices:
    rows = problem.rows(Part.TRAIN)
    rows = rows[thinned(len(rows), min(_MOST_ROWS, max(_FEWEST_ROWS, _MOST_CELLS // width)))]
    return rows[~problem.target.missing[rows]] if problem.target else rows


def _targets(problem: TableProblem, rows: Indices) -> Array:
    """Centered: the number, or a column for each class. All 0 where the learner may not see it."""
    if problem.target is None or problem.paradigm == "unsupervised" or not len(rows):
        return np.zeros((len(rows), 1))
    values = problem.target.values[rows]
    y = np.eye(len(problem.classes))[values] if problem.classes else values[:, None]
    return np.asarray((y - y.mean(axis=0)) / (np.sqrt(y.sum(axis=0).clip(1)) if problem.classes else 1))


def _as_numbers(column: Column, rows: Indices, y: Array) -> Array:
    """A category counts as its most telling level. One with many levels would crowd an axis, and counts as nothing."""
    values = column.values[rows]
    if column.is_numeric:
        gaps = np.isnan(values)
        return np.where(gaps, 0 if gaps.all() else values[~gaps].mean(), values)
    if not 0 < len(column.levels) <= FEW_VALUES / 2 or not len(rows):
        return np.zeros(len(rows))
    flags = 1.0 * (values == np.arange(len(column.levels))[:, None])
    return np.asarray(flags[_share_explained(flags - flags.mean(axis=1, keepdims=True), y).argmax()])


def _share_explained(x: Array, y: Array) -> Array:
    """For each centered row of x, up to a common factor."""
    with np.errstate(all="ignore"):
        return np.asarray(np.nan_to_num(((x @ y) ** 2).sum(axis=1) / (x * x).sum(axis=1), posinf=0))
