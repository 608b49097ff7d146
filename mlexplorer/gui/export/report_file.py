"""A report as an HTML file, or printed to a PDF."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF
from PySide6.QtGui import QPageLayout, QPageSize, QPdfWriter, QTextDocument

from mlexplorer.workspace.atomic import replacing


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
    document.setPageSize(QSizeF(writer.width(), writer.height()))
    document.print_(writer)
    return bytes(buffer.data().data())
