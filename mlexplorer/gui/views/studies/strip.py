"""A strip that shows what each share of the rows is used for."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mlexplorer.gui.widgets.painting import CENTER, draw_text
from mlexplorer.gui.widgets.theme import faded, theme


@dataclass(frozen=True)
class Segment:
    share: float
    role: str
    """train, validation, test or unused"""
    text: str
    detail: str = ""


class Strip(QWidget):
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Use of the rows")
        self.setFixedHeight(theme().px(36))
        self.segments: Sequence[Segment] = ()

    def show_segments(self, segments: Sequence[Segment]) -> None:
        self.segments = [segment for segment in segments if segment.share]
        self.update()

    def boxes(self) -> list[QRectF]:
        unit, left, boxes = self.width() / (sum(segment.share for segment in self.segments) or 1), 0.0, []
        for segment in self.segments:
            boxes.append(QRectF(left + 1, 1, segment.share * unit - 2, self.height() - 2))
            left += segment.share * unit
        return boxes

    def paintEvent(self, event: QPaintEvent) -> None:
        look = theme()
        fills = {"train": faded(look.text, 0.14), "validation": faded(look.validation, 0.3)}
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for segment, box in zip(self.segments, self.boxes(), strict=True):
                fill, ink = fills.get(segment.role), look.muted if segment.role == "unused" else look.text
                painter.setPen(Qt.PenStyle.NoPen if fill else look.pen(ink, 1, 0.6, dashed=segment.role == "unused"))
                painter.setBrush(fill or Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(box, 4, 4)
                size, half = 12 if box.width() > look.px(48) else 9, box.height() / 2 - 2
                upper = box.adjusted(0, 0, 0, -half) if segment.detail else box
                draw_text(painter, upper, segment.text, ink, CENTER, size)
                draw_text(painter, box.adjusted(0, half, 0, 0), segment.detail, ink, CENTER, size)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index, box in enumerate(self.boxes()):
            if box.contains(event.position()):
                self.picked.emit(index)
