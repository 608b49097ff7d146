"""The network: what each unit responds to, the weights and biases between, and how large the gradients are."""

from collections import defaultdict
from functools import partial
from itertools import product

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QPushButton

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.differentiable import PARAMETERS, Layered, Parametric
from mlexplorer.core.settings import given
from mlexplorer.core.wording import counted, number, short, subscript
from mlexplorer.core.worksheet import Handle
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.plot.plot import CLICK_SLACK
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import PaintedView
from mlexplorer.gui.widgets.basic import button, discard, tooltip
from mlexplorer.gui.widgets.lettering import lettered
from mlexplorer.gui.widgets.painting import CENTER, draw_text, image_of, shade, shade_signed
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.gui.widgets.type_over import TypeOver, numbers_in, typable
from mlexplorer.scenes.data.data_picture import Spotlight
from mlexplorer.scenes.descent.network import UnitColumn, network, unit_response
from mlexplorer.scenes.scene import Scene

_WEIGHT_STEPS, _GRADIENT_DECADES, _UNITS_OF_A_FIRST_LAYER = 6, 7, 4
_REACH, _PER_PIXEL = 5, 0.02
_Link = tuple[int, int, int]
"""The depth that it leads into, the unit that it comes from, and the one that it goes to."""


class NetworkView(PaintedView):
    name, title, rank = "network", "Network", 25
    summary = "What each unit responds to, and the weights between them."
    is_tall = True
    scene: list[UnitColumn] | None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setMouseTracking(True)
        self.unit_buttons: list[tuple[QPushButton, QPushButton]] = []
        self.fewer_layers = button(
            "− layer", lambda: self._resize(self._sizes[:-1]), "Remove the last hidden layer.", "quiet"
        )
        self.more_layers = button("+ layer", self._add_layer, "Add a hidden layer.", "quiet")
        self.tools.addWidget(self.fewer_layers)
        self.tools.addWidget(self.more_layers)
        self._sizes: tuple[int, ...] = ()
        self._hovered: tuple[int, int] | None = None
        self._link: _Link | None = None
        self._is_dragging = False
        self._held: tuple[QPointF, Array, bool] | None = None
        """Where the drag began, the parameters then, and whether it was playing."""

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Layered) and isinstance(snapshot.problem, TableProblem)

    def bind(self, snapshot: Snapshot) -> None:
        super().bind(snapshot)
        assert isinstance(snapshot.model, Layered)
        self._setting, self._hovered = snapshot.model.sizes_setting, None
        self._link = self._held = None
        self._sizes = tuple(getattr(snapshot.learner, self._setting, ()))
        for widget in (widget for pair in self.unit_buttons for widget in pair):
            discard(widget)
        self.unit_buttons = [
            (self._unit_button(layer, -1), self._unit_button(layer, 1)) for layer in range(len(self._sizes))
        ]
        for widget in self.fewer_layers, self.more_layers:
            widget.setVisible(bool(self._setting))
        self.fewer_layers.setEnabled(bool(self._sizes))

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(network, self.focus.plane or (None, None), period=1 / 8)

    def draw(self, snapshot: Snapshot, scene: list[UnitColumn]) -> None:
        is_first = self.scene is None
        super().draw(snapshot, scene)
        if is_first:
            self._place_buttons()

    def release(self) -> None:
        self._hover(None)

    def unit_box(self, depth: int, unit: int) -> QRectF:
        """A wide layer is one tall box."""
        assert self.scene
        px, columns, column = theme().px, self.scene, self.scene[depth]
        top, room = px(26), self.room.height() - px(26) - px(36)
        tallest = max((c.size for c in columns if not c.is_wide), default=1)
        side = max(6.0, min(px(50), 0.86 * room / tallest, 0.42 * self._pitch))
        x = self._pitch * (depth + 0.5) - side / 2
        if column.is_wide:
            return QRectF(x, top + room * 0.1, side, room * 0.8)
        gap = min(room / column.size, side * 1.7)
        return QRectF(x, top + room / 2 + (unit - column.size / 2) * gap + (gap - side) / 2, side, side)

    @property
    def _pitch(self) -> float:
        return self.room.width() / len(self.scene or [0])

    def paint(self, painter: QPainter) -> None:
        assert self.scene
        boxes = [[self.unit_box(d, u) for u in range(1 if c.is_wide else c.size)] for d, c in enumerate(self.scene)]
        for depth in range(1, len(boxes)):
            self._paint_links(painter, self.scene[depth], boxes[depth - 1], boxes[depth], self.scene[depth - 1].is_wide)
        for depth, column in enumerate(self.scene):
            self._paint_heading(painter, depth, column)
            for unit, box in enumerate(boxes[depth]):
                if column.is_wide:
                    self._paint_summary(painter, column, box)
                else:
                    self._paint_unit(painter, depth, unit, box)
        self._paint_gradients(painter)
        if link := self._link:
            look, line = theme(), self.link_line(link)
            painter.setPen(look.pen(look.text, 2))
            painter.drawLine(line)
            tag = self._tag_of(link)
            painter.setBrush(QColor(look.card))
            painter.drawRoundedRect(tag, 4, 4)
            draw_text(painter, tag, number(self._parameters[self._index_of(link)], 3), look.text, CENTER, bold=True)

    def link_line(self, link: _Link) -> QLineF:
        depth, source, unit = link
        start, end = self.unit_box(depth - 1, source), self.unit_box(depth, unit)
        return QLineF(start.right(), start.center().y(), end.left(), end.center().y())

    def _tag_of(self, link: _Link) -> QRectF:
        tag = QRectF(0, 0, theme().px(62), theme().px(20))
        tag.moveCenter(self.link_line(link).center())
        return tag

    @property
    def _parameters(self) -> Array:
        assert isinstance(self.snapshot.model, Parametric)
        return self.snapshot.model.parameters

    def _index_of(self, link: _Link) -> int:
        (depth, source, unit), columns = link, given(self.scene)
        return given(columns[depth].layer).first + source * columns[depth].size + unit

    def _link_at(self, at: QPointF) -> _Link | None:
        columns, depth = self.scene or [], round(at.x() / self._pitch)
        if not 0 < depth < len(columns) or columns[depth].is_wide or columns[depth - 1].is_wide:
            return None
        gaps = {}
        for link in product([depth], range(columns[depth - 1].size), range(columns[depth].size)):
            line = self.link_line(link)
            if line.x1() < at.x() < line.x2():
                gaps[link] = (
                    abs(line.pointAt((at.x() - line.x1()) / line.dx()).y() - at.y()) * line.dx() / line.length()
                )
        return min(gaps, key=gaps.__getitem__) if gaps and min(gaps.values()) < _REACH else None

    def _paint_links(
        self, painter: QPainter, into: UnitColumn, left: list[QRectF], right: list[QRectF], from_wide: bool
    ) -> None:
        assert into.layer
        weights, look = into.layer.weights, theme()
        if from_wide or into.is_wide:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(look.muted, 0.13))
            painter.drawPolygon(
                [left[0].topRight(), right[0].topLeft(), right[-1].bottomLeft(), left[-1].bottomRight()]
            )
            middle = QRectF(
                left[0].right(), self.room.height() / 2 - look.px(24), right[0].left() - left[0].right(), look.px(18)
            )
            draw_text(painter, middle, counted(weights.size, "weight"), look.muted, CENTER, 11)
            return
        # Links of about the same weight share a pen, and so one call to draw.
        strengths = np.round(
            _WEIGHT_STEPS * np.sign(weights) * np.sqrt(np.abs(weights) / max(2.0, np.abs(weights).max()))
        )
        lines: dict[float, list[QPointF]] = defaultdict(list)
        ends = [QPointF(box.left(), box.center().y()) for box in right]
        for box, row in zip(left, strengths.tolist(), strict=True):
            start = QPointF(box.right(), box.center().y())
            for end, strength in zip(ends, row, strict=True):
                lines[strength] += start, end
        for strength in sorted(lines.keys() - {0}, key=abs):
            share = abs(strength) / _WEIGHT_STEPS
            painter.setPen(look.pen(look.sign_color(strength), max(1, 3.2 * share**2), 0.15 + 0.7 * share))
            painter.drawLines(lines[strength])

    def _paint_unit(self, painter: QPainter, depth: int, unit: int, box: QRectF) -> None:
        assert self.scene
        look, column = theme(), self.scene[depth]
        picture = None if column.pictures is None else column.pictures[unit]
        color = look.class_color(column.classes[unit]) if column.classes else None
        painter.fillRect(box, QColor(look.card))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if picture is not None and picture.ndim == 2:
            painter.drawImage(box, image_of(shade(picture, color, 0.8) if color else shade_signed(picture, 0.85)))
        elif picture is not None:
            xs = np.linspace(box.left(), box.right(), len(picture))
            ys = box.center().y() - 0.42 * box.height() * picture
            painter.setPen(look.pen(color or look.positive, 1.5))
            painter.drawPolyline(QPolygonF([QPointF(x, y) for x, y in zip(xs[::3], ys[::3], strict=True)]))
        is_dead = column.layer is not None and unit in column.layer.dead
        painter.setPen(look.pen(look.model if is_dead else look.text, 2.2 if self._hovered == (depth, unit) else 1))
        painter.drawRoundedRect(box, 2, 2)
        if is_dead:
            painter.drawLines([box.topLeft(), box.bottomRight(), box.topRight(), box.bottomLeft()])
        px = look.px
        if column.layer:
            self._tag(painter, float(column.layer.bias[unit]), box)
        if unit < len(column.names) and box.height() > px(22):
            name_box = QRectF(box.center().x() - self._pitch / 2, box.bottom(), self._pitch, px(15))
            if column.size * (box.height() + px(15)) < self.room.height() - px(62):
                draw_text(painter, name_box, column.names[unit], look.text, CENTER, 12)

    def _tag(self, painter: QPainter, bias: float, unit: QRectF) -> None:
        """Beside the unit, or over its lower edge where the layers stand close."""
        look, text = theme(), f"{bias:+.2f}" if abs(bias) < 100 else short(bias, 2)
        box = QRectF(unit.right() + 2, unit.top() - 1, look.px(6.4 * len(text) + 2), look.px(12))
        if box.width() > self._pitch - unit.width() - look.px(6) or box.right() > self.room.width():
            box.moveCenter(QPointF(unit.center().x(), unit.bottom() - look.px(3)))
        painter.fillRect(box, faded(look.card, 0.85))
        draw_text(painter, box, text, look.sign_color(bias), CENTER, 10, bold=True)

    def _paint_summary(self, painter: QPainter, column: UnitColumn, box: QRectF) -> None:
        """Its biases as stripes, since its units are too many to draw."""
        look = theme()
        painter.fillRect(box, QColor(look.grid))
        if column.layer:
            bias = column.layer.bias[::-1, None]
            painter.drawImage(box, image_of(shade_signed(bias / (np.abs(bias).max() or 1.0))))
            if column.layer.dead:
                below = QRectF(box.center().x() - self._pitch / 2, box.bottom(), self._pitch, look.px(16))
                draw_text(painter, below, f"{len(column.layer.dead):,} dead", look.model, CENTER, 12)
        painter.setPen(look.pen(look.text))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, 2, 2)

    def _paint_heading(self, painter: QPainter, depth: int, column: UnitColumn) -> None:
        assert self.scene
        noun = {0: "input", len(self.scene) - 1: "output"}.get(depth, "unit")
        text = counted(column.size, noun) if self._pitch > theme().px(105) or noun != "unit" else f"{column.size:,}"
        draw_text(painter, QRectF(depth * self._pitch, 0, self._pitch, theme().px(22)), text, theme().muted, CENTER, 12)

    def _paint_gradients(self, painter: QPainter) -> None:
        """On a log scale from 1e-7 to 1, under the links that they belong to."""
        assert self.scene
        look, px = theme(), theme().px
        top = self.room.height() - px(32)
        name = "a row's gradient" if self._pitch > px(150) else "gradient" if self._pitch > px(80) else "|g|"
        draw_text(painter, QRectF(0, top, self._pitch * 0.62, px(16)), name, look.muted, size=11)
        for depth, column in enumerate(self.scene):
            if column.layer:
                size = column.layer.gradient_size
                share = float(np.clip(1 + np.log10(max(size, 1e-300)) / _GRADIENT_DECADES, 0.01, 1))
                track = QRectF((depth - 0.36) * self._pitch, top + px(2), 0.72 * self._pitch, px(12))
                bar = QRectF(track.left(), track.top(), share * track.width(), track.height())
                painter.fillRect(track, QColor(look.grid))
                painter.fillRect(bar, faded(look.model, 0.45))
                text = number(size, 2) if track.width() > px(50) else f"{size:.0e}"
                draw_text(painter, track.adjusted(-4, -2, 4, 2), text, look.text, CENTER, 11)
        key = "Purple +, khaki −. Numbers: biases. Drag a weight."
        draw_text(painter, QRectF(0, top + px(16), self.room.width(), px(16)), key, look.muted, size=11)

    def _unit_button(self, layer: int, change: int) -> QPushButton:
        tip = f"{'Add a unit to' if change > 0 else 'Remove a unit from'} layer {layer + 1}."
        widget = button("+" if change > 0 else "−", partial(self._change_units, layer, change), tip, "quiet")
        widget.setAccessibleName(tip)
        widget.setParent(self)
        widget.setEnabled(change > 0 or self._sizes[layer] > 1)
        return widget

    def _place_buttons(self) -> None:
        px = theme().px
        reach = px(40) if self._pitch > px(105) else min(px(20), self._pitch / 2 - px(8))
        for layer, pair in enumerate(self.unit_buttons):
            for widget, side in zip(pair, (-1, 1), strict=True):
                box = QRectF(self._pitch * (layer + 1.5) + side * reach - px(11), 0, px(22), px(22))
                widget.setGeometry(self.in_pixels(box).toRect())
                widget.setVisible(self.scene is not None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_buttons()

    def _add_layer(self) -> None:
        self._resize((*self._sizes, self._sizes[-1] if self._sizes else _UNITS_OF_A_FIRST_LAYER))

    def _change_units(self, layer: int, change: int) -> None:
        self._resize(tuple(size + change if index == layer else size for index, size in enumerate(self._sizes)))

    def _resize(self, sizes: tuple[int, ...]) -> None:
        self._sizes = sizes  # so that a quick second click counts from here
        self.session.set_setting(self._setting, sizes)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held and self._link:
            start, parameters, _ = self._held
            if abs(rise := start.y() - self.point(event).y()) > CLICK_SLACK or self._is_dragging:
                self._is_dragging, moved = True, parameters.copy()
                moved[self._index_of(self._link)] += rise * _PER_PIXEL
                self.session.move(PARAMETERS, moved, start)
            return
        if (link := self._link_at(self.point(event))) != self._link:
            self._link = link
            self.setCursor(Qt.CursorShape.SizeVerCursor if link else Qt.CursorShape.ArrowCursor)
            self.update()
        units = ((depth, unit) for depth, c in enumerate(self.scene or ()) if not c.is_wide for unit in range(c.size))
        self._hover(next((at for at in units if self.unit_box(*at).contains(self.point(event))), None))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._link, self._is_dragging = self._link_at(self.point(event)), False
        if self._link:
            self._held = self.point(event), self._parameters, self.session.frame.playing
            self.session.pause()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held = self._held, None
        if held and self._link and not self._is_dragging:
            index = self._index_of(self._link)
            handle, box = Handle.of(PARAMETERS, self._parameters, index), self.in_pixels(self._tag_of(self._link))
            text = lettered(typable(number(self._parameters[index])))
            TypeOver(
                self, box, "Weight", text, lambda text: self.session.move(PARAMETERS, handle.values(numbers_in(text)))
            )
        elif held and held[2]:
            self.session.resume()

    def leaveEvent(self, event: QEvent) -> None:
        self._link = self._link if self._held else None
        self.update()
        self._hover(None)

    def _hover(self, at: tuple[int, int] | None) -> None:
        if at == self._hovered:
            return
        self._hovered, spotlight, tip = at, None, ""
        if at and self.scene:
            (depth, unit), column = at, self.scene[at[0]]
            name = column.names[unit] if unit < len(column.names) else f"unit h{subscript(depth)},{subscript(unit + 1)}"
            spotlight, tip = Spotlight(name, unit_response, at), name
            if column.layer:
                tip += " (×: dead, as no row passes a gradient through it)" * (unit in column.layer.dead)
                weights = ", ".join(number(w, 3) for w in column.layer.weights[:10, unit])
                tip += f"\nbias {number(column.layer.bias[unit])}\nweights in: {weights}"
        self.setToolTip(tooltip(tip))
        self.focus.set(spotlight=spotlight)
        self.update()
