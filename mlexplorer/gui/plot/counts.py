"""A plot of something against a whole number, such as k. One number is marked, and a click picks another."""

import numpy as np
from PySide6.QtCore import Qt, Signal

from mlexplorer.core.arrays import Array
from mlexplorer.gui.plot.layers import LineLayer, ShapeLayer, TextLayer, circle
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.axes import Bounds
from mlexplorer.scenes.data.lines import NO_LINES

_MOST_DOTS = 30


class CountPlot(Plot):
    picked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(name, zoomable=False)
        look = theme()
        self.x_axis.scale_kind, self.x_axis.gap = "whole", look.px(30)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._mark = LineLayer(self, look.pen(look.model, 1.3, dashed=True), depth=10)
        self.line = LineLayer(self, look.pen(look.text, 1.8), depth=11)
        self._dots = ShapeLayer(self, circle(2.6), look.pen(look.text), look.text, depth=12)
        self.chosen = ShapeLayer(self, circle(5), look.pen(look.card), look.model, depth=13)
        self.readout = TextLayer(self, look.model)
        self.clicked.connect(self._pick)

    def show_counts(self, points: Array, heights: tuple[float, float], last: float = 0) -> None:
        """Rows of (count, value). The axis reaches at least to `last`."""
        first, last = min(points[:, 0].min(initial=1), 1), points[:, 0].max(initial=max(last, 1))
        self.set_home(Bounds(first - 0.6, last + 0.6, *heights))
        self.line.show(points)
        self._dots.show(points if len(points) <= _MOST_DOTS else NO_LINES)

    def mark(self, count: int, text: str) -> None:
        """The text goes beside the mark, in the half that the line leaves free."""
        bounds, at = self.home, self.line.points[self.line.points[:, 0] == count]
        self._mark.show(np.array([[count, bounds.bottom], [count, bounds.top]]))
        self.chosen.show(at)
        leftwards = count > (bounds.left + bounds.right) / 2
        low = bool(len(at)) and at[0, 1] > (bounds.bottom + bounds.top) / 2
        place = count, bounds.bottom + bounds.height * (0.01 if low else 0.99)
        self.readout.show(text, place, (-6 if leftwards else 6, 0), (float(leftwards), float(low)))

    def _pick(self, x: float, _: float) -> None:
        counts = self.line.points[:, 0]
        if len(counts := counts[counts > 0]):
            self.picked.emit(int(counts[np.abs(counts - x).argmin()]))
