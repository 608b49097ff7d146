"""Small pictures of the built-in datasets and worlds."""

from collections import Counter

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPixmap

from mlexplorer.core.arrays import Indices, thinned
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.features import words_of
from mlexplorer.data.plain_text import is_plain_text
from mlexplorer.data.worlds import Tile, World
from mlexplorer.gui.widgets.examples import draw_frame, draw_picture
from mlexplorer.gui.widgets.painting import CENTER, blank_pixmap, draw_text
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.axes import span

_MOST_DOTS = 151


def thumbnail(dataset: Dataset, size: int) -> QPixmap:
    picture, box = blank_pixmap(size, size, 2), QRectF(0, 0, size, size)
    target = dataset.column(dataset.target) if dataset.target else None
    classes = target.values if target and target.levels else np.zeros(dataset.rows, np.intp)
    inputs = [column for column in dataset.columns if column is not target and not column.is_identifier]
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not dataset.rows:
            _draw_canvas(painter, box, len(target.levels) if target and target.levels else 1)
        elif inputs[0].kind == "image":
            _draw_pictures(painter, box, inputs[0], classes)
        elif is_plain_text(dataset):
            _draw_lines(painter, box, inputs[0])
        elif inputs[0].kind == "text":
            _draw_words(painter, box, inputs[0], classes)
        else:
            _draw_dots(painter, box, _plotted([c for c in inputs if c.kind == "number"], target), classes)
    return picture


def world_thumbnail(world: World, size: int) -> QPixmap:
    picture, look = blank_pixmap(size, size, 2), theme()
    width = (size - 1) / world.columns
    height = min((size - 1) / world.rows, 2 * width)
    top = (size - height * world.rows) / 2
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for row, column in np.ndindex(world.rows, world.columns):
            cell = QRectF(0.5 + column * width, top + row * height, width, height)
            painter.fillRect(cell, QColor(_tile_color(world.tile((row, column)))))
            draw_frame(painter, cell, look.border, 0.6)
            if (row, column) == world.start:
                painter.setBrush(QColor(look.model))
                painter.drawEllipse(cell.center(), 0.4 * width, 0.4 * width)
    return picture


def _tile_color(tile: Tile | None) -> str:
    if tile is None:
        return theme().card
    return theme().muted if tile.kind == "wall" else theme().sign_color(tile.reward)


def _plotted(numbers: list[Column], target: Column | None) -> list[Column]:
    """A number target against the column most correlated with it, or else the first two columns."""
    if not (numbers and target and target.kind == "number"):
        return numbers[:2]
    deviation = target.values - np.nanmean(target.values)
    return [max(numbers, key=lambda c: abs(np.nansum(c.values * deviation)) / (np.nanstd(c.values) or 1)), target]


def _draw_dots(painter: QPainter, box: QRectF, columns: list[Column], classes: Indices) -> None:
    if len(columns) < 2:
        return
    rows = thinned(len(classes), _MOST_DOTS if classes.any() else 90)
    x, y = (np.interp(column.values[rows], span(column.values, 0.07), (0, box.width())) for column in columns)
    painter.setPen(Qt.PenStyle.NoPen)
    for across, up, class_index in zip(x, y, classes[rows], strict=True):
        if np.isfinite(across + up):
            painter.setBrush(QColor(theme().class_color(int(class_index))))
            painter.drawEllipse(QPointF(across, box.height() - up), 1.5, 1.5)


def _draw_pictures(painter: QPainter, box: QRectF, column: Column, classes: Indices) -> None:
    """One each of four classes."""
    kinds, half = np.unique(classes), box.width() / 2
    for index, kind in enumerate(kinds[thinned(len(kinds), 4)]):
        members = np.flatnonzero(classes == kind)
        cell = QRectF(index % 2 * half, index // 2 * half, half, half).adjusted(0.5, 0.5, -0.5, -0.5)
        draw_picture(painter, cell, column.values[members[len(members) // 2]])


def _draw_words(painter: QPainter, box: QRectF, column: Column, classes: Indices) -> None:
    """For each of three classes, a short word that it uses often and the others seldom."""
    rows, kinds = thinned(len(classes), 600), np.unique(classes)[:3].tolist()
    uses = Counter((word, int(classes[row])) for row in rows for word in words_of(column.values[row]) if len(word) < 7)
    totals = Counter(word for word, _ in uses.elements())
    for line, kind in enumerate(kinds):
        telling = max(totals, key=lambda word: uses[word, kind] / (totals[word] + 4), default="")
        cell = QRectF(0, line * box.height() / len(kinds), box.width(), box.height() / len(kinds))
        draw_text(painter, cell, telling, theme().class_color(kind), CENTER, 13, bold=True)


def _draw_lines(painter: QPainter, box: QRectF, column: Column) -> None:
    for line, row in enumerate(thinned(len(column.values), 6)[1:-1]):
        cell = QRectF(0, line * box.height() / 4, box.width(), box.height() / 4)
        draw_text(painter, cell, f"{column.values[row][:20]} ", theme().accent, size=11)


def _draw_canvas(painter: QPainter, box: QRectF, brushes: int) -> None:
    """An empty frame with the strokes of a brush."""
    look, size = theme(), box.width()
    painter.setPen(look.pen(look.muted, 1, 0.7, dashed=True))
    painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), 4, 4)
    for index, level in enumerate(np.linspace(0.05, 0.97, brushes + 2)[1:-1].tolist()):
        stroke = QPainterPath(QPointF(0.2, level + 0.08) * size)
        stroke.cubicTo(*(QPointF(x, level + y) * size for x, y in ((0.4, -0.3), (0.6, 0.25), (0.8, -0.1))))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(look.class_color(index)))
        for share in np.linspace(0, 1, 8).tolist():
            painter.drawEllipse(stroke.pointAtPercent(share), 2, 2)
