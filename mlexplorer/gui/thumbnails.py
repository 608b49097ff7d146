"""Small pictures of the built-in datasets."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from mlexplorer.core.arrays import thinned
from mlexplorer.data.dataset import Dataset
from mlexplorer.gui.painting import blank_pixmap
from mlexplorer.gui.theme import theme
from mlexplorer.scenes.axes import span

_MOST_DOTS = 151


def thumbnail(dataset: Dataset, size: int) -> QPixmap:
    """Its first two number columns in the colors of its classes, or its first against a number target."""
    picture = blank_pixmap(size, size, 2)
    target = dataset.column(dataset.target) if dataset.target else None
    numbers = [column for column in dataset.columns if column.kind == "number" and column is not target]
    if target and target.kind == "number":
        numbers = [*numbers[:1], target]
    if len(numbers) < 2:
        return picture
    rows = thinned(dataset.rows, _MOST_DOTS if len(numbers) == 2 and target and target.levels else 70)
    x, y = (np.interp(column.values[rows], span(column.values, 0.07), (0, size)) for column in numbers[:2])
    classes = target.values[rows] if target and target.levels else np.zeros(len(rows), int)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for across, up, class_index in zip(x, y, classes, strict=True):
            if np.isfinite(across + up):
                painter.setBrush(QColor(theme().class_color(int(class_index))))
                painter.drawEllipse(QPointF(across, size - up), 1.5, 1.5)
    return picture
