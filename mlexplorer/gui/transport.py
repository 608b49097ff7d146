"""The player's buttons, its speed, and a line on how the run is doing."""

import math

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from mlexplorer.core.differentiable import Parametric
from mlexplorer.core.randomness import LARGEST_SEED
from mlexplorer.core.wording import short
from mlexplorer.engine.problem import TRAIN, VALIDATION
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.painting import draw_text
from mlexplorer.gui.session import Session
from mlexplorer.gui.theme import theme
from mlexplorer.gui.trainer import Frame, Pacer
from mlexplorer.gui.widgets import Slider, button, column, label, row

SPEEDS = 1, 2, 4, 8, 15, 30, 60, 120, 250, 500, 1_000, 2_500, math.inf


class Transport(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setProperty("role", "toolbar")
        self.reset = button("↺ Reset", session.reset, "Start again with the same seed.")
        self.new_seed = button(
            "New seed", self.draw_new_seed, "Start again with another split, start and order of batches."
        )
        self.back = button("◂ Back", session.step_back, "Go back one step (Left).")
        self.play = button("▶ Play", session.toggle, "Play or pause (Space).", "primary")
        self.step = button("Step ▸", session.step_forward, "Take one step (Right).")
        self.speed, self.speed_name = Slider("Speed", "Steps per second, from one to flat out."), label("", "muted")
        self.speed.valueChanged.connect(self._use_speed)
        self.status, self.extras = Status(), row(spacing=8)
        speed = column(self.speed_name, self.speed, spacing=0)
        layout = row(
            self.reset, self.new_seed, self.back, self.play, self.step, speed, self.status, self.extras, spacing=8
        )
        layout.insertSpacing(5, 8)
        layout.insertSpacing(7, 8)
        layout.setContentsMargins(14, 4, 14, 8)
        self.setLayout(layout)
        self._pacer = Pacer()
        self._paced: object = None
        self._paced_model, self._own_notch = "", -1
        self.restyle()
        session.framed.connect(self._follow)
        self._follow()

    def restyle(self) -> None:
        self.play.setFixedWidth(theme().px(96))
        self.speed.setFixedWidth(theme().px(120))

    def draw_new_seed(self) -> None:
        self.session.reset((self.session.experiment.seed + 1) % (LARGEST_SEED + 1))

    def set_speed(self, steps_per_second: float) -> None:
        """The nearest notch."""
        notches = [math.log(min(speed, 1e4)) for speed in SPEEDS]
        notch = min(range(len(SPEEDS)), key=lambda i: abs(notches[i] - math.log(min(steps_per_second, 1e4))))
        self.speed.show_value(notch, len(SPEEDS) - 1)
        self._use_speed()

    def _use_speed(self) -> None:
        speed = SPEEDS[self.speed.value()]
        self.speed_name.setText("Speed: flat out" if math.isinf(speed) else f"Speed: {short(speed)}/s")
        self.session.set_speed(speed)

    def _follow(self) -> None:
        frame = self.session.frame
        snapshot = frame.snapshot
        if frame.binding != self._paced and not snapshot.stage.obstacle:
            self._paced = frame.binding
            self._follow_pace(snapshot.learner.name, snapshot.stage.pace)
        text = "❚❚ Pause" if frame.playing else "▶ Play"
        if text != self.play.text():
            self.play.setText(text)
            self.play.setAccessibleName(text.split()[1])
        if self._pacer.is_due(frame):
            self.status.show_parts(status_parts(frame))

    def _follow_pace(self, model: str, pace: float) -> None:
        """Each model has a speed at which it is worth watching. One set by hand holds until the model changes."""
        if model != self._paced_model or self.speed.value() == self._own_notch:
            self.set_speed(pace)
            self._paced_model, self._own_notch = model, self.speed.value()


def status_parts(frame: Frame) -> list[tuple[str, bool]]:
    """Each with whether it is bold."""
    snapshot, outcome = frame.snapshot, frame.snapshot.outcome
    state: str = outcome.status if outcome else "playing" if frame.playing else "paused"
    state = "racing" if frame.playing and len(snapshot.runners) > 1 else state
    state = "finished" if state == "converged" and snapshot.learner.refits else state
    has_batches = snapshot.stage.steps_per_epoch > 1 and isinstance(snapshot.model, Parametric)
    if snapshot.horizon == 0 and outcome and outcome.status != "waiting":
        parts = [("Fitted", True), (" · nothing to iterate", False)]
    else:
        of = f" of {snapshot.horizon:,}" * (snapshot.clock < snapshot.horizon)
        epoch = f" · epoch {snapshot.epoch:,.1f}" * has_batches
        parts = [
            (f"{snapshot.learner.step_name.capitalize()} {snapshot.clock:,}", True),
            (f"{of}{epoch} · {state}", False),
        ]
    part = VALIDATION if VALIDATION in snapshot.scores else TRAIN
    scores = snapshot.scores.get(part, {})
    measures = [measure for measure in snapshot.model.measures() if measure.key in scores]
    headline = next(
        (measure for measure in measures if measure.key in ("accuracy", "r2")), measures[0] if measures else None
    )
    if headline:
        of_rows = f"{part} " * isinstance(snapshot.problem, TableProblem)
        parts += [(f" · {of_rows}{headline.label} ", False), (headline.show(scores[headline.key]), True)]
    return parts


class Status(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._parts: list[tuple[str, bool]] = []
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def text(self) -> str:
        return "".join(text for text, _ in self._parts)

    def sizeHint(self) -> QSize:
        return QSize(100, 20)

    def show_parts(self, parts: list[tuple[str, bool]]) -> None:
        if parts != self._parts:
            self._parts = parts
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """The score moves to a second line where one is too short."""
        with QPainter(self) as painter:
            painter.setFont(theme().font(14, True))
            one_line = painter.fontMetrics().horizontalAdvance(self.text()) + theme().px(40) < self.width()
            lines = [self._parts] if one_line or len(self._parts) < 3 else [self._parts[:2], self._parts[2:]]
            for index, parts in enumerate(lines):
                box = QRectF(0, index * self.height() / len(lines), self.width(), self.height() / len(lines))
                for text, bold in parts:
                    text = text.removeprefix(" · ") if box.left() == 0 else text
                    draw_text(
                        painter, box, text, theme().text if bold else theme().muted, size=14 if bold else 13, bold=bold
                    )
                    box.setLeft(box.left() + painter.fontMetrics().horizontalAdvance(text))
