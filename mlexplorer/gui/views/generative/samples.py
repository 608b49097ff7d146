"""New points, pictures or words, drawn at random from a model of the data."""

import numpy as np

from mlexplorer.core.capabilities.generative import ClassConditional, Generative
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.dots import DotLayer, Dots
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import Choice, button, clipped, column
from mlexplorer.gui.widgets.examples import ExampleGrid
from mlexplorer.scenes.data import axes as placing
from mlexplorer.scenes.data.axes import Axes, Bounds
from mlexplorer.scenes.data.groups import group_names
from mlexplorer.scenes.data.telling_axes import usual_axes
from mlexplorer.scenes.generative.samples import NewRows, can_place, new_rows
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.workspace.arrangement import Choices


class SamplesView(View):
    name, title, rank = "samples", "Generated data", 33
    summary = "New rows, drawn at random from the model."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot, self.grid = Plot("Generated points"), ExampleGrid("Generated examples")
        self.dots = DotLayer(self.plot, still=False)
        self.source = Choice("Class to generate", "One class, or all of them in proportion to their priors.", "quiet")
        self.source.chosen.connect(lambda _: self.wants_scene.emit())
        self.tools.addWidget(self.source)
        self.tools.addWidget(button("Draw again", self._draw_again, "Ask the model for other new rows.", "quiet"))
        self.setLayout(column(self.plot, self.grid))
        self.draws = 0
        self._usual: tuple[Axes, Bounds] | None = None
        self._named: object = None

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Generative)

    def bind(self, snapshot: Snapshot) -> None:
        problem = snapshot.table
        axes = usual_axes(problem) if placing.plottable(problem) else None
        self._usual, self._named = (axes, placing.home(problem, axes)) if axes else None, None
        self._offer_classes(snapshot)
        self.dots.clear()
        self.grid.show_examples(())

    def request(self, snapshot: Snapshot) -> Scene:
        plane = self._plane(snapshot)
        return Scene(new_rows, (plane and plane[0], self.source.value, self.draws), READABLE)

    def draw(self, snapshot: Snapshot, scene: NewRows) -> None:
        self._offer_classes(snapshot)
        self.grid.setVisible(bool(scene.examples))
        self.plot.setVisible(not scene.examples)
        self.grid.show_examples(scene.examples)
        if scene.examples or not (plane := self._plane(snapshot)):
            return
        if plane != self._named:
            self._named = plane
            axes, home = plane
            table, names = snapshot.table.table, group_names(snapshot)
            x, y = table.column(axes.x), table.column(axes.y) if axes.y else None
            for axis, along in (self.plot.x_axis, x), (self.plot.y_axis, y):
                axis.scale_kind = "date" if along and along.kind == "date" else "linear"
            self.plot.y_axis.names = () if y else names
            self.plot.unit_ratio = placing.unit_ratio(snapshot.table, axes, home, snapshot.learner.measures_distance)[0]
            self.plot.name_axes(x.label, y.label if y else "drawn from")
            self.plot.set_home(home if y else Bounds(home.left, home.right, -0.6, len(names) - 0.4), go=True)
        self.dots.show(Dots(scene.points, scene.sources, np.zeros(len(scene.points), dtype=bool)))

    def choices(self) -> Choices:
        return {"class": self.source.currentText(), "draws": self.draws}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.source.setCurrentText(str(choices.get("class")))
        self.draws = draws if isinstance(draws := choices.get("draws"), int) else 0

    def _offer_classes(self, snapshot: Snapshot) -> None:
        """Those with training rows, which painting can change."""
        model, classes = snapshot.model, snapshot.table.classes
        seen = np.flatnonzero(model.priors).tolist() if isinstance(model, ClassConditional) else []
        options = [(None, "all classes"), *((k, clipped(classes[k], 14)) for k in seen)]
        self.source.offer(options, self.source.value if self.source.value in seen else None)
        self.source.setVisible(bool(seen))

    def _plane(self, snapshot: Snapshot) -> tuple[Axes, Bounds] | None:
        """The data picture's, so that the two can be compared."""
        plane = self._usual and (self.focus.plane or self._usual)
        return plane if plane and can_place(snapshot.table, plane[0]) else None

    def _draw_again(self) -> None:
        self.draws += 1
        self.wants_scene.emit()
