"""A recurrent network's state after each character of the prompt, and how much gradient gets back to each."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from mlexplorer.core.capabilities.language import STATE, Writes
from mlexplorer.core.wording import counted, short
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.scores.curves import round_up
from mlexplorer.gui.views.sequences.prompt import PromptedView, draw_token
from mlexplorer.gui.widgets.basic import column
from mlexplorer.gui.widgets.examples import draw_frame
from mlexplorer.gui.widgets.painting import CENTER, LEFT, RIGHT, draw_cells, draw_text, shade_signed
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.scene import Scene
from mlexplorer.scenes.sequences.states import States, states

_LINE, _MARGIN = 18, 44


class StatesView(PromptedView):
    name, title, rank = "states", "State along the text", 1
    summary = "What the network remembers after each character."
    is_main = is_tall = True
    scene: States

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setLayout(column(self.field, None, self.note))

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Writes) and STATE in snapshot.model.probes

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(states, (self.focus.asking,))

    def draw(self, snapshot: Snapshot, scene: Any) -> None:
        super().draw(snapshot, scene)
        self.say(self.scene.remark)

    def paint(self, painter: QPainter) -> None:
        scene, look, px, box = self.scene, theme(), theme().px, self.between()
        line, units = QRectF(box.left(), box.top(), box.width(), px(_LINE)), scene.values.shape[1]
        draw_text(painter, line, f"h after each character: {counted(units, 'unit')}", look.muted, LEFT, 12)
        largest = max(1.0, float(np.abs(scene.values).max()))
        key = QRectF(line.right() - px(84), line.top() + px(5), px(60), px(8))
        draw_cells(painter, key, shade_signed(np.linspace(-1, 1, 21)[None]))
        for side, sign in (-px(32), "−"), (key.width() - px(4), "+"):
            end = QRectF(key.left() + side, line.top(), px(34), line.height())
            draw_text(painter, end, f"{sign}{short(largest, 2)}", look.muted, CENTER, 11)
        share = 1 if scene.gradients is None else 0.58
        picture = QRectF(box.left() + px(_MARGIN), line.bottom() + 2, box.width() - px(_MARGIN), 0)
        picture.setHeight(max(1, share * box.height() - px(2 * _LINE + 4)))
        draw_cells(painter, picture, shade_signed(scene.values.T / largest))
        draw_frame(painter, picture, look.border)
        for top, text in (picture.top(), "unit 1"), (picture.bottom() - px(12), f"{units}"):
            draw_text(painter, QRectF(box.left(), top, px(_MARGIN - 5), px(12)), text, look.muted, RIGHT, 11)
        width = picture.width() / len(scene.names)
        for place, name in enumerate(scene.names if width > 5 else ()):
            below = QRectF(picture.left() + place * width, picture.bottom() + 2, width, px(_LINE))
            draw_token(painter, below, name, look.text, min(16, 1.3 * width / look.text_scale), True)
        line.moveTop(picture.bottom() + px(_LINE + 4))
        if scene.gradients is not None:
            words = f"Gradient of −ln p({scene.likeliest}) at each h, as a share of the last"
            draw_text(painter, line, words, look.muted, LEFT, 12)
            self._paint_gradients(
                painter,
                QRectF(
                    picture.left(),
                    line.bottom() + px(14),
                    picture.width(),
                    max(1, box.bottom() - line.bottom() - px(20)),
                ),
            )

    def _paint_gradients(self, painter: QPainter, box: QRectF) -> None:
        look, px, gradients = theme(), theme().px, self.scene.gradients
        assert gradients is not None
        top, width = round_up(float(gradients.max())), box.width() / len(gradients)
        for value in 0, top / 2, top:
            y = box.bottom() - box.height() * value / top
            painter.fillRect(QRectF(box.left(), y, box.width(), 1), QColor(look.border))
            draw_text(painter, QRectF(0, y - px(6), box.left() - px(12), px(12)), short(value), look.muted, RIGHT, 11)
        for place, value in enumerate(gradients.tolist()):
            height, thickness = box.height() * value / top, min(0.7 * width, px(36))
            bar = QRectF(box.left() + (place + 0.5) * width - thickness / 2, box.bottom() - height, thickness, height)
            painter.fillRect(bar, QColor(look.model))
            if place % math.ceil(px(46) / width) == 0:
                above = QRectF(bar.center().x() - px(30), bar.top() - px(14), px(60), px(14))
                draw_text(painter, above, short(value, 2), look.text, CENTER, 11)
