"""A picture in three dimensions that a drag turns. It is projected by hand, and needs no OpenGL."""

import math

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from mlexplorer.core.arrays import Array
from mlexplorer.gui.widgets.magnified import Magnified

STEEPEST, _RADIANS_PER_PIXEL = 1.2, 0.01


def projected(points: Array, turn: float, tilt: float) -> Array:
    """(right, up, towards the viewer), seen from `tilt` radians above the floor."""
    right = points[..., 0] * np.cos(turn) - points[..., 1] * np.sin(turn)
    back, up = points[..., 0] * np.sin(turn) + points[..., 1] * np.cos(turn), points[..., 2]
    return np.stack([right, up * np.cos(tilt) + back * np.sin(tilt), up * np.sin(tilt) - back * np.cos(tilt)], axis=-1)


class Turnable(Magnified):
    flattest = 0.0

    def __init__(self, turn: float, tilt: float) -> None:
        super().__init__()
        self.turn, self.tilt = turn, tilt
        self._pressed: tuple[QPointF, float, float] | None = None
        self.setCursor(Qt.CursorShape.OpenHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position(), self.turn, self.tilt

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed:
            start, turn, tilt = self._pressed
            moved = (event.position() - start) * _RADIANS_PER_PIXEL
            self.turn, self.tilt = (turn + moved.x()) % math.tau, min(max(tilt + moved.y(), self.flattest), STEEPEST)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pressed = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.ignore()  # the pane enlarges
