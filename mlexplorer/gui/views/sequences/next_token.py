"""Type a prompt, see the chance of each next character, and draw them one at a time."""

from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from mlexplorer.core.text import MARK
from mlexplorer.core.wording import counted
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.sequences.prompt import HOTTEST, PromptedView, draw_token
from mlexplorer.gui.widgets.basic import IN_FIGURES, Slider, button, column, label, row, tooltip
from mlexplorer.gui.widgets.painting import RIGHT, draw_text
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.scenes.sequences.next_token import NextToken, next_token
from mlexplorer.workspace.csv_export import as_number

_NOTCHES, _MOST_BARS, _LINE, _FULL_BAR = 10, 12, 23, 0.4


class NextTokenView(PromptedView):
    name, title, rank = "next", "What comes next?", 4
    summary = "Type a prompt, and see the chance of each next character."
    is_main = is_tall = shows_prompt = True
    scene: NextToken

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.readout = label()
        self.draw_one = button("Draw one ▸", self._ask_for_draw, "Pick the next character by these chances.", "primary")
        self.slider = Slider("Temperature", "The scores are divided by it: at 0 the likeliest always wins.")
        self.slider.setMaximum(HOTTEST * _NOTCHES)
        self.slider.valueChanged.connect(lambda notch: self.focus.set(temperature=notch / _NOTCHES))
        self.readout.setProperty(IN_FIGURES, True)
        self.setToolTip(tooltip("Click a character to add it to the prompt."))
        self.setLayout(column(row(self.field, self.draw_one), row(self.readout, self.slider), None, self.note))
        self._rng, self._draws = np.random.default_rng(), 0
        self._ended: str | None = None
        """The prompt after which the end was drawn."""

    def bind(self, snapshot: Snapshot) -> None:
        super().bind(snapshot)
        self._ended, self._draws = None, 0

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(next_token, (self.focus.asking, self.focus.temperature), READABLE)

    def draw(self, snapshot: Snapshot, scene: Any) -> None:
        super().draw(snapshot, scene)
        self.readout.setText(f"Temperature {self.scene.temperature:.1f}")
        self.slider.show_value(round(self.focus.temperature * _NOTCHES), HOTTEST * _NOTCHES)
        self.say("It drew the end of the item. Draw again for a new one." if self._has_ended() else self.scene.remark)
        self._draw_if_ready()

    def table(self) -> list[list[str]]:
        pairs = zip(self.scene.tokens.tolist(), self.scene.chances, strict=True) if self.scene else ()
        return [["next", "probability"], *([self.model.task.name(token, True), as_number(p)] for token, p in pairs)]

    def lines(self) -> list[QRectF]:
        """One for each bar; and if there are more tokens than those, the last is for the others."""
        box = self.between(self.slider.geometry().bottom() + 6)
        count = int(np.clip(box.height() // theme().px(_LINE), 2, min(_MOST_BARS, len(self.scene.tokens))))
        height = min(box.height() / count, theme().px(_LINE + 12))
        return [QRectF(box.left(), box.top() + index * height, box.width(), height) for index in range(count)]

    def paint(self, painter: QPainter) -> None:
        scene, look, px, lines = self.scene, theme(), theme().px, self.lines()
        full = max(scene.chances[0], _FULL_BAR)
        for index, line in enumerate(lines):
            bar, chance = line.adjusted(px(46), px(3), -px(66), -px(3)), float(scene.chances[index])
            if self._is_the_rest(index, lines):
                chance = float(scene.chances[index:].sum())
                draw_text(painter, bar, counted(len(scene.tokens) - index, "other"), look.muted)
            else:
                name = self.model.task.name(int(scene.tokens[index]), is_next=True)
                draw_token(painter, QRectF(line.left(), line.top(), px(38), line.height()), name, look.text, 16, True)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(look.accent) if chance else faded(look.accent, 0))
                bar.setWidth(max(bar.width() * chance / full, 1))
                painter.drawRoundedRect(bar, 3, 3)
            draw_text(painter, line, _percent(chance), look.text, RIGHT, 14)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        lines = self.lines() if self.scene else []
        index = next((index for index, line in enumerate(lines) if line.contains(self.point(event))), None)
        if index is None or self._is_the_rest(index, lines):
            event.ignore()
        else:
            self._add(int(self.scene.tokens[index]))

    def _is_the_rest(self, index: int, lines: list[QRectF]) -> bool:
        return index == len(lines) - 1 < len(self.scene.tokens) - 1

    def _has_ended(self) -> bool:
        return self._ended == self.focus.asking.text(self.snapshot)

    def _ask_for_draw(self) -> None:
        self._draws += 1
        self._draw_if_ready()

    def _draw_if_ready(self) -> None:
        """A quick second click must wait for the chances that follow the first."""
        if self._draws and self._has_ended():
            self._ended = None
            self.field.ask("")
        scene, focus = self.scene, self.focus
        if self._draws and scene and (scene.asking, scene.temperature) == (focus.asking, focus.temperature):
            self._draws -= 1
            self._add(int(self._rng.choice(scene.tokens, p=scene.chances)))

    def _add(self, token: int) -> None:
        text, training = self.focus.asking.text(self.snapshot), self.model.task
        if token == MARK and not training.is_running:
            self._ended, self._draws = text, 0
            self.draw(self.snapshot, self.scene)
        else:
            self.field.ask(text + training.alphabet[token])


def _percent(chance: float) -> str:
    """With one decimal throughout, and never rounded to what is certain."""
    return "< 0.1%" if 0 < chance < 0.0005 else "> 99.9%" if 0.9995 < chance < 1 else f"{chance:.1%}"
