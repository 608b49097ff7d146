"""Text and marks grow with the card that they stand on."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mlexplorer.gui.widgets.theme import theme

STEP, _MOST = 0.125, 1.75
_USUAL_CARD = 720, 470


def magnification(widget: QWidget) -> float:
    card: QWidget | None = widget
    while card and card.property("role") != "card":
        card = card.parentWidget()
    if card is None:
        return 1.0
    growth = min(card.width() / theme().px(_USUAL_CARD[0]), card.height() / theme().px(_USUAL_CARD[1]))
    return min(max(STEP * math.floor(growth / STEP), 1.0), _MOST)


class Magnified(QWidget):
    """Painted by hand, in the units of its `room`."""

    @property
    def magnification(self) -> float:
        return magnification(self)

    @property
    def room(self) -> QRectF:
        return QRectF(QPointF(), self.size().toSizeF() / self.magnification)

    def point(self, event: QMouseEvent) -> QPointF:
        return event.position() / self.magnification

    def in_pixels(self, box: QRectF) -> QRectF:
        return QRectF(box.topLeft() * self.magnification, box.size() * self.magnification)

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.scale(self.magnification, self.magnification)
            self.paint(painter)
