"""The data, with the model drawn over it."""

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.clustering import InPhases
from mlexplorer.core.capabilities.few_labels import FewLabels
from mlexplorer.core.model import Clusterer, Partition, Regressor
from mlexplorer.core.wording import short
from mlexplorer.engine.problem import VALIDATION
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.plot.dots import Dots
from mlexplorer.gui.plot.key import PARTS, Entry, Key, class_entries
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.data.colors import blended_colors, height_colors, spread_colors
from mlexplorer.gui.views.data.detail import Detail
from mlexplorer.gui.views.data.labeling import LABEL
from mlexplorer.gui.views.data.layers import DataLayers
from mlexplorer.gui.views.data.mouse import INSPECT, Hands
from mlexplorer.gui.views.view import THE_DATA, View
from mlexplorer.gui.widgets.basic import Choice, ElidedLabel, column, label, row
from mlexplorer.scenes.data import axes as placing
from mlexplorer.scenes.data.axes import Axes
from mlexplorer.scenes.data.data_picture import DataPicture, data_picture, is_projection
from mlexplorer.scenes.data.groups import leading_groups
from mlexplorer.scenes.data.telling_axes import usual_axes
from mlexplorer.scenes.scene import Scene
from mlexplorer.workspace.arrangement import Choices


class DataView(View):
    name, title, rank, group = "data", "Data", 0, THE_DATA
    summary = "The rows as points, with the model drawn over them."
    is_main = is_tall = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot, self.key, self.caption = Plot("Data"), Key(), label("", "muted", wrap=True)
        self.layers, self.hands = DataLayers(self.plot), Hands(session, self.plot, self.tools)
        self.across = Choice("Across", "The column along the bottom.", "quiet")
        self.up = Choice("Up", "What goes up the side.", "quiet")
        self._axis_names = label("across", "muted"), label("up", "muted")
        self.phase = ElidedLabel(bold=True)
        brushes = self.hands.brush, self.hands.labeler.brush
        choosers = row(self._axis_names[0], self.across, self._axis_names[1], self.up, *brushes, None)
        layout = column(choosers, self.phase, self.key, self.plot, self.caption, spacing=2)
        layout.setStretchFactor(self.plot, 1)
        self.setLayout(layout)
        self.axes = Axes("", None)
        self.picture: DataPicture | None = None
        self._subject: object = None
        self._shown: tuple[TableProblem, Axes] | None = None
        self._groups: Array | None = None
        self._detail, self._heights = Detail(), (0.0, 1.0)
        self.across.chosen.connect(self._choose_across)
        self.up.chosen.connect(self._choose_up)
        self.plot.ranged.connect(self.wants_scene)
        self.hands.asked.connect(lambda: None if self.focus.query_is_shown else self.wants_view.emit("why"))
        self.hands.let_go.connect(self.wants_scene)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        if not isinstance(snapshot.problem, TableProblem):
            return False
        # Along one input a point's height is its class, which would give the hidden labels away.
        fewest = 2 if isinstance(snapshot.model, FewLabels) else 1
        return len(placing.plottable(snapshot.problem)) >= fewest

    @classmethod
    def heading(cls, snapshot: Snapshot) -> str:
        if isinstance(snapshot.model, Clusterer):
            return "Data and clusters"
        if isinstance(snapshot.model, FewLabels):
            return "Data and labels"
        if isinstance(snapshot.model, Partition) and len(snapshot.table.features.inputs) > 1:
            return "Data and boundary"
        return "Data and fit" if isinstance(snapshot.model, Partition | Regressor) else "Data"

    def bind(self, snapshot: Snapshot) -> None:
        problem = snapshot.table
        subject = snapshot.experiment.data, problem.features.inputs, problem.target_name, problem.classes
        lacks_an_axis = (
            len(problem.features.inputs) > 1 and self.axes.y is None and not placing.predicts_numbers(problem)
        )
        is_new = subject != self._subject or lacks_an_axis
        if is_new and self.hands.tool != LABEL:
            self.hands.use(INSPECT)  # or the first click on other data would edit it
        self._subject, self._detail = subject, Detail()
        self._use_axes(snapshot, usual_axes(problem) if is_new else self.axes, go_home=is_new)

    def request(self, snapshot: Snapshot) -> Scene:
        side = self._detail.side(
            moving=self.session.frame.playing or self.hands.is_dragging, flat_out=self.session.frame.flat_out
        )
        focus = self.focus
        query = focus.query if focus.query_is_shown else None
        return Scene(
            data_picture, (self.axes, self.plot.bounds, side, query, focus.spotlight, focus.hides_answers, focus.trial)
        )

    def draw(self, snapshot: Snapshot, scene: DataPicture) -> None:
        if scene.axes != self.axes:
            return
        self.picture = self.hands.picture = scene
        self._show_points(snapshot.table, scene.groups)
        self.phase.setText(scene.phase)
        self.layers.show(scene, self._heights)
        self.key.show_entries(self._key(snapshot, scene))

    def took(self, seconds: float) -> None:
        if self.picture and self._detail.learn(self.picture.side, seconds):
            self.wants_scene.emit()

    def choices(self) -> Choices:
        return {"across": self.axes.x, "up": self.axes.y, "tool": self.hands.tool, "zoom": self.plot.zoom()}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        inputs, x, y = snapshot.table.features.inputs, choices.get("across"), choices.get("up")
        if x in inputs and x != y and (y in inputs or (y is None and placing.predicts_numbers(snapshot.table))):
            self._choose(str(x), None if y is None else str(y))
        if (tool := str(choices.get("tool", self.hands.usual_tool(snapshot)))) in (INSPECT, *self.hands.offered):
            self.hands.use(tool)
        self.plot.restore_zoom(choices.get("zoom"))

    def release(self) -> None:
        self.plot.cancel_drag()

    def _choose_across(self, name: str) -> None:
        """A column that is on the other axis changes places."""
        self._choose(name, self.axes.x if name == self.axes.y else self.axes.y)

    def _choose_up(self, name: str | None) -> None:
        across = self.axes.x
        if name == across:
            across = self.axes.y or next(
                other for other in self.session.snapshot.table.features.inputs if other != name
            )
        self._choose(across, name)

    def _choose(self, x: str, y: str | None) -> None:
        self._use_axes(self.session.snapshot, Axes(x, y), go_home=True)
        self.wants_scene.emit()

    def _use_axes(self, snapshot: Snapshot, axes: Axes, go_home: bool) -> None:
        problem, inputs = snapshot.table, snapshot.table.features.inputs
        self.axes, self.picture = axes, None
        self.layers.clear()
        self.hands.bind(snapshot, axes)
        self.phase.setVisible(isinstance(snapshot.model, InPhases))
        options: list[tuple[str | None, str]] = [(name, name) for name in inputs]
        self.across.offer(options, axes.x)
        if placing.predicts_numbers(problem):
            self._heights = placing.target_span(problem)
            options = [(None, f"{problem.target_name} (predicted)"), *options]
        self.up.offer(options, axes.y)
        for widget in self.across, self.up, *self._axis_names:
            widget.setVisible(len(inputs) > 2)
        caption = placing.slice_caption(problem, axes)
        if is_projection(problem, axes):
            caption = f"A view along {len(axes.inputs)} of the {len(inputs):,} inputs, which foreshortens."
            caption += " The model sees them all."
        home = placing.home(problem, axes)
        self.plot.unit_ratio, warning = placing.unit_ratio(problem, axes, home, snapshot.learner.measures_distance)
        caption = " ".join(filter(None, [warning, placing.gaps_caption(problem, axes), caption]))
        self.caption.setText(caption)
        self.caption.setVisible(bool(caption))

        x, y = problem.table.column(axes.x), problem.table.column(axes.y) if axes.y else None
        for axis, along in (self.plot.x_axis, x), (self.plot.y_axis, y):
            axis.names = along.levels if along else ()
            axis.scale_kind = "date" if along and along.kind == "date" else "linear"
        self.plot.name_axes(x.label, y.label if y else _upright_name(snapshot))
        self.plot.set_home(home, go=go_home or not self.plot.is_zoomed)
        self.focus.set(plane=(axes, home))
        self._show_points(problem, None)
        self.key.show_entries(self._key(snapshot, None))

    def _show_points(self, problem: TableProblem, groups: Array | None) -> None:
        unchanged = groups is self._groups or (
            groups is not None and self._groups is not None and np.array_equal(groups, self._groups)
        )
        if unchanged and self._shown == (problem, self.axes):
            return
        self._shown, self._groups = (problem, self.axes), groups
        points = placing.points(problem, self.axes)
        shapes, colors = points.classes, None
        if groups is not None:
            shapes = leading_groups(groups)
            colors = spread_colors(groups) if LABEL in self.hands.offered else blended_colors(groups)
        elif problem.paradigm != "supervised":
            shapes = np.full(len(shapes), -1)
        elif problem.target and not problem.classes:
            shapes = np.zeros_like(shapes)
            colors = height_colors(problem.target.values[points.rows], self._heights) if self.axes.y else None
        hollow = np.arange(len(shapes)) >= points.training
        self.layers.dots.show(Dots(points.places, shapes, hollow, colors))

    def _key(self, snapshot: Snapshot, picture: DataPicture | None) -> list[Entry]:
        problem, entries = snapshot.table, []
        if picture and picture.signed is not None and self.focus.spotlight:
            low, high = self.focus.spotlight.ends
            return [Entry(f"{self.focus.spotlight.label}: {low}", ""), Entry(high, "ramp")]
        if problem.paradigm != "unsupervised":
            entries += class_entries(problem.classes)
        if self.axes.y and placing.predicts_numbers(problem):
            low, high = (short(value, 3) for value in self._heights)
            entries += [Entry(f"{problem.target_name}: {low}", ""), Entry(high, "ramp")]
        if isinstance(snapshot.model, FewLabels):
            entries.append(Entry("unlabeled"))
        if VALIDATION in snapshot.scores:
            entries += PARTS[1:] if isinstance(snapshot.model, FewLabels) else PARTS
        return entries + (self.layers.key_entries(picture) if picture else [])


def _upright_name(snapshot: Snapshot) -> str:
    problem, model = snapshot.table, snapshot.model
    if problem.target and placing.predicts_numbers(problem):
        return problem.target.label
    if not isinstance(model, Partition):
        return ""
    measure = "probability" if model.has_probabilities else "preference"
    has_one_curve = len(problem.classes) == 2 and not isinstance(model, Clusterer)
    return f"{measure} of {problem.classes[1]}" if has_one_curve else measure
