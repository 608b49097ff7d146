"""The words that speak most strongly for each class."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from mlexplorer.core.model import Linear
from mlexplorer.core.wording import number
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import PaintedView
from mlexplorer.gui.widgets.browsing import Pager
from mlexplorer.gui.widgets.painting import CENTER, RIGHT, draw_marker, draw_text
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.pictures.class_weights import WordList, strongest_words
from mlexplorer.scenes.pictures.examples import input_of_kind
from mlexplorer.scenes.scene import READABLE, Scene

_LINE, _NARROWEST, _GAP = 20, 125, 10


class WordsView(PaintedView):
    name, title, rank = "words", "Strongest words", 23
    summary = "The words that speak most strongly for each class."
    is_tall = True
    scene: list[WordList] | None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.pager = Pager()
        self.tools.addWidget(self.pager)
        self.pager.turned.connect(self._turn)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Linear) and input_of_kind(snapshot.problem, "text") is not None

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(strongest_words, (), 2 * READABLE)

    def draw(self, snapshot: Snapshot, scene: list[WordList]) -> None:
        super().draw(snapshot, scene)
        self._turn()

    def resizeEvent(self, event: object) -> None:
        self._turn()

    def page(self) -> list[tuple[WordList, QRectF]]:
        """The lists that fit, side by side, in more than one tier if need be."""
        px, lists = theme().px, self.scene[self.pager.first :] if self.scene else []
        across, height = (
            max(1, min(len(lists), int(self.room.width() / px(_NARROWEST)))),
            int(self.room.height()) - px(_LINE),
        )
        tiers = max(1, min(math.ceil(len(lists) / across), height // px(6 * _LINE)))
        width, tall = (self.room.width() + _GAP) / across, height / tiers
        return [
            (words, QRectF(index % across * width, index // across * tall, width - _GAP, tall))
            for index, words in enumerate(lists[: across * tiers])
        ]

    def paint(self, painter: QPainter) -> None:
        assert self.scene
        look, line = theme(), theme().px(_LINE)
        largest = max((abs(words.weights[0]) for words in self.scene if words.words), default=0)
        for words, box in self.page() if largest else ():
            _draw_list(painter, box, words, largest)
        if largest:
            note = "Each word's weight in the score."
            draw_text(painter, QRectF(0, self.room.height() - line, self.room.width(), line), note, look.muted, size=12)
        else:
            draw_text(painter, self.room, "Every weight is 0. Press Play.", look.muted, CENTER)

    def _turn(self) -> None:
        self.pager.show_page(len(self.page()), len(self.scene) if self.scene else 0)
        self.update()


def _draw_list(painter: QPainter, box: QRectF, words: WordList, largest: float) -> None:
    look, px, k = theme(), theme().px, words.class_index
    line = QRectF(box.left(), box.top(), box.width(), px(_LINE))
    if k is not None:
        draw_marker(painter, QPointF(line.left() + 6, line.center().y()), k)
    draw_text(painter, line.adjusted(3 if k is None else 16, 0, 0, 0), words.title, look.text, bold=True)
    fitting = max(0, int(box.height() // px(_LINE)) - 1)
    for word, weight in zip(words.words[:fitting], words.weights[:fitting].tolist(), strict=True):
        line.translate(0, px(_LINE))
        bar = QRectF(line.left(), line.top() + 1, line.width() * abs(weight) / largest, line.height() - 2)
        painter.fillRect(bar, faded(look.sign_color(weight) if k is None else look.class_color(k), 0.25))
        draw_text(painter, line.adjusted(3, 0, -px(42), 0), word, look.text)
        draw_text(
            painter, line.adjusted(0, 0, -2, 0), number(weight, 3 if abs(weight) >= 1 else 2), look.muted, RIGHT, 12
        )
