"""Which classes are taken for which."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter

from mlexplorer.core.model import Classifier
from mlexplorer.core.wording import percent
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.judging.part_choice import PartChoice
from mlexplorer.gui.views.view import SCORES, PaintedView
from mlexplorer.gui.widgets.basic import tooltip
from mlexplorer.gui.widgets.painting import CENTER, RIGHT, draw_marker, draw_text
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.scenes.scores.predictions import confusion
from mlexplorer.workspace.arrangement import Choices

_SMALLEST_TYPE, _MOST_CLASSES_WITH_ZEROS = 7, 12


class ConfusionView(PaintedView):
    name, title, rank, group = "confusion", "Confusion matrix", 40, SCORES
    summary = "Which classes are taken for which."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.part = PartChoice(self)
        self.setMouseTracking(True)
        self.focus.changed.connect(self.update)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Classifier)

    def bind(self, snapshot: Snapshot) -> None:
        super().bind(snapshot)
        self.part.bind(snapshot)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(confusion, (self.part.value,), READABLE)

    def choices(self) -> Choices:
        return self.part.choices()

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.part.restore(choices)

    def table(self) -> list[list[str]]:
        classes = self.snapshot.table.classes
        rows = [
            [name, *map(str, row)] for name, row in zip(classes, () if self.scene is None else self.scene, strict=False)
        ]
        return [["truth, and predicted", *classes], *rows]

    def _margin(self) -> float:
        """For the name of the axis and those of the true classes."""
        widest = max(map(QFontMetricsF(theme().font(13)).horizontalAdvance, self.snapshot.table.classes))
        return theme().px(44) + min(widest, self.room.width() / 4)

    def cell(self, truth: int, predicted: int) -> QRectF:
        px, classes, left = theme().px, self.snapshot.table.classes, self._margin()
        width = min((self.room.width() - left - px(4)) / len(classes), px(130))
        height = min((self.room.height() - px(58)) / len(classes), px(70))
        left += max(0, (self.room.width() - left - width * len(classes)) / 2 - left / 2)
        return QRectF(left + predicted * width, px(38) + truth * height, width, height)

    def paint(self, painter: QPainter) -> None:
        look, counts, classes, px = theme(), self.scene, self.snapshot.table.classes, theme().px
        first, size = self.cell(0, 0), len(classes)
        whole = QRectF(first.left(), first.top(), first.width() * size, first.height() * size)
        type_size = min(15, first.height() / look.text_scale - 2)
        draw_text(painter, QRectF(whole.left(), 0, whole.width(), px(18)), "predicted", look.text, CENTER)
        for truth, (name, row) in enumerate(zip(classes, counts.tolist(), strict=True)):
            line = first.translated(0, truth * first.height())
            if type_size >= _SMALLEST_TYPE:
                names = QRectF(px(20), line.top(), line.left() - px(40), line.height())
                draw_text(painter, names, name, look.muted, RIGHT, min(13, type_size))
                draw_marker(painter, QPointF(line.left() - px(10), line.center().y()), truth, min(4.2, type_size / 2.5))
                head = QRectF(first.left() + truth * first.width(), px(18), first.width() - 2, px(18))
                draw_text(painter, head, name, look.muted, CENTER, 13 if first.width() > px(50) else 10)
            total = sum(row) or 1
            for predicted, count in enumerate(row):
                if count or size <= _MOST_CLASSES_WITH_ZEROS:
                    box = line.translated(predicted * first.width(), 0)
                    _paint_cell(painter, box, count, count / total, predicted == truth, type_size)
        if (chosen := self.focus.confusion_cell) and chosen[0] == self.part.value:
            painter.setPen(look.pen(look.text, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self.cell(*chosen[1:]))
        right, total = int(counts.trace()), int(counts.sum())
        summary = f"{right:,} of {total:,} right ({percent(right / total)})" if total else ""
        below = QRectF(whole.center().x() - px(130), whole.bottom() + 2, px(260), px(18))
        draw_text(painter, below, summary, look.muted, CENTER)
        painter.translate(first.left() - self._margin(), whole.center().y())
        painter.rotate(-90)
        draw_text(painter, QRectF(-px(40), 0, px(80), px(18)), "truth", look.text, CENTER)

    def _cell_at(self, position: QPointF) -> tuple[int, int] | None:
        first, size = self.cell(0, 0), len(self.snapshot.table.classes)
        truth = int((position.y() - first.top()) // first.height())
        predicted = int((position.x() - first.left()) // first.width())
        return (truth, predicted) if self.scene is not None and 0 <= truth < size and 0 <= predicted < size else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, classes = self._cell_at(self.point(event)), self.snapshot.table.classes
        self.setToolTip(tooltip(f"{self.scene[at]:,} {classes[at[0]]} taken for {classes[at[1]]}" if at else ""))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if at := self._cell_at(self.point(event)):
            self.focus.set(confusion_cell=(int(self.part.value), *at))
            self.wants_view.emit("mistakes")


def _paint_cell(painter: QPainter, cell: QRectF, count: int, share: float, is_right: bool, type_size: float) -> None:
    """`share` is of its true class."""
    look, box = theme(), cell.adjusted(0.5, 0.5, -0.5, -0.5)
    color = look.positive if is_right else look.model
    painter.fillRect(box, faded(color, 0.12 + 0.5 * share) if count else faded(look.grid, 0.7))
    size = min(type_size, 1.5 * cell.width() / look.text_scale / len(str(count)))
    if type_size >= _SMALLEST_TYPE and size >= _SMALLEST_TYPE / 2:
        draw_text(painter, box, str(count), look.text if count else look.muted, CENTER, size, bold=is_right)
