"""Draws a lesson's text. The words are laid out as plain text, never as HTML, with gaps for the formulas."""

import math
from collections.abc import Iterable
from typing import cast

from PySide6.QtCore import QPointF, QRect, QSize, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QFontMetricsF,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlexplorer.gui.widgets.basic import tooltip
from mlexplorer.gui.widgets.keys import native_keys
from mlexplorer.gui.widgets.painting import draw_formula, formula_size
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.workspace.lessons.formulas import drawn
from mlexplorer.workspace.lessons.lesson import Picture
from mlexplorer.workspace.lessons.markup import Span, formulas_in, paragraphs

_TEXT, _INLINE, _ALONE = 15, 17, 21
"""Sizes of type: of the words, of a formula among them, and of a formula that is a paragraph of its own."""
_MOST_LAYOUTS = 4
_OVERHANG = 2
"""How far a formula may hang below its line before the line is made taller."""
_GAP = "gap:"


def typeset_ahead(texts: Iterable[str]) -> None:
    """For the training thread, where the views' formulas are typeset too."""
    for text in texts:
        for latex in formulas_in(text):
            drawn(latex)


class Prose(QWidget):
    def __init__(self, text: str = "") -> None:
        super().__init__()
        self._text = ""
        self._layouts: dict[tuple[int, str, float], LaidOut] = {}
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setMouseTracking(True)
        self.setText(text)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        self._text, self._layouts = text, {}
        self.setAccessibleName(native_keys(text).replace("**", ""))
        has_links = any(span.link for spans in paragraphs(text) for span in spans)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not has_links)
        self.updateGeometry()
        self.update()

    def set_at(self, width: int) -> "LaidOut":
        key = width, theme().text, theme().text_scale
        if key not in self._layouts:
            if len(self._layouts) == _MOST_LAYOUTS:
                del self._layouts[next(iter(self._layouts))]
            self._layouts[key] = LaidOut(native_keys(self._text), max(width, 20))
        return self._layouts[key]

    def heightForWidth(self, width: int) -> int:
        laid_out = self.set_at(width)
        return math.ceil(laid_out.document.size().height()) + (_OVERHANG if laid_out.formulas else 0)

    def sizeHint(self) -> QSize:
        return QSize(theme().px(100), theme().px(18))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.set_at(self.width()).paint(painter)

    def link_at(self, position: QPointF) -> str:
        return self.set_at(self.width()).document.documentLayout().anchorAt(position)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        link = self.link_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if link else Qt.CursorShape.ArrowCursor)
        self.setToolTip(tooltip(link and f"Open {link} in your browser"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if link := self.link_at(event.position()):
            QDesktopServices.openUrl(QUrl(link))
        else:
            event.ignore()


class Illustration(QWidget):
    """As wide as its column, and no larger than it is."""

    def __init__(self, picture: Picture) -> None:
        super().__init__()
        self.image = QImage.fromData(picture.content)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setAccessibleName(picture.description or "A picture")
        self.setToolTip(tooltip(picture.description))

    def heightForWidth(self, width: int) -> int:
        return self.image.height() * min(width, self.image.width()) // max(self.image.width(), 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            size = min(self.width(), self.image.width()), self.heightForWidth(self.width())
            painter.drawImage(QRect(0, 0, *size), self.image)


class LaidOut:
    """A text, set to one width."""

    def __init__(self, text: str, width: int) -> None:
        self.document = QTextDocument(documentMargin=0, defaultFont=theme().font(_TEXT), undoRedoEnabled=False)
        self.formulas: list[tuple[int, str, int]] = []
        """Each with its position in the document, and its size."""
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(Qt.GlobalColor.transparent)
        self.document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(_GAP), blank)
        cursor = QTextCursor(self.document)
        for index, spans in enumerate(paragraphs(text)):
            self._add_paragraph(cursor, spans, index == 0, width)
        self.document.setTextWidth(width)

    def paint(self, painter: QPainter) -> None:
        self.document.drawContents(painter)
        for position, latex, size in self.formulas:
            block = self.document.findBlock(position)
            layout, inside = block.layout(), position - block.position()
            line = layout.lineForTextPosition(inside)
            left, _ = cast(tuple[float, int], line.cursorToX(inside))
            draw_formula(
                painter, layout.position() + QPointF(left, line.y() + line.ascent()), latex, size, theme().text
            )

    def _add_paragraph(self, cursor: QTextCursor, spans: list[Span], is_first: bool, width: int) -> None:
        block, is_alone = QTextBlockFormat(), [span.kind for span in spans] == ["formula"]
        is_item = bool(spans) and spans[0].text.startswith("• ")
        hang = QFontMetricsF(theme().font(_TEXT)).horizontalAdvance("• ") if is_item else 0
        block.setTopMargin(0 if is_first else theme().px(3 if is_item else 8))
        block.setLeftMargin(hang)
        block.setTextIndent(-hang)
        block.setAlignment(Qt.AlignmentFlag.AlignHCenter if is_alone else Qt.AlignmentFlag.AlignLeft)
        if is_first:
            cursor.setBlockFormat(block)
        else:
            cursor.insertBlock(block)
        for span in spans:
            if span.kind == "formula" and drawn(span.text):
                self._add_gap(cursor, span.text, is_alone, width - hang)
                continue
            look = QTextCharFormat()
            look.setFont(theme().font(_TEXT, span.kind == "bold"))
            look.setForeground(QColor(theme().accent if span.link else theme().text))
            look.setAnchor(bool(span.link))
            look.setAnchorHref(span.link)
            look.setFontUnderline(bool(span.link))
            cursor.insertText(f"${span.text}$" if span.kind == "formula" else span.text, look)

    def _add_gap(self, cursor: QTextCursor, latex: str, is_alone: bool, room: float) -> None:
        """A formula that is too wide shrinks. Qt centers a gap near the baseline, so a low one asks for its depth."""
        size = _ALONE if is_alone else _INLINE
        size = max(1, min(size, math.floor(size * (room - 4) / formula_size(latex, size)[0])))
        width, above, below = formula_size(latex, size)
        metrics, gap = QFontMetricsF(theme().font(_TEXT)), QTextImageFormat()
        is_deep, lift = is_alone or below > metrics.descent() + _OVERHANG, metrics.xHeight() / 2
        if is_deep and not is_alone:  # a gap lower than its line would hang from the top, like a superscript
            below = max(below, metrics.ascent() - lift - _OVERHANG)
        gap.setName(_GAP)
        gap.setFont(theme().font(_TEXT))
        gap.setWidth(math.ceil(width))
        gap.setHeight(math.ceil(2 * max(below, above - lift) + lift if is_deep else above))
        if is_deep:
            gap.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
        self.formulas.append((cursor.position(), latex, size))
        cursor.insertImage(gap)
