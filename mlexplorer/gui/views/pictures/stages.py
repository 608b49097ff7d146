"""From the vector to the probabilities."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mlexplorer.core.arrays import Values
from mlexplorer.core.wording import short, subscript
from mlexplorer.data.features import ColorHistogram, Pixels
from mlexplorer.data.features.extracted import Extracted
from mlexplorer.data.features.images import OrientedGradients
from mlexplorer.data.pictures import stacked
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.views.pictures.class_bars import draw_classes
from mlexplorer.gui.widgets.examples import draw_color_bars, draw_frame, draw_picture, picture_image
from mlexplorer.gui.widgets.painting import draw_arrow, draw_text
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.numerics.oriented_gradients import DIRECTIONS
from mlexplorer.scenes.pictures.alteration import Spot
from mlexplorer.scenes.pictures.picture_path import PicturePath

_LINE, _ARROW, _MOST_LAYERS = 18, 22, 2


class Stages(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.shown: tuple[Snapshot, PicturePath] | None = None
        self.feature: int | None = None
        """The one that is pointed at, here or in the picture."""
        self.setAccessibleName("From the vector to the probabilities")
        self.setMouseTracking(True)

    def show_path(self, shown: tuple[Snapshot, PicturePath] | None) -> None:
        self.shown = shown
        self.update()

    def point_at_pixel(self, spot: Spot | None) -> None:
        self.feature = None
        if spot and self.shown and isinstance(encoder := self.shown[1].encoder, Pixels):
            height, width, channels = encoder.shape
            across, down = min(int(spot[0] * width), width - 1), min(int(spot[1] * height), height - 1)
            self.feature = (down * width + across) * channels
        self.update()

    def band(self) -> QRectF:
        """Where the vector is drawn."""
        px, encoder = theme().px, self.shown[1].encoder if self.shown else None
        height = min(self.height() / (5 if isinstance(encoder, ColorHistogram) else 13), px(90))
        height = self.height() / 2.8 if isinstance(encoder, OrientedGradients) else height
        return QRectF(px(_ARROW), px(_LINE), self.width() - px(_ARROW) - 2, height)

    def vector_caption(self) -> str:
        assert self.shown
        snapshot, path = self.shown
        if (j := self.feature) is not None and j < len(path.x):
            return f"{path.encoder.names[j]} = {short(path.raw[j])}, so x{subscript(j + 1)} = {short(path.x[j], 3)}"
        scaled = ", then scaled" if snapshot.table.features.space.is_scaled else ""
        if isinstance(path.encoder, ColorHistogram):
            bins = "colors" if path.encoder.shape[2] == 3 else "shades"
            return f"x: the share of each of {len(path.x):,} {bins}{scaled}"
        if isinstance(path.encoder, OrientedGradients):
            cells = "×".join(map(str, path.encoder.cells))
            return f"x: {DIRECTIONS} directions in {cells} cells{scaled}"
        if isinstance(path.encoder, Extracted):
            return f"x: the {len(path.x):,} values of a network's last layer{scaled}"
        height, width, channels = path.encoder.shape
        shape = f"{height}×{width}×3" if channels == 3 else f"{height}×{width}"
        return f"x: {shape} = {len(path.x):,} numbers in a row{scaled}"

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        band, at = self.band(), event.position()
        is_in_a_row = self.shown and not isinstance(self.shown[1].encoder, OrientedGradients)
        count = len(self.shown[1].x) if self.shown and is_in_a_row and band.contains(at) else 0
        self.feature = int((at.x() - band.left()) / band.width() * count) if count else None
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.point_at_pixel(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.shown:
            return
        (snapshot, path), look, px, band = self.shown, theme(), theme().px, self.band()
        with QPainter(self) as painter:
            draw_text(
                painter, QRectF(band.left(), 0, band.width(), px(_LINE)), self.vector_caption(), look.muted, size=12
            )
            self._draw_vector(painter, band, path)
            top = band.bottom()
            for depth, units in enumerate(path.hidden[:_MOST_LAYERS], 1):
                more = ", and more layers" if depth == _MOST_LAYERS and len(path.hidden) > depth else ""
                text = f"h{subscript(depth)}: {len(units):,} hidden units{more}"
                draw_text(painter, QRectF(band.left(), top, band.width(), px(_LINE)), text, look.muted, size=12)
                strip = QRectF(band.left(), top + px(_LINE), band.width(), px(12))
                _draw_strip(painter, strip, (units / max(np.abs(units).max(), 1))[None, :, None])
                top = strip.bottom()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_arrow(
                painter, QPointF(2, band.center().y()), QPointF(band.left() - 3, band.center().y()), look.muted, 1.2
            )
            down = band.left() + 6
            draw_arrow(painter, QPointF(down, top + 4), QPointF(down, top + px(_LINE) + 2), look.muted, 1.2)
            draw_classes(
                painter, QRectF(band.left(), top + 4, band.width(), self.height() - top - 4), snapshot, path.answer
            )

    def _draw_vector(self, painter: QPainter, band: QRectF, path: PicturePath) -> None:
        if isinstance(path.encoder, ColorHistogram):
            draw_color_bars(painter, band, path.raw / path.raw.max(), path.encoder.colors)
        elif isinstance(path.encoder, OrientedGradients):
            draw_picture(painter, band, stacked(255 * path.encoder.drawn(path.raw / (path.raw.max() or 1)))[0])
            return
        elif isinstance(path.encoder, Extracted):
            _draw_strip(painter, band, (path.raw / (np.abs(path.raw).max() or 1))[None, :, None])
        else:
            _draw_strip(
                painter, band, path.raw.round().clip(0, 255).astype(np.uint8).reshape(1, -1, path.encoder.shape[2])
            )
        if self.feature is not None:
            width = band.width() / len(path.x)
            mark = QRectF(band.left() + self.feature * width, band.top(), width, band.height())
            draw_frame(painter, mark, theme().model, 2)


def _draw_strip(painter: QPainter, box: QRectF, values: Values) -> None:
    painter.drawImage(box, picture_image(values))
    draw_frame(painter, box, theme().border)
