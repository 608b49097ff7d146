"""What can be laid on a plot. Each layer keeps its data in the plot's units, and is stacked in the order made."""

import re
from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetricsF, QPainterPath, QPen, QPixmap, QTransform
from PySide6.QtWidgets import (
    QGraphicsItem,
    QGraphicsPathItem,
    QGraphicsPixmapItem,
    QGraphicsRectItem,
    QGraphicsSimpleTextItem,
)

from mlexplorer.core.arrays import Array, Values
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.widgets.lettering import lettered
from mlexplorer.gui.widgets.painting import image_of
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.data.axes import Bounds
from mlexplorer.scenes.data.lines import NO_LINES

_FAR = 20_000
_BREAK = re.compile(r" [=+−] | validation ")
"""Where a line of text that is too long goes on in a second."""
_MANY_POINTS, _MOST_INK = 200, 15_000
"""A line with more pixels of length than that is drawn as a hairline: any wider pen takes Qt twenty times as long."""


class PlotLayer:
    def __init__(self, plot: Plot, item: QGraphicsItem, depth: float | None = None) -> None:
        self.plot, self.item = plot, item
        self.depth = len(plot.layers) + 1 if depth is None else depth
        item.setParentItem(plot.box)
        item.setZValue(self.depth)
        item.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        plot.layers.append(self)

    def place(self) -> None:
        raise NotImplementedError

    def clear(self) -> None:
        raise NotImplementedError


class LineLayer(PlotLayer):
    """Rows of (x, y). A row of NaN lifts the pen."""

    item: QGraphicsPathItem

    def __init__(self, plot: Plot, pen: QPen | None = None, depth: float | None = None) -> None:
        super().__init__(plot, QGraphicsPathItem(), depth)
        self.points = NO_LINES
        self._is_tangled = False
        self.set_pen(pen or QPen())

    def set_pen(self, pen: QPen) -> None:
        self._pen, used = pen, QPen(pen)
        if self._is_tangled:
            used.setWidth(0)
        self.item.setPen(used)

    def show(self, points: Array, pen: QPen | None = None) -> None:
        if pen:
            self.set_pen(pen)
        if points.shape != self.points.shape or points.tobytes() != self.points.tobytes():
            self.points = points
            self.place()

    def clear(self) -> None:
        self.show(NO_LINES)

    def place(self) -> None:
        pixels = self.plot.to_pixels(self.points)
        is_tangled = len(pixels) > _MANY_POINTS and self._ink(pixels) > _MOST_INK
        if is_tangled != self._is_tangled:
            self._is_tangled = is_tangled
            self.set_pen(self._pen)
        reach = np.maximum(np.abs(pixels[:, 0]), np.abs(pixels[:, 1]))
        if not reach.max(initial=0) < _FAR:
            drawable = np.flatnonzero(reach < np.inf)
            # Far-off points are pulled in along their direction: Qt would spend seconds dashing a line out to them.
            pixels = pixels[drawable] / np.maximum(reach[drawable, None] / _FAR, 1)
            self._trace(pixels, np.append(drawable[1:] == drawable[:-1] + 1, False))
        else:
            self._trace(pixels, "all")

    def _ink(self, pixels: Array) -> float:
        """Roughly the length of what is in view."""
        seen = pixels.clip(0, (self.plot.area.width(), self.plot.area.height()))
        return float(np.nansum(np.abs(np.diff(seen, axis=0))))

    def _trace(self, pixels: Array, joins: object) -> None:
        x, y = pixels.T
        self._use(pg.arrayToQPath(x, y, connect=joins, finiteCheck=False) if len(x) else QPainterPath())

    def _use(self, path: QPainterPath) -> None:
        self.item.setPath(path)
        self.item.setOpacity(not path.isEmpty())  # filling an empty path is a syntax error in a PDF


class ShapeLayer(LineLayer):
    """One outline, of a fixed size in pixels, at each of a few points."""

    def __init__(
        self, plot: Plot, shape: QPainterPath, pen: QPen, fill: str | None = None, depth: float | None = None
    ) -> None:
        super().__init__(plot, pen, depth)
        self.shape = shape
        self.item.setBrush(QBrush(QColor(fill)) if fill else QBrush())

    def place(self) -> None:
        path, pixels = QPainterPath(), self.plot.to_pixels(self.points)
        path.setFillRule(Qt.FillRule.WindingFill)
        for x, y in pixels[(np.abs(pixels) < _FAR).all(axis=1)].tolist():
            path.addPath(self.shape.translated(x, y))
        self._use(path)


