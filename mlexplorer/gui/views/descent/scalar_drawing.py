"""Where each scalar, edge and parameter of a worked example stands, and how it is painted."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from mlexplorer.core.wording import short
from mlexplorer.core.worksheet import HIDDEN
from mlexplorer.gui.widgets.painting import CENTER, RIGHT, draw_text, font
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.descent.chain_rule import Link
from mlexplorer.scenes.descent.scalar_network import LOSS, Column, Parameter, Scalar

_ROOMY_UNITS, _ROOMY_COLUMNS, _MOST_LABELS, _LARGEST_SCALE = 3, 6, 6, 1.5


@dataclass(frozen=True)
class Progress:
    """How far the working has got."""

    valued: set[str]
    derived: set[str]
    link: Link | None


class ScalarDrawing:
    """Laid out at a natural size, which `scale` brings to the room. A small network is roomy: all of it is labelled."""

    def __init__(self, columns: list[Column], room: QSizeF) -> None:
        px, tallest = theme().px, max(len(column.scalars) + bool(column.left_out) for column in columns)
        self.columns, self.is_roomy = columns, tallest <= _ROOMY_UNITS and len(columns) <= _ROOMY_COLUMNS
        self._node = QSizeF(px(76), px(76)) if self.is_roomy else QSizeF(px(92), px(34))
        crosses = any(b.scalars[0].bias and len(a.scalars) > 1 < len(b.scalars) for a, b in pairwise(columns))
        gaps = [px(self._gap(*pair)) for pair in pairwise(columns)]
        margin, pitch = (
            self._node.width() / 2 + px(8 if self.is_roomy else 2),
            px(38 if not self.is_roomy else 168 if crosses else 128),
        )
        natural = QSizeF(sum(gaps) + 2 * margin, max(tallest * pitch - px(28) * (self.is_roomy and crosses), px(120)))
        self.scale = min(room.width() / natural.width(), room.height() / natural.height(), _LARGEST_SCALE)
        width, height = room.width() / self.scale, room.height() / self.scale
        stretch = min((width - 2 * margin) / sum(gaps), 1.6)
        left, self.centers = (width - stretch * sum(gaps)) / 2, dict[str, QPointF]()
        for column, x in zip(columns, accumulate(gaps, initial=0), strict=True):
            count = len(column.scalars) + bool(column.left_out)
            step = min(
                (height + px(28) * (self.is_roomy and crosses)) / count, 1.4 * pitch if self.is_roomy else 3 * pitch
            )
            for index, scalar in enumerate(column.scalars):
                self.centers[scalar.name] = QPointF(left + stretch * x, height / 2 + (index - (count - 1) / 2) * step)
        self.fields: list[tuple[Parameter, QRectF]] = []
        """The parameters that were last painted with their values."""

    def _gap(self, before: Column, after: Column) -> int:
        if not self.is_roomy:
            return 112 + 10 * min(len(before.scalars) * len(after.scalars), 8) if after.scalars[0].bias else 104
        return 205 if after.scalars[0].bias else 168 if after.scalars[0].name == LOSS else 134

    def weight_near(self, at: QPointF) -> Parameter | None:
        edges = [(w, self._edge(x, z.name)) for c in self.columns for z in c.scalars for x, w in z.weights.items()]
        gaps = [
            (abs(line.pointAt((at.x() - line.x1()) / line.dx()).y() - at.y()), index)
            for index, (_, line) in enumerate(edges)
            if line.x1() < at.x() < line.x2()
        ]
        return edges[min(gaps)[1]][0] if gaps and min(gaps)[0] < 8 else None

    def scalar_at(self, at: QPointF) -> str | None:
        return next((name for name in self.centers if self._box(name).contains(at)), None)

    def paint(self, painter: QPainter, progress: Progress) -> None:
        look, link, self.fields = theme(), progress.link, []
        path, ink = link.path if link else frozenset(), look.model if link and link.is_backward else look.text
        scalars = [scalar for column in self.columns for scalar in column.scalars]
        edges = [(source, scalar.name) for scalar in scalars for source in (*scalar.weights, *scalar.sources)]
        for edge in sorted(edges, key=path.__contains__):
            width = 1.6 if self.is_roomy else 1 / look.line_scale
            painter.setPen(look.pen(ink, 3.2) if edge in path else look.pen(look.muted, width, 0.5))
            painter.drawLine(self._edge(*edge))
        for column in self.columns:
            for scalar in column.scalars:
                self._paint_scalar(painter, scalar, column is self.columns[0], len(column.scalars), progress)
            if column.left_out:
                below = self._box(column.scalars[-1].name).translated(0, self._node.height())
                draw_text(painter, below, f"{column.left_out:,} more", look.muted, CENTER, 13)
        for before, column in pairwise(self.columns):
            has_room = self.is_roomy and len(before.scalars) * len(column.scalars) <= _MOST_LABELS
            for scalar in column.scalars:
                self._paint_labels(painter, scalar, has_room, len(column.scalars) > 1 < len(before.scalars), progress)

    def _box(self, name: str) -> QRectF:
        box = QRectF(QPointF(), self._node)
        box.moveCenter(self.centers[name])
        return box

    def _edge(self, source: str, target: str) -> QLineF:
        side = QPointF(0 if self.is_roomy else self._node.width() / 2, 0)
        return QLineF(self.centers[source] + side, self.centers[target] - side)

    def _paint_scalar(self, painter: QPainter, scalar: Scalar, is_input: bool, count: int, progress: Progress) -> None:
        look, px, box, name = theme(), theme().px, self._box(scalar.name), scalar.name
        is_current = progress.link is not None and progress.link.subject == name
        painter.setPen(look.pen(look.accent, 3 if is_current else 1.3))
        painter.setBrush(QColor(look.accent_wash))
        corner = box.height() / 2 if self.is_roomy else 6
        painter.drawRoundedRect(box, corner, corner)
        value = short(scalar.value) if is_input or name in progress.valued else HIDDEN
        is_derived = scalar.gradient is not None and (name in progress.derived or (name == LOSS and progress.derived))
        gradient = short(scalar.gradient) if scalar.gradient is not None and is_derived else ""
        line = QRectF(box.left(), box.center().y(), box.width(), px(22 if self.is_roomy else 16))
        above = QRectF(box.left() - px(16), box.top() - px(22), box.width() + px(32), px(20))
        if self.is_roomy:
            draw_text(painter, line.translated(0, -line.height()), name, look.text, CENTER, 18, bold=True)
            draw_text(painter, line, value, look.text, CENTER, 16)
            draw_text(painter, above.translated(0, box.height() + px(24)), gradient, look.model, CENTER, 17, bold=True)
        else:
            first = line.translated(0, -line.height() / (1 if gradient else 2))
            draw_text(painter, first.adjusted(4, 0, 0, 0), name, look.text, size=13, bold=True)
            draw_text(painter, first.adjusted(px(22), 0, -4, 0), value, look.text, RIGHT, 13)
            draw_text(painter, line.adjusted(0, 0, -4, 0), gradient, look.model, RIGHT, 13, bold=True)
        if self.is_roomy or count <= _ROOMY_UNITS + 1:
            inside = above.translated(-px(14) * (name == LOSS and not self.is_roomy), 0)
            draw_text(painter, inside, scalar.caption, look.muted, CENTER, 14)

    def _paint_labels(
        self, painter: QPainter, scalar: Scalar, has_room: bool, crosses: bool, progress: Progress
    ) -> None:
        px, link, center = theme().px, progress.link, self.centers[scalar.name]
        subject = link.subject if link else ""
        for source, weight in scalar.weights.items():
            if has_room or weight.name == subject:
                edge = self._edge(source, scalar.name)
                along = 0.5 if not (has_room and crosses and edge.dy()) else 0.32
                self._paint_parameter(painter, weight, edge.pointAt(along), progress, is_bias=False)
        if scalar.bias and (self.is_roomy or subject in (scalar.name, scalar.bias.name)):
            above = center - QPointF(0, self._node.height() / 2 + px(13))
            self._paint_parameter(painter, scalar.bias, above, progress, is_bias=True)
        if self.is_roomy and scalar.function:
            level = QPointF(self.centers[scalar.sources[0]].x(), center.y())
            middle = (center + (self.centers[scalar.sources[0]] if len(scalar.sources) == 1 else level)) / 2
            is_on_path = link is not None and any((each, scalar.name) in link.path for each in scalar.sources)
            self._paint_tag(painter, middle, [(scalar.function, False)], is_on_path)

    def _paint_parameter(self, painter: QPainter, p: Parameter, at: QPointF, progress: Progress, is_bias: bool) -> None:
        parts = [(f"{p.name} = {short(p.value)}", False)]
        if p.name in progress.derived:
            parts.append((short(p.gradient), True))
        is_current = progress.link is not None and progress.link.subject == p.name
        self.fields.append((p, self._paint_tag(painter, at, parts, is_current, in_one_line=is_bias)))

    def _paint_tag(
        self, painter: QPainter, at: QPointF, parts: list[tuple[str, bool]], is_lit: bool, in_one_line: bool = False
    ) -> QRectF:
        """Each part is a text, and whether it is a gradient."""
        look, line = theme(), theme().px(19)
        widths = [
            QFontMetricsF(font(look, 15, bold)).horizontalAdvance(text.replace("-", "−")) + 10 for text, bold in parts
        ]
        box = QRectF(0, 0, sum(widths), line + 2) if in_one_line else QRectF(0, 0, max(widths), len(parts) * line + 4)
        box.moveCenter(at)
        painter.setPen(look.pen(look.accent, 2) if is_lit else look.pen(look.border))
        painter.setBrush(QColor(look.card))
        painter.drawRoundedRect(box, 5, 5)
        for index, (text, is_gradient) in enumerate(parts):
            if in_one_line:
                place = QRectF(box.left() + sum(widths[:index]), box.top(), widths[index], box.height())
            else:
                place = QRectF(box.left(), box.top() + 2 + index * line, box.width(), line)
            draw_text(painter, place, text, look.model if is_gradient else look.text, CENTER, 15, is_gradient)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        return box
