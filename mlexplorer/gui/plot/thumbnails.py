"""Some points of a plot, drawn as their pictures."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from mlexplorer.core.arrays import Array, Indices, Values
from mlexplorer.gui.plot.layers import PlotLayer
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.widgets.examples import draw_frame, fitted, picture_image
from mlexplorer.gui.widgets.theme import theme

_SIDE, _SPACING, _CANDIDATES = 20, 1.6, 600


class ThumbnailLayer(PlotLayer):
    """As many as fit with room between them, so zooming in shows more."""

    item: "_Item"

    def __init__(self, plot: Plot) -> None:
        super().__init__(plot, _Item())
        self._shown: tuple[Array, Indices, Indices, Values] | None = None
        self._images: dict[int, QImage] = {}

    def show(self, points: Array, rows: Indices, classes: Indices, pictures: Values) -> None:
        """`pictures` are those of the whole table."""
        if not self._shown or self._shown[3] is not pictures:
            self._images = {}
        self._shown = points, rows, classes, pictures
        self.place()

    def clear(self) -> None:
        self._shown = None
        self.place()

    def place(self) -> None:
        area, side = self.plot.area, theme().px(_SIDE)
        self.item.setRect(0, 0, area.width(), area.height())
        self.item.thumbnails = []
        if self._shown:
            points, rows, classes, pictures = self._shown
            x, y = self.plot.to_pixels(points).T
            order = np.argsort(rows * 2_654_435_761 % 2**32)  # mixed, since files are often sorted by class
            left = order[((x > 0) & (x < area.width()) & (y > 0) & (y < area.height()))[order]][:_CANDIDATES]
            while len(left):
                first, row = left[0], int(rows[left[0]])
                if row not in self._images:
                    self._images[row] = picture_image(pictures[row])
                box = fitted(QRectF(0, 0, side, side), pictures[row])
                box.moveCenter(QPointF(x[first], y[first]))
                self.item.thumbnails.append((box, self._images[row], int(classes[first])))
                left = left[np.maximum(np.abs(x[left] - x[first]), np.abs(y[left] - y[first])) > _SPACING * side]
        self.item.update()


class _Item(QGraphicsRectItem):
    def __init__(self) -> None:
        super().__init__()
        self.thumbnails: list[tuple[QRectF, QImage, int]] = []

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        for box, image, class_index in self.thumbnails:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, image.width() > box.width())
            painter.drawImage(box, image)
            draw_frame(painter, box, theme().class_color(class_index), 2)
