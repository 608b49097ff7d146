"""Drag a cut through the leaf that is split next, and watch what it gains."""

import numpy as np
from PySide6.QtCore import Qt

from mlexplorer.core.arrays import is_sparse
from mlexplorer.core.capabilities.trees import TriesCuts
from mlexplorer.core.wording import number, short
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.dots import DotLayer, Dots
from mlexplorer.gui.plot.layers import LineLayer, ShapeLayer, TextLayer, circle, cross
from mlexplorer.gui.plot.plot import Drag, Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import Choice, clipped, column, label, toggle
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.axes import Bounds, span
from mlexplorer.scenes.data.lines import NO_LINES, upright
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.scenes.trees.cuts import LeafCuts, leaf_cuts, tried_cut
from mlexplorer.workspace.arrangement import Choices

_MOST_ROWS, _MOST_FEATURES = 20_000, 200


class CutView(View):
    name, title, rank = "cut", "Try a cut", 27
    summary = "Drag a cut through the next leaf, and see what it gains."
    is_tall = is_long = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        look = theme()
        self.rows, self.gain = Plot("The leaf's rows", zoomable=False), Plot("Gain", zoomable=False)
        self.dots, self.curve = DotLayer(self.rows), LineLayer(self.gain, look.pen(look.text, 1.8))
        self.best, self._best_name = ShapeLayer(self.gain, cross(4), look.pen(look.text, 2)), TextLayer(self.gain)
        self.lines = [LineLayer(plot, look.pen(look.model, 2.6)) for plot in (self.rows, self.gain)]
        self.dot = ShapeLayer(self.gain, circle(6), look.pen(look.card, 1.5), look.model)
        self.feature = Choice("Feature to cut", "The feature that the question is about.", "quiet")
        self.feature.chosen.connect(lambda _: self.wants_scene.emit())
        self.tools.addWidget(self.feature)
        self.readout, self.caption = label("", "heading", wrap=True), label("", "muted", wrap=True)
        layout = column(self.rows, self.gain, self.readout, self.caption, spacing=2)
        for plot in self.rows, self.gain:
            plot.grab_at = self._grab
            plot.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
            layout.setStretchFactor(plot, 1)
        self.setLayout(layout)
        self.scene: LeafCuts | None = None
        self.threshold, self._tried = 0.0, (0.0, 0.0)
        self.whole = toggle("Whole curve", self._show_cut, "Show all of the curve, and its highest point.")
        self.tools.addWidget(self.whole)
        self.focus.changed.connect(self._show_cut)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        if not isinstance(snapshot.model, TriesCuts):
            return False
        task = snapshot.table.task
        return not is_sparse(task.x) and task.rows <= _MOST_ROWS and task.width <= _MOST_FEATURES

    def bind(self, snapshot: Snapshot) -> None:
        names, chosen, self.scene = snapshot.table.task.space.names, self.feature.value or 0, None
        self.feature.offer([(j, clipped(name, 24)) for j, name in enumerate(names)], chosen * (chosen < len(names)))
        self.feature.setVisible(len(names) > 1)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(leaf_cuts, (self.feature.value,), READABLE)

    def draw(self, snapshot: Snapshot, scene: LeafCuts) -> None:
        assert isinstance(snapshot.model, TriesCuts)
        old, self.scene, task = self.scene, scene, snapshot.table.task
        ends, name = span(scene.values), task.space.names[scene.feature]
        self.rows.y_axis.names = task.classes
        self.rows.name_axes(name, task.target)
        self.gain.name_axes(f"threshold on {name}", "gain")
        self.rows.set_home(
            Bounds(*ends, *((-0.6, len(task.classes) - 0.4) if task.classes else span(scene.dots[:, 1])))
        )
        self.gain.set_home(Bounds(*ends, 0, 1.25 * scene.trials.gains.max(initial=0) or 1))
        self.dots.show(Dots(scene.dots, scene.classes, np.zeros(len(scene.dots), bool)))
        self.caption.setText(
            f"Rows × {snapshot.model.impurity_name} of {scene.leaf}, less those of its two parts. Drag the line."
        )
        if old is None or (old.node, old.feature) != (scene.node, scene.feature):
            self.threshold = ends[0] + 0.15 * (ends[1] - ends[0])
            self._tried = self.threshold, self.threshold
        self._cut_at(self.threshold)

    def choices(self) -> Choices:
        return {"feature": self.feature.currentText()}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.feature.setCurrentText(str(choices.get("feature")))

    def release(self) -> None:
        self.focus.set(trial=None)

    def _grab(self, x: float, y: float) -> Drag:
        self._cut_at(x)
        return Drag(lambda x, _: self._cut_at(x))

    def _cut_at(self, threshold: float) -> None:
        if self.scene:
            self.threshold, self._tried = threshold, (min(self._tried[0], threshold), max(self._tried[1], threshold))
            self.focus.set(trial=Scene(tried_cut, (self.scene.feature, threshold)))
            self._show_cut()

    def _show_cut(self) -> None:
        """Until it is asked for whole, the curve is drawn only where the cut has been."""
        self.whole.setEnabled(not self.focus.hides_answers)
        if not (scene := self.scene):
            return
        at, gains, hides = self.threshold, scene.trials.gains, self.focus.hides_answers or not self.whole.isChecked()
        self.curve.show(scene.curve(*(self._tried if hides else self.gain.home[:2])))
        for line in self.lines:
            line.show(upright(np.array([at]), *line.plot.home[2:]))
        self.dot.show(np.array([[at, scene.gain_at(at)]]))
        self.readout.setText(f"≤ {short(at)}: {scene.arithmetic(at)}")
        if hides or not gains.any():
            self.best.show(NO_LINES)
            self._best_name.clear()
        else:
            best = float(scene.values[gains.argmax() :][:2].mean()), float(gains.max())
            self.best.show(np.array([best]))
            self._best_name.show(f"highest: {number(best[1])}", best, (0, -8), (0.5, 1))
