"""A scrolling table that paints only the cells in sight, as plain text, so its size does not matter."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from mlexplorer.core.arrays import Values
from mlexplorer.core.wording import NO_VALUE
from mlexplorer.data.dataset import Column
from mlexplorer.gui.widgets.basic import tooltip
from mlexplorer.gui.widgets.examples import draw_picture
from mlexplorer.gui.widgets.painting import LEFT, RIGHT, draw_marker, draw_text
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.data.table import Summary, cell_text, one_line

HEADER = -1
_PAD = 7
_BOLD_LETTER, _LETTER, _SMALL_LETTER = 7.6, 7, 6
"""About how wide one is, in a heading's name, in a cell and in a heading's detail."""
_STEPS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}


@dataclass(frozen=True)
class Heading:
    name: str
    detail: str = ""
    width: int = 110
    is_right: bool = False
    is_classes: bool = False
    """Its bars take the colors of the classes."""


@dataclass(frozen=True, eq=False)
class Cell:
    text: str = ""
    is_muted: bool = False
    class_index: int | None = None
    picture: Values | None = None


class Cells:
    """What a grid shows."""

    headings: Sequence[Heading] = ()
    rows = 0
    row_height, header_height, gutter = 22, 78, 44

    def cell(self, row: int, column: int) -> Cell:
        raise NotImplementedError

    def row_label(self, row: int) -> tuple[str, str]:
        """Its number, and a word on what kind of row it is."""
        return f"{row + 1:,}", ""

    def summary(self, column: int) -> Summary | None:
        return None


def heading_of(column: Column, detail: str, is_classes: bool = False) -> Heading:
    """As wide as its name and its kind of values need. Nothing is measured, as there may be thousands."""
    longest = max(map(len, column.levels[:20]), default=0) + (3 if is_classes else 0)  # a class has a marker too
    letters = {"text": 20 if column.is_identifier else 44, "date": 23, "category": min(longest, 44)}.get(column.kind, 0)
    name = min(len(column.label), 26) * _BOLD_LETTER
    width = max(name, letters * _LETTER, len(detail) * _SMALL_LETTER, 90) + 2 * _PAD
    return Heading(one_line(column.label), detail, round(width), column.kind == "number", is_classes)


def cell_of(column: Column, row: int, is_classes: bool = False) -> Cell:
    if column.kind == "image":
        return Cell(picture=column.values[row])
    if not (text := cell_text(column, row)):
        return Cell(NO_VALUE, is_muted=True)
    return Cell(text, class_index=int(column.values[row]) if is_classes else None)


class CellGrid(QAbstractScrollArea):
    pressed = Signal(int, int, object)
    """The row or HEADER, the column or -1 for the row's label, and the modifier keys."""
    opened = Signal(int, int)
    """A double click on a cell or a heading."""
    stepped = Signal(int, int)
    """Arrow keys ask for the selection to move by so many rows and columns."""
    moved = Signal()
    """Other cells are in sight."""

    def __init__(self, name: str, hint: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.horizontalScrollBar().setSingleStep(30)
        self.setStyleSheet("QAbstractScrollArea::corner { border: none; }")
        self.cells, self._edges, self._hint = Cells(), [0], hint
        self.chosen_row: int | None = None
        self.chosen_columns: set[int] = set()

    def show_cells(self, cells: Cells) -> None:
        self.cells = cells
        self._edges = [0, *accumulate(theme().px(heading.width) for heading in cells.headings)]
        self._fit_bars()

    def rows_in_sight(self) -> range:
        first = self.verticalScrollBar().value()
        return range(first, min(first + self._rows_per_page + 1, self.cells.rows))

    def columns_in_sight(self) -> range:
        left = self.horizontalScrollBar().value()
        last = bisect_right(self._edges, left + self.viewport().width() - self._gutter)
        return range(bisect_right(self._edges, left) - 1, min(last, len(self.cells.headings)))

    def reveal_row(self, row: int) -> None:
        bar = self.verticalScrollBar()
        if not bar.value() <= row < bar.value() + self._rows_per_page:
            bar.setValue(row - self._rows_per_page // 2)

    def reveal_column(self, column: int) -> None:
        bar = self.horizontalScrollBar()
        bar.setValue(min(max(bar.value(), self._edges[column + 1] - bar.pageStep()), self._edges[column]))

    def box(self, row: int, column: int) -> QRectF:
        """Where a cell or, for HEADER, a heading is in the viewport."""
        left = self._gutter + self._edges[column] - self.horizontalScrollBar().value()
        width = self._edges[column + 1] - self._edges[column]
        if row == HEADER:
            return QRectF(left, 0, width, self._header_height)
        top = self._header_height + (row - self.verticalScrollBar().value()) * self._row_height
        return QRectF(left, top, width, self._row_height)

    def tip_at(self, point: QPoint) -> str:
        row, column = self._place(point)
        if row is None or column < 0:
            return ""
        if row != HEADER:
            return tooltip(self.cells.cell(row, column).text)
        heading, summary = self.cells.headings[column], self.cells.summary(column)
        facts = [summary.span, f"{summary.missing:,} missing"] if summary else []
        return tooltip("\n".join(filter(None, [heading.name, heading.detail, *facts, self._hint])))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self.moved.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_bars()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), self.tip_at(event.pos()), self.viewport())
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row, column = self._place(event.position().toPoint())
        if row is not None and event.button() == Qt.MouseButton.LeftButton:
            self.pressed.emit(row, column, event.modifiers())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        row, column = self._place(event.position().toPoint())
        if row is None or column < 0:
            event.ignore()
        else:
            self.opened.emit(row, column)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _STEPS.get(event.key()):
            self.stepped.emit(*step)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        look, area = theme(), QRectF(self.viewport().rect())
        rows, columns = self.rows_in_sight(), self.columns_in_sight()
        if not columns:
            return
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for row in rows:
                self._paint_row_label(painter, row, QRectF(0, self.box(row, 0).top(), area.width(), self._row_height))
            painter.fillRect(QRectF(0, self._header_height - 1, area.width(), 1), QColor(look.border))
            painter.setClipRect(area.adjusted(self._gutter, 0, 0, 0))
            for column in columns:
                heading, box = self.cells.headings[column], self.box(HEADER, column)
                if column in self.chosen_columns:
                    painter.fillRect(QRectF(box.left(), 0, box.width(), area.height()), faded(look.accent, 0.13))
                painter.fillRect(QRectF(box.left(), 0, 1, area.height()), QColor(look.grid))
                _paint_heading(painter, box.adjusted(_PAD, 0, -_PAD, 0), heading, self.cells.summary(column))
                for row in rows:
                    place = self.box(row, column).adjusted(_PAD, 0, -_PAD, 0)
                    _paint_cell(painter, place, self.cells.cell(row, column), heading.is_right)

    @property
    def _gutter(self) -> int:
        return theme().px(self.cells.gutter)

    @property
    def _header_height(self) -> int:
        return theme().px(self.cells.header_height)

    @property
    def _row_height(self) -> int:
        return theme().px(self.cells.row_height)

    @property
    def _rows_per_page(self) -> int:
        return max((self.viewport().height() - self._header_height) // self._row_height, 1)

    def _fit_bars(self) -> None:
        room = max(self.viewport().width() - self._gutter, 1)
        for bar, whole, page in (
            (self.verticalScrollBar(), self.cells.rows, self._rows_per_page),
            (self.horizontalScrollBar(), self._edges[-1], room),
        ):
            bar.setPageStep(page)
            bar.setRange(0, max(whole - page, 0))
        self.viewport().update()
        self.moved.emit()

    def _place(self, point: QPoint) -> tuple[int | None, int]:
        down = point.y() - self._header_height
        row = HEADER if down < 0 else self.rows_in_sight().start + down // self._row_height
        column = bisect_right(self._edges, point.x() - self._gutter + self.horizontalScrollBar().value()) - 1
        is_cell = point.x() >= self._gutter and column < len(self.cells.headings)
        return row if row < self.cells.rows else None, column if is_cell else -1

    def _paint_row_label(self, painter: QPainter, row: int, line: QRectF) -> None:
        look, (number, kind) = theme(), self.cells.row_label(row)
        if row == self.chosen_row:
            painter.fillRect(line, QColor(look.accent_wash))
        painter.fillRect(QRectF(0, line.bottom() - 1, line.width(), 1), QColor(look.grid))
        box = QRectF(2, line.top(), self._gutter - _PAD - 2, line.height())
        draw_text(painter, box, number, look.muted, LEFT if kind else RIGHT, 12)
        draw_text(painter, box, kind, look.validation if kind == "validation" else look.muted, RIGHT, 12)


def _paint_cell(painter: QPainter, box: QRectF, cell: Cell, is_right: bool) -> None:
    look = theme()
    if cell.picture is not None:
        draw_picture(painter, box.adjusted(0, 2, 0, -3), cell.picture)
        return
    if cell.class_index is not None:
        draw_marker(painter, QPointF(box.left() + 5, box.center().y()), cell.class_index)
        box = box.adjusted(look.px(15), 0, 0, 0)
    draw_text(painter, box, cell.text, look.muted if cell.is_muted else look.text, RIGHT if is_right else LEFT)


def _paint_heading(painter: QPainter, box: QRectF, heading: Heading, summary: Summary | None) -> None:
    look, px = theme(), theme().px

    def line(top: int, height: int) -> QRectF:
        return QRectF(box.left(), px(top), box.width(), px(height))

    side = RIGHT if heading.is_right else LEFT
    draw_text(painter, line(1, 18), heading.name, look.text, side, bold=True)
    draw_text(painter, line(18, 14), heading.detail, look.muted, side, 11)
    if summary is None:
        return
    draw_text(painter, line(49, 14), summary.span, look.muted, side, 11)
    ink = look.text if summary.missing else look.muted
    draw_text(painter, line(62, 14), f"{summary.missing:,} missing", ink, side, 11, bold=summary.missing > 0)
    bars = line(33, 16)
    width = min(bars.width() / max(len(summary.counts), 1), px(16))
    left = bars.right() - width * len(summary.counts) if heading.is_right else bars.left()
    for index, count in enumerate(summary.counts):
        height = max(bars.height() * count / summary.counts.max(), 1) if count else 0
        color = QColor(look.class_color(index)) if heading.is_classes else faded(look.muted, 0.55)
        painter.fillRect(QRectF(left + index * width, bars.bottom() - height, width - 1, height), color)
