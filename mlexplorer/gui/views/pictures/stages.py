"""From the vector to the probabilities."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mlexplorer.core.arrays import Array, Values
from mlexplorer.core.model import Classifier
from mlexplorer.core.wording import number, short, subscript
from mlexplorer.data.features import ColorHistogram, Pixels
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.widgets.examples import draw_color_bars, draw_frame, picture_image
from mlexplorer.gui.widgets.painting import LEFT, RIGHT, draw_arrow, draw_marker, draw_text
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.pictures.alteration import Spot
from mlexplorer.scenes.pictures.picture_path import PicturePath
from mlexplorer.scenes.scores.predictions import class_bar

_LINE, _ARROW, _NUMBER, _MOST_LAYERS = 18, 22, 50, 2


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
        px, is_histogram = theme().px, self.shown and isinstance(self.shown[1].encoder, ColorHistogram)
        height = min(self.height() / (5 if is_histogram else 13), px(90))
        return QRectF(px(_ARROW), px(_LINE), self.width() - px(_ARROW) - 2, height)

    def vector_caption(self) -> str:
        assert self.shown
        snapshot, path = self.shown
        if (j := self.feature) is not None and j < len(path.x):
            return f"{path.encoder.names[j]} = {short(path.raw[j])}, so x{subscript(j + 1)} = {short(path.x[j], 3)}"
        scaled = ", then scaled" if snapshot.table.features.space.is_scaled else ""
        if isinstance(path.encoder, ColorHistogram):
            return f"x: the share of each of {len(path.x):,} colors{scaled}"
        height, width, channels = path.encoder.shape
        shape = f"{height}×{width}×3" if channels == 3 else f"{height}×{width}"
        return f"x: {shape} = {len(path.x):,} numbers in a row{scaled}"

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        band, at = self.band(), event.position()
        count = len(self.shown[1].x) if self.shown and band.contains(at) else 0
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
            _draw_classes(painter, QRectF(band.left(), top + 4, band.width(), self.height() - top - 4), snapshot, path)

    def _draw_vector(self, painter: QPainter, band: QRectF, path: PicturePath) -> None:
        if isinstance(path.encoder, ColorHistogram):
            draw_color_bars(painter, band, path.raw / path.raw.max(), path.encoder.colors)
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


def shown_classes(probabilities: Array, room: int) -> list[int]:
    """The likeliest that fit, in their usual order."""
    return sorted(np.argsort(-probabilities, kind="stable")[: max(room, 1)].tolist())


def _draw_classes(painter: QPainter, box: QRectF, snapshot: Snapshot, path: PicturePath) -> None:
    look, px, names = theme(), theme().px, snapshot.table.classes
    has_chances = isinstance(snapshot.model, Classifier) and snapshot.model.has_probabilities
    classes = shown_classes(path.probabilities, int((box.height() - px(_LINE)) // px(15)))
    height = min((box.height() - px(_LINE)) / len(classes), px(30))
    size = 13 if height >= px(19) else 12
    widest = max(QFontMetricsF(look.font(size, True)).horizontalAdvance(names[k]) for k in classes)
    left = box.left() + min(px(22) + widest, box.width() / 3.6)
    heads = ("w·x", "+ b", "= score") if path.sums else ()
    skipped = 0 if box.right() - left - px(_NUMBER) * len(heads) >= px(62) else 2  # then only the score fits
    columns = {j: left + (j - skipped) * px(_NUMBER) for j in range(skipped, len(heads))}
    chance = left + len(columns) * px(_NUMBER) + px(10)

    for j, x in columns.items():
        head = "w·x + b" if skipped else heads[j]
        draw_text(painter, QRectF(x - 8, box.top(), px(_NUMBER) + 8, px(_LINE)), head, look.muted, RIGHT, 12)
    head = "probability" if has_chances else "prediction"
    if len(classes) < len(names):
        head += f" (top {len(classes)})"
    draw_text(painter, QRectF(chance, box.top(), box.right() - chance + 2, px(_LINE)), head, look.muted, LEFT, 12)
    for index, k in enumerate(classes):
        line = QRectF(box.left(), box.top() + px(_LINE) + index * height, box.width(), height)
        wins = k == path.predicted
        if wins:
            painter.fillRect(line.adjusted(-3, 0, 2, 0), QColor(look.accent_wash))
        draw_marker(painter, QPointF(line.left() + 6, line.center().y()), k)
        name = QRectF(line.left() + 16, line.top(), left - line.left() - 14, height)
        draw_text(painter, name, names[k], look.text, LEFT, size, wins)
        if k in path.sums:
            values = *path.sums[k], sum(path.sums[k])
            for j, x in columns.items():
                cell, is_score = QRectF(x, line.top(), px(_NUMBER), height), j == len(values) - 1
                text = f"{values[j]:z.2f}" if abs(values[j]) < 100 else number(values[j], 3)
                draw_text(painter, cell, text, look.text if is_score else look.muted, RIGHT, size, wins and is_score)
        bar = QRectF(chance, line.top() + 2, box.right() - chance, height - 4)
        share, text = class_bar(path.probabilities[k] if has_chances else None, wins)
        painter.fillRect(bar.adjusted(0, 0, -bar.width() * (1 - share), 0), faded(look.class_color(k), 0.5))
        if has_chances and path.unaltered is not None and path.unaltered[k] >= 0.02:
            painter.setPen(look.pen(look.text, 1, 0.6, dashed=True))
            painter.setBrush(QColor(0, 0, 0, 0))
            painter.drawRect(bar.adjusted(0, 0, -bar.width() * (1 - path.unaltered[k]), 0))
        draw_text(painter, QRectF(chance + 3, line.top(), bar.width() - 6, height), text, look.text, RIGHT, size, wins)
