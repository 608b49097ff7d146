"""Which columns the data picture is drawn over, and where each row lands on them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Values, thinned
from mlexplorer.core.randomness import generator
from mlexplorer.core.wording import counted, listed, short
from mlexplorer.data.dataset import Column
from mlexplorer.data.split import Part
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.data.rows import visible_rows

_ROWS_FOR_CHOOSING, _FEWEST_ROWS, _CELLS_FOR_CHOOSING = 2_000, 100, 300_000
_JITTER, _JITTER_PERIOD = 0.22, 4_093
"""A row's jitter goes by its number alone, so that it stays put when other rows come and go."""


class Bounds(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def widened(self, aspect: float) -> "Bounds":
        """About its middle, until its width over its height is `aspect`."""
        across, up = max(0, aspect * self.height - self.width) / 2, max(0, self.width / aspect - self.height) / 2
        return Bounds(self.left - across, self.right + across, self.bottom - up, self.top + up)

    def contains(self, x: float, y: float) -> bool:
        return bool(self.left <= x <= self.right and self.bottom <= y <= self.top)


def span(values: Values, margin: float = 0.08) -> tuple[float, float]:
    """From a little below the least to a little above the greatest, and never empty."""
    is_finite = np.isfinite(values)
    finite = values if is_finite.all() else values[is_finite]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    room = margin * (high - low) if high - low > 1e-12 * abs(high) else 0.1 * abs(high) or 1.0
    return low - room, high + room


@dataclass(frozen=True)
class Axes:
    x: str
    y: str | None
    """A second input; or None, for the prediction."""

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.x,) if self.y is None else (self.x, self.y)


def plottable(problem: TableProblem) -> tuple[str, ...]:
    """The inputs, if each of them can lie along an axis."""
    columns = [problem.table.column(name) for name in problem.features.inputs]
    return problem.features.inputs if all(c.is_numeric or c.kind == "category" for c in columns) else ()


def predicts_numbers(problem: TableProblem) -> bool:
    return problem.target is not None and not problem.classes and problem.paradigm != "unsupervised"


def target_span(problem: TableProblem) -> tuple[float, float]:
    """The predictions that the two ends of the color scale stand for."""
    return span(np.append(problem.task.y, problem.table.extent or ()), 0)


def shows_whole_points(problem: TableProblem, axes: Axes) -> bool:
    """Every input is a number, and lies along one of the axes."""
    inputs = problem.features.inputs
    return len(inputs) == len(axes.inputs) and all(problem.table.column(name).is_numeric for name in inputs)


def usual_axes(problem: TableProblem) -> Axes:
    """With many inputs, the ones that say most about the target."""
    return problem.task.remember("usual axes", lambda: _usual_axes(problem))


def _usual_axes(problem: TableProblem) -> Axes:
    inputs = plottable(problem)
    if len(inputs) <= 2:
        return Axes(inputs[0], inputs[1] if len(inputs) == 2 else None)
    numbers = [column for column in map(problem.table.column, inputs) if column.is_numeric]
    relevance = dict(zip((column.name for column in numbers), _relevance(problem, numbers).tolist(), strict=True))
    ranked = sorted(inputs, key=lambda name: -relevance.get(name, -1))  # categories come last
    return Axes(ranked[0], None) if predicts_numbers(problem) else Axes(*sorted(ranked[:2], key=inputs.index))


