"""Each class's p(x|y) through the query, and Bayes' rule there."""

import numpy as np
from PySide6.QtCore import Qt

from mlexplorer.core.capabilities.generative import ClassConditional, GaussianClasses
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.areas import show_area, steady, under
from mlexplorer.gui.plot.dots import DotLayer, Dots
from mlexplorer.gui.plot.key import Entry, Key, class_entries
from mlexplorer.gui.plot.layers import LineLayer, line_pool
from mlexplorer.gui.plot.plot import Drag, Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import Choice, clipped, column
from mlexplorer.gui.widgets.sheet import Sheet
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data import axes as placing
from mlexplorer.scenes.data.axes import Axes, Bounds
from mlexplorer.scenes.data.telling_axes import usual_axes
from mlexplorer.scenes.generative.bayes import AtQuery, bayes
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.workspace.arrangement import Choices


class BayesView(View):
    name, title, rank = "bayes", "Bayes' rule", 32
    summary = "From each class's likelihood to its probability."
    uses_query = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot, self.sheet = Plot("Density of each class", zoomable=False), Sheet(self.title)
        self.likelihoods, self.curves, self.key = line_pool(self.plot), line_pool(self.plot), Key()
        self.line = LineLayer(self.plot, theme().pen(theme().text, 2))
        self.marks = DotLayer(self.plot, still=False)
        self.along = Choice("Input to vary", "The input along the bottom. The others are held at the query's.", "quiet")
        self.along.chosen.connect(lambda _: self._vary())
        self.tools.addWidget(self.along)
        self.plot.grab_at = self._grab
        self.plot.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
        layout = column(self.key, self.plot, self.sheet, spacing=2)
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self._ends, self._names = (0.0, 1.0), ("", "")

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, ClassConditional)

    def bind(self, snapshot: Snapshot) -> None:
        problem = snapshot.table
        inputs = placing.plottable(problem) if isinstance(snapshot.model, GaussianClasses) else ()
        numbers = [name for name in inputs if problem.table.column(name).kind == "number"]
        preferred = [self.along.value, usual_axes(problem).x, *numbers] if numbers else []
        current = next((name for name in preferred if name in numbers), None)
        self.along.offer([(name, f"along {clipped(name, 18)}") for name in numbers], current)
        self.along.setVisible(len(numbers) > 1)
        self.plot.setVisible(bool(numbers))
        self.key.setVisible(bool(numbers))
        lines = Entry("p(x | y)", "dashed", theme().text), Entry("times the prior p(y)", "band", theme().text)
        self.key.show_entries([*class_entries(problem.classes), *lines])
        self._vary(snapshot)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(bayes, (self.focus.query, self.along.value, self._ends), READABLE)

    def draw(self, snapshot: Snapshot, scene: AtQuery) -> None:
        self.sheet.show_blocks(scene.sheet)
        if not scene.curves:
            return
        across = snapshot.table.table.column(self.along.value).label
        if len(snapshot.table.features.inputs) > 1:
            across += ", on a slice through the query"
        names = across, "relative density" if scene.is_relative else "density"
        if names != self._names:
            self._names = names
            self.plot.name_axes(*names)
        marks = np.array(list(scene.marks.values()))
        highest = max(marks[:, 1].max(), *(curve[:, 1].max() for curve in scene.curves.values()))
        self.plot.set_home(Bounds(*self._ends, *steady(self.plot.home[2:], (0, 1.05 * highest))))
        for layer, (k, curve) in zip(self.curves.take(len(scene.curves)), scene.curves.items(), strict=True):
            show_area(layer, under(curve[:, 0], curve[:, 1] * scene.priors[k]), theme().class_color(k))
        for layer, (k, curve) in zip(self.likelihoods.take(len(scene.curves)), scene.curves.items(), strict=True):
            layer.show(curve, theme().pen(theme().class_color(k), 1.3, dashed=True))
        marks[:, 1] *= scene.priors[list(scene.marks)]
        self.line.show(np.array([[marks[0, 0], 0], [marks[0, 0], self.plot.home.top]]))
        self.marks.show(Dots(marks, np.array(list(scene.marks)), np.zeros(len(marks), dtype=bool)))

    def choices(self) -> Choices:
        return {"along": self.along.currentText()}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.along.setCurrentText(str(choices.get("along")))
        self._vary(snapshot)

    def release(self) -> None:
        self.plot.cancel_drag()

    def _vary(self, snapshot: Snapshot | None = None) -> None:
        if self.along.value is not None:
            self._ends = placing.home((snapshot or self.session.snapshot).table, Axes(self.along.value, None))[:2]
        self.wants_scene.emit()

    def _grab(self, x: float, y: float) -> Drag:
        def moved(x: float, _: float) -> None:
            self.focus.set(query=self.focus.query.with_value(self.along.value, x))

        moved(x, y)
        return Drag(moved)
