"""The classes in a list, each with its score and a bar for its probability."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from mlexplorer.core.arrays import Array
from mlexplorer.core.model import Classifier
from mlexplorer.core.wording import number
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.widgets.painting import LEFT, RIGHT, draw_marker, draw_text
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.pictures.picture_path import Answer
from mlexplorer.scenes.scores.predictions import class_bar

_LINE, _NUMBER = 18, 50


def shown_classes(probabilities: Array, room: int) -> list[int]:
    """The likeliest that fit, in their usual order."""
    return sorted(np.argsort(-probabilities, kind="stable")[: max(room, 1)].tolist())


def draw_classes(painter: QPainter, box: QRectF, snapshot: Snapshot, answer: Answer) -> None:
    look, px, names = theme(), theme().px, snapshot.table.classes
    has_chances = isinstance(snapshot.model, Classifier) and snapshot.model.has_probabilities
    classes = shown_classes(answer.probabilities, int((box.height() - px(_LINE)) // px(15)))
    height = min((box.height() - px(_LINE)) / len(classes), px(30))
    size = 13 if height >= px(19) else 12
    widest = max(QFontMetricsF(look.font(size, True)).horizontalAdvance(names[k]) for k in classes)
    left = box.left() + min(px(22) + widest, box.width() / (3.6 if answer.sums else 2))
    heads = ("w·x", "+ b", "= score") if answer.sums else ()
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
        wins = k == answer.predicted
        if wins:
            painter.fillRect(line.adjusted(-3, 0, 2, 0), QColor(look.accent_wash))
        draw_marker(painter, QPointF(line.left() + 6, line.center().y()), k)
        name = QRectF(line.left() + 16, line.top(), left - line.left() - 14, height)
        draw_text(painter, name, names[k], look.text, LEFT, size, wins)
        if k in answer.sums:
            values = *answer.sums[k], sum(answer.sums[k])
            for j, x in columns.items():
                cell, is_score = QRectF(x, line.top(), px(_NUMBER), height), j == len(values) - 1
                text = f"{values[j]:z.2f}" if abs(values[j]) < 100 else number(values[j], 3)
                draw_text(painter, cell, text, look.text if is_score else look.muted, RIGHT, size, wins and is_score)
        bar = QRectF(chance, line.top() + 2, box.right() - chance, height - 4)
        share, text = class_bar(answer.probabilities[k] if has_chances else None, wins)
        painter.fillRect(bar.adjusted(0, 0, -bar.width() * (1 - share), 0), faded(look.class_color(k), 0.5))
        if has_chances and answer.unaltered is not None and answer.unaltered[k] >= 0.02:
            painter.setPen(look.pen(look.text, 1, 0.6, dashed=True))
            painter.setBrush(QColor(0, 0, 0, 0))
            painter.drawRect(bar.adjusted(0, 0, -bar.width() * (1 - answer.unaltered[k]), 0))
        draw_text(painter, QRectF(chance + 3, line.top(), bar.width() - 6, height), text, look.text, RIGHT, size, wins)