def _relevance(problem: TableProblem, columns: list[Column]) -> Array:
    """For each, the share of its variance that goes with the target, on some of the training rows."""
    target, rows = problem.target, problem.rows(Part.TRAIN)
    if target is None or problem.paradigm == "unsupervised" or not columns:
        return np.zeros(len(columns))
    rows = rows[thinned(len(rows), min(_ROWS_FOR_CHOOSING, max(_FEWEST_ROWS, _CELLS_FOR_CHOOSING // len(columns))))]
    rows = rows[~target.missing[rows]]
    x, y = np.array([column.values[rows] for column in columns]), target.values[rows]
    known = ~np.isnan(x)

    def centered(values: Array) -> Array:
        values = np.where(known, values, 0)
        return np.where(known, values - values.sum(axis=1, keepdims=True) / known.sum(axis=1, keepdims=True), 0)

    with np.errstate(all="ignore"):
        x = centered(x)
        if problem.classes:
            members = np.eye(len(problem.classes))[y]
            explained = ((x @ members) ** 2 / (known @ members).clip(1)).sum(axis=1)
        else:
            y = centered(y)
            explained = (x * y).sum(axis=1) ** 2 / (y * y).sum(axis=1)
        return np.asarray(np.nan_to_num(explained / (x * x).sum(axis=1), posinf=0))


def positions(problem: TableProblem, name: str, rows: Indices) -> Array:
    """A gap stands at the value that fills it. The rows of one category are spread out, to be told apart."""
    column = problem.table.column(name)
    values = column.values[rows].astype(float, copy=False)
    if column.gaps:
        values[column.missing[rows]] = problem.features.typical.get(name, np.nan)
    return values + jitter(name, rows) if column.kind == "category" else values


def jitter(name: str, rows: Indices) -> Array:
    table = generator(0, f"jitter/{name}").uniform(-_JITTER, _JITTER, _JITTER_PERIOD)
    return np.asarray(table[rows % len(table)])


@dataclass(frozen=True, eq=False)
class Points:
    """The training rows, then the validation rows. The test rows are sealed."""

    rows: Indices
    x: Array
    y: Array
    classes: Indices
    """-1 where there is none."""
    training: int
    """How many of them train."""

    @cached_property
    def places(self) -> Array:
        """Rows of (x, y)."""
        return np.column_stack([self.x, self.y])


@lru_cache(maxsize=2)
def points(problem: TableProblem, axes: Axes) -> Points:
    (rows, training), target = visible_rows(problem), problem.target
    classes = target.values[rows] if target and problem.classes else np.full(len(rows), -1)
    if axes.y is not None:
        y = positions(problem, axes.y, rows)
    elif target and predicts_numbers(problem):
        y = target.values[rows]
    elif problem.paradigm == "unsupervised":
        y = -0.12 + 0.3 * jitter("rug", rows)  # a rug, below the curves that run from 0 to 1
    elif len(problem.classes) == 2:
        y = np.where(classes < 0, 0.5, classes).astype(float)
    else:
        y = -0.06 - 0.22 * classes.clip(0) / max(1, len(problem.classes) - 1)  # a rug for each class
    return Points(rows, positions(problem, axes.x, rows), y, classes, training)


def home(problem: TableProblem, axes: Axes) -> Bounds:
    """Room for all the points."""
    drawn, extent = points(problem, axes), problem.table.extent

    def along(name: str | None, values: Array) -> tuple[float, float]:
        if name is None and not predicts_numbers(problem):
            return span(np.append(values, [0, 1]))
        if name and problem.table.column(name).kind == "category":
            return -0.5, len(problem.table.column(name).levels) - 0.5
        return span(np.append(values, extent), 0.02) if extent else span(values, 0.08 if name else 0.15)

    return Bounds(*along(axes.x, drawn.x), *along(axes.y, drawn.y))


def share_a_unit(problem: TableProblem, axes: Axes, home: Bounds) -> bool:
    """Two number columns with the same unit, if any, and with ranges of about one size."""
    columns = [problem.table.column(name) for name in axes.inputs]
    alike = len(columns) == 2 and {(column.kind, column.unit) for column in columns} == {("number", columns[0].unit)}
    return alike and 0.6 < home.width / home.height < 2.5


def slice_caption(problem: TableProblem, axes: Axes) -> str:
    """Says at which values the other inputs are held."""
    held = []
    for name in problem.features.inputs:
        if name not in axes.inputs:
            column, value = problem.table.column(name), problem.features.typical[name]
            text = short(value).replace(",", "") if column.kind == "number" else column.text_of(value)
            held.append(f"{name} = {text}")
    if not held:
        return ""
    return f"Only a slice, at {listed(held, most=3)}. Each point is predicted from its own values, not by the slice."


def gaps_caption(problem: TableProblem, axes: Axes) -> str:
    """Or the line that such points form would be read as measured."""
    rows = visible_rows(problem)[0]
    gaps = {name: int(problem.table.column(name).missing[rows].sum()) for name in axes.inputs}
    said = [f"{counted(count, 'point')} with no {name}" for name, count in gaps.items() if count]
    return f"Drawn at the value that fills the gap: {listed(said)}." if said else ""
