"""The same few labels, twice: spread over the graph, and given to a supervised line."""

from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.few_labels import RIVAL_ACCURACY, FewLabels
from mlexplorer.core.scores import ACCURACY
from mlexplorer.core.wording import counted, percent
from mlexplorer.engine.problem import TRAIN
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.dots import DotLayer, Dots
from mlexplorer.gui.plot.layers import ImageLayer, LineLayer, ShapeLayer, circle
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.data.colors import spread_colors
from mlexplorer.gui.views.data.labeling import Labeler
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import ElidedLabel, button, column, row, toggle, tooltip
from mlexplorer.gui.widgets.painting import shade_classes
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.groups import leading_groups
from mlexplorer.scenes.data.lines import NO_LINES
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.scenes.unlabeled.few_labels import Answers, Contest, contest
from mlexplorer.workspace.arrangement import Choices

_MOST_RINGS, _ROOM_FOR_BOTH = 600, 640


class Half(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        look = theme()
        self.plot, self.score = Plot(name), ElidedLabel(bold=True)
        self.shading = ImageLayer(self.plot)
        self.links = LineLayer(self.plot, look.pen(look.text, 1 / look.line_scale, 0.15))
        self.boundary = LineLayer(self.plot, look.pen(look.text, 1.3))
        self.dots = DotLayer(self.plot)
        self.rings = ShapeLayer(self.plot, circle(8), look.pen(look.text, 1.6))
        self.score.setToolTip(tooltip("The share of training rows that it gets right, by their hidden labels too."))
        self.score.setFixedHeight(look.px(20))
        self.setLayout(column(self.score, self.plot, spacing=0))
        self._drawn: tuple[Contest, Answers] | None = None

    def show_answers(self, scene: Contest, answers: Answers, links: Array) -> None:
        before, self._drawn = self._drawn, (scene, answers)
        floor, shares = scene.floor, answers.shares
        if before and before[1] is answers:
            return
        if not before or before[0].floor is not floor:
            self.plot.name_axes(*floor.names)
            self.plot.unit_ratio = floor.unit_ratio
            self.plot.set_home(floor.bounds, go=not before or before[0].floor.names != floor.names)
        if answers.shading:
            self.shading.show(shade_classes(*answers.shading), floor.bounds)
        else:
            self.shading.clear()
        self.links.show(links)
        self.boundary.show(answers.boundary)
        shapes = leading_groups(shares)
        self.dots.show(Dots(floor.points, shapes, np.zeros(len(shapes), dtype=bool), spread_colors(shares)))
        self.rings.show(floor.points[scene.labeled[:_MOST_RINGS]])


class FewLabelsView(View):
    name, title, rank = "few-labels", "Spreading against a line", 15
    summary = "The same few labels, spread over a graph and given to a line."
    is_tall = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.spread, self.line = Half("Spreading"), Half("Supervised line")
        self.labeler, self.caption = Labeler(session), ElidedLabel(muted=True)
        self.scene: Contest | None = None
        self._scores = "", ""
        self._both: bool | None = None
        """The user's choice. Without one, both are shown unless the data picture does the first half's job better."""
        self._both_button = toggle("Both", self._toggle_both, "Show the spreading labels here too, beside the line.")
        self.tools.addWidget(self._both_button)
        one = button("One per class", partial(self.labeler.keep, 1), "Keep a single label of each class.", "quiet")
        none = button("None", partial(self.labeler.keep, 0), "Hide every label, to pick your own.", "quiet")
        self.caption.setFixedHeight(theme().px(20))
        halves, controls = row(), row(self.caption, one, none, spacing=0)
        for half in self.spread, self.line:
            halves.addWidget(half, 1)
        self.setLayout(column(row(self.labeler.brush, None), halves, controls, spacing=2))
        for half in self.spread, self.line:
            half.plot.clicked.connect(partial(self._label, half.plot))

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, FewLabels)

    def bind(self, snapshot: Snapshot) -> None:
        self.labeler.bind(snapshot)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(contest, period=READABLE)

    def draw(self, snapshot: Snapshot, scene: Contest) -> None:
        self.scene, scores = scene, snapshot.scores[TRAIN]
        spreading = percent(scores[ACCURACY.key]) if len(scene.labeled) else "no labels"
        line = percent(scores[RIVAL_ACCURACY.key]) if RIVAL_ACCURACY.key in scores else "needs two classes"
        self._scores = spreading, line
        self.spread.show_answers(scene, scene.spread, scene.links)
        self.line.show_answers(scene, scene.line, NO_LINES)
        self.caption.setText(f"{counted(len(scene.labeled), 'label')}. Click points for more.")
        self._arrange()

    def choices(self) -> Choices:
        return {"both": self._both}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self._both = both if isinstance(both := choices.get("both"), bool) else None
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        echoes = self.focus.plane is not None and (self.scene is None or self.scene.floor.axes is not None)
        both = self._both
        if both is None:
            both = not echoes or self.width() >= theme().px(_ROOM_FOR_BOTH)
        self.spread.setVisible(both)
        self.labeler.brush.setVisible(both)
        self._both_button.setChecked(both)
        spreading, line = self._scores
        of_what = " of training rows" if spreading.endswith("%") else ""
        self.spread.score.setText(f"Spreading: {spreading}{of_what}")
        summary = f"Training rows: line {line} · spreading {spreading}" if of_what else "No labels yet"
        self.line.score.setText(f"Line: {line}" if both else summary)

    def _toggle_both(self) -> None:
        self._both = self._both_button.isChecked()
        self._arrange()

    def _label(self, plot: Plot, x: float, y: float) -> None:
        if self.scene and (index := plot.nearest(self.scene.floor.points, x, y)) is not None:
            self.labeler.toggle(int(self.scene.floor.rows[index]))
