"""Lifted points in three dimensions. A drag turns them, and a click picks one."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QPixmap, QPolygonF

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.wording import short
from mlexplorer.gui.plot.plot import CLICK_SLACK
from mlexplorer.gui.plot.turnable import Turnable, projected
from mlexplorer.gui.widgets.basic import tooltip
from mlexplorer.gui.widgets.painting import (
    CENTER,
    LEFT,
    RIGHT,
    blank_pixmap,
    draw_marker,
    draw_text,
    is_vector,
    sharpness,
)
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.kernels.lift import Lifted

_CORNERS = np.array([(-1.0, -1.0), (1, -1), (1, 1), (-1, 1)])
_PICK_RADIUS = 12
_SPRITE = 10


def _radius(class_index: int) -> float:
    return (4.2 if class_index >= 0 else 2.0) * math.sqrt(theme().line_scale)


class LiftedPlot(Turnable):
    picked = Signal(int)
    """A position among the points."""

    def __init__(self) -> None:
        super().__init__(turn=0.45, tilt=0.22)
        self.scene: Lifted | None = None
        self.raised = 1.0
        self._sprites: dict[tuple[int, float], QPixmap] = {}
        self.setAccessibleName("Lifted points")
        self.setToolTip(tooltip("Drag to turn it, and click two points to compare them."))

    def show_scene(self, scene: Lifted | None) -> None:
        self.scene = scene
        self.update()

    def pixels(self, points: Array) -> Array:
        """(x, y, nearness). The scale is the same at every turn, so the picture does not swell as it goes round."""
        lowered = points * (1, 1, self.raised) - (0, 0, 1 - self.raised)
        px, reach = theme().px, math.cos(self.tilt) + math.sqrt(2) * math.sin(self.tilt)
        across = min((self.room.width() - px(70)) / 2, 0.9 * self.room.height()) / math.sqrt(2)
        scale = across, -(self.room.height() - px(26)) / 2 / reach, 1
        return np.asarray(
            projected(lowered, self.turn, self.tilt) * scale
            + (self.room.width() / 2 + px(12), self.room.height() / 2 - px(5), 0)
        )

    def paint(self, painter: QPainter) -> None:
        if not (scene := self.scene):
            return
        look, places = theme(), self.pixels(scene.points)
        order = np.argsort(places[:, 2])
        is_below = scene.points[order, 2] < (-np.inf if scene.cut is None else scene.cut)
        self._paint_frame(painter, scene)
        if scene.mesh is not None:
            x, y, _ = self.pixels(np.pad(scene.mesh, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)).reshape(-1, 3).T
            painter.strokePath(pg.arrayToQPath(x, y, connect="finite"), look.pen(look.muted, 1 / look.line_scale, 0.25))
        self._paint_points(painter, scene, places, order[is_below])
        self._paint_planes(painter, scene)
        self._paint_points(painter, scene, places, order[~is_below])
        self._name_plane(painter, scene)
        for name, index in zip("xz", scene.pair, strict=True):
            at = QPointF(*places[index, :2].tolist())
            painter.setPen(look.pen(look.text, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(at, 8, 8)
            tag = QRectF(at.x() + 8, max(at.y() - look.px(21), 0), look.px(14), look.px(16))
            painter.fillRect(tag, faded(look.card, 0.85))
            draw_text(painter, tag, name, look.text, CENTER, 14, bold=True)

    def _square(self, level: float) -> list[QPointF]:
        return [QPointF(x, y) for x, y, _ in self.pixels(np.column_stack([_CORNERS, np.full(4, level)])).tolist()]

    def _paint_frame(self, painter: QPainter, scene: Lifted) -> None:
        look, px, floor, roof = theme(), theme().px, self._square(-1), self._square(1)
        painter.setPen(look.pen(look.border))
        painter.setBrush(faded(look.grid, 0.7))
        painter.drawPolygon(QPolygonF(floor))
        for edge, name in enumerate(scene.names):
            middle = max(((floor[i] + floor[(i + 1) % 4]) / 2 for i in (edge, edge + 2)), key=QPointF.y)
            is_left = middle.x() < self.room.width() / 2
            left = middle.x() - px(130) if is_left else middle.x()
            box = QRectF(left, middle.y() + 2, px(130), px(17)).intersected(self.room)
            draw_text(painter, box, name, look.text, RIGHT if is_left else LEFT, 12)
        if self.raised < 0.2:
            return
        corner = min(range(4), key=lambda i: floor[i].x())
        painter.setPen(look.pen(look.muted))
        painter.drawLine(floor[corner], roof[corner])
        for end, value in zip((floor[corner], roof[corner]), scene.extent, strict=True):
            draw_text(painter, QRectF(0, end.y() - px(8), end.x() - 4, px(16)), short(value, 2), look.muted, RIGHT, 12)
        painter.save()
        painter.translate(floor[corner].x(), (floor[corner].y() + roof[corner].y()) / 2)
        painter.rotate(-90)
        draw_text(painter, QRectF(-px(40), -px(20), px(80), px(17)), "height", look.text, CENTER, 12)
        painter.restore()

    def _paint_planes(self, painter: QPainter, scene: Lifted) -> None:
        look = theme()
        if scene.cut is None or not self.raised:
            return
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(look.pen(look.text, 1, 0.45, dashed=True))
        for margin in scene.margins:
            painter.drawPolygon(QPolygonF(self._square(margin)))
        painter.setPen(look.pen(look.model, 1.5))
        painter.setBrush(faded(look.model, 0.16))
        painter.drawPolygon(QPolygonF(self._square(scene.cut)))

    def _name_plane(self, painter: QPainter, scene: Lifted) -> None:
        if scene.cut is not None and self.raised:
            look, corner = theme(), max(self._square(scene.cut), key=QPointF.x)
            width = QFontMetricsF(look.font(12, bold=True)).horizontalAdvance(scene.cut_name) + 4
            box = QRectF(min(corner.x() + 4, self.room.width() - width), corner.y() + 4, width, look.px(16))
            painter.fillRect(box, faded(look.card, 0.85))
            draw_text(painter, box, scene.cut_name, look.model, CENTER, 12, bold=True)

    def _paint_points(self, painter: QPainter, scene: Lifted, places: Array, which: Indices) -> None:
        ratio, as_paths = sharpness(painter), is_vector(painter)
        for (x, y, _), k in zip(places[which].tolist(), scene.classes[which].tolist(), strict=True):
            if as_paths:
                draw_marker(painter, QPointF(x, y), k, _radius(k))
                continue
            if (k, ratio) not in self._sprites:
                self._sprites[k, ratio] = blank_pixmap(2 * _SPRITE, 2 * _SPRITE, ratio)
                with QPainter(self._sprites[k, ratio]) as small:
                    small.setRenderHint(QPainter.RenderHint.Antialiasing)
                    draw_marker(small, QPointF(_SPRITE, _SPRITE), k, _radius(k))
            painter.drawPixmap(round(x) - _SPRITE, round(y) - _SPRITE, self._sprites[k, ratio])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed, at = self._pressed, None, self.point(event)
        if self.scene and pressed and (event.position() - pressed[0]).manhattanLength() <= CLICK_SLACK:
            distances = np.linalg.norm(self.pixels(self.scene.points)[:, :2] - (at.x(), at.y()), axis=1)
            if distances.min() <= _PICK_RADIUS:
                self.picked.emit(int(distances.argmin()))
