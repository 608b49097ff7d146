"""The picture itself, on which the user drags and draws."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlexplorer.core.arrays import Values
from mlexplorer.gui.widgets.examples import draw_frame, draw_picture, fitted
from mlexplorer.gui.widgets.painting import CENTER, draw_text
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.pictures.alteration import Spot


class Pad(QWidget):
    pressed = Signal(object)
    dragged = Signal(object)
    hovered = Signal(object)
    """Each gives a Spot; `hovered` gives None on leaving."""

    def __init__(self) -> None:
        super().__init__()
        self.picture: Values | None = None
        self.strokes: tuple[tuple[Spot, ...], ...] | None = None
        """While drawing, these are shown as they were made, with the picture small in a corner."""
        self.frames: list[tuple[tuple[Spot, Spot], str]] = []
        """The corners and the color of each."""
        self.setAccessibleName("Picture")
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_picture(self, picture: Values | None, strokes: tuple[tuple[Spot, ...], ...] | None) -> None:
        self.picture, self.strokes = picture, strokes
        self.update()

    def face(self) -> QRectF:
        whole = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        return whole if self.picture is None else fitted(whole, self.picture)

    def point(self, spot: Spot) -> QPointF:
        face = self.face()
        return face.topLeft() + QPointF(spot[0] * face.width(), spot[1] * face.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture is None:
            return
        look, face = theme(), self.face()
        with QPainter(self) as painter:
            if self.strokes is None:
                draw_picture(painter, face, self.picture)
                for corners, color in self.frames:
                    draw_frame(painter, QRectF(*map(self.point, corners)), color, 2.5)
                return
            painter.fillRect(face, QColor(look.grid))
            draw_frame(painter, face, look.border)
            if not self.strokes:
                draw_text(painter, face, "Draw here", look.muted, CENTER)
                return
            corner = face.size() / 4
            draw_picture(painter, QRectF(face.bottomRight() - QPointF(*corner.toTuple()), corner), self.picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            pen = look.pen(look.text, face.width() / 28)
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.setPen(pen)
            for stroke in self.strokes:
                painter.drawPoint(self.point(stroke[0]))
                painter.drawPolyline([self.point(spot) for spot in stroke])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.picture is not None:
            self.pressed.emit(self._spot(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() and self.picture is not None:
            self.dragged.emit(self._spot(event))
        else:
            self.hovered.emit(self._spot(event) if self.face().contains(event.position()) else None)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def _spot(self, event: QMouseEvent) -> Spot:
        face = self.face()
        at = event.position() - face.topLeft()
        return min(max(round(at.x() / face.width(), 4), 0), 1), min(max(round(at.y() / face.height(), 4), 0), 1)