def circle(radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(QPointF(), *[radius * theme().line_scale ** 0.7] * 2)
    return path


def cross(radius: float) -> QPainterPath:
    path = QPainterPath()
    for sign in 1, -1:
        path.moveTo(-radius, -sign * radius)
        path.lineTo(radius, sign * radius)
    return path


class ImageLayer(PlotLayer):
    item: QGraphicsPixmapItem

    def __init__(self, plot: Plot, smooth: bool = True) -> None:
        super().__init__(plot, QGraphicsPixmapItem())
        self.item.setShapeMode(QGraphicsPixmapItem.ShapeMode.BoundingRectShape)
        if smooth:
            self.item.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
        self.packed: Values | None = None
        self.bounds = plot.bounds

    def show(self, packed: Values, bounds: Bounds) -> None:
        """Packed colors as (y, x), with y rising."""
        self.packed, self.bounds = packed, bounds
        self.item.setPixmap(QPixmap.fromImage(image_of(packed)))
        self.place()

    def clear(self) -> None:
        self.packed = None
        self.item.setPixmap(QPixmap())

    def place(self) -> None:
        if self.packed is not None:
            b = self.bounds
            (left, top), (right, bottom) = self.plot.to_pixels(
                np.array([[b.left, b.top], [b.right, b.bottom]])
            ).tolist()
            rows, columns = self.packed.shape
            self.item.setTransform(QTransform((right - left) / columns, 0, 0, (bottom - top) / rows, left, top))


class TextLayer(PlotLayer):
    """Plain text on a pale backing, kept inside the plot."""

    item: QGraphicsRectItem

    def __init__(self, plot: Plot, color: str | None = None, bold: bool = True, depth: float = 1_000) -> None:
        super().__init__(plot, QGraphicsRectItem(), depth)
        self.item.setPen(Qt.PenStyle.NoPen)
        self.item.setBrush(faded(theme().card, 0.75))
        self._glyphs = QGraphicsSimpleTextItem(self.item)
        self._glyphs.setFont(theme().font(13, bold))
        self._glyphs.setBrush(QColor(color or theme().text))
        self.text = ""
        self._at: tuple[float, float] | None = None
        self._offset, self._anchor = QPointF(), (0.0, 0.0)

    def show(
        self,
        text: str,
        at: tuple[float, float] | None = None,
        offset: tuple[float, float] = (0, 0),
        anchor: tuple[float, float] = (0, 0),
        color: str | None = None,
    ) -> None:
        """`at` is in the plot's units, or None for the top left corner; `offset` is in pixels from there.

        `anchor` says which point of the text goes there: (0, 0) is its top left, and (1, 1) its bottom right.
        """
        if color:
            self._glyphs.setBrush(QColor(color))
        if (text, at, QPointF(*offset), anchor) != (self.text, self._at, self._offset, self._anchor):
            self.text, self._at, self._offset, self._anchor = text, at, QPointF(*offset), anchor
            self.place()

    def clear(self) -> None:
        self.show("")

    @property
    def box(self) -> QRectF:
        return self.item.mapRectToParent(self.item.rect()) if self.item.isVisible() else QRectF()

    def place(self) -> None:
        area, visible = self.plot.area, self._at is None or self.plot.bounds.contains(*self._at)
        self.item.setVisible(bool(self.text) and visible)
        if not self.item.isVisible():
            return
        metrics = QFontMetricsF(self._glyphs.font())
        first, rest, room = lettered(self.text), "", area.width() - 12
        while metrics.horizontalAdvance(first) > room and (breaks := list(_BREAK.finditer(first))):
            first, rest = first[: breaks[-1].start()], first[breaks[-1].start() :] + rest
        lines = (metrics.elidedText(line, Qt.TextElideMode.ElideRight, room) for line in (first, rest) if line)
        self._glyphs.setText("\n".join(lines))
        size = self._glyphs.boundingRect().size()
        at = self._offset + (QPointF(*self.plot.to_pixels(np.array(self._at)).tolist()) if self._at else QPointF())
        x = min(max(at.x() - self._anchor[0] * size.width(), 2), area.width() - size.width() - 2)
        y = min(max(at.y() - self._anchor[1] * size.height(), 0), area.height() - size.height())
        self.item.setRect(QRectF(-2, 0, size.width() + 4, size.height()))
        self.item.setPos(round(x), round(y))


L = TypeVar("L", bound=PlotLayer)


class Pool(Generic[L]):
    """As many layers of one kind as a frame needs, all at one depth."""

    def __init__(self, plot: Plot, make: Callable[[float], L]) -> None:
        self._make, self._depth = make, len(plot.layers) + 0.5
        self.layers: list[L] = []

    def take(self, count: int) -> list[L]:
        """The first `count`. The rest are cleared."""
        while len(self.layers) < count:
            self.layers.append(self._make(self._depth))
        for spare in self.layers[count:]:
            spare.clear()
        return self.layers[:count]


def line_pool(plot: Plot) -> Pool[LineLayer]:
    return Pool(plot, lambda depth: LineLayer(plot, depth=depth))


def text_pool(plot: Plot, bold: bool = True) -> Pool[TextLayer]:
    return Pool(plot, lambda _: TextLayer(plot, bold=bold))
