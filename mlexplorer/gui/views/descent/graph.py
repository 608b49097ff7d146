"""The autodiff graph of the model: values go forward, gradients come back."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from mlexplorer.core.capabilities.differentiable import Parametric
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import column
from mlexplorer.gui.widgets.painting import CENTER, draw_arrow, draw_text
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.descent import flow
from mlexplorer.scenes.descent.flow import Box
from mlexplorer.scenes.scene import READABLE, Scene

_PREDICTION, _LOSS, _GRADIENT = 2, 3, 4
"""The phases of the learning loop in which each becomes known."""
_WIDTH, _GAP = 108, 26


class GraphView(View):
    name, title, rank = "graph", "Autodiff graph", 32

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.drawing, key = _Drawing(), Key()
        key.show_entries(
            [
                Entry("value", "solid", theme().text),
                Entry("gradient of the loss", "solid", theme().model),
                Entry("(first entry of each array)", ""),
            ]
        )
        scroller = QScrollArea(widgetResizable=True)
        scroller.setAccessibleName(self.title)
        scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        scroller.setWidget(self.drawing)
        self.setLayout(column(key, scroller, spacing=2))
        self.focus.changed.connect(self._follow_the_loop)
        self._follow_the_loop()

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Parametric)

    def bind(self, snapshot: Snapshot) -> None:
        self.drawing.show_boxes([])

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(flow.graph, period=READABLE)

    def draw(self, snapshot: Snapshot, scene: list[Box]) -> None:
        self.drawing.show_boxes(scene)

    def _follow_the_loop(self) -> None:
        self.drawing.phase = self.focus.phase
        self.drawing.update()


class _Drawing(QWidget):
    """The data's way runs along the middle. What feeds each operation stands above and below the one before."""

    def __init__(self) -> None:
        super().__init__()
        self.boxes: list[Box] = []
        self.phase: int | None = None
        self._cells: dict[int, tuple[int, int]] = {}

    def show_boxes(self, boxes: list[Box]) -> None:
        self.boxes, self._cells = boxes, {}
        spine = [len(boxes) - 1] if boxes else []
        while spine and boxes[spine[0]].inputs:
            spine.insert(0, boxes[spine[0]].inputs[0])
        for place, node in enumerate(spine):
            self._cells[node] = place, 1
            self._cells |= {side: (place - 1, lane) for side, lane in zip(boxes[node].inputs[1:], (0, 2), strict=False)}
        self.setMinimumSize(
            len(spine) * theme().px(_WIDTH + _GAP) - theme().px(_GAP) + 4 if boxes else 0, theme().px(150)
        )
        self.update()

    def _place(self, node: int) -> QRectF:
        px, (across, down) = theme().px, self._cells[node]
        columns = 1 + max(place for place, _ in self._cells.values())
        pitch = min((self.width() - 4 + px(_GAP)) / columns, px(210))
        lane = min(self.height() / 3, px(84))
        width, height = min(pitch - px(_GAP), px(150)), min(lane - 3, px(58))
        left, top = (self.width() - pitch * (columns - 1) - width) / 2, (self.height() - 2 * lane - height) / 2
        return QRectF(left + across * pitch, top + down * lane, width, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        look, phase = theme(), _GRADIENT if self.phase is None else self.phase
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for node in self._cells:
                box, place = self.boxes[node], self._place(node)
                for source in (source for source in box.inputs if source in self._cells):
                    start = QPointF(self._place(source).right(), self._place(source).center().y())
                    end = QPointF(place.left(), place.center().y() + (self._cells[source][1] - 1) * place.height() / 3)
                    draw_arrow(painter, start - QPointF(0, 4), end - QPointF(0, 4), look.text, 1.1)
                    if self.boxes[source].gradient and phase >= _GRADIENT:
                        draw_arrow(painter, end + QPointF(0, 4), start + QPointF(0, 4), look.model, 1.1)
                is_loss = node == len(self.boxes) - 1
                known = not box.inputs or phase >= (_LOSS if is_loss else _PREDICTION)
                self._paint_box(painter, place, box, known, phase >= _GRADIENT)

    def _paint_box(self, painter: QPainter, place: QRectF, box: Box, has_value: bool, has_gradient: bool) -> None:
        look = theme()
        fill = look.backdrop if box.inputs else look.card
        painter.setPen(look.pen(look.accent if box.is_parameter else look.border))
        painter.setBrush(QColor(look.accent_wash if box.is_parameter else fill))
        painter.drawRoundedRect(place, 6, 6)
        line = QRectF(place.left() + 2, place.top() + 1, place.width() - 4, (place.height() - 2) / 3)
        heading = f"{box.label}  {box.shape}".strip()
        draw_text(painter, line, heading, look.text, CENTER, 12 if len(heading) < 15 else 10.5, bold=True)
        draw_text(painter, line.translated(0, line.height()), box.value if has_value else "?", look.text, CENTER, 12)
        gradient = "?" if box.gradient and not has_gradient else box.gradient
        draw_text(painter, line.translated(0, 2 * line.height()), gradient, look.model, CENTER, 12)
