"""Data points. A few thousand are drawn as markers, and any more as a cloud of pixels."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from mlexplorer.core.arrays import Array, Indices, Mask, Values
from mlexplorer.gui.painting import blank_pixmap, draw_marker, is_vector
from mlexplorer.gui.plot.layers import PlotLayer
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.theme import Theme, theme

MOST_MARKERS = 5_000


@dataclass(frozen=True, eq=False)
class Dots:
    points: Array
    classes: Indices
    """Gives each its shape and, without `colors`, its color. -1 is gray."""
    hollow: Mask
    colors: Values | None = None
    """Packed, one for each."""


class DotLayer(PlotLayer):
    item: "_Item"

    def __init__(self, plot: Plot, still: bool = True) -> None:
        """`still` dots are painted once and cached."""
        super().__init__(plot, _Item())
        self.dots: Dots | None = None
        if still:
            plot.cached.append(self.item)
            self.item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def show(self, dots: Dots | None) -> None:
        self.dots = dots
        self.place()

    def clear(self) -> None:
        self.show(None)

    def place(self) -> None:
        area, dots = self.plot.area, self.dots
        self.item.setRect(0, 0, area.width(), area.height())
        self.item.content = (dots, self.plot.to_pixels(dots.points)) if dots else None
        self.item.update()


class _Item(QGraphicsRectItem):
    content: tuple[Dots, Array] | None = None

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        if not self.content:
            return
        dots, pixels = self.content
        x, y, box = pixels[:, 0], pixels[:, 1], self.rect()
        inside = np.flatnonzero((x >= 0) & (x < box.width()) & (y >= 0) & (y < box.height()))
        palette = np.array([QColor(color).rgb() for color in (*theme().classes, theme().muted)], dtype=np.uint32)
        classes = dots.classes[inside]
        colors = (
            palette[np.where(classes < 0, -1, classes % (len(palette) - 1))]
            if dots.colors is None
            else dots.colors[inside]
        )
        if len(inside) > MOST_MARKERS:
            painter.drawImage(0, 0, _cloud(x[inside], y[inside], colors, box))
            return
        radius = (4.6 if len(inside) <= 150 else 4.0 if len(inside) <= 600 else 2.6) * theme().line_scale ** 0.5
        marks = zip(
            pixels[inside].tolist(), classes.tolist(), dots.hollow[inside].tolist(), colors.tolist(), strict=True
        )
        if is_vector(painter):
            for at, shape, hollow, color in marks:
                draw_marker(painter, QPointF(*at), shape, radius, hollow, QColor(color).name())
            return
        ratio, half, look = painter.device().devicePixelRatioF(), round(1.6 * radius) + 1, theme()
        sprites: dict[tuple[int, bool, int], QPixmap] = {}
        for (left, top), *kind in marks:
            key = kind[0], kind[1], kind[2]
            if key not in sprites:
                sprites[key] = _sprite(*key, radius, half, ratio, look)
            painter.drawPixmap(round(left) - half, round(top) - half, sprites[key])


@lru_cache(maxsize=2_048)
def _sprite(shape: int, hollow: bool, color: int, radius: float, half: int, ratio: float, _: Theme) -> QPixmap:
    picture = blank_pixmap(2 * half, 2 * half, ratio)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_marker(painter, QPointF(half, half), shape, radius, hollow, QColor(color).name())
    return picture


def _cloud(x: Array, y: Array, colors: Values, box: QRectF) -> QImage:
    """Two pixels to a point. Where points share a cell, the last is seen."""
    width, height = int(box.width()) // 2 + 1, int(box.height()) // 2 + 1
    cells = np.zeros(height * width, dtype=np.uint32)
    cells[(y * 0.5).astype(np.intp) * width + (x * 0.5).astype(np.intp)] = colors
    image = QImage(cells.data, width, height, QImage.Format.Format_ARGB32_Premultiplied)
    return image.scaled(2 * width, 2 * height, mode=Qt.TransformationMode.FastTransformation)
