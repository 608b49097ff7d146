"""Draws a worksheet: formulas, tables and sentences, one under the other."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QScrollArea

from mlexplorer.core.settings import given
from mlexplorer.core.wording import number
from mlexplorer.core.worksheet import Bar, Cell, ClassName, Formula, Table, Worksheet
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import column, tooltip
from mlexplorer.gui.widgets.lettering import is_figure, lettered
from mlexplorer.gui.widgets.magnified import STEP, Magnified, magnification
from mlexplorer.gui.widgets.painting import LEFT, RIGHT, draw_formula, draw_marker, draw_text, font, formula_size
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.gui.widgets.type_over import TypeOver, numbers_in, typable
from mlexplorer.workspace.csv_export import as_number

Stroke = tuple[float, float, Callable[[QPainter], None]]
"""(top, bottom, how to paint it)"""
_FORMULA_SIZE, _BAR_WIDTH = 17, 70
_MARKER, _BEFORE_MARKER = 18, 12


def cell_text(cell: Cell) -> str:
    if isinstance(cell, ClassName):
        return cell.name
    if isinstance(cell, Bar):
        return ""
    if isinstance(cell, str):
        return cell
    return lettered(number(cell) if isinstance(cell, float) else f"{cell:,}")


def cells_of(blocks: Worksheet) -> list[list[str]]:
    """Its tables one under the other, with every digit of their numbers."""

    def plain(cell: Cell) -> str:
        return (
            as_number(cell)
            if isinstance(cell, int | float)
            else cell
            if isinstance(cell, str)
            else getattr(cell, "name", "")
        )

    tables = (block for block in blocks if isinstance(block, Table))
    return [list(map(plain, row)) for table in tables for row in (table.headers, *table.rows, ())][:-1]


class Sheet(QScrollArea):
    moved = Signal(str, object)
    """A handle's name and values, after one of them was typed over."""

    def __init__(self, name: str) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._page = _Page(self)
        self.setWidget(self._page)

    @property
    def blocks(self) -> Worksheet:
        return self._page.blocks

    def show_blocks(self, blocks: Worksheet) -> None:
        old, self._page.blocks = self._page.blocks, blocks
        if blocks != old:
            self._page.lay_out()

    def typable(self) -> dict[tuple[int, int, int], QRectF]:
        """By block, row and column: where each cell that can be typed over lies on the page, in pixels."""
        return {at: self._page.in_pixels(box) for at, box in self._page.typable.items()}

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._page.lay_out()


