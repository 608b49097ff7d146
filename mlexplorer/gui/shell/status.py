"""The line on how the run is doing: its step, its state and its main score."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlexplorer.core.capabilities.differentiable import Parametric
from mlexplorer.core.scores import F1
from mlexplorer.core.wording import short
from mlexplorer.engine.measures import measure_of
from mlexplorer.engine.problem import TRAIN, VALIDATION
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.runtime.trainer import Frame
from mlexplorer.gui.widgets.painting import draw_text
from mlexplorer.gui.widgets.theme import theme

Parts = list[tuple[str, bool]]
"""Pieces of text, each with whether it is bold. The first two tell the progress, and any others the score."""


def status_parts(frame: Frame) -> Parts:
    return [*_progress(frame), *_score(frame.snapshot)]


def _progress(frame: Frame) -> Parts:
    snapshot, outcome = frame.snapshot, frame.snapshot.outcome
    if snapshot.horizon == 0 and outcome and outcome.is_end:
        return [("Fitted", True), (" · nothing to iterate", False)]
    has_batches = snapshot.stage.steps_per_epoch > 1 and isinstance(snapshot.model, Parametric)
    of = f" of {snapshot.horizon:,}" if snapshot.clock < snapshot.horizon else ""
    epoch = f" · epoch {snapshot.epoch:,.1f}" if has_batches else ""
    # In a race the clock goes on after this run has ended, and is then no count of its own, such as its k.
    title = (
        snapshot.learner.step_title(snapshot.step) if snapshot.step == snapshot.clock else f"Step {snapshot.clock:,}"
    )
    return [(title, True), (f"{of}{epoch} · {_state(frame)}", False)]


def _state(frame: Frame) -> str:
    snapshot, outcome = frame.snapshot, frame.snapshot.outcome
    if frame.playing and len(snapshot.runners) > 1:
        return "racing"
    if not outcome:
        return "playing" if frame.playing else "training" if frame.has_goal else "paused"
    return "finished" if outcome.status == "converged" and snapshot.learner.refits else outcome.status


def _score(snapshot: Snapshot) -> Parts:
    part = VALIDATION if VALIDATION in snapshot.scores else TRAIN
    scores = snapshot.scores.get(part, {})
    measures = [measure for measure in snapshot.model.measures() if measure.key in scores]
    if not measures:
        return []
    headline = next((measure for measure in measures if measure.key in ("accuracy", "r2")), measures[0])
    if F1.key in scores:
        headline = measure_of(snapshot.table, F1.key)
    name = f"{part} {headline.label}" if isinstance(snapshot.problem, TableProblem) else headline.label
    at = [(f" at threshold {short(snapshot.threshold.value, 3)}", False)] if snapshot.threshold else []
    return [(f" · {name} ", False), (headline.show(scores[headline.key]), True), *at]


class Status(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._parts: Parts = []
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def text(self) -> str:
        return "".join(text for text, _ in self._parts)

    def sizeHint(self) -> QSize:
        return QSize(100, 20)

    def show_parts(self, parts: Parts) -> None:
        if parts != self._parts:
            self._parts = parts
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """The score moves to a second line where one is too short."""
        look, progress, score = theme(), self._parts[:2], self._parts[2:]
        with QPainter(self) as painter:
            painter.setFont(look.font(14, True))
            fits = painter.fontMetrics().horizontalAdvance(self.text()) + look.px(40) < self.width()
            lines = [self._parts] if fits or not score else [progress, score]
            for index, parts in enumerate(lines):
                box = QRectF(0, index * self.height() / len(lines), self.width(), self.height() / len(lines))
                for text, bold in parts:
                    text = text.removeprefix(" · ") if box.left() == 0 else text
                    draw_text(painter, box, text, look.text if bold else look.muted, size=14 if bold else 13, bold=bold)
                    box.setLeft(box.left() + painter.fontMetrics().horizontalAdvance(text))
