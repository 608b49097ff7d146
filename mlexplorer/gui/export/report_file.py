"""A report as an HTML file, or printed to a PDF."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPageLayout, QPageSize, QPainter, QPdfWriter, QTextCursor, QTextDocument, QTextFormat

from mlexplorer.workspace.atomic import replacing

_FOOT, _KEPT = 30, 170
"""Room for the page's number, and for a short table under a heading."""


def save_report(path: Path, page: str) -> None:
    content = _printed(page) if path.suffix.lower() == ".pdf" else page.encode(errors="replace")
    with replacing(path) as file:
        file.write(content)


def _printed(page: str) -> bytes:
    buffer, document = QBuffer(), QTextDocument()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    document.setHtml(page)
    writer = QPdfWriter(buffer)
    writer.setTitle(document.metaInformation(QTextDocument.MetaInformation.DocumentTitle))
    writer.setCreator("mlexplorer")
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(16, 16, 16, 16), QPageLayout.Unit.Millimeter)
    document.documentLayout().setPaintDevice(writer)
    width, height = writer.width(), writer.height() - _FOOT
    document.setPageSize(QSizeF(width, height))
    _keep_headings_with_their_text(document)
    with QPainter(writer) as painter:
        for index in range(count := document.pageCount()):
            if index:
                writer.newPage()
            painter.save()
            painter.translate(0, -index * height)
            document.drawContents(painter, QRectF(0, index * height, width, height))
            painter.restore()
            painter.drawText(QRectF(0, height, width, _FOOT), Qt.AlignmentFlag.AlignCenter, f"{index + 1} of {count}")
    return bytes(buffer.data().data())


def _keep_headings_with_their_text(document: QTextDocument) -> None:
    height, block = document.pageSize().height(), document.begin()
    while block.isValid():
        look = block.blockFormat()
        if look.headingLevel() and document.documentLayout().blockBoundingRect(block).top() % height > height - _KEPT:
            look.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(block).setBlockFormat(look)
            document.setPageSize(document.pageSize())  # lays it all out anew; a partial layout loses text after a table
        block = block.next()
