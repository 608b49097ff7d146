"""The units that dropout switches off in the coming step, for each of its first rows."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from mlexplorer.core.arrays import Indices, thinned
from mlexplorer.core.capabilities.differentiable import Dropped, DropsUnits
from mlexplorer.core.wording import percent, short
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import PaintedView
from mlexplorer.gui.widgets.basic import button
from mlexplorer.gui.widgets.painting import CENTER, RIGHT, draw_text, shade_signed
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.descent.signals import dropped_units
from mlexplorer.scenes.scene import Scene

_LINE, _MARGIN, _SIDES, _MOST_ROWS, _FIRST_RATE = 18, 66, (14, 34), 10, 0.3


class DropoutView(PaintedView):
    name, title, rank = "dropout", "Dropped units", 37
    summary = "The units that are switched off in the coming step."
    scene: tuple[Indices, tuple[Dropped, ...]]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.switch = button("", self._switch, "Dropout can change in the middle of a run.", "quiet")
        self.tools.addWidget(self.switch)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        model = snapshot.model
        return isinstance(model, DropsUnits) and model.depth > 0 and model.rate_setting in snapshot.learner.controls()

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(dropped_units, period=0.3)

    @property
    def _rate(self) -> float:
        return float(getattr(self.snapshot.learner, DropsUnits.rate_setting))

    def draw(self, snapshot: Snapshot, scene: object) -> None:
        super().draw(snapshot, scene)
        self.switch.setText("Turn off" if self._rate else "Turn on")
        self.switch.setAccessibleName(self.switch.text())

    def _switch(self) -> None:
        self.session.set_setting(DropsUnits.rate_setting, 0.0 if self._rate else _FIRST_RATE)

    def paint(self, painter: QPainter) -> None:
        (rows, layers), look, room, line = self.scene, theme(), self.room, theme().px(_LINE)
        if not layers:
            draw_text(painter, room, "Dropout is 0, so no unit is dropped.", look.muted, CENTER)
            return
        said = f"× is 0 in the coming step; the rest are divided by {short(1 - self._rate, 2)}. Scoring drops none."
        draw_text(painter, QRectF(0, room.bottom() - line, room.width(), line), said, look.muted, size=11)
        shown = layers[: max(1, int((room.height() - line) // (line + 2 * look.px(_SIDES[0]))))]
        height = (room.height() - line) / len(shown)
        for place, layer in enumerate(shown):
            self._paint_layer(painter, QRectF(0, place * height, room.width(), height), rows, layer)

    def _paint_layer(self, painter: QPainter, box: QRectF, rows: Indices, layer: Dropped) -> None:
        look, line, margin, total = theme(), theme().px(_LINE), theme().px(_MARGIN), layer.kept.shape[1]
        side = (box.height() - line) / max(min(len(rows), _MOST_ROWS), 1)
        side = max(min(side, look.px(_SIDES[1])), look.px(_SIDES[0]))
        units = max(1, min(total, int((box.width() - margin) // side)))
        count = max(1, min(len(rows), _MOST_ROWS, int((box.height() - line + 0.01) // side)))
        title = f"Layer {layer.layer}: {percent(round(1 - layer.kept.mean(), 2))} dropped"
        title += f" ({units} of its {total:,} units are drawn)" * (units < total)
        draw_text(painter, QRectF(0, box.top(), box.width(), line), title, look.text, size=12)
        picked = thinned(total, units)
        values, kept = np.nan_to_num(layer.activations[:count, picked]), layer.kept[:count, picked]
        colors, crosses = shade_signed(values / (np.abs(values).max() or 1), 0.8), list[QLineF]()
        for down in range(count):
            top = box.top() + line + down * side
            draw_text(painter, QRectF(0, top, margin - 5, side), f"row {rows[down] + 1:,}", look.muted, RIGHT, 11)
            for across in range(units):
                cell, is_kept = QRectF(margin + across * side, top, side - 2, side - 2), kept[down, across]
                painter.fillRect(cell.adjusted(-0.5, -0.5, 0.5, 0.5), QColor(look.border))
                painter.fillRect(cell, QColor(int(colors[down, across]) if is_kept else look.card))
                if not is_kept:
                    mark = cell.adjusted(2, 2, -2, -2)
                    crosses += QLineF(mark.topLeft(), mark.bottomRight()), QLineF(mark.topRight(), mark.bottomLeft())
        painter.setPen(look.pen(look.model, 1.5))
        painter.drawLines(crosses)
