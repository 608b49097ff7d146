"""Draws a lesson's text. The words go in as plain text and the formulas as pictures, so nothing is read as HTML."""

import math
from collections.abc import Iterable

from PySide6.QtCore import QPointF, QSize, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QImage,
    QPainter,
    QPaintEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlexplorer.gui.painting import draw_formula, formula_size
from mlexplorer.gui.theme import theme
from mlexplorer.workspace.lessons.markup import drawn, formulas_in, paragraphs

_TEXT, _INLINE, _ALONE = 15, 16, 20


def typeset_ahead(texts: Iterable[str]) -> None:
    """For the training thread, where the views' formulas are typeset too."""
    for text in texts:
        for latex in formulas_in(text):
            drawn(latex)


class Prose(QWidget):
    def __init__(self, text: str = "") -> None:
        super().__init__()
        self._text = ""
        self._documents: dict[tuple[int, str, float], QTextDocument] = {}
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setText(text)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        self._text, self._documents = text, {}
        self.setAccessibleName(text.replace("**", ""))
        self.updateGeometry()
        self.update()

    def document(self, width: int) -> QTextDocument:
        key = width, theme().text, theme().text_scale
        if key not in self._documents:
            self._documents = dict([*self._documents.items()][-3:]) | {key: self._laid_out(max(width, 20))}
        return self._documents[key]

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self.document(width).size().height())

    def sizeHint(self) -> QSize:
        return QSize(theme().px(100), theme().px(18))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.document(self.width()).drawContents(painter)

    def _laid_out(self, width: int) -> QTextDocument:
        document = QTextDocument(documentMargin=0, defaultFont=theme().font(_TEXT), undoRedoEnabled=False)
        cursor = QTextCursor(document)
        for index, spans in enumerate(paragraphs(self._text)):
            block, is_alone = QTextBlockFormat(), [span.kind for span in spans] == ["formula"]
            is_item = bool(spans) and spans[0].text.startswith("• ")
            hang = QFontMetricsF(theme().font(_TEXT)).horizontalAdvance("• ") * is_item
            block.setTopMargin(theme().px(3 if is_item else 8) * bool(index))
            block.setLeftMargin(hang)
            block.setTextIndent(-hang)
            block.setAlignment(Qt.AlignmentFlag.AlignHCenter if is_alone else Qt.AlignmentFlag.AlignLeft)
            cursor.insertBlock(block) if index else cursor.setBlockFormat(block)
            for span in spans:
                if span.kind == "formula" and drawn(span.text):
                    cursor.insertImage(self._formula(document, span.text, _ALONE if is_alone else _INLINE, width))
                    continue
                look = QTextCharFormat()
                look.setFont(theme().font(_TEXT, span.kind == "bold"))
                look.setForeground(QColor(theme().text))
                cursor.insertText(f"${span.text}$" if span.kind == "formula" else span.text, look)
        document.setTextWidth(width)
        return document

    def _formula(self, document: QTextDocument, latex: str, size: float, room: int) -> QTextImageFormat:
        size = max(1, min(size, math.floor(size * (room - 4) / formula_size(latex, size)[0])))
        width, above, below = formula_size(latex, size)
        # Qt hangs a centered picture with this much more of it above the baseline than below.
        lift = QFontMetricsF(theme().font(_TEXT)).xHeight() / 2
        below = max(below, above - lift)
        ratio = self.devicePixelRatioF()
        box = QSize(math.ceil(width), math.ceil(2 * below + lift))
        picture = QImage(box * ratio, QImage.Format.Format_ARGB32_Premultiplied)
        picture.setDevicePixelRatio(ratio)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            draw_formula(painter, QPointF(0, below + lift), latex, size, theme().text)
        name, image = f"formula:{document.characterCount()}", QTextImageFormat()
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
        image.setName(name)
        image.setFont(theme().font(_TEXT))
        image.setWidth(box.width())
        image.setHeight(box.height())
        image.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
        return image
