"""Lines to draw, as rows of (x, y). A row of NaN lifts the pen."""

from collections.abc import Sequence

import numpy as np

from mlexplorer.core.arrays import Array, Values

NO_LINES: Array = np.zeros((0, 2))


def joined(lines: Sequence[Array] | Array) -> Array:
    """Separate lines as one array, with a row of NaN after each."""
    if isinstance(lines, np.ndarray):
        return np.concatenate([lines, np.full((len(lines), 1, 2), np.nan)], axis=1).reshape(-1, 2)
    return np.concatenate([part for line in lines for part in (line, np.full((1, 2), np.nan))]) if lines else NO_LINES


def upright(xs: Values, bottoms: Array | float, tops: Array | float) -> Array:
    """A separate line at each x."""
    return joined(np.stack(np.broadcast_arrays(xs, bottoms, xs, tops), axis=-1).reshape(-1, 2, 2))


def outline(edges: Array, heights: Array) -> Array:
    """Of a histogram: up from the axis, along the tops of the bars, and down again."""
    return np.column_stack([np.repeat(edges, 2), np.concatenate([[0], np.repeat(heights, 2), [0]])])
