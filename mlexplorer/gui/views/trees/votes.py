"""The trees' votes at the query, a mark for each. Pointing at one draws that tree over the data."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.ensembles import Bagged
from mlexplorer.core.wording import counted, number, percent, short
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import PaintedView
from mlexplorer.gui.widgets.basic import label, tooltip
from mlexplorer.gui.widgets.painting import CENTER, LEFT, RIGHT, draw_marker, draw_text
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.axes import target_span
from mlexplorer.scenes.data.lines import NO_LINES
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.scenes.trees.members import outline_of
from mlexplorer.scenes.trees.votes import Votes, votes_at

_LINE, _LARGEST_CELL, _MOST_CLASSES, _BINS = 19, 20, 4, 40


class VotesView(PaintedView):
    name, title, rank = "votes", "The trees' votes", 25
    summary = "Each tree's answer at the chosen point."
    uses_query = True
    scene: Votes | None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.marks = NO_LINES
        """Where each tree's is."""
        self._hovered: int | None = None
        self.which = label("", "muted")
        self.tools.addWidget(self.which)
        self.setAccessibleName("Votes of the trees")
        self.setMouseTracking(True)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Bagged)

    def bind(self, snapshot: Snapshot) -> None:
        super().bind(snapshot)
        self.marks, self._hovered = NO_LINES, None

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(votes_at, (self.focus.query,), READABLE)

    def draw(self, snapshot: Snapshot, scene: Votes) -> None:
        super().draw(snapshot, scene)
        self.which.setText(scene.query)
        if self._hovered is not None and self._hovered >= len(scene.answers):
            self._hover(None)

    def release(self) -> None:
        self._hover(None)

    def paint(self, painter: QPainter) -> None:
        assert self.scene
        look, self.marks = theme(), np.full((len(self.scene.answers), 2), np.nan)
        if not len(self.marks):
            middle = QRectF(0, 0, self.room.width(), self.room.height() - 3 * look.px(_LINE))
            draw_text(painter, middle, "Each tree will put its vote here.", look.muted, CENTER)
        (self._paint_classes if self.snapshot.table.classes else self._paint_numbers)(painter, self.scene)
        if self._hovered is not None and np.isfinite(at := self.marks[self._hovered]).all():
            painter.setPen(look.pen(look.model, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(*at), look.px(8), look.px(8))

    def _paint_classes(self, painter: QPainter, scene: Votes) -> None:
        """A heap of marks for each class that gets votes."""
        look, classes, room, line = theme(), self.snapshot.table.classes, self.room, theme().px(_LINE)
        votes, said, count = scene.answers.sum(axis=0), scene.answers.argmax(axis=1), len(scene.answers)
        leading = np.argsort(-votes, kind="stable")[:_MOST_CLASSES]
        shown = [k for k in sorted(leading.tolist()) if votes[k] or not count or len(classes) <= _MOST_CLASSES]
        foot = [f"The truth is {classes[int(scene.truth)]}."] if scene.truth is not None else []
        if (rest := votes.sum() - votes[shown].sum()) > 1e-9:
            foot.append(f"Other classes get {short(rest, 3)} of {count:,}.")
        foot += ["A mixed leaf divides its vote."] * bool((scene.answers.max(axis=1) < 1).any())
        draw_text(painter, QRectF(0, room.height() - line, room.width(), line), " ".join(foot), look.muted, size=12)
        width, floor = room.width() / len(shown), room.height() - 3 * line - 2
        most = max(self.snapshot.stage.step_limit - 1, count, 1)  # so that the marks keep their size as trees join
        cell, across = _packing(most, width - look.px(10), floor, look.px(_LARGEST_CELL))
        for place, k in enumerate(shown):
            box, own = QRectF(place * width, floor + 2, width, line), np.flatnonzero(said == k)
            draw_text(painter, box, classes[k], look.text, CENTER, bold=bool(count and k == leading[0]))
            tally = f"{short(votes[k], 4)} of {count:,}"
            tally += f" = {percent(votes[k] / count)}" if count and width > look.px(125) else ""
            draw_text(painter, box.translated(0, line), tally, look.text, CENTER, 12)
            painter.setPen(look.pen(look.class_color(k), 2))
            painter.drawLine(QPointF(box.left() + 4, floor + 1), QPointF(box.right() - 4, floor + 1))
            level, step = np.divmod(np.arange(len(own)), across)
            left = box.center().x() - across * cell / 2
            self.marks[own] = np.column_stack([left + (step + 0.5) * cell, floor - (level + 0.5) * cell])
            _stamp(painter, self.marks[own], k, 0.36 * cell, look.class_color(k))

    def _paint_numbers(self, painter: QPainter, scene: Votes) -> None:
        """Stacked over the range of the target, which no leaf's mean can leave."""
        look, problem, room, line = theme(), self.snapshot.table, self.room, theme().px(_LINE)
        answers, (low, high) = scene.answers[:, 0], target_span(problem)
        area = QRectF(look.px(8), 2 * line + 4, room.width() - look.px(16), room.height() - 3 * line - 6)

        def across(value: Array | float) -> Array:
            return np.asarray(area.left() + area.width() * np.clip((value - low) / (high - low), 0, 1))

        bins = ((answers - low) / (high - low) * _BINS).astype(int).clip(0, _BINS - 1)
        order, level = np.argsort(bins, kind="stable"), np.empty(len(bins))
        level[order] = np.arange(len(bins)) - np.searchsorted(bins[order], bins[order])
        radius = min(area.width() / _BINS / 2, look.px(5))
        rise = min(2 * radius, (area.height() - 2 * radius) / level.max(initial=1))
        self.marks = np.column_stack([across(answers), area.bottom() - radius - level * rise])
        lines = []
        if len(answers):
            mean = float(answers.mean())
            lines.append((mean, f"mean of {counted(len(answers), 'tree')}: {number(mean)}", look.model, False))
        if len(answers) and scene.truth is not None:
            lines.append((scene.truth, f"truth: {number(scene.truth)}", look.muted, True))
        for row, (value, text, color, dashed) in enumerate(lines):
            x = float(across(value))
            painter.setPen(look.pen(color, 1.2 if dashed else 2, dashed=dashed))
            painter.drawLine(QPointF(x, (2 if len(lines) > 1 else 1) * line), QPointF(x, area.bottom()))
            start = min(max(x - look.px(95), 0), room.width() - look.px(190))
            draw_text(painter, QRectF(start, row * line, look.px(190), line), text, color, CENTER, bold=not dashed)
        _stamp(painter, self.marks, 0, radius, look.muted)
        painter.setPen(look.pen(look.muted, 1))
        painter.drawLine(area.bottomLeft(), area.bottomRight())
        foot = QRectF(0, room.height() - line, room.width(), line)
        draw_text(painter, foot, short(low, 3), look.muted, LEFT, 12)
        draw_text(painter, foot, short(high, 3), look.muted, RIGHT, 12)
        name = f"each tree's {problem.target_name}"
        draw_text(painter, foot.adjusted(look.px(55), 0, -look.px(55), 0), name, look.text, CENTER, 12)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        distances = np.nan_to_num(np.hypot(*(self.marks - self.point(event).toTuple()).T), nan=np.inf)
        self._hover(int(distances.argmin()) if distances.min(initial=np.inf) <= theme().px(10) else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _hover(self, index: int | None) -> None:
        if index != self._hovered:
            self._hovered = index
            self.setToolTip(tooltip("" if index is None else f"Tree {index + 1:,}"))
            self.focus.set(trial=None if index is None else Scene(outline_of, (index,)))
            self.update()


def _packing(count: int, width: float, height: float, largest: float) -> tuple[float, int]:
    """The side of the largest cells of which so many fit, and how many stand in a row."""
    width, height = max(width, 1), max(height, 1)
    sides = {across: min(width / across, height / math.ceil(count / across), largest) for across in range(1, 101)}
    across = max(sides, key=lambda across: (sides[across], across))
    return sides[across], across


def _stamp(painter: QPainter, places: Array, shape: int, radius: float, color: str) -> None:
    if radius < theme().px(2.5):  # too small to have a shape, and so many that plain dots are much faster
        pen = theme().pen(color)
        pen.setWidthF(2 * radius)
        pen.setCapStyle(Qt.PenCapStyle.SquareCap)
        painter.setPen(pen)
        painter.drawPoints([QPointF(x, y) for x, y in places.tolist()])
        return
    for x, y in places.tolist():
        draw_marker(painter, QPointF(x, y), shape, radius, color=color)
