"""Named rows, each with its scores as dots on a common axis."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter

from mlexplorer.core.wording import short
from mlexplorer.gui.plot.axis import round_numbers
from mlexplorer.gui.widgets.basic import tooltip
from mlexplorer.gui.widgets.magnified import Magnified
from mlexplorer.gui.widgets.painting import CENTER, LEFT, RIGHT, draw_text
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.data.axes import span

_LOWEST_ROW, _HIGHEST_ROW, _AXIS = 19, 52, 38


@dataclass(frozen=True)
class Ranked:
    name: str
    values: Sequence[float]
    score: str
    remark: str = ""
    tip: str = ""
    is_marked: bool = False


class Ranking(Magnified):
    picked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.rows: Sequence[Ranked] = ()
        self._axis, self._reference, self._is_share = "", 0.0, False

    def show_rows(self, rows: Sequence[Ranked], axis: str, reference: float, is_share: bool) -> None:
        """`reference` is drawn as a dashed line."""
        self.rows, self._axis, self._reference, self._is_share = rows, axis, reference, is_share
        self.setAccessibleDescription("; ".join(f"{row.name} {row.score} {row.remark}" for row in rows))
        self.update()

    @property
    def count(self) -> int:
        """Of the rows that there is room for."""
        return min(len(self.rows), max(1, int((self.room.height() - theme().px(_AXIS)) // theme().px(_LOWEST_ROW))))

    def line(self, index: int) -> QRectF:
        height = min((self.room.height() - theme().px(_AXIS)) / max(self.count, 1), theme().px(_HIGHEST_ROW))
        return QRectF(0, index * height, self.room.width(), height)

    def paint(self, painter: QPainter) -> None:
        look, rows, width = theme(), self.rows[: self.count], self.room.width()
        if not rows:
            return
        measure = QFontMetricsF(look.font(13, True)).horizontalAdvance
        names, scores, remarks = (
            min(max(map(measure, texts)) + look.px(12) * any(texts), width * 0.27)
            for texts in zip(*((row.name, row.score, row.remark) for row in rows), strict=True)
        )
        strip = QRectF(names + 6, 0, max(width - names - scores - remarks - 16, 20), self.line(len(rows)).top())
        low, high = span(np.array([self._reference, *(value for row in rows for value in row.values)]), 0.05)

        def x(value: float) -> float:
            return strip.left() + (value - low) / (high - low) * strip.width()

        for tick in round_numbers(low, high, (high - low) / max(2.0, strip.width() / look.px(70))):
            painter.fillRect(QRectF(x(tick), 0, 1, strip.height()), QColor(look.grid))
            text = f"{short(100 * tick)}%" if self._is_share else short(tick)
            draw_text(painter, QRectF(x(tick) - 40, strip.bottom(), 80, look.px(18)), text, look.muted, CENTER, 12)
        hidden = f" (the first {len(rows)} of {len(self.rows):,})" * (len(rows) < len(self.rows))
        reach = min(strip.center().x(), width - strip.center().x())
        draw_text(
            painter,
            QRectF(strip.center().x() - reach, strip.bottom() + look.px(18), 2 * reach, look.px(18)),
            self._axis + hidden,
            look.text,
            CENTER,
        )
        if np.isfinite(self._reference):
            painter.setPen(look.pen(look.muted, 1.3, dashed=True))
            painter.drawLine(QPointF(x(self._reference), 0), QPointF(x(self._reference), strip.bottom()))
        for index, row in enumerate(rows):
            box = self.line(index)
            top, height, middle = box.top(), box.height(), box.center().y()
            if row.is_marked:
                painter.fillRect(box, faded(look.accent, 0.1))
            draw_text(painter, QRectF(4, top, names - 4, height), row.name, look.text, LEFT, bold=row.is_marked)
            draw_text(painter, QRectF(width - remarks - scores, top, scores - 4, height), row.score, look.text, RIGHT)
            draw_text(painter, QRectF(width - remarks + 8, top, remarks - 8, height), row.remark, look.muted)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(look.validation, 0.55))
            for value in row.values:
                painter.drawEllipse(QPointF(x(value), middle), 3.5, 3.5)
            if row.values:
                painter.fillRect(QRectF(x(float(np.mean(row.values))) - 1, middle - 8, 2, 16), QColor(look.text))

    def _index_at(self, event: QMouseEvent) -> int | None:
        return next((index for index in range(self.count) if self.line(index).contains(self.point(event))), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self._index_at(event)
        self.setToolTip("" if index is None else tooltip(f"{self.rows[index].name}: {self.rows[index].tip}"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self._index_at(event)) is not None:
            self.picked.emit(index)
