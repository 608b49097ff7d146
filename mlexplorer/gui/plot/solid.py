"""A surface in a box with named axes, painted from the back to the front."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap, QPolygonF

from mlexplorer.core.arrays import Array, Mask
from mlexplorer.core.wording import short
from mlexplorer.gui.plot.axis import round_numbers
from mlexplorer.gui.plot.layers import cross
from mlexplorer.gui.plot.turnable import Turnable, projected
from mlexplorer.gui.widgets.painting import CENTER, RIGHT, blank_pixmap, draw_marker, draw_text, is_vector, sharpness
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.solids import Solid

_HEIGHT, _FARTHEST = 0.72, 3.0
"""Of the box, beside its width; and how far out of it anything is drawn."""
_CORNERS = np.array([(-1.0, -1.0, -1.0), (1, -1, -1), (1, 1, -1), (-1, 1, -1)])


class SolidPlot(Turnable):
    flattest = 0.2  # or the floor's two axes would print on each other

    def __init__(self, name: str) -> None:
        super().__init__(turn=0.6, tilt=0.55)
        self.setAccessibleName(name)
        self.solid: Solid | None = None
        self._kept: tuple[object, QPixmap] | None = None

    def show_solid(self, solid: Solid | None) -> None:
        self.solid = solid
        self.update()

    def pixels(self, points: Array) -> Array:
        """(x, y, nearness), in the room."""
        assert self.solid
        low, high = self.solid.ranges.T
        return self._placed((2 * (points - low) / (high - low) - 1).clip(-_FARTHEST, _FARTHEST))

    def _placed(self, in_box: Array) -> Array:
        """The scale is the same at every turn, so the picture does not swell as it goes round."""
        px, room = theme().px, self.room
        reach = _HEIGHT * math.cos(self.tilt) + math.sqrt(2) * math.sin(self.tilt)
        up = max(room.height() - px(46), 20) / 2 / reach
        across = min(max(room.width() - px(130), 20) / 2 / math.sqrt(2), 1.5 * up)
        middle = room.width() / 2 + px(14), room.height() / 2 - px(17), 0
        return np.asarray(projected(in_box * (1, 1, _HEIGHT), self.turn, self.tilt) * (across, -up, 1) + middle)

    def paint(self, painter: QPainter) -> None:
        if not (solid := self.solid):
            return
        look, is_below = theme(), solid.dots[:, 2] < solid.feet[:, 2]
        self._paint_axes(painter, solid)
        self._paint_dots(painter, solid, is_below)
        self._show_mesh(painter, solid)
        self._paint_dots(painter, solid, ~is_below)
        if len(solid.path):
            x, y, _ = self.pixels(solid.path).T
            painter.strokePath(pg.arrayToQPath(x, y, connect="finite"), look.pen(look.model, 2.2))
        for x, y, _ in self.pixels(solid.minimum).tolist():
            painter.strokePath(cross(4).translated(x, y), look.pen(look.text, 2))
        if len(solid.path) and np.isfinite(now := self.pixels(solid.path[-1])).all():
            painter.setPen(look.pen(look.card, 1.5))
            painter.setBrush(QColor(look.model))
            painter.drawEllipse(QPointF(*now[:2].tolist()), 7, 7)

    def _show_mesh(self, painter: QPainter, solid: Solid) -> None:
        """While only the path moves, it is not painted again."""
        if is_vector(painter):
            self._paint_mesh(painter, solid)
            return
        key = solid.mesh.tobytes(), solid.ranges.tobytes(), self.turn, self.tilt, self.size(), sharpness(painter)
        if not self._kept or self._kept[0] != key:
            self._kept = key, blank_pixmap(self.room.width(), self.room.height(), sharpness(painter))
            with QPainter(self._kept[1]) as own:
                own.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._paint_mesh(own, solid)
        painter.drawPixmap(0, 0, self._kept[1])

    def _paint_mesh(self, painter: QPainter, solid: Solid) -> None:
        """A fit is orange, like every fit. Both are clear enough to show what lies behind."""
        look, places, (low, high) = theme(), self.pixels(solid.mesh), solid.ranges[2]
        color = look.model if len(solid.dots) else look.accent
        quads = np.stack([places[:-1, :-1], places[:-1, 1:], places[1:, 1:], places[1:, :-1]], axis=2).reshape(-1, 4, 3)
        heights = ((solid.mesh[:-1, :-1, 2].ravel() - low) / (high - low)).clip(0, 1) ** 0.5
        painter.setPen(look.pen(color, 1 / look.line_scale, 0.35))
        for index in np.argsort(quads[:, :, 2].mean(axis=1)).tolist():
            if np.isfinite(quads[index]).all():
                painter.setBrush(faded(color, 0.06 + 0.34 * heights[index]))
                painter.drawConvexPolygon(QPolygonF([QPointF(x, y) for x, y, _ in quads[index].tolist()]))

    def _paint_dots(self, painter: QPainter, solid: Solid, which: Mask) -> None:
        look, dots, feet = theme(), self.pixels(solid.dots[which]), self.pixels(solid.feet[which])
        ends = np.stack([dots, feet], axis=1)[~solid.hollow[which], :, :2].reshape(-1, 2)
        if len(ends):
            painter.strokePath(
                pg.arrayToQPath(*ends.T, connect="pairs"), look.pen(look.text, 1 / look.line_scale, 0.45)
            )
        for index in np.argsort(dots[:, 2]).tolist():
            radius = 3.2 * look.line_scale**0.5
            draw_marker(painter, QPointF(*dots[index, :2].tolist()), 0, radius, bool(solid.hollow[which][index]))

    def _paint_axes(self, painter: QPainter, solid: Solid) -> None:
        """Along the two nearest edges of the floor, and up from its leftmost corner."""
        look, px, floor = theme(), theme().px, self._placed(_CORNERS)[:, :2]
        painter.setPen(look.pen(look.border))
        painter.setBrush(faded(look.grid, 0.7))
        painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in floor.tolist()]))
        leftmost = _CORNERS[floor[:, 0].argmin()]
        for axis, (name, (low, high)) in enumerate(zip(solid.names, solid.ranges, strict=True)):
            sides = [np.array([side, side, -1.0]) for side in (-1, 1)]
            ends = np.tile(leftmost if axis == 2 else max(sides, key=lambda at: self._nearness(at, axis)), (2, 1))
            ends[:, axis] = -1, 1
            start, end = self._placed(ends)[:, :2]
            length = float(np.linalg.norm(end - start))
            if length < px(40):
                continue
            painter.setPen(look.pen(look.muted))
            painter.drawLine(QPointF(*start.tolist()), QPointF(*end.tolist()))
            out = np.array([end[1] - start[1], start[0] - end[0]]) / length
            out *= -np.sign(out[0]) if axis == 2 else np.sign(out @ ((start + end) / 2 - floor.mean(axis=0)))
            for tick in round_numbers(low, high, (high - low) * px(44 if axis == 2 else 64) / length):
                if 0.04 < (share := (tick - low) / (high - low)) < 0.96 or axis == 2:
                    at = start + share * (end - start)
                    painter.setPen(look.pen(look.muted))
                    painter.drawLine(QPointF(*at.tolist()), QPointF(*(at + 4 * out).tolist()))
                    box = QRectF(0, 0, px(56), px(16))
                    box.moveCenter(
                        QPointF(*(at + out * (px(34) if axis == 2 else np.array([px(22), px(13)]))).tolist())
                    )
                    draw_text(painter, box, short(tick, 4), look.muted, RIGHT if axis == 2 else CENTER, 12)
            run, rise = (end - start) * (np.sign(end[0] - start[0]) if axis < 2 else 1)
            painter.save()
            painter.translate(*((start + end) / 2 + out * px(56 if axis == 2 else 36)).tolist())
            painter.rotate(math.degrees(math.atan2(rise, run)))
            draw_text(painter, QRectF(-px(110), -px(9), px(220), px(18)), name, look.text, CENTER)
            painter.restore()
        painter.setBrush(Qt.BrushStyle.NoBrush)

    def _nearness(self, corner: Array, axis: int) -> float:
        """Of the middle of the floor's edge that runs from there along an axis."""
        return float(self._placed(np.where(np.arange(3) == axis, 0, corner))[2])
