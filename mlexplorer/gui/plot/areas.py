"""Filled shapes on a plot, and ranges that hold still under them."""

import numpy as np
from PySide6.QtGui import QBrush

from mlexplorer.core.arrays import Array
from mlexplorer.gui.plot.layers import LineLayer
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.data.lines import joined


def show_area(layer: LineLayer, outline: Array, color: str, alpha: float = 0.25) -> None:
    layer.item.setBrush(QBrush(faded(color, alpha)))
    layer.show(outline, theme().pen(color, 1.4))


def under(xs: Array, heights: Array) -> Array:
    """The outline of the area between a curve and 0."""
    return np.column_stack([[xs[0], *xs, xs[-1]], [0, *heights, 0]])


def bars(xs: Array, heights: Array, width: float) -> Array:
    across = np.add.outer(xs, np.array([-1, -1, 1, 1]) * width / 2)
    return joined(np.stack([across, np.outer(heights, [0, 1, 1, 0])], axis=-1))


def steady(shown: tuple[float, float], needed: tuple[float, float]) -> tuple[float, float]:
    """The range on show while it holds what is needed and that fills a fair part of it, and otherwise a roomy one."""
    size = needed[1] - needed[0]
    if shown[0] <= needed[0] and needed[1] <= shown[1] and size > 0.45 * (shown[1] - shown[0]):
        return shown
    margin = 0.15 * size
    return needed[0] - margin if needed[0] else 0, needed[1] + margin