class SheetView(View):
    """A view whose scene is a worksheet."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sheet = Sheet(self.title)
        self.body = column(self.sheet, spacing=4)
        self.setLayout(self.body)
        self.sheet.moved.connect(session.move)

    def bind(self, snapshot: Snapshot) -> None:
        self.sheet.show_blocks(())

    def draw(self, snapshot: Snapshot, scene: Worksheet) -> None:
        self.sheet.show_blocks(scene)

    def table(self) -> list[list[str]]:
        return cells_of(self.sheet.blocks)


class _Page(Magnified):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.blocks: Worksheet = ()
        self.typable: dict[tuple[int, int, int], QRectF] = {}
        self._moved = sheet.moved
        self._strokes: list[Stroke] = []
        self._y, self._magnification = 0.0, 1.0
        self._magnified_for: object = None

    @property
    def magnification(self) -> float:
        return self._magnification

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.lay_out()

    def paint(self, painter: QPainter) -> None:
        seen = self.visibleRegion().boundingRect()
        for top, bottom, paint in self._strokes:
            if bottom * self.magnification >= seen.top() and top * self.magnification <= seen.bottom():
                paint(painter)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = self._typable_at(event)
        self.setCursor(Qt.CursorShape.IBeamCursor if at else Qt.CursorShape.ArrowCursor)
        self.setToolTip(tooltip(self._table_at(at).handles[at[1:]].tip) if at else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if at := self._typable_at(event):
            self._type_over(at)
        else:
            event.ignore()

    def _typable_at(self, event: QMouseEvent) -> tuple[int, int, int] | None:
        return next((at for at, box in self.typable.items() if box.contains(self.point(event))), None)

    def _table_at(self, at: tuple[int, int, int]) -> Table:
        table = self.blocks[at[0]]
        assert isinstance(table, Table)
        return table

    def _type_over(self, at: tuple[int, int, int]) -> None:
        def typed(text: str) -> None:
            if at in self.typable:  # the newest handle, since training may have gone on
                handle = self._table_at(at).handles[at[1:]]
                self._moved.emit(handle.name, handle.values(numbers_in(text, handle.count)))

        later = next((other for other in self.typable if other > at), None)
        cells, onward = self._table_at(at).rows[at[1]], later and partial(self._type_over, later)
        text = typable(cell_text(cells[at[2]]))
        TypeOver(self, self.in_pixels(self.typable[at]), cell_text(cells[0]), text, typed, onward)

    def lay_out(self) -> None:
        """As large as its card allows, but no larger than fits. That holds while only the numbers change."""
        window = given(self.parentWidget())
        shape = window.size(), [len(block.rows) if isinstance(block, Table) else 0 for block in self.blocks]
        is_new, self._magnified_for = shape != self._magnified_for, shape
        if is_new:
            self._magnification = magnification(self)
        self._stack()
        while is_new and self._magnification > 1 and self._y * self._magnification > window.height():
            self._magnification -= STEP
            self._stack()
        self.setMinimumHeight(round((self._y - theme().px(5)) * self._magnification) if self.blocks else 0)
        self.update()

    def _stack(self) -> None:
        self._strokes, self._y, self.typable = [], 0.0, {}
        for are_formulas, blocks in groupby(self.blocks, key=lambda block: isinstance(block, Formula)):
            if are_formulas:
                self._formulas([block for block in blocks if isinstance(block, Formula)])
                continue
            for block in blocks:
                if isinstance(block, Table):
                    self._table(block)
                else:
                    self._sentence(str(block))

    @property
    def _room(self) -> float:
        return max(self.room.width() - 6, 40)

    def _add(self, height: float, paint: Callable[[QPainter], None]) -> None:
        self._strokes.append((self._y, self._y + height, paint))

    def _formulas(self, formulas: list[Formula]) -> None:
        metrics, px = QFontMetricsF(font(theme(), 14, False)), theme().px
        lines: list[list[tuple[Formula, float, float]]] = [[]]
        x = 0.0
        for formula in formulas:
            # Room for the longest number, so that the layout holds still as it changes.
            result = max(metrics.horizontalAdvance(formula.result), px(76)) + px(5) if formula.result else 0
            share_that_fits = (self._room - result) / formula_size(formula.latex, _FORMULA_SIZE)[0]
            size = _FORMULA_SIZE * min(1.0, max(0.5, share_that_fits))
            width = formula_size(formula.latex, size)[0] + result
            if x and x + width > self._room:
                lines.append([])
                x = 0.0
            lines[-1].append((formula, x, size))
            x += width + px(22)
        for line in lines:
            above = max(px(13), *(formula_size(formula.latex, size)[1] for formula, _, size in line))
            below = max(px(4), *(formula_size(formula.latex, size)[2] for formula, _, size in line))
            for formula, x, size in line:
                self._add(above + below, partial(_paint_formula, formula, QPointF(x, self._y + above), size))
            self._y += above + below + px(3)
        self._y += px(2)

    def _sentence(self, text: str) -> None:
        flags = Qt.TextFlag.TextWordWrap
        box = QFontMetricsF(font(theme(), 13, False)).boundingRect(QRectF(0, self._y, self._room, 0), flags, text)

        def paint(painter: QPainter) -> None:
            painter.setFont(font(theme(), 13, False))
            painter.setPen(theme().muted)
            painter.drawText(QRectF(0, box.top(), self._room, box.height()), flags, lettered(text))

        self._add(box.height(), paint)
        self._y += box.height() + theme().px(6)

    def _table(self, table: Table) -> None:
        texts = [[cell_text(cell) for cell in row] for row in table.rows]
        size, widths = self._columns(table, texts)
        height = theme().px(size + 9)
        rows = list(zip(table.rows, texts, strict=True))
        if any(header.strip() for header in table.headers):
            rows.insert(0, (table.headers, list(table.headers)))
        block = next(index for index, each in enumerate(self.blocks) if each is table)
        for line, place in table.handles:
            width = QFontMetricsF(font(theme(), size, True)).horizontalAdvance(texts[line][place]) + theme().px(8)
            top = self._y + (line + len(rows) - len(texts)) * height
            field = QRectF(sum(widths[: place + 1]) - width + theme().px(3), top + 2, width, height - 3)
            self.typable[block, line, place] = field
            self._strokes.append((top, top + height, partial(_paint_field, field)))
        for cells, row in rows:
            box, is_header = QRectF(0, self._y, self._room, height), cells is table.headers
            type_size = size - 1 if is_header else size
            self._add(height, partial(_paint_row, table, cells, row, box, widths, type_size, is_header))
            self._y += height
        self._y += theme().px(6)

    def _columns(self, table: Table, texts: list[list[str]]) -> tuple[int, list[float]]:
        """The largest type at which the numbers fit. Names are cut short before any number is."""
        px = theme().px
        for size in 14, 13, 12, 11, 10, 9:
            widths = [_column_width(table, texts, index, size) for index in range(len(table.headers))]
            if sum(widths[1:]) + min(widths[0], px(120)) <= self._room:
                break
        spare = self._room - sum(widths)
        if spare >= 0:
            return size, [width + min(spare / len(widths), px(60)) if width else 0 for width in widths]
        widths[0] = max(widths[0] + spare, min(widths[0], px(60)))
        return size, [width * min(1, self._room / sum(widths)) for width in widths]


def _column_width(table: Table, texts: list[list[str]], index: int, size: int) -> float:
    """0 for a column with nothing in it."""
    measure, px = QFontMetricsF(font(theme(), size, True)).horizontalAdvance, theme().px
    cells, digit = [row[index] for row in table.rows], measure("0")
    longest = max((row[index] for row in texts), key=len, default="")
    width = max(measure(longest), 0.88 * measure(table.headers[index].strip()))  # a header is in smaller type
    if any(isinstance(cell, float) for cell in cells):
        width = max(width, 7.5 * digit)  # so that it holds still as the numbers change
    if any(isinstance(cell, Bar) for cell in cells):
        width += px(_BAR_WIDTH) * size / 14
    if width:
        width += digit
    if any(isinstance(cell, ClassName) for cell in cells):
        width += px(_MARKER) + (px(_BEFORE_MARKER) if index else 0)
    return width


def _paint_field(box: QRectF, painter: QPainter) -> None:
    if not is_figure():
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme().accent_wash))
        painter.drawRoundedRect(box, 4, 4)


def _paint_formula(formula: Formula, at: QPointF, size: float, painter: QPainter) -> None:
    draw_formula(painter, at, formula.latex, size, theme().text)
    painter.setFont(font(theme(), 14, False))
    painter.setPen(theme().text)
    painter.drawText(at + QPointF(formula_size(formula.latex, size)[0] + theme().px(4), 0), lettered(formula.result))


def _paint_row(
    table: Table,
    cells: tuple[Cell, ...],
    texts: list[str],
    box: QRectF,
    widths: list[float],
    size: int,
    is_header: bool,
    painter: QPainter,
) -> None:
    look, left = theme(), 0.0
    if not is_header:
        painter.fillRect(QRectF(0, round(box.top()), sum(widths), 1), QColor(look.grid))
    for index, (cell, text, width) in enumerate(zip(cells, texts, widths, strict=True)):
        place = QRectF(left, box.top(), width, box.height())
        left += width
        if isinstance(cell, Bar):
            _paint_bar(painter, place.adjusted(10, box.height() / 4, -2, -box.height() / 4), cell)
        elif text:
            names_classes = bool(table.rows) and isinstance(table.rows[0][index], ClassName)
            if names_classes and index > 0:
                place.adjust(look.px(_BEFORE_MARKER), 0, 0, 0)
            if isinstance(cell, ClassName):
                draw_marker(painter, QPointF(place.left() + look.px(7), place.center().y()), cell.index)
                place.adjust(look.px(_MARKER), 0, 0, 0)
            align = LEFT if index == 0 or names_classes else RIGHT
            color = look.muted if is_header else look.text
            draw_text(painter, place, text, color, align, size, bold=index == table.bold and not is_header)


def _paint_bar(painter: QPainter, box: QRectF, bar: Bar) -> None:
    """A class's bar grows from the left; a signed one grows from the middle."""
    share = min(max(bar.share, -1), 1)
    if bar.class_index is None:
        color = theme().sign_color(share)
        box = QRectF(box.center().x(), box.top(), share * box.width() / 2, box.height())
    else:
        color = theme().class_color(bar.class_index)
        box = QRectF(box.left(), box.top(), max(share * box.width(), 1), box.height())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(color))
    painter.drawRoundedRect(box.normalized(), 2, 2)
