"""Python in color, with line numbers and marked lines."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QTextEdit, QWidget

from mlexplorer.gui.widgets.theme import theme

_INDENT = " " * 4


class CodeText(QTextEdit):
    def __init__(self, name: str, is_editable: bool = False) -> None:
        super().__init__(readOnly=not is_editable)
        self.setAccessibleName(name)
        self.setAcceptRichText(False)
        self.setFrameShape(QTextEdit.Shape.NoFrame)
        self.numbers: Sequence[int | None] | None = None
        """For each line, if they do not simply count from 1."""
        self.marked: list[int] = []
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self._font = QFont(family)
        self._font.setPixelSize(size := theme().px(12))
        self.setStyleSheet(f'QTextEdit {{ font-family: "{family}"; font-size: {size}px; }}')
        self._gutter, self._colors = _Gutter(self), _Colors(self)
        self.setViewportMargins(theme().px(30), 0, 0, 0)
        self.verticalScrollBar().valueChanged.connect(self._gutter.update)
        self.document().documentLayout().update.connect(self._gutter.update)
        self.textChanged.connect(self._colors.follow)

    def show_code(self, source: str) -> None:
        """To be read. A line that is too long goes on under its own beginning, so that the indents still tell."""
        self.setPlainText(source)
        cursor, letter = QTextCursor(self.document()), QFontMetricsF(self._font).horizontalAdvance(" ")
        cursor.beginEditBlock()
        for line in source.split("\n"):
            shape, hanging = QTextBlockFormat(), letter * (len(line) - len(line.lstrip()) + 2)
            shape.setLeftMargin(hanging)
            shape.setTextIndent(-hanging)
            cursor.setBlockFormat(shape)
            cursor.movePosition(QTextCursor.MoveOperation.NextBlock)
        cursor.endEditBlock()

    def top_of(self, line: int) -> int:
        """In the document, in pixels."""
        document = self.document()
        return round(document.documentLayout().blockBoundingRect(document.findBlockByNumber(line)).top())

    def mark(self, lines: Iterable[int], color: str) -> None:
        """Lines are counted from 0."""
        self.marked, tint, selections = sorted(lines), QColor(color), []
        tint.setAlphaF(0.16)
        for line in self.marked:
            selection, letters = QTextEdit.ExtraSelection(), QTextCharFormat()
            letters.setBackground(tint)
            letters.setProperty(QTextFormat.Property.FullWidthSelection, True)
            cursor = QTextCursor(self.document().findBlockByNumber(line))
            cursor.movePosition(QTextCursor.MoveOperation.NextBlock, QTextCursor.MoveMode.KeepAnchor)
            selection.cursor, selection.format = cursor, letters
            selections.append(selection)
        self.setExtraSelections(selections)

    def go_to(self, line: int) -> None:
        self.setTextCursor(QTextCursor(self.document().findBlockByNumber(min(line, self.document().blockCount() - 1))))
        self.ensureCursorVisible()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._gutter.setGeometry(0, self.viewport().y(), theme().px(30), self.viewport().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self.isReadOnly():
            return False  # Space and the arrows stay with the player
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cursor = self.textCursor()
        before = cursor.block().text()[: cursor.positionInBlock()]
        if not self.isReadOnly() and event.key() == Qt.Key.Key_Tab and not cursor.hasSelection():
            self.insertPlainText(_INDENT)
        elif not self.isReadOnly() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            indent = before[: len(before) - len(before.lstrip(" "))] + _INDENT * before.rstrip().endswith(":")
            self.insertPlainText(f"\n{indent}")
            self.ensureCursorVisible()
        else:
            super().keyPressEvent(event)


class _Gutter(QWidget):
    def __init__(self, text: CodeText) -> None:
        super().__init__(text)
        self._text = text

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self._text
        with QPainter(self) as painter:
            painter.setFont(theme().font(11))
            painter.setPen(QColor(theme().muted))
            for line in range(text.cursorForPosition(QPoint(0, 0)).blockNumber(), text.document().blockCount()):
                if (top := text.top_of(line) - text.verticalScrollBar().value()) > self.height():
                    break
                number = line + 1 if text.numbers is None else text.numbers[line] if line < len(text.numbers) else None
                box = QRectF(0, top, self.width() - 5, text.fontMetrics().height())
                painter.drawText(box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, str(number or ""))


class _Colors(QSyntaxHighlighter):
    """The whole text is read at once, since a string may span lines."""

    def __init__(self, text: CodeText) -> None:
        super().__init__(text.document())
        self._read = ""
        self._spans: dict[int, list[tuple[int, int, QTextCharFormat]]] = {}

    def follow(self) -> None:
        from pygments.lexers.python import PythonLexer
        from pygments.token import Token

        if (source := self.document().toPlainText()) == self._read:
            return
        look, self._read, self._spans = theme(), source, defaultdict(list)
        colors = {Token.Keyword: look.positive, Token.Operator.Word: look.positive, Token.String: look.validation}
        colors |= {Token.Number: look.model, Token.Comment: look.muted}
        colors |= {Token.Name.Function: look.accent, Token.Name.Class: look.accent}
        line = column = 0
        for _, token, words in PythonLexer().get_tokens_unprocessed(source):
            letters = QTextCharFormat()
            if color := next((color for kind, color in colors.items() if token in kind), None):
                letters.setForeground(QColor(color))
                letters.setFontWeight(QFont.Weight.Bold if token in Token.Name else QFont.Weight.Normal)
            for index, part in enumerate(words.split("\n")):
                line, column = (line + 1, 0) if index else (line, column)
                length = len(part.encode("utf-16-le", "replace")) // 2  # as Qt counts
                self._spans[line] += [(column, length, letters)] if color else []
                column += length
        self.rehighlight()

    def highlightBlock(self, text: str) -> None:
        for span in self._spans.get(self.currentBlock().blockNumber(), []):
            self.setFormat(*span)
