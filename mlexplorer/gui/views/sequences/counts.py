"""An n-gram's table as a picture, with one of its chances worked by hand."""

from typing import Any

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent

from mlexplorer.core.capabilities.language import Counts
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.sequences.prompt import PromptedView, draw_token
from mlexplorer.gui.widgets.basic import column, tooltip
from mlexplorer.gui.widgets.examples import draw_frame
from mlexplorer.gui.widgets.painting import CENTER, LEFT, draw_cells, draw_text, shade
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.scenes.sequences.counts import CountTable, count_table

_LINE, _LEAST_ROW, _LEAST_COLUMN = 16, 9.5, 12


class CountsView(PromptedView):
    name, title, rank = "counts", "Table of counts", 1
    summary = "How often each character follows each other, as a picture."
    is_main = is_tall = True
    scene: CountTable

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.chosen: tuple[str, str] | None = None
        """A context and a next token."""
        self.setToolTip(tooltip("Click a cell to see how its chance comes from its count."))
        self.setLayout(column(self.field, None, self.note))
        self._asked = ""

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Counts)

    def request(self, snapshot: Snapshot) -> Scene:
        rows = (self.room.height() - self.between().top() - theme().px(5 * _LINE)) / (_LEAST_ROW * theme().text_scale)
        columns = (self.room.width() - theme().px(70)) / theme().px(_LEAST_COLUMN)
        return Scene(count_table, (self.focus.asking, max(int(rows), 3), max(int(columns), 3)), READABLE)

    def draw(self, snapshot: Snapshot, scene: Any) -> None:
        super().draw(snapshot, scene)
        if self._asked != (asked := self.scene.contexts[self.scene.asked]):
            self._asked, self.chosen = asked, None
        self.say(f"A stronger color is likelier. {self.scene.extent}".strip())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.wants_scene.emit()

    def table(self) -> list[list[str]]:
        if not (scene := self.scene):
            return []
        rows = zip(scene.contexts, scene.counts, strict=True)
        return [["context", *scene.nexts], *([name, *(f"{count:.0f}" for count in counts)] for name, counts in rows)]

    def cell(self) -> tuple[int, int]:
        """The one that is worked: at first the likeliest after the prompt."""
        scene = self.scene
        if self.chosen and self.chosen[0] in scene.contexts and self.chosen[1] in scene.nexts:
            return scene.contexts.index(self.chosen[0]), scene.nexts.index(self.chosen[1])
        return scene.asked, int(scene.chances[scene.asked].argmax())

    def grid(self) -> QRectF:
        px, widest = theme().px, max(map(len, self.scene.contexts))
        box = self.between().adjusted(px(16 + 8 * widest), px(2 * _LINE), 0, -px(_LINE + 8))
        box.setHeight(max(1, min(box.height(), px(40) * len(self.scene.contexts))))
        return box

    def paint(self, painter: QPainter) -> None:
        scene, look, px, box = self.scene, theme(), theme().px, self.grid()
        width, height, (row, next_) = box.width() / len(scene.nexts), box.height() / len(scene.contexts), self.cell()
        draw_cells(painter, box, shade(np.sqrt(scene.chances), look.accent))
        draw_frame(painter, box, look.border)
        head = QRectF(0, self.between().top(), box.right(), px(_LINE))
        draw_text(painter, head.adjusted(px(5), 0, 0, 0), "context ↓", look.muted, LEFT, 12)
        draw_text(painter, head.adjusted(box.left(), 0, 0, 0), "next character", look.muted, CENTER, 12)
        for j, name in enumerate(scene.nexts):
            place = QRectF(box.left() + j * width, box.top() - px(_LINE), width, px(_LINE))
            draw_token(painter, place, name, look.model if j == next_ else look.text, 12, j == next_)
        for i, name in enumerate(scene.contexts):
            place, size = (
                QRectF(0, box.top() + i * height, box.left(), height),
                min(13, 1.05 * height / look.text_scale),
            )
            draw_token(painter, place, name, look.model if i == row else look.text, size, i == row)
        draw_frame(painter, QRectF(box.left(), box.top() + scene.asked * height, box.width(), height), look.model, 1)
        draw_frame(painter, QRectF(box.left() + next_ * width, box.top() + row * height, width, height), look.model, 2)
        below = QRectF(px(5), box.bottom() + px(5), box.right(), px(_LINE + 2))
        draw_text(painter, below, scene.worked(row, next_), look.text, LEFT, 14, True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, scene = self.point(event), self.scene
        if scene and (box := self.grid()).adjusted(0, 0, -0.01, -0.01).contains(point):
            row = int((point.y() - box.top()) / box.height() * len(scene.contexts))
            self.chosen = (
                scene.contexts[row],
                scene.nexts[int((point.x() - box.left()) / box.width() * len(scene.nexts))],
            )
            self.update()
        else:
            event.ignore()
