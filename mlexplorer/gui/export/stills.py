"""A widget as pixels or as vectors."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QMarginsF, QPoint
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter, QRegion
from PySide6.QtWidgets import QGraphicsView, QMainWindow, QWidget

from mlexplorer.gui.export.svg import Piece, composed, in_sight, pieces_of
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.shell.flash import Flash
from mlexplorer.gui.widgets.lettering import without_instructions
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.workspace.atomic import replacing

if TYPE_CHECKING:
    from PIL.Image import Image

SHARPNESS = 2.0
"""Pixels in a PNG for each of the window's, so that it stays sharp on a slide."""


def image_of(widget: QWidget, sharpness: float = SHARPNESS) -> QImage:
    image = QImage(widget.size() * sharpness, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(sharpness)
    image.fill(QColor(theme().card))
    with _rendering(widget, cached=sharpness == widget.devicePixelRatioF() == 1), QPainter(image) as painter:
        widget.render(painter, QPoint())
    return image


def drawing_of(widget: QWidget) -> list[Piece]:
    """Shading, pictures and clouds of very many points are pixels on screen, and are embedded as such."""
    with _rendering(widget, cached=False):
        return pieces_of(widget)


def pdf_of(widget: QWidget, title: str) -> bytes:
    """One page, of the widget's size at 96 pixels to the inch, with its fonts embedded."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("mlexplorer")
    writer.setResolution(96)
    size = QPageSize(widget.size().toSizeF() * 0.75, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    writer.setPageSize(size)
    writer.setPageMargins(QMarginsF())
    with _rendering(widget, cached=False), QPainter(writer) as painter:
        painter.fillRect(widget.rect(), QColor(theme().card))
        for part, corner, room in in_sight(widget):
            painter.save()
            painter.setClipRect(room)
            painter.translate(corner)
            QWidget.render(part, painter, QPoint(), QRegion(), QWidget.RenderFlag(0))
            painter.restore()
    return bytes(buffer.data().data())


def still_of(widget: QWidget, ending: str, title: str) -> Callable[[Path], None]:
    """It is taken now, on the window's thread. What is returned does the slow part, and writes the file."""
    if ending == ".svg":
        drawing = drawing_of(widget)
        return lambda path: _write(path, composed(drawing, title))
    if ending == ".pdf":
        return partial(_write, content=pdf_of(widget, title))
    return partial(save_png, image=image_of(widget))


def save_png(path: Path, image: QImage) -> None:
    """Pillow compresses without holding the interpreter, so this can run beside the window."""
    with replacing(path) as file:
        as_pillow(image).save(file, "PNG", dpi=(96 * image.devicePixelRatio(),) * 2)


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def as_pillow(image: QImage) -> "Image":
    from PIL.Image import frombytes

    rgb = image.convertToFormat(QImage.Format.Format_RGB888)
    return frombytes("RGB", (rgb.width(), rgb.height()), bytes(rgb.constBits()), "raw", "RGB", rgb.bytesPerLine())


@contextmanager
def _rendering(widget: QWidget, cached: bool) -> Iterator[None]:
    """A picture of the window is as the window is, but for passing news. Any other is a figure."""
    with ExitStack() as undo:
        if not isinstance(widget, QMainWindow):
            undo.enter_context(without_instructions())
        for news in widget.findChildren(Flash):
            if not news.isHidden():
                news.hide()
                undo.callback(news.show)
        for plot in [] if cached else widget.findChildren(Plot):
            plot.set_caching(False)
            undo.callback(plot.set_caching, True)
            undo.callback(plot.setCacheMode, plot.cacheMode())
            plot.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)  # of its background
        yield
