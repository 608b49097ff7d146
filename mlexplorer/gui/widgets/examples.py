"""Pictures, histograms and snippets of text, drawn singly or as a grid that fills its box."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from mlexplorer.core.arrays import Array, Values
from mlexplorer.gui.widgets.basic import tooltip
from mlexplorer.gui.widgets.painting import CENTER, LEFT, draw_marker, draw_text, font, image_of, shade_signed
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.pictures.examples import Example

_GAP, _CAPTION, _FURTHER_LINE, _LINE = 6, 17, 13, 24
_SMALLEST, _LARGEST = 34, 150


def picture_image(picture: Values) -> QImage:
    """From bytes, or from one channel of signed floats."""
    if picture.dtype != np.uint8:
        return image_of(shade_signed(picture[::-1, :, 0]))
    red, green, blue = np.moveaxis(np.broadcast_to(picture, (*picture.shape[:2], 3)).astype(np.uint32), 2, 0)
    return image_of((0xFF000000 | red << 16 | green << 8 | blue)[::-1])


def fitted(box: QRectF, picture: Values) -> QRectF:
    """The largest box of the picture's proportions in the middle of `box`."""
    height, width = picture.shape[:2]
    zoom = min(box.width() / width, box.height() / height)
    return QRectF(box.center() - QPointF(width, height) * zoom / 2, box.center() + QPointF(width, height) * zoom / 2)


def draw_picture(painter: QPainter, box: QRectF, picture: Values) -> None:
    """Enlarged pixels stay square, since each is a feature."""
    box = fitted(box, picture)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, box.width() < picture.shape[1])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawImage(box, picture_image(picture))
    draw_frame(painter, box, theme().border)
    painter.restore()


