"""Grids in the user's units, passed through the fitted features; and contours over them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import contourpy
import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.data.axes import Axes, Bounds
from mlexplorer.scenes.data.lines import joined

_MOST_CELLS = 4_000_000
_PLAIN_TRACING: dict[str, Any] = {
    "mask": None,
    "corner_mask": False,
    "fill_type": contourpy.FillType.OuterOffset,
    "quad_as_tri": False,
    "z_interp": contourpy.ZInterp.Linear,
}


@dataclass(frozen=True, eq=False)
class Grid:
    xs: Array
    ys: Array
    """Empty for a grid along one input."""
    features: Matrix

    def shaped(self, values: Array) -> Array:
        """As (y, x, ...), with y rising."""
        return values.reshape(len(self.ys), len(self.xs), *values.shape[1:])


def centers(low: float, high: float, count: int) -> Array:
    return low + (np.arange(count) + 0.5) * (high - low) / count


@lru_cache(maxsize=8)
def grid(problem: TableProblem, axes: Axes, bounds: Bounds, side: int) -> Grid:
    """About side × side points over two inputs, or 3 × side along one. They are the middles of equal cells."""
    most = _MOST_CELLS // max(1, len(problem.features.space.names))

    def stored(name: str, values: Array) -> Array:
        column = problem.table.column(name)
        return values.round().clip(0, len(column.levels) - 1) if column.kind == "category" else values

    if axes.y is None:
        xs = np.linspace(bounds.left, bounds.right, min(3 * side, most))
        return Grid(xs, np.zeros(0), problem.features.at({axes.x: stored(axes.x, xs)}))
    side = min(side, int(most**0.5))
    xs, ys = centers(bounds.left, bounds.right, side * 6 // 5), centers(bounds.bottom, bounds.top, side * 5 // 6)
    inputs = {axes.x: np.tile(stored(axes.x, xs), len(ys)), axes.y: np.repeat(stored(axes.y, ys), len(xs))}
    return Grid(xs, ys, problem.features.at(inputs))


def contours(xs: Array, ys: Array, heights: Array, levels: Sequence[float]) -> Array:
    """Points of all the lines, as rows of (x, y), with a row of NaN between two lines."""
    # contourpy's own factory spends longer masking NaN than tracing takes, so it is only used when there is some.
    style = contourpy.LineType.ChunkCombinedNan
    tracer = (
        contourpy.SerialContourGenerator(*np.meshgrid(xs, ys), heights, line_type=style, **_PLAIN_TRACING)
        if np.isfinite(heights).all()
        else contourpy.contour_generator(xs, ys, heights, line_type=style)
    )
    found = [np.asarray(lines) for level in levels if (lines := tracer.lines(level)[0][0]) is not None]
    return joined(found)


def boundary(on: Grid, probabilities: Array) -> Array:
    """Where the likeliest group changes. Log-odds are nearly straight across a cell, so the line comes out smooth."""
    odds = np.log(np.ascontiguousarray(probabilities.T) + 1e-9)
    if len(odds) == 2:
        return contours(on.xs, on.ys, on.shaped(odds[1] - odds[0] - 1e-12), [0.0])
    odds -= 1e-12 * np.arange(len(odds))[:, None]  # a tie goes to the first, as it does in a prediction
    best = odds.max(axis=0)
    winners = np.flatnonzero((odds == best).any(axis=1))
    second = np.where(odds == best, -np.inf, odds).max(axis=0)
    margins = (np.where(odds[k] == best, best - second, odds[k] - best) for k in winners[:-1])
    return joined([contours(on.xs, on.ys, on.shaped(margin), [0.0]) for margin in margins])


def leaders(on: Grid, chances: Array) -> tuple[Indices, Array]:
    """For each cell, the likeliest group and its lead over the next."""
    winners, best, second = np.zeros(len(chances), np.intp), chances[:, 0], np.zeros(len(chances))
    for k in range(1, chances.shape[1]):  # NumPy is slow along a short last axis
        chance = chances[:, k]
        winners[chance > best] = k
        best, second = np.maximum(best, chance), np.maximum(second, np.minimum(best, chance))
    return winners.reshape(len(on.ys), -1), on.shaped(best - second)
