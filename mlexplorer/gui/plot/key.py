"""A plot's key: one line of symbols, each with its meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QLinearGradient, QPainter
from PySide6.QtWidgets import QSizePolicy

from mlexplorer.gui.plot.layers import cross
from mlexplorer.gui.widgets.basic import clipped, tooltip
from mlexplorer.gui.widgets.magnified import Magnified
from mlexplorer.gui.widgets.painting import draw_marker, draw_text
from mlexplorer.gui.widgets.theme import faded, theme


@dataclass(frozen=True)
class Entry:
    text: str
    symbol: str = "marker"
    """marker, hollow, ring, second ring, center, cross, solid, dashed, faint, by class, band, ramp, or "" for none."""
    color: str | None = None
    class_index: int = -1


def class_entries(classes: Sequence[str]) -> list[Entry]:
    return [Entry(clipped(name, 20), class_index=index) for index, name in enumerate(classes)]


PARTS = Entry("train"), Entry("validation", "hollow")


class Key(Magnified):
    """It takes up to three lines, and its tooltip holds whatever still does not fit."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: tuple[Entry, ...] = ()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(theme().px(18))

    def show_entries(self, entries: Sequence[Entry]) -> None:
        if tuple(entries) != self.entries:
            self.entries = tuple(entries)
            self.setToolTip(tooltip(", ".join(entry.text for entry in entries)))
            self._fit()
            self.update()

    def resizeEvent(self, event: object) -> None:
        self._fit()

    def _fit(self) -> None:
        lines = min(len({box.top() for box in self._boxes()}), 3) or 1
        self.setFixedHeight(round(theme().px(18) * lines * self.magnification))

    def _boxes(self) -> list[QRectF]:
        metrics, px = QFontMetricsF(theme().font(12)), theme().px
        boxes, x, y = [], 0.0, 0
        for entry in self.entries:
            width = _symbol_width(entry) + metrics.horizontalAdvance(entry.text) + 2
            if x and x + width > self.room.width():
                x, y = 0.0, y + px(18)
            boxes.append(QRectF(x, y, min(width, self.room.width()), px(18)))
            x += width + px(10)
        return boxes

    def paint(self, painter: QPainter) -> None:
        for entry, box in zip(self.entries, self._boxes(), strict=True):
            _draw_symbol(painter, QRectF(box.left(), box.top(), _symbol_width(entry) - 4, box.height()), entry)
            draw_text(painter, box.adjusted(_symbol_width(entry), 0, 0, 0), entry.text, theme().muted, size=12)


def _symbol_width(entry: Entry) -> int:
    return theme().px(
        {"": 0, "ramp": 60, "solid": 22, "dashed": 22, "faint": 22, "by class": 22, "band": 22}.get(entry.symbol, 17)
    )


def _draw_symbol(painter: QPainter, box: QRectF, entry: Entry) -> None:
    color, middle = entry.color or theme().class_color(entry.class_index), box.center()
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if entry.symbol in ("marker", "hollow"):
        draw_marker(painter, middle, entry.class_index, theme().px(4.2), entry.symbol == "hollow", color)
    elif entry.symbol in ("solid", "dashed", "faint"):
        painter.setPen(theme().pen(color, 1.8, 0.4 if entry.symbol == "faint" else 1, entry.symbol == "dashed"))
        painter.drawLine(QPointF(box.left(), middle.y()), QPointF(box.right(), middle.y()))
    elif entry.symbol == "by class":
        for k, end in enumerate((box.left(), box.right())):
            painter.setPen(theme().pen(theme().class_color(k), 1.8))
            painter.drawLine(QPointF(end, middle.y()), middle)
    elif entry.symbol == "band":
        painter.fillRect(box.adjusted(0, 3, 0, -3), faded(color, 0.2))
    elif entry.symbol == "ramp":
        gradient = QLinearGradient(box.topLeft(), box.topRight())
        for place, stop in enumerate((theme().negative, theme().card, theme().positive)):
            gradient.setColorAt(place / 2, stop)
        painter.fillRect(box.adjusted(0, 4, 0, -4), gradient)
    elif entry.symbol:
        painter.setPen(theme().pen(color, 1.5))
        if entry.symbol == "cross":
            painter.drawPath(cross(4).translated(middle))
        else:
            painter.drawEllipse(middle, 5.5, 5.5)