def draw_frame(painter: QPainter, box: QRectF, color: str, width: float = 1) -> None:
    painter.setPen(theme().pen(color, width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)


def draw_color_bars(painter: QPainter, box: QRectF, heights: Array, colors: Values) -> None:
    """Up from the floor, or up and down from the middle if any is negative."""
    floor = box.center().y() if heights.min(initial=0) < 0 else box.bottom()
    reach, width = floor - box.top() - 2, box.width() / len(heights)
    painter.fillRect(box, QColor(theme().grid))
    for index in np.flatnonzero(np.abs(heights) * reach > 0.3).tolist():
        bar = QRectF(box.left() + index * width, floor, max(width, 1), -reach * heights[index]).normalized()
        painter.fillRect(bar, QColor(*colors[index].tolist()))
    painter.fillRect(QRectF(box.left(), floor - 0.5, box.width(), 1), QColor(theme().muted))


def draw_example(painter: QPainter, box: QRectF, example: Example, is_chosen: bool = False) -> None:
    """A picture has its caption below it, and a text has it to the left."""
    look, caption = theme(), example.caption
    if example.is_text:
        if is_chosen:
            painter.fillRect(box, QColor(look.accent_wash))
        left = min(look.px(150), box.width() / 3) if caption else 0
        margin = QRectF(box.left() + 4, box.top(), left - 8, box.height())
        _draw_caption(painter, margin, " ".join(caption.split()), example.class_index, LEFT)
        draw_text(painter, box.adjusted(left + 4, 0, -4, 0), example.text, look.text)
        return
    face = box.adjusted(0, 0, 0, -_caption_height(example))
    if example.picture is not None:
        draw_picture(painter, face, example.picture)
    elif example.bars is not None:
        draw_color_bars(painter, face, *example.bars)
    if is_chosen:
        shown = face if example.picture is None else fitted(face, example.picture)
        draw_frame(painter, shown.adjusted(-1.5, -1.5, 1.5, 1.5), look.accent, 2.5)
    line = QRectF(box.left() - 2, face.bottom(), box.width() + 4, look.px(_CAPTION))
    for index, text in enumerate(caption.splitlines()):
        class_index = None if index else example.class_index
        _draw_caption(painter, line.translated(0, index * look.px(_FURTHER_LINE)), text, class_index, CENTER)


def _caption_height(example: Example) -> int:
    lines = len(example.caption.splitlines())
    return theme().px(_CAPTION + _FURTHER_LINE * (lines - 1)) if lines else 0


def _draw_caption(painter: QPainter, box: QRectF, text: str, class_index: int | None, align: Qt.AlignmentFlag) -> None:
    if not text:
        return
    if class_index is not None:
        painter.setFont(font(theme(), 12, False))
        spare = box.width() - 13 - painter.fontMetrics().horizontalAdvance(text)
        left = box.left() + (max(spare / 2, 0) if align == CENTER else 0)
        draw_marker(painter, QPointF(left + 5, box.center().y()), class_index, 3.6)
        box, align = QRectF(left + 12, box.top(), box.right() - left - 11, box.height()), LEFT
    draw_text(painter, box, text, theme().muted, align, 12)


def grid_cells(box: QRectF, examples: Sequence[Example], smallest: int = _SMALLEST) -> list[QRectF]:
    """A cell for each of the first examples, as many as fit at a size that can be made out."""
    if not examples:
        return []
    px = theme().px
    if examples[0].is_text:
        lines = min(len(examples), int(box.height() // px(_LINE)))
        return [QRectF(box.left(), box.top() + line * px(_LINE), box.width(), px(_LINE)) for line in range(lines)]
    below = max(map(_caption_height, examples))
    width, height = box.width() + _GAP, box.height() + _GAP

    def side_with(columns: int) -> float:
        return min(width / columns, height / math.ceil(len(examples) / columns) - below) - _GAP

    columns = max(range(len(examples), 0, -1), key=lambda columns: min(side_with(columns), px(_LARGEST)))
    side = min(side_with(columns), px(_LARGEST))
    if side < px(smallest):
        side = max(min(px(smallest), height - below - _GAP), px(_SMALLEST))
        columns = max(1, int(width // (side + _GAP)))
    lines = min(math.ceil(len(examples) / columns), int((height + 0.01) // (side + below + _GAP)))
    columns = min(columns, math.ceil(len(examples) / max(lines, 1)))
    left = box.left() + (width - columns * (side + _GAP)) / 2
    places = (divmod(index, columns) for index in range(min(len(examples), lines * columns)))
    return [
        QRectF(left + across * (side + _GAP), box.top() + down * (side + below + _GAP), side, side + below)
        for down, across in places
    ]


class ExampleGrid(QWidget):
    """Shows as many as fit: `len(cells())`."""

    clicked = Signal(object)
    """The example, if it is a row of the table."""
    resized = Signal()

    def __init__(self, name: str, smallest: int = _SMALLEST) -> None:
        super().__init__()
        self._smallest = smallest
        self.examples: Sequence[Example] = ()
        self.chosen_row: int | None = None
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_examples(self, examples: Sequence[Example], chosen_row: int | None = None) -> None:
        self.examples, self.chosen_row = examples, chosen_row
        self.update()

    def cells(self) -> list[QRectF]:
        return grid_cells(QRectF(self.rect()).adjusted(3, 3, -3, -1), self.examples, self._smallest)

    def example_at(self, point: QPointF) -> Example | None:
        return next((e for e, cell in zip(self.examples, self.cells(), strict=False) if cell.contains(point)), None)

    def resizeEvent(self, event: object) -> None:
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for example, cell in zip(self.examples, self.cells(), strict=False):
                draw_example(painter, cell, example, example.row is not None and example.row == self.chosen_row)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        example = self.example_at(event.position())
        is_row = example is not None and example.row is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_row else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        example = self.example_at(event.position())
        if example and example.row is not None:
            self.clicked.emit(example)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (example := self.example_at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), tooltip(f"{example.caption}\n{example.text}".strip()), self)
            return True
        return super().event(event)
