"""Type a sentence, and see its histogram and each word's pull on each class."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLineEdit

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.model import Classifier, Regressor
from mlexplorer.core.wording import counted, listed, number, short
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import PaintedView
from mlexplorer.gui.widgets.basic import ElidedLabel, column, tooltip
from mlexplorer.gui.widgets.browsing import row_buttons, row_caption
from mlexplorer.gui.widgets.painting import CENTER, RIGHT, draw_marker, draw_text
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.pictures.examples import input_of_kind
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.scenes.scores.predictions import class_bar
from mlexplorer.scenes.text.sentence import Sentence, encoder_of, sentence, text_of

_LINE, _WORD, _COUNT, _NARROWEST = 19, 105, 85, 80


class SentenceView(PaintedView):
    name, title, rank = "sentence", "Try a sentence", 2
    summary = "Type a sentence, and see each word's pull on each class."
    is_main = is_tall = uses_query = True
    scene: Sentence

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.field = QLineEdit(placeholderText="Type a sentence of your own", clearButtonEnabled=True)
        self.field.setAccessibleName("Sentence")
        self.field.setToolTip(tooltip("Type any text, and the model classifies it as you go."))
        self.status, self.note = ElidedLabel(muted=True), ElidedLabel(muted=True)
        self.setLayout(column(self.field, self.status, None, self.note, spacing=0))
        for step in row_buttons(session, "text"):
            self.tools.addWidget(step)
        self._typed: Query | None = None
        self.field.textEdited.connect(self._ask)
        self.field.returnPressed.connect(self.field.clearFocus)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        predicts = isinstance(snapshot.model, Classifier | Regressor)
        return predicts and input_of_kind(snapshot.problem, "text") is not None

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(sentence, (self.focus.query,), READABLE)

    def draw(self, snapshot: Snapshot, scene: Sentence) -> None:
        super().draw(snapshot, scene)
        if self.focus.query is not self._typed:
            self._typed = self.focus.query
            self.field.setText(" ".join(text_of(snapshot, self._typed).split()))
            self.field.setCursorPosition(0)
        which = "your text" if scene.query.changed else row_caption(snapshot.table, scene.query)
        unknown = f"not in the vocabulary: {listed(scene.unknown, most=12)}" if scene.unknown else ""
        self.status.setText(" · ".join(filter(None, (which, unknown))))
        if scene.scores is None:
            self.note.setText("A word's pull is what the prediction loses when that word's x is set to 0.")
        else:
            self.note.setText("A word's pull is its x times its weight.")

    def shown_words(self) -> Indices:
        """The strongest that fit, in the order of the text."""
        scene = self.scene
        other_lines = 2 if scene.scores is None else 4  # heading and prediction; bias and score
        room = (self.note.y() - self.status.geometry().bottom()) // theme().px(_LINE) - other_lines
        if len(scene.words) > room:
            room -= 1  # for a line that sums up the rest
        strength = np.nan_to_num(np.abs(scene.pulls)).max(axis=1, initial=0)
        return np.sort(np.lexsort((-scene.counts, -strength))[: max(0, room)])

    def shown_columns(self) -> dict[int, QRectF]:
        """The likeliest classes that fit, each with its cell in the heading."""
        px, left = theme().px, theme().px(_WORD + _COUNT + 12)
        fit = max(1, (self.width() - left) // px(_NARROWEST))
        shown = np.sort(np.argsort(-self.scene.prediction, kind="stable")[:fit]).tolist()
        width, top = min((self.width() - left) / len(shown), px(200)), self.status.geometry().bottom() + 1
        return {k: QRectF(left + j * width, top, width - 8, px(_LINE)) for j, k in enumerate(shown)}

    @property
    def magnification(self) -> float:
        """Its lines stand between widgets, which do not grow."""
        return 1.0

    def paint(self, painter: QPainter) -> None:
        scene, look, px, words = self.scene, theme(), theme().px, self.shown_words()
        largest = float(np.nan_to_num(np.abs(scene.pulls)).max(initial=0)) or 1.0
        self._draw_heading(painter)
        for line, j in enumerate(words.tolist(), 1):
            cell = self._name(painter, line, scene.words[j], look.text).translated(px(_WORD), 0)
            cell.setWidth(px(_COUNT))
            bar = cell.adjusted(0, 2, -cell.width() * (1 - scene.counts[j] / max(scene.counts.max(), 3)), -2)
            painter.fillRect(bar, faded(look.muted, 0.25))
            draw_text(painter, cell.adjusted(4, 0, 0, 0), str(scene.counts[j]), look.text, size=12)
            if scene.x[j] != scene.counts[j]:
                draw_text(painter, cell.adjusted(0, 0, -3, 0), short(scene.x[j], 3), look.muted, RIGHT, 12)
            self._draw_numbers(painter, line, scene.pulls[j], largest)
        line, hidden = len(words) + 1, len(scene.words) - len(words)
        if scene.scores is not None and scene.bias is not None:
            rest = scene.scores - scene.bias - scene.pulls[words].sum(axis=0)
            alone = len(self.snapshot.table.features.inputs) == 1
            sums = [(counted(hidden, "more word") if alone else "all the rest", rest)] if hidden or not alone else []
            for name, values in *sums, ("+ bias", scene.bias), ("= score", scene.scores):
                self._name(painter, line, name, look.muted)
                self._draw_numbers(painter, line, values)
                line += 1
        elif hidden:
            self._name(painter, line, counted(hidden, "more word"), look.muted)
            line += 1
        self._draw_prediction(painter, line)

    def _name(self, painter: QPainter, line: int, name: str, color: str, bold: bool = False) -> QRectF:
        px = theme().px
        cell = QRectF(2, self.status.geometry().bottom() + 1 + line * px(_LINE), px(_WORD) - 4, px(_LINE))
        draw_text(painter, cell, name, color, bold=bold)
        return cell

    def _draw_heading(self, painter: QPainter) -> None:
        scene, look, px = self.scene, theme(), theme().px
        cell = self._name(painter, 0, "word", look.muted).translated(px(_WORD), 0)
        cell.setWidth(px(_COUNT))
        is_weighted = encoder_of(self.snapshot).idf is not None
        draw_text(painter, cell, "count" if is_weighted else "count x", look.muted)
        if is_weighted:
            draw_text(painter, cell.adjusted(0, 0, -3, 0), "x", look.muted, RIGHT)
        for k, cell in self.shown_columns().items():
            if scene.predicted is not None:
                draw_marker(painter, QPointF(cell.left() + 6, cell.center().y()), k)
            draw_text(painter, cell.adjusted(15, 0, 0, 0), scene.columns[k], look.text, bold=k == scene.predicted)
        painter.fillRect(QRectF(0, cell.bottom() - 1, cell.right(), 1), faded(look.border, 1))

    def _draw_numbers(self, painter: QPainter, line: int, values: Array, largest: float | None = None) -> None:
        look, px = theme(), theme().px
        for k, head in self.shown_columns().items():
            if not np.isfinite(values[k]):
                continue
            cell = head.translated(0, line * px(_LINE))
            if largest:
                half = (cell.width() - px(46)) / 2
                bar = QRectF(cell.left() + half, cell.top() + 3, half * values[k] / largest, cell.height() - 6)
                painter.fillRect(bar.normalized(), faded(look.sign_color(values[k]), 0.85))
                painter.fillRect(QRectF(cell.left() + half, cell.top(), 1, cell.height()), faded(look.border, 1))
            text = f"{values[k]:+z.2f}" if abs(values[k]) < 1_000 else number(values[k], 3)
            draw_text(painter, cell, text, look.text, RIGHT, 12)

    def _draw_prediction(self, painter: QPainter, line: int) -> None:
        scene, look, model = self.scene, theme(), self.snapshot.model
        is_chance = isinstance(model, Classifier) and model.has_probabilities
        self._name(painter, line, "probability" if is_chance else "prediction", look.text, bold=True)
        for k, head in self.shown_columns().items():
            cell, value = head.translated(0, line * look.px(_LINE)).adjusted(0, 1, 0, 0), float(scene.prediction[k])
            if scene.predicted is None:
                draw_text(painter, cell, number(value), look.text, RIGHT, bold=True)
                continue
            share, text = class_bar(value if is_chance else None, k == scene.predicted)
            painter.fillRect(cell, faded(look.grid, 1))
            painter.fillRect(cell.adjusted(0, 0, -cell.width() * (1 - share), 0), faded(look.class_color(k), 0.45))
            draw_text(painter, cell, text, look.text, CENTER, bold=k == scene.predicted)

    def _ask(self, text: str) -> None:
        name, query = encoder_of(self.snapshot).column, self.focus.query
        self._typed = Query(query.row, {**query.changed, name: np.array([text], dtype=object)})
        self.focus.set(query=self._typed)
