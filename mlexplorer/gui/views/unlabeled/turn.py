"""Turn an axis through two features by hand, and watch the variance along it."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt

from mlexplorer.core.arrays import is_sparse
from mlexplorer.core.capabilities.embedding import Decomposes
from mlexplorer.core.wording import number, percent
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.dots import DotLayer, Dots
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.plot.layers import LineLayer, ShapeLayer, TextLayer, circle, cross
from mlexplorer.gui.plot.plot import Drag, Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import Choice, clipped, column, label, row, toggle
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.axes import Bounds
from mlexplorer.scenes.data.lines import NO_LINES, joined
from mlexplorer.scenes.scene import Scene
from mlexplorer.scenes.unlabeled.turning import Cloud2D, direction, two_features
from mlexplorer.workspace.arrangement import Choices

_MOST_FEATURES, _FIRST_ANGLE = 60, 160.0


class TurnView(View):
    name, title, rank = "turn", "Turn an axis", 19
    summary = "Turn an axis by hand, and watch the variance along it."
    is_tall = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        look = theme()
        self.cloud, self.chart = Plot("Rows and axis", zoomable=False), Plot("Variance against angle", zoomable=False)
        self.cloud.unit_ratio = 1.0
        self.misses = LineLayer(self.cloud, look.pen(look.muted, 1 / look.line_scale, 0.5))
        self.dots, self.axis = DotLayer(self.cloud), LineLayer(self.cloud, look.pen(look.model, 2.4))
        self.shadows = ShapeLayer(self.cloud, circle(2.6), look.pen(look.model, 0.5), look.model)
        self.curve = LineLayer(self.chart, look.pen(look.text, 1.8))
        self.best, self._best_name = ShapeLayer(self.chart, cross(4), look.pen(look.text, 2)), TextLayer(self.chart)
        self.dot = ShapeLayer(self.chart, circle(6), look.pen(look.card, 1.5), look.model)
        self.chart.name_axes("angle in degrees", "variance along the axis")
        self.cloud.grab_at = lambda x, y: self._grab(x, y, lambda x, y: float(np.degrees(np.arctan2(y, x))))
        self.chart.grab_at = lambda x, y: self._grab(x, y, lambda x, _: min(x, 179.9))
        self.cloud.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        self.features = [Choice(name, "A feature of the plane to turn in.", "quiet") for name in ("Across", "Up")]
        for choice in self.features:
            choice.chosen.connect(lambda _: self.wants_scene.emit())
            self.tools.addWidget(choice)
        key, self.readout = Key(), label("", "heading", wrap=True)
        entries = Entry("your axis", "solid", look.model), Entry("places along it", color=look.model)
        key.show_entries([*entries, Entry("what is lost", "faint", look.text), Entry("Drag to turn.", "")])
        plots = row(self.cloud, self.chart, spacing=2)
        plots.setStretch(0, 3)
        plots.setStretch(1, 2)
        layout = column(key, plots, self.readout, spacing=2)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.scene: Cloud2D | None = None
        self.angle, self._tried = _FIRST_ANGLE, np.zeros(181, bool)
        self.whole = toggle("Whole curve", self._show_axis, "Show all of the curve, and its highest point.")
        self.tools.addWidget(self.whole)
        self.focus.changed.connect(self._show_axis)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        if not isinstance(snapshot.model, Decomposes):
            return False
        return not is_sparse(snapshot.table.task.x) and 2 <= snapshot.table.task.width <= _MOST_FEATURES

    def bind(self, snapshot: Snapshot) -> None:
        self.scene, names = None, snapshot.table.task.space.names
        for index, choice in enumerate(self.features):
            choice.offer([(j, clipped(name, 16)) for j, name in enumerate(names)], index)
            choice.setVisible(len(names) > 2)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(two_features, (tuple(choice.value for choice in self.features),))

    def draw(self, snapshot: Snapshot, scene: Cloud2D) -> None:
        space, reach = snapshot.table.task.space, 1.08 * np.abs(scene.points).max() or 1.0
        self.scene, self._tried = scene, np.zeros(181, bool)
        self.cloud.name_axes(
            *(f"{space.names[j]}, {'scaled' if space.is_scaled else 'centered'}" for j in scene.features)
        )
        self.cloud.set_home(Bounds(-reach, reach, -reach, reach))
        self.chart.set_home(Bounds(0, 180, 0, 1.15 * scene.covariance.trace() or 1))
        self.dots.show(Dots(scene.points, np.full(len(scene.points), -1), np.zeros(len(scene.points), bool)))
        self._turn_to(self.angle)

    def choices(self) -> Choices:
        return {"angle": self.angle}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        angle = choices.get("angle")
        self.angle = angle if isinstance(angle, int | float) and 0 <= angle <= 180 else _FIRST_ANGLE

    def _grab(self, x: float, y: float, angle_at: Callable[[float, float], float]) -> Drag:
        self._turn_to(angle_at(x, y))
        return Drag(lambda x, y: self._turn_to(angle_at(x, y)))

    def _turn_to(self, angle: float) -> None:
        turn = (angle - self.angle + 90) % 180 - 90
        self._tried[(np.linspace(self.angle, self.angle + turn, 181) % 180).round().astype(int)] = True
        self.angle = angle % 180
        self._show_axis()

    def _show_axis(self) -> None:
        """Until it is asked for whole, the curve is drawn only where the axis has been."""
        self.whole.setEnabled(not self.focus.hides_answers)
        if not (scene := self.scene):
            return
        along, hides, angles = (
            direction(self.angle),
            self.focus.hides_answers or not self.whole.isChecked(),
            np.arange(181.0),
        )
        shadows, variance = np.outer(scene.points @ along, along), float(scene.variance(self.angle))
        self.axis.show(np.outer([-4, 4], along) * self.cloud.home.right)
        self.shadows.show(shadows)
        self.misses.show(joined(np.stack([scene.points, shadows], axis=1)))
        self.curve.show(np.column_stack([angles, np.where(self._tried | (not hides), scene.variance(angles), np.nan)]))
        self.dot.show(np.array([[self.angle, variance]]))
        best, total = (scene.best_angle, float(scene.variance(scene.best_angle))), scene.covariance.trace()
        self.best.show(NO_LINES if hides else np.array([best]))
        self._best_name.show("" if hides else f"highest: {best[0]:.0f}°", best, (0, -8), (0.5, 1))
        share = percent(variance / total if total else np.nan)
        self.readout.setText(
            f"At {self.angle:.0f}°, variance {number(variance)}: {share} of the two features' {number(total)}"
        )
