"""Backpropagation for one example, in scalars, one link at a time."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from mlexplorer.core.arrays import is_sparse
from mlexplorer.core.capabilities.backpropagation import Backpropagates
from mlexplorer.core.capabilities.differentiable import PARAMETERS
from mlexplorer.core.wording import short
from mlexplorer.core.worksheet import Handle
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.descent.scalar_drawing import Progress, ScalarDrawing
from mlexplorer.gui.views.descent.working import draw_working
from mlexplorer.gui.views.view import PaintedView
from mlexplorer.gui.widgets.basic import button, column, label
from mlexplorer.gui.widgets.lettering import lettered
from mlexplorer.gui.widgets.painting import CENTER, draw_text
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.gui.widgets.type_over import TypeOver, numbers_in, typable
from mlexplorer.scenes.descent.chain_rule import Blackboard, blackboard
from mlexplorer.scenes.descent.scalar_network import Parameter
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.workspace.arrangement import Choices

_SHARE_FOR_WORKING = 0.3
_BEGIN = "Press Next link to send the example forward. Click a weight or a bias to type over it."


class BackpropagationView(PaintedView):
    name, title, rank = "graph", "Backpropagation", 32
    summary = "One example's gradients, one link of the chain at a time."
    is_tall = needs_room = True
    scene: Blackboard | None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.done, self.example = 0, 0
        """How many links have been taken, and for which example of the batch."""
        self.drawing: ScalarDrawing | None = None
        self.key, self.remark = Key(), label("", "muted", wrap=True)
        self.other = button("Next example", self._next_example, "Work through another row of the batch.", "quiet")
        self.back = button("◂ Back a link", lambda: self.go_to(self.done - 1), "Take the last link back.", "quiet")
        self.finish = button("All", self._finish, "Take every link that is left.", "quiet")
        self.onward = button("Next link ▸", self._go_on, "After the last link, the step is taken.", "primary")
        for widget in self.other, self.back, self.finish, self.onward:
            self.tools.addWidget(widget)
        self.setLayout(column(self.key, None, self.remark, spacing=0))
        self.setMouseTracking(True)
        self.focus.changed.connect(self.update)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        if not isinstance(snapshot.model, Backpropagates):
            return False
        return not (is_sparse(snapshot.table.task.x) or snapshot.table.task.space.image_shape)

    @classmethod
    def leads(cls, snapshot: Snapshot) -> bool:
        """A row or two make no picture."""
        return snapshot.dataset.is_worked and snapshot.table.task.rows <= 2

    @property
    def magnification(self) -> float:
        """Its two parts each find their own size."""
        return 1.0

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(blackboard, (self.example,), READABLE)

    def draw(self, snapshot: Snapshot, scene: Blackboard) -> None:
        super().draw(snapshot, scene)
        look, examples = theme(), len(scene.batch.rows)
        which = f"row {scene.row + 1:,}: example {scene.example + 1:,} of {examples:,}"
        lines = (
            Entry("values, going forward", "solid", look.text),
            Entry("∂L/∂(this), coming back", "solid", look.model),
        )
        self.key.show_entries([*lines, *[Entry(which, "")] * (examples > 1)])
        self.remark.setText(" ".join(scene.batch.remarks))
        self.remark.setVisible(bool(scene.batch.remarks))
        self.other.setVisible(examples > 1)
        self.go_to(self.done)

    def choices(self) -> Choices:
        return {"links": self.done, "example": self.example}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        links, example = choices.get("links"), choices.get("example")
        self.done, self.example = (max(each, 0) if isinstance(each, int) else 0 for each in (links, example))

    def go_to(self, done: int) -> None:
        if self.scene:
            self.done = min(max(done, 0), len(self.scene.links))
            self.focus.set(link=self.done)
            self.back.setEnabled(self.done > 0)
            self.onward.setText("Take the step ▸" if self.done == len(self.scene.links) else "Next link ▸")
            self.update()

    def place_of(self, name: str) -> QPointF:
        """Of a parameter's label, or else of a scalar, in the widget."""
        assert self.drawing
        fields = {parameter.name: box.center() for parameter, box in self.drawing.fields}
        return self._rooms()[0].topLeft() + (self.drawing.centers | fields)[name] * self.drawing.scale

    def paint(self, painter: QPainter) -> None:
        assert self.scene
        look, (above, below), taken = theme(), self._rooms(), self.scene.links[: self.done]
        link, hides = taken[-1] if taken else None, self.focus.hides_answers
        known = taken[:-1] if hides else taken
        valued, derived = ({each.subject for each in known if each.is_backward == way} for way in (False, True))
        painter.fillRect(QRectF(below.left(), below.top() - 2, below.width(), 1), QColor(look.border))
        if link:
            draw_working(painter, below, link, self.scene.onward(link.parameter) if link.parameter else (), hides)
        else:
            draw_text(painter, below, _BEGIN, look.muted, CENTER, 14)
        self.drawing = ScalarDrawing(self.scene.columns, above.size())
        painter.translate(above.topLeft())
        painter.scale(self.drawing.scale, self.drawing.scale)
        self.drawing.paint(painter, Progress(valued, derived, link))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setCursor(Qt.CursorShape.IBeamCursor if self._field_at(event) else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A label is typed over. An edge or a scalar leads to its link: the forward one, and from there the other."""
        if not (self.scene and self.drawing):
            return
        if parameter := self._field_at(event):
            self._type_over(parameter)
            return
        weight = self.drawing.weight_near(at := self._in_drawing(event))
        subject = self.drawing.scalar_at(at) or (weight and weight.name)
        if ends := [index for index, link in enumerate(self.scene.links, 1) if link.subject == subject]:
            self.go_to(ends[-1] if self.done == ends[0] else ends[0])

    def _rooms(self) -> tuple[QRectF, QRectF]:
        """For the network, and for the working."""
        top = self.key.geometry().bottom() + 2
        height = max((self.remark.y() if self.remark.isVisibleTo(self) else self.height()) - top, 60)
        working = max(_SHARE_FOR_WORKING * height, min(theme().px(96), height / 2))
        above = QRectF(0, top, max(self.width(), 60), height - working - 4)
        return above, QRectF(0, top + height - working, above.width(), working)

    def _in_drawing(self, event: QMouseEvent) -> QPointF:
        return (event.position() - self._rooms()[0].topLeft()) / (self.drawing.scale if self.drawing else 1)

    def _field_at(self, event: QMouseEvent) -> Parameter | None:
        fields = self.drawing.fields if self.drawing and self.scene else []
        return next((parameter for parameter, box in fields if box.contains(self._in_drawing(event))), None)

    def _type_over(self, parameter: Parameter) -> None:
        assert self.drawing

        def typed(text: str) -> None:
            if self.scene and parameter.index < len(now := self.scene.batch.now):
                self.session.move(PARAMETERS, Handle.of(PARAMETERS, now, parameter.index).values(numbers_in(text)))

        self.session.pause()
        later = [each for each, _ in self.drawing.fields if each.index > parameter.index]
        onward = partial(self._type_over, min(later, key=lambda each: each.index)) if later else None
        box, text = QRectF(0, 0, theme().px(96), theme().px(30)), lettered(typable(short(parameter.value)))
        box.moveCenter(self.place_of(parameter.name))
        TypeOver(self, box, parameter.name, text, typed, onward)

    def _next_example(self) -> None:
        self.example += 1
        self.wants_scene.emit()

    def _finish(self) -> None:
        self.go_to(len(self.scene.links) if self.scene else 0)

    def _go_on(self) -> None:
        self.session.pause()
        if self.scene and self.done == len(self.scene.links):
            self.session.step_forward()
            self.go_to(0)
        else:
            self.go_to(self.done + 1)
