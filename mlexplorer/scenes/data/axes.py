"""Which columns the data picture is drawn over, and where each row lands on them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Values, thinned
from mlexplorer.core.randomness import generator
from mlexplorer.core.wording import counted, listed, rounded, short
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.data.rows import visible_rows

FEW_VALUES = 12
_FEWEST_TO_SPREAD, _ROWS_CHECKED_FOR_TIES, _FLATTEST = 20, 2_000, 12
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

    def suits(self, points: Array) -> bool:
        """For axes that change in jumps: until a point leaves them, or the points fill too little of them."""
        low, high = points.min(axis=0), points.max(axis=0)
        fills = high - low > 0.4 * np.array([self.width, self.height])
        return self.contains(*low) and self.contains(*high) and bool(fills.all())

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
    spread: tuple[str, ...] = ()
    """The number columns along which tied points were moved apart."""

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
    places, spread = [positions(problem, axes.x, rows), y], []
    if _are_piled_up(*places):
        names = axes.x, axes.y or (problem.target_name if predicts_numbers(problem) else None)
        for index, name in enumerate(names):
            if name and len(values := _few_numbers(problem.unedited, name)) > 1:
                is_tied = np.isin(places[index], values)  # a point that was put by hand stays where it was put
                places[index] = places[index] + is_tied * np.diff(values).min() * jitter(name, rows)
                spread.append(name)
    return Points(rows, places[0], places[1], classes, training, tuple(spread))


def _are_piled_up(x: Array, y: Array) -> bool:
    some = thinned(len(x), _ROWS_CHECKED_FOR_TIES)
    return len(x) >= _FEWEST_TO_SPREAD and len(np.unique(x[some] + 1j * y[some])) < 0.6 * len(some)


def _few_numbers(problem: TableProblem, name: str) -> Array:
    """The values of a number column, unless it has many."""
    column = problem.table.column(name)
    is_few = column.kind == "number" and not column.has_more_than(3 * FEW_VALUES)
    return np.unique(column.values[~column.missing]) if is_few else np.zeros(0)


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


def unit_ratio(problem: TableProblem, axes: Axes, home: Bounds, measures_distance: bool) -> tuple[float | None, str]:
    """How many units across should be as long as one up, if that matters; and a caption if they cannot be."""
    columns = [problem.table.column(name) for name in axes.inputs]
    if len(columns) < 2 or not all(column.is_numeric for column in columns):
        return None, ""
    across, up = map(problem.features.position_of, axes.inputs)
    if (measures_distance or problem.paradigm != "supervised") and across is not None and up is not None:
        ratio = float(problem.features.space.scale[across] / problem.features.space.scale[up])
        stretch = home.width / ratio / home.height
        if 1 / _FLATTEST < stretch < _FLATTEST:
            return ratio, ""
        wide, thin = axes.inputs if stretch > 1 else axes.inputs[::-1]
        times = short(rounded(max(stretch, 1 / stretch), 2))
        return None, f"Not to scale: to the model, {wide} spreads {times} times as far as {thin}."
    alike = {(column.kind, column.unit) for column in columns} == {("number", columns[0].unit)}
    return 1.0 if alike and 0.6 < home.width / home.height < 2.5 else None, ""


def slice_caption(problem: TableProblem, axes: Axes) -> str:
    """Says at which values the other inputs are held."""
    held, following = [], problem.following(axes.inputs)
    for name in problem.features.inputs:
        if name not in (*axes.inputs, *following):
            column, value = problem.table.column(name), problem.features.typical[name]
            text = short(value).replace(",", "") if column.kind == "number" else column.text_of(value)
            held.append(f"{name} = {text}")
    if not held:
        return ""
    return f"Only a slice, at {listed(held, most=3)}. Each point is predicted from its own values, not by the slice."


def gaps_caption(problem: TableProblem, axes: Axes) -> str:
    """Or the line that such points form, or the scatter of tied ones, would be read as measured."""
    rows = visible_rows(problem)[0]
    gaps = {name: int(problem.table.column(name).missing[rows].sum()) for name in axes.inputs}
    said = [f"{counted(count, 'point')} with no {name}" for name, count in gaps.items() if count]
    filled, spread = f"Drawn at the value that fills the gap: {listed(said)}. ", points(problem, axes).spread
    return (filled * bool(said) + f"Tied points are spread out along {listed(spread)}." * bool(spread)).strip()
