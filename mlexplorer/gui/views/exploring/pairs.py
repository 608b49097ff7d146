"""A scatter matrix, or for more columns their correlations alone."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from mlexplorer.core.wording import NO_VALUE, listed
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.runtime.notice import Notice
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.exploring.columns import has_rows_to_look_at
from mlexplorer.gui.views.inquiry import Inquiry, InquiryView
from mlexplorer.gui.views.view import THE_DATA
from mlexplorer.gui.widgets.basic import Choice, clipped, tooltip
from mlexplorer.gui.widgets.magnified import Magnified
from mlexplorer.gui.widgets.painting import CENTER, LEFT, RIGHT, draw_text
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.data.axes import plottable, span
from mlexplorer.scenes.exploring.columns import shows_classes
from mlexplorer.scenes.exploring.pairs import Pairs, pairs
from mlexplorer.workspace import revisions
from mlexplorer.workspace.arrangement import Choices

_COLUMNS = {"scatter": 6, "correlations": 20}


class PairsView(InquiryView):
    name, title, rank, group = "pairs", "Pairs of columns", 7, THE_DATA
    summary = "A scatter matrix, and the correlations."
    is_tall, shows_the_open_model = True, False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.matrix, self.key = _Matrix(), Key()
        self.kind = Choice("Pairs as", "Points for a few columns, or correlations alone for more.", "quiet")
        self.kind.offer([("scatter", "scatter matrix"), ("correlations", "correlations")], "scatter")
        self.kind.chosen.connect(self.ask_again)
        self.tools.addWidget(self.kind)
        self.lay_out(self.key, self.matrix)
        self.matrix.picked.connect(self._open)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return has_rows_to_look_at(snapshot) and sum(each.kind == "number" for each in snapshot.table.table.columns) > 1

    def inquiry(self, snapshot: Snapshot) -> Inquiry:
        return (snapshot.problem, self.kind.value), partial(pairs, snapshot.table, _COLUMNS[self.kind.value])

    def present(self) -> None:
        found, problem, has_points = self.answer, self.snapshot.table, self.kind.value == "scatter"
        self.matrix.pairs, self.matrix.has_points = found, has_points
        self.matrix.update()
        classes = problem.classes if has_points and shows_classes(problem) else ()
        entries = [Entry(clipped(name, 20), color=theme().class_color(index)) for index, name in enumerate(classes)]
        self.key.show_entries([*entries, Entry("correlation: −1", ""), Entry("1", "ramp")])
        which = "closest to the target" if problem.paradigm == "supervised" else "that come first"
        self.caption.setText(
            "Click a pair to make it the axes of the data."
            + f" These are the {len(found.names)} of {len(found.names) + found.others:,} number columns {which}."
            * bool(found.others)
            + f" {len(found.points)} rows are drawn." * (has_points and found.is_sample)
            + " Test rows are left out."
        )

    def table(self) -> list[list[str]]:
        names, table = (self.answer.names, self.answer.correlations) if self.answer else ((), ())
        return [["", *names], *([name, *(_shown(r, 4) for r in row)] for name, row in zip(names, table, strict=True))]

    def choices(self) -> Choices:
        return {"as": self.kind.value}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.kind.select(choices.get("as"))
        self.ask_again()

    def _open(self, across: str, up: str) -> None:
        session, problem = self.session, self.snapshot.table
        names = [name for name in (across, up) if name != problem.target_name]
        if not (unused := [name for name in names if name not in problem.features.inputs]) and plottable(problem):
            self.wants_view_with.emit("data", {"across": names[0], "up": names[1] if names[1:] else None})
            return
        said = "The data can be drawn only while every feature is a number or a category."
        offers = []
        if unused:
            said = f"The data is drawn along its features, which do not include {listed(unused, last='or')}."
            used = revisions.with_features(
                session.experiment, session.step, columns=[*(problem.choice.columns or ()), *unused]
            )
            offers = [(f"Use {clipped(listed(unused), 40)}", partial(session.apply, used, "features"))]
        session.noticed.emit(Notice(said, tuple(offers), is_trouble=False))


def _shown(correlation: float, digits: int = 2) -> str:
    return f"{correlation:z.{digits}f}" if np.isfinite(correlation) else NO_VALUE


class _Matrix(Magnified):
    picked = Signal(str, str)
    """Across, and up."""

    def __init__(self) -> None:
        super().__init__()
        self.pairs: Pairs | None = None
        self.has_points = True
        self.setAccessibleName("Pairs of columns")
        self.setMouseTracking(True)

    def cell(self, row: int, column: int) -> QRectF:
        assert self.pairs
        size, margin = len(self.pairs.names), 0 if self.has_points else theme().px(96)
        width, height = ((side - margin) / size for side in self.room.size().toTuple())
        return QRectF(margin + column * width, row * height, width, height).adjusted(1, 1, -1, -1)

    def paint(self, painter: QPainter) -> None:
        if not self.pairs:
            return
        look, names = theme(), self.pairs.names
        for (row, column), r in np.ndenumerate(self.pairs.correlations):
            box = self.cell(row, column)
            if self.has_points and row == column:
                painter.setFont(look.font(12 if box.width() > look.px(90) else 11, True))
                painter.setPen(look.text)
                is_long = max(map(painter.fontMetrics().horizontalAdvance, names[row].split() or [""])) > box.width()
                painter.drawText(
                    box,
                    CENTER | (Qt.TextFlag.TextWrapAnywhere if is_long else Qt.TextFlag.TextWordWrap),
                    clipped(names[row], 40),
                )
            elif self.has_points and row > column:
                self._paint_points(painter, box, self.pairs, row, column)
            else:
                painter.fillRect(box, faded(look.sign_color(r), 0.6 * abs(np.nan_to_num(r))))
                if box.width() > look.px(30) and box.height() > look.px(12):
                    draw_text(painter, box, _shown(r), look.text, CENTER, 13 if box.width() > look.px(50) else 10)
        for index, name in enumerate(() if self.has_points else names):
            box, room = self.cell(index, index), look.px(92)
            size = min(11, box.height() / look.text_scale)
            draw_text(painter, QRectF(0, box.top() - 2, room, box.height() + 4), name, look.text, RIGHT, size)
            painter.save()
            painter.translate(box.center().x(), self.room.height() - room)
            painter.rotate(90)
            draw_text(painter, QRectF(0, -look.px(9), room, look.px(18)), name, look.text, LEFT, size)
            painter.restore()

    def _paint_points(self, painter: QPainter, box: QRectF, found: Pairs, row: int, column: int) -> None:
        painter.setPen(theme().pen(theme().border))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)
        x, y = found.points[:, column], found.points[:, row]
        (left, right), (bottom, top) = span(x), span(y)
        x, y = (
            box.left() + (x - left) / (right - left) * box.width(),
            box.bottom() - (y - bottom) / (top - bottom) * box.height(),
        )
        counts = np.bincount(found.classes)
        for group in np.argsort(-counts):  # a rare class lies on top
            own = (found.classes == group) & np.isfinite(x + y)
            pen = theme().pen(theme().class_color(group), 2.2 if box.width() < theme().px(120) else 3.2, 0.6)
            pen.setCapStyle(Qt.PenCapStyle.SquareCap)
            painter.setPen(pen)
            painter.drawPoints(list(map(QPointF, x[own].tolist(), y[own].tolist())))

    def _pair_at(self, event: QMouseEvent) -> tuple[int, int] | None:
        """(row, column), as it stands below the diagonal."""
        size, point = len(self.pairs.names) if self.pairs else 0, self.point(event)
        return next(
            ((max(at), min(at)) for at in np.ndindex(size, size) if at[0] != at[1] and self.cell(*at).contains(point)),
            None,
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, found = self._pair_at(event), self.pairs
        self.setCursor(Qt.CursorShape.PointingHandCursor if at else Qt.CursorShape.ArrowCursor)
        said = (
            f"{found.names[at[0]]} against {found.names[at[1]]}: correlation {_shown(found.correlations[at])}"
            if at and found
            else ""
        )
        self.setToolTip(tooltip(said))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.pairs and (at := self._pair_at(event)):
            self.picked.emit(self.pairs.names[at[1]], self.pairs.names[at[0]])
