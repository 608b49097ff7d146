"""Grids in the user's units, passed through the fitted features; and contours over them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import contourpy
import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.settings import given
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.data.axes import Axes, Bounds
from mlexplorer.scenes.data.lines import joined

Cuts = tuple[tuple[float, ...], ...]
"""Places along each axis."""
_MOST_CELLS = 4_000_000
_HALVINGS, _MOST_REFINED = 6, 6_000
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
    at: Callable[[Array, Array], Matrix] | None = None
    """The features at any other places over the two inputs."""

    def shaped(self, values: Array) -> Array:
        """As (y, x, ...), with y rising."""
        return values.reshape(len(self.ys), len(self.xs), *values.shape[1:])


def centers(low: float, high: float, count: int) -> Array:
    return low + (np.arange(count) + 0.5) * (high - low) / count


@lru_cache(maxsize=8)
def grid(problem: TableProblem, axes: Axes, bounds: Bounds, side: int, cuts: Cuts = ((), ())) -> Grid:
    """About side × side points over two inputs, or 3 × side along one. They are the middles of equal cells.

    There are more just to either side of the `cuts`, so that a line along those has sharp corners.
    """
    most = _MOST_CELLS // max(1, len(problem.features.space.names))

    def stored(name: str, values: Array) -> Array:
        column = problem.table.column(name)
        return values.round().clip(0, len(column.levels) - 1) if column.kind == "category" else values

    if axes.y is None:
        xs = _astride(cuts[0], np.linspace(bounds.left, bounds.right, min(3 * side, most)))
        return Grid(xs, np.zeros(0), problem.features_at({axes.x: stored(axes.x, xs)}))
    side = min(side, int(most**0.5))
    xs, ys = centers(bounds.left, bounds.right, side * 6 // 5), centers(bounds.bottom, bounds.top, side * 5 // 6)
    xs, ys = _astride(cuts[0], xs), _astride(cuts[1], ys)

    def at(*places: Array) -> Matrix:
        return problem.features_at({name: stored(name, each) for name, each in zip(axes.inputs, places, strict=True)})

    return Grid(xs, ys, at(np.tile(xs, len(ys)), np.repeat(ys, len(xs))), at)


def _astride(cuts: tuple[float, ...], places: Array) -> Array:
    beside = np.add.outer(cuts, np.array([-1e-6, 1e-6]) * np.ptp(places)).ravel()
    return np.union1d(places, beside[(places[0] < beside) & (beside < places[-1])]) if cuts else places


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


def band(xs: Array, ys: Array, heights: Array, low: float, high: float) -> Array:
    """Closed outlines of where the heights lie between the two levels."""
    tracer = contourpy.contour_generator(xs, ys, heights, fill_type=contourpy.FillType.OuterOffset)
    filled: Any = tracer.filled(low, high)
    return joined([ring for points, starts in zip(*filled, strict=True) for ring in np.split(points, starts[1:-1])])


def boundary(on: Grid, probabilities: Array, claims: Callable[[Matrix], Array] | None = None) -> Array:
    """Where the likeliest group changes. Log-odds are nearly straight across a cell, so the line comes out smooth.

    Shares that jump, as votes do, say nothing of where in a cell that is. The model's `claims` are then asked.
    """
    some = probabilities[:: max(1, len(probabilities) // 2_000), 0]
    if claims and on.at and len(np.unique(some)) < len(some) / 10:
        return _sharp_boundary(on, probabilities.argmax(axis=1), lambda x, y: claims(given(on.at)(x, y)).argmax(axis=1))
    odds = np.log(np.ascontiguousarray(probabilities.T) + 1e-300)
    if len(odds) == 2:
        return contours(on.xs, on.ys, on.shaped(odds[1] - odds[0] - 1e-12), [0.0])
    odds -= 1e-12 * np.arange(len(odds))[:, None]  # a tie goes to the first, as it does in a prediction
    best = odds.max(axis=0)
    winners = np.flatnonzero((odds == best).any(axis=1))
    second = np.where(odds == best, -np.inf, odds).max(axis=0)
    margins = (np.where(odds[k] == best, best - second, odds[k] - best) for k in winners[:-1])
    return joined([contours(on.xs, on.ys, on.shaped(margin), [0.0]) for margin in margins])


def _sharp_boundary(on: Grid, winners: Indices, winner_at: Callable[[Array, Array], Indices]) -> Array:
    """Each point of the line lies between two neighbors on the grid that disagree, and is found by bisection."""
    won, indices = winners.reshape(len(on.ys), -1), [np.arange(len(along), dtype=float) for along in (on.xs, on.ys)]
    line = joined([contours(indices[0], indices[1], 1.0 * (won == k), [0.5]) for k in np.unique(winners)[:-1]])
    is_point = ~np.isnan(line[:, 0])
    first, second = (rounding(line[is_point].round(6)).astype(int) for rounding in (np.floor, np.ceil))
    near, far = (np.column_stack([on.xs[each[:, 0]], on.ys[each[:, 1]]]) for each in (first, second))
    for _ in range(_HALVINGS if 0 < len(near) <= _MOST_REFINED else 0):
        middle = (near + far) / 2
        is_near = (winner_at(*middle.T) == won[first[:, 1], first[:, 0]])[:, None]
        near, far = np.where(is_near, middle, near), np.where(is_near, far, middle)
    line = line.copy()
    line[is_point] = (near + far) / 2
    return line


def leaders(on: Grid, chances: Array) -> tuple[Indices, Array]:
    """For each cell, the likeliest group and its lead over the next."""
    winners, best, second = np.zeros(len(chances), np.intp), chances[:, 0], np.zeros(len(chances))
    for k in range(1, chances.shape[1]):  # NumPy is slow along a short last axis
        chance = chances[:, k]
        winners[chance > best] = k
        best, second = np.maximum(best, chance), np.maximum(second, np.minimum(best, chance))
    return winners.reshape(len(on.ys), -1), on.shaped(best - second)
