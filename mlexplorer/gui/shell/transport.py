"""The toolbar: the player's buttons, its speed and the status line."""

import math

from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QFrame, QWidget

from mlexplorer.core.randomness import LARGEST_SEED
from mlexplorer.core.wording import short
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.runtime.trainer import Pacer
from mlexplorer.gui.shell.status import Status, status_parts
from mlexplorer.gui.widgets.basic import Slider, button, column, label, row
from mlexplorer.gui.widgets.theme import theme

SPEEDS = 1, 2, 4, 8, 15, 30, 60, 120, 250, 500, 1_000, 2_500, math.inf
_PAUSE = "❚❚ Pause"
_FLAT_OUT = 10_000
"""What the last notch counts as, when the nearest is looked for."""


class Transport(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setProperty("role", "toolbar")
        self.reset = button("↺ Reset", session.reset, "Start again with the same seed.")
        self.new_seed = button(
            "New seed", self.draw_new_seed, "Start again with another start and order of batches, on the same rows."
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
        self._row = layout
        self._pacer = Pacer()
        self._paced: object = None
        self._paced_model, self._own_notch = "", -1
        self.restyle()
        session.framed.connect(self._follow)
        self._follow()

    @property
    def steps_per_second(self) -> float:
        return SPEEDS[self.speed.value()]

    def add_beside_status(self, widget: QWidget) -> None:
        """For what must stay in reach while presenting."""
        self._row.insertWidget(self._row.indexOf(self.status) + 1, widget)

    def restyle(self) -> None:
        widest = QFontMetricsF(theme().font(14, True)).horizontalAdvance(_PAUSE)
        self.play.setFixedWidth(round(widest) + theme().px(32))
        self.speed.setFixedWidth(theme().px(120))

    def draw_new_seed(self) -> None:
        self.session.reset((self.session.experiment.seed + 1) % (LARGEST_SEED + 1))

    def set_speed(self, steps_per_second: float) -> None:
        """The nearest notch."""
        wanted = min(steps_per_second, _FLAT_OUT)
        distances = [abs(math.log(min(speed, _FLAT_OUT) / wanted)) for speed in SPEEDS]
        notch = distances.index(min(distances))
        self.speed.show_value(notch, len(SPEEDS) - 1)
        self._use_speed()

    def _use_speed(self) -> None:
        speed = self.steps_per_second
        self.speed_name.setText("Speed: flat out" if math.isinf(speed) else f"Speed: {short(speed)}/s")
        self.session.set_speed(speed)

    def _follow(self) -> None:
        frame = self.session.frame
        snapshot = frame.snapshot
        if frame.binding != self._paced and not snapshot.stage.obstacle:
            self._paced = frame.binding
            self._follow_pace(snapshot.learner.name, snapshot.stage.pace)
        text = _PAUSE if frame.playing else "▶ Play"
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
