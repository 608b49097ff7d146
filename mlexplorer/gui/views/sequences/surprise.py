"""Each character of a text, colored by how much it surprised the model."""

import unicodedata
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter

from mlexplorer.core.wording import number, short
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.sequences.prompt import PromptedView, draw_token
from mlexplorer.gui.widgets.basic import column
from mlexplorer.gui.widgets.painting import LEFT, RIGHT, draw_cells, draw_text, font, shade
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.scene import Scene
from mlexplorer.scenes.sequences.surprise import Passage, Surprise, surprise

_LINE, _SIZE, _DARKEST, _STRENGTH, _PERIOD = 23, 14, 6, 0.75, 0.2


class SurpriseView(PromptedView):
    name, title, rank = "surprise", "Surprise", 7
    summary = "A text, colored by how much each character surprised the model."
    shows_prompt = True
    scene: Surprise

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cells: list[tuple[QRectF, str, float]] = []
        self._pointed = ""
        self.setMouseTracking(True)
        self.setLayout(column(self.field, None, self.note))

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(surprise, (self.focus.asking,), _PERIOD)

    def draw(self, snapshot: Snapshot, scene: Any) -> None:
        super().draw(snapshot, scene)
        self.say(self.scene.remark)

    def paint(self, painter: QPainter) -> None:
        scene, look, px = self.scene, theme(), theme().px
        box = self.between()
        line, self.cells = QRectF(box.left(), box.top(), box.width(), px(18)), []
        key = QRectF(line.right() - px(76), line.top() + px(5), px(60), px(8))
        draw_cells(painter, key, shade(np.linspace(0, 1, 20)[None], look.model, _STRENGTH))
        draw_text(painter, line.adjusted(0, 0, -px(80), 0), "−ln p:  0", look.muted, RIGHT, 11)
        draw_text(painter, line, str(_DARKEST), look.muted, RIGHT, 11)
        mean = f"the prompt: mean {number(scene.prompt.surprises.mean(), 3)}" if scene.prompt.names else "no prompt"
        draw_text(painter, line.adjusted(0, 0, -px(135), 0), self._pointed or mean, look.muted, LEFT, 12)
        upper = QRectF(box.left(), line.bottom(), box.width(), max(px(_LINE), box.height() / 2))
        line.moveTop(self._flow(upper, [scene.prompt]))
        if line.bottom() + px(_LINE) <= box.bottom():
            draw_text(painter, line, f"{scene.part} text", look.muted, LEFT, 12)
            self._flow(QRectF(box.left(), line.bottom(), box.width(), box.bottom() - line.bottom()), scene.others)
        if sum(unicodedata.bidirectional(name[0]) in ("R", "AL") for _, name, _ in self.cells) > len(self.cells) / 3:
            for cell, *_ in self.cells:
                cell.moveRight(box.left() + box.right() - cell.left())
        colors = shade(np.array([value for *_, value in self.cells]) / _DARKEST, look.model, _STRENGTH)
        for (cell, name, _), color in zip(self.cells, colors.tolist(), strict=True):
            painter.fillRect(cell, QColor.fromRgba(color))
            draw_token(painter, cell, name.replace("␣", " "), look.text, 10 if name[1:] else _SIZE)

    def _flow(self, box: QRectF, passages: list[Passage]) -> float:
        """Lays them out in lines, as far as they fit, and says where they end. A short item stays on one line."""
        px, measure = theme().px, QFontMetricsF(font(theme(), _SIZE, False)).horizontalAdvance
        x, y = box.left(), box.top()
        for names, surprises in passages:
            widths = [px(23) if name[1:] else max(px(11), measure(name) + 1) for name in names]
            for place, (name, value, width) in enumerate(zip(names, surprises.tolist(), widths, strict=True)):
                if x > box.left() and x + (width if place else sum(widths)) > box.right():
                    x, y = box.left(), y + px(_LINE)
                if y + px(_LINE) > box.bottom() + 1:
                    return y
                self.cells.append((QRectF(x, y, width, px(_LINE - 3)), name, value))
                x += width
            x += px(12)
        return y + px(_LINE)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        found = [(name, value) for cell, name, value in self.cells if cell.contains(self.point(event))]
        self._point(
            "".join(f"p({name}) = {short(np.exp(-value), 2)}, −ln p = {value:.2f}" for name, value in found[:1])
        )

    def leaveEvent(self, event: QEvent) -> None:
        self._point("")

    def _point(self, words: str) -> None:
        if words != self._pointed:
            self._pointed = words
            self.update()
