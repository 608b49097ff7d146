"""What a kernel does: the points lifted into feature space."""

import math

from PySide6.QtGui import QResizeEvent

from mlexplorer.core.capabilities.lift import Lifts
from mlexplorer.core.wording import number
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.lifted import LiftedPlot
from mlexplorer.gui.plot.turnable import STEEPEST
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import Choice, ElidedLabel, Slider, column, label, row, toggle, tooltip
from mlexplorer.gui.widgets.sheet import Sheet
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.axes import Axes, plottable
from mlexplorer.scenes.data.telling_axes import usual_axes
from mlexplorer.scenes.kernels.lift import Lifted, lift
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.workspace.arrangement import Choices

_NOTCHES, _ROOM_FOR_BOTH = 100, 760


class LiftView(View):
    name, title, rank = "lift", "Feature space", 28
    summary = "The points, lifted to where a plane can part them."
    is_tall = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot, self.sheet, self.result = LiftedPlot(), Sheet("Dot product, term by term"), ElidedLabel(bold=True)
        self.direction = Choice("Height", "The direction in feature space along which the points are raised.", "quiet")
        self.slider = Slider("Lift", "From the flat data on the left to feature space on the right.")
        self.slider.show_value(_NOTCHES, _NOTCHES)
        self.slider.setFixedWidth(theme().px(80))
        self.working = toggle("Term by term", self._arrange, "Write out the dot product of the two chosen points.")
        self.tools.addWidget(self.working)
        self.pair: tuple[int | None, int | None] = None, None
        self._wanted: int | None = None
        self._usual_axes: Axes | None = None
        self._controls = label("height", "muted"), self.direction, label("lift", "muted"), self.slider
        controls, self._body = row(*self._controls, spacing=4), row(self.plot, self.sheet, spacing=12)
        controls.setStretch(1, 1)
        self._body.setStretch(0, 3)
        self._body.setStretch(1, 2)
        self._hint = ElidedLabel(muted=True)
        self._hint.setText("Drag to turn. Click two points to make them x and z.")
        layout = column(controls, self._body, self.result, self._hint, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.direction.chosen.connect(self._choose)
        self.slider.valueChanged.connect(self._raise)
        self.plot.picked.connect(self._pick)
        self._arrange()

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Lifts)

    def bind(self, snapshot: Snapshot) -> None:
        self._usual_axes = usual_axes(snapshot.table) if plottable(snapshot.table) else None
        self.plot.show_scene(None)

    def request(self, snapshot: Snapshot) -> Scene:
        axes = self.focus.plane[0] if self.focus.plane and self._usual_axes else self._usual_axes
        return Scene(lift, (axes, self._wanted, self.pair), READABLE)

    def draw(self, snapshot: Snapshot, scene: Lifted) -> None:
        self.plot.show_scene(scene)
        self.direction.offer(list(enumerate(scene.heights)), scene.chosen)
        compared, (first, second) = scene.comparison, scene.rows[list(scene.pair)] + 1
        self.sheet.show_blocks((f"x is row {first:,}, and z is row {second:,}.", *compared.sheet))
        long_way = "is too long to write out" if compared.dot_product is None else f"= {number(compared.dot_product)}"
        if compared.dot_product is not None and not compared.complete:
            long_way = f"≈ {number(compared.dot_product)} (first terms)"
        self.result.setText(f"K(x, z) = {number(compared.kernel)}     φ(x)·φ(z) {long_way}")
        self.result.setToolTip(tooltip(self.result.text()))

    def choices(self) -> Choices:
        view: Choices = {"turn": self.plot.turn, "tilt": self.plot.tilt, "lift": self.plot.raised}
        return view | {"height": self._wanted, "x": self.pair[0], "z": self.pair[1], "terms": self.working.isChecked()}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        def whole(key: str) -> int | None:
            return value if isinstance(value := choices.get(key), int) and 0 <= value < 2**31 else None

        def within(key: str, most: float, usual: float) -> float:
            return value if isinstance(value := choices.get(key), int | float) and 0 <= value <= most else usual

        plot = self.plot
        plot.turn, plot.tilt = within("turn", math.tau, plot.turn), within("tilt", STEEPEST, plot.tilt)
        self.slider.setValue(round(_NOTCHES * within("lift", 1, 1)))
        self.pair = whole("x"), whole("z")
        self.working.setChecked(choices.get("terms") is True)
        self._arrange()
        self._choose(whole("height"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """The terms stand beside the picture if there is room, and otherwise in its place."""
        self.sheet.setVisible(self.working.isChecked())
        for widget in self.plot, self._hint, *self._controls:
            widget.setVisible(not self.working.isChecked() or self.width() >= theme().px(_ROOM_FOR_BOTH))

    def _choose(self, height: int | None) -> None:
        self._wanted = height
        self.wants_scene.emit()

    def _raise(self, notch: int) -> None:
        self.plot.raised = notch / _NOTCHES
        self.plot.update()

    def _pick(self, index: int) -> None:
        """The newest is z, and the one before it x."""
        if scene := self.plot.scene:
            self.pair = int(scene.rows[scene.pair[1]]), int(scene.rows[index])
            self.wants_scene.emit()
