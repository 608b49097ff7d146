"""The learning loop, walked through phase by phase."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter

from mlexplorer.core.capabilities.differentiable import Parametric, Phase
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import PaintedView
from mlexplorer.gui.widgets.basic import button
from mlexplorer.gui.widgets.lettering import lettered
from mlexplorer.gui.widgets.painting import CENTER, draw_arrow, draw_formula, draw_text, formula_size
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.descent.loop import loop
from mlexplorer.scenes.scene import READABLE, Scene

_GRADIENT, _PHASES = 4, 6


class LoopView(PaintedView):
    name, title, rank = "loop", "The learning loop", 31
    summary = "Predict, score, take the gradient, update: one phase at a time."
    is_tall = True
    scene: tuple[Phase, ...] | None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.next_phase = button(
            "Next phase ▸", self._walk, "Walk round the loop. After the update, the step is taken.", "quiet"
        )
        self.tools.addWidget(self.next_phase)
        self.focus.changed.connect(self.update)
        self._paused_by = 0

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Parametric)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(loop, period=READABLE)

    def draw(self, snapshot: Snapshot, scene: tuple[Phase, ...]) -> None:
        super().draw(snapshot, scene)
        frame = self.session.frame
        if frame.playing and frame.orders_done >= self._paused_by:
            self.focus.set(phase=None)

    def release(self) -> None:
        self.focus.set(phase=None)

    def box(self, index: int) -> QRectF:
        """Along the top from left to right, and back along the bottom."""
        gap, floor = theme().px(20), self.room.height() - theme().px(36)
        width, height = (self.room.width() - 2 * gap - 4) / 3, min((floor - gap) / 2, theme().px(150))
        across, down = (index, 0) if index < 3 else (5 - index, 1)
        return QRectF(
            2 + across * (width + gap), 2 + (floor - 2 * height - gap) / 2 + down * (height + gap), width, height
        )

    def paint(self, painter: QPainter) -> None:
        assert self.scene
        look, current = theme(), self.focus.phase
        known = (_GRADIENT - 1 if self.focus.hides_answers else _PHASES) if current is None else current
        for index, phase in enumerate(self.scene):
            box, after = self.box(index), self.box((index + 1) % _PHASES)
            way = after.center() - box.center()
            edge = QPointF(box.width() / 2 * _sign(way.x()), box.height() / 2 * _sign(way.y()))
            draw_arrow(
                painter, box.center() + edge, after.center() - edge, look.model if index == current else look.muted
            )
            self._paint_phase(painter, box, phase, index == current, is_known=index <= known)
        text = "Press Next phase to walk through one step." if current is None else self.scene[current].explanation
        painter.setFont(look.font(13))
        painter.setPen(look.muted if current is None else look.text)
        painter.drawText(
            QRectF(0, self.room.height() - look.px(34), self.room.width(), look.px(34)),
            CENTER | Qt.TextFlag.TextWordWrap,
            lettered(text),
        )

    def _paint_phase(self, painter: QPainter, box: QRectF, phase: Phase, is_current: bool, is_known: bool) -> None:
        look, line = theme(), min(theme().px(19), box.height() / 4.6)
        painter.setPen(look.pen(look.accent if is_current else look.border, 2 if is_current else 1))
        painter.setBrush(QColor(look.accent_wash if is_current else look.card))
        painter.drawRoundedRect(box, 7, 7)
        inner = box.adjusted(4, (box.height() - 4.5 * line) / 2, -4, 0)
        size = min(13, line / look.text_scale - 2)
        if min(size, inner.width()) < 3:  # no type is that small
            return
        heading = QRectF(inner.left(), inner.top(), inner.width(), line)
        draw_text(
            painter,
            heading,
            phase.title,
            look.text,
            CENTER,
            _fitted(phase.title, 0.85 * inner.width(), size + 1)[1],
            bold=True,
        )
        width, above, below = formula_size(phase.latex, 16)
        fit = min(1.0, inner.width() / width, 1.5 * line / (above + below))
        baseline = QPointF(inner.center().x() - fit * width / 2, inner.top() + 1.75 * line + fit * (above - below) / 2)
        draw_formula(painter, baseline, phase.latex, 16 * fit, look.text)
        for index, text in enumerate(phase.lines if is_known else ("?",)):
            place = QRectF(inner.left(), inner.top() + (2.5 + index) * line, inner.width(), line)
            fitted, fitted_size = _fitted(text, place.width(), size - 1)
            draw_text(painter, place, fitted, look.model if is_known else look.muted, CENTER, fitted_size)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._go_to(next((i for i in range(_PHASES) if self.box(i).contains(self.point(event))), None))

    def _walk(self) -> None:
        phase = self.focus.phase
        if phase == _PHASES - 1:
            self.session.step_forward()
        self._go_to(0 if phase is None else (phase + 1) % _PHASES)

    def _go_to(self, phase: int | None) -> None:
        self.session.pause()
        self._paused_by = self.session.trainer.orders_sent
        self.focus.set(phase=phase)


def _fitted(text: str, width: float, size: float) -> tuple[str, float]:
    """Smaller type first, then a shorter name. A number is never cut."""
    name, _, value = text.rpartition(": ")
    smallest = 9 if name else 6
    while size > smallest and QFontMetricsF(theme().font(size)).horizontalAdvance(text) > width:
        size -= 1
    metrics = QFontMetricsF(theme().font(size))
    name = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, width - metrics.horizontalAdvance(f": {value}"))
    return f"{name}: {value}" if name else value, size


def _sign(value: float) -> int:
    """0 within a pixel."""
    return (value > 1) - (value < -1)
