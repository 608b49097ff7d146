"""Data points. A few thousand in view are drawn as markers, and any more as a cloud of pixels."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from mlexplorer.core.arrays import Array, Indices, Mask, Values
from mlexplorer.gui.plot.layers import PlotLayer
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.widgets.painting import blank_pixmap, draw_marker, is_vector, sharpness
from mlexplorer.gui.widgets.theme import Theme, theme
from mlexplorer.scenes.data.axes import Bounds

MOST_MARKERS = 5_000
_CELL, _AT_A_TIME = 2, 32_768
_SIZES_PER_DOUBLING, _LEAST_SIZE, _GREATEST_SIZE = 8, 0.35, 6
"""Of a radius. There are only so many, since each needs a sprite of its own."""


@dataclass(frozen=True, eq=False)
class Dots:
    points: Array
    classes: Indices
    """Gives each its shape and, without `colors`, its color. -1 is gray."""
    hollow: Mask
    colors: Values | None = None
    """Packed, one for each."""
    size: float = 1.0
    areas: Array | None = None
    """One for each, where 1 is the usual. A cloud of pixels has none."""

    @cached_property
    def packed(self) -> Values:
        if self.colors is not None:
            return self.colors
        indices = [*range(int(self.classes.max(initial=0)) + 1), -1]
        return np.array([QColor(theme().class_color(k)).rgb() for k in indices], dtype=np.uint32)[self.classes]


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
        self.item.setRect(0, 0, self.plot.area.width(), self.plot.area.height())
        self.item.content = (self.dots, self.plot.bounds) if self.dots else None
        self.item.update()


class _Item(QGraphicsRectItem):
    content: tuple[Dots, Bounds] | None = None

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        if self.content:
            with np.errstate(all="ignore"):
                cloud = _cloud(*self.content, self.rect()) if len(self.content[0].points) > MOST_MARKERS else None
                if cloud is None:
                    _paint_markers(painter, *self.content, self.rect())
                else:
                    painter.drawImage(0, 0, cloud)


def _paint_markers(painter: QPainter, dots: Dots, bounds: Bounds, box: QRectF) -> None:
    x = (dots.points[:, 0] - bounds.left) * (box.width() / bounds.width)
    y = (bounds.top - dots.points[:, 1]) * (box.height() / bounds.height)
    inside = np.flatnonzero((x >= 0) & (x < box.width()) & (y >= 0) & (y < box.height()))
    radius = (4.6 if len(inside) <= 150 else 4.0 if len(inside) <= 600 else 2.6) * theme().line_scale ** 0.7
    radius *= dots.size
    radius *= min(
        max(round(math.sqrt(box.width() * box.height()) / theme().px(300), 1), 0.7), 1
    )  # smaller in a small plot
    radii = np.full(len(x), radius)
    if dots.areas is not None:
        doublings = np.log2(np.sqrt(dots.areas).clip(_LEAST_SIZE, _GREATEST_SIZE))
        radii *= 2 ** ((doublings * _SIZES_PER_DOUBLING).round() / _SIZES_PER_DOUBLING)
        inside = inside[np.argsort(-radii[inside], kind="stable")]  # so that none is hidden under a larger one
    looks = zip(*(values[inside].tolist() for values in (dots.classes, dots.hollow, dots.packed, radii)), strict=True)
    marks = zip(x[inside].tolist(), y[inside].tolist(), looks, strict=True)
    if is_vector(painter):
        for left, top, (shape, hollow, color, radius) in marks:
            draw_marker(painter, QPointF(left, top), shape, radius, hollow, QColor(color).name())
        return
    ratio = sharpness(painter)
    sprites: dict[tuple[float, ...], tuple[QPixmap, int]] = {}
    for left, top, look in marks:
        if look not in sprites:
            half = round(1.6 * look[-1]) + 1
            sprites[look] = _sprite(*look, half, ratio, theme()), half
        sprite, half = sprites[look]
        painter.drawPixmap(round(left) - half, round(top) - half, sprite)


@lru_cache(maxsize=2_048)
def _sprite(shape: int, hollow: bool, color: int, radius: float, half: int, ratio: float, _: Theme) -> QPixmap:
    picture = blank_pixmap(2 * half, 2 * half, ratio)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_marker(painter, QPointF(half, half), shape, radius, hollow, QColor(color).name())
    return picture


def _cloud(dots: Dots, bounds: Bounds, box: QRectF) -> QImage | None:
    """None if few enough are in view for markers. Where points share a cell, the last is seen."""
    width, height = int(box.width()) // _CELL + 3, int(box.height()) // _CELL + 3
    across, down = box.width() / _CELL / bounds.width, -box.height() / _CELL / bounds.height
    cells = np.zeros((height, width), dtype=np.uint32)
    for start in range(0, len(dots.points), _AT_A_TIME):  # blocks that fit the cache are several times faster
        x, y = dots.points[start : start + _AT_A_TIME].T
        # Whatever is out of view, or not a number, lands on a border that is then cut off.
        columns = np.fmin(np.fmax((x - bounds.left) * across + 1, 0), width - 1).astype(np.intp)
        rows = np.fmin(np.fmax((y - bounds.top) * down + 1, 0), height - 1).astype(np.intp)
        cells.ravel()[rows * width + columns] = dots.packed[start : start + _AT_A_TIME]
    seen = np.ascontiguousarray(cells[1:-1, 1:-1])
    if np.count_nonzero(seen) <= MOST_MARKERS and _count_in_view(dots, bounds) <= MOST_MARKERS:
        return None
    image = QImage(seen.data, width - 2, height - 2, QImage.Format.Format_ARGB32_Premultiplied)
    return image.scaled(_CELL * image.width(), _CELL * image.height())


def _count_in_view(dots: Dots, bounds: Bounds) -> int:
    x, y = dots.points.T
    return int(np.count_nonzero((x >= bounds.left) & (x < bounds.right) & (y > bounds.bottom) & (y <= bounds.top)))
