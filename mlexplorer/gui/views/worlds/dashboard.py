"""Four arrow buttons, beside the loop of the last move: state, action, reward, next state."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout

from mlexplorer.core.mdp import ACTIONS, ARROWS
from mlexplorer.gui.views.worlds.controller import WorldController
from mlexplorer.gui.views.worlds.steering import Steering
from mlexplorer.gui.widgets.basic import button, row
from mlexplorer.gui.widgets.painting import CENTER, draw_arrow, draw_text
from mlexplorer.gui.widgets.theme import theme

_KEY_PLACES = (0, 1), (1, 2), (1, 1), (1, 0)
_KEY, _GAP = 25, 13


class Dashboard(Steering):
    def __init__(self, controller: WorldController) -> None:
        super().__init__(controller, "Steering")
        keys, size = QGridLayout(), theme().px(_KEY)
        keys.setSpacing(2)
        for action, place in enumerate(_KEY_PLACES):
            key = button(
                ARROWS[action], partial(controller.steer, action), f"Move {ACTIONS[action]}, as the arrow key does."
            )
            key.setAccessibleName(f"Drive {ACTIONS[action]}")
            key.setStyleSheet("QPushButton { padding: 0 }")
            key.setFixedSize(size, size)
            keys.addWidget(key, *place)
        self.setLayout(row(keys, None))
        self.setFixedHeight(2 * size + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.controller.drive:
            return
        look, stations = theme(), self.controller.drive.stations()
        left, gap = look.px(3 * _KEY + 12), look.px(_GAP)
        width = min((self.width() - left - 1 + gap) / len(stations) - gap, look.px(110))
        boxes = [QRectF(left + i * (width + gap), 1, width, self.height() - look.px(13)) for i in range(len(stations))]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for box, (name, value) in zip(boxes, stations, strict=True):
                is_sum = box is boxes[-1]
                painter.setPen(look.pen(look.accent if self.hasFocus() and not is_sum else look.border))
                painter.setBrush(QColor(look.accent_wash) if is_sum else Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(box, 5, 5)
                half, size = box.height() / 2, 14 if width >= look.px(72) else 12
                draw_text(painter, box.adjusted(0, 2, 0, -half), name, look.muted, CENTER, size - 2)
                draw_text(painter, box.adjusted(0, half - 2, 0, 0), value, look.text, CENTER, size, bold=True)
            for box in boxes[:-2]:
                start = QPointF(box.right() + 1, box.center().y())
                draw_arrow(painter, start, start + QPointF(gap - 2, 0), look.muted, 1)
            first, last, low = boxes[0].center().x(), boxes[-2].center().x(), self.height() - 1.5
            painter.setPen(look.pen(look.muted))
            painter.drawPolyline([QPointF(last, boxes[0].bottom()), QPointF(last, low), QPointF(first, low)])
            draw_arrow(painter, QPointF(first, low), QPointF(first, boxes[0].bottom()), look.muted, 1)
