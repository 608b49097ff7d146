"""A widget as pixels or as vectors."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QGraphicsView, QMainWindow, QWidget

from mlexplorer.gui.export.svg import Piece, composed, pieces_of
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.shell.flash import Flash
from mlexplorer.gui.shell.pane import Pane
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
    with _posed(widget, cached=sharpness == widget.devicePixelRatioF() == 1), QPainter(image) as painter:
        widget.render(painter, QPoint())
    return image


def drawing_of(widget: QWidget) -> list[Piece]:
    """Shading, pictures and clouds of very many points are pixels on screen, and are embedded as such."""
    with _posed(widget, cached=False):
        return pieces_of(widget)


def save_png(path: Path, image: QImage) -> None:
    """Pillow compresses without holding the interpreter, so this can run beside the window."""
    with replacing(path) as file:
        as_pillow(image).save(file, "PNG", dpi=(96 * image.devicePixelRatio(),) * 2)


def save_svg(path: Path, drawing: list[Piece], title: str) -> None:
    with replacing(path) as file:
        file.write(composed(drawing, title))


def as_pillow(image: QImage) -> "Image":
    from PIL.Image import frombytes

    rgb = image.convertToFormat(QImage.Format.Format_RGB888)
    return frombytes("RGB", (rgb.width(), rgb.height()), bytes(rgb.constBits()), "raw", "RGB", rgb.bytesPerLine())


@contextmanager
def _posed(widget: QWidget, cached: bool) -> Iterator[None]:
    """A picture of views goes without the buttons that float on them. One of the window is as the window is."""
    plots = widget.findChildren(Plot)
    panes = [widget] if isinstance(widget, Pane) else widget.findChildren(Pane)
    buttons = [*(pane.enlarge for pane in panes), *(plot.home_button for plot in plots)]
    with ExitStack() as undo:
        for button in widget.findChildren(Flash) if isinstance(widget, QMainWindow) else buttons:
            if not button.isHidden():
                policy = button.sizePolicy()
                policy.setRetainSizeWhenHidden(True)
                button.setSizePolicy(policy)
                button.hide()
                undo.callback(button.show)
        for plot in [] if cached else plots:
            plot.set_caching(False)
            undo.callback(plot.set_caching, True)
            undo.callback(plot.setCacheMode, plot.cacheMode())
            plot.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)  # of its background
        yield
