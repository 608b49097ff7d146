"""One tree of an ensemble beside the whole: a forest's on its resample, or boosting's on what is still wrong."""

import numpy as np

from mlexplorer.core.capabilities.ensembles import OUT_OF_BAG_ACCURACY, OUT_OF_BAG_R2, Bagged, Boosted
from mlexplorer.core.wording import short
from mlexplorer.engine.problem import TRAIN, VALIDATION
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.dots import DotLayer, Dots
from mlexplorer.gui.plot.key import Entry, Key, class_entries
from mlexplorer.gui.plot.layers import ImageLayer, LineLayer
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.data.colors import height_colors, signed_heights
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import ElidedLabel, Slider, column, label, toggle
from mlexplorer.gui.widgets.painting import shade_classes, shade_signed
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.axes import Axes, Bounds, plottable, target_span, unit_ratio
from mlexplorer.scenes.data.lines import NO_LINES, joined
from mlexplorer.scenes.data.telling_axes import usual_axes
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.scenes.trees.members import MemberPicture, resample_picture, residual_picture
from mlexplorer.workspace.arrangement import Choices

_DASH = 0.006
"""Half the width of a row's answer, as a share of the plot's."""


class OneTreeView(View):
    """It lies along the axes of the data picture."""

    is_tall = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        look = theme()
        self.plot, self.key, self.readout = Plot(self.title, zoomable=False), Key(), ElidedLabel(bold=True)
        self.caption = label("", "muted", wrap=True)
        self.shading = ImageLayer(self.plot)
        self.zero = LineLayer(self.plot, look.pen(look.muted, 1))
        self.boundary = LineLayer(self.plot, look.pen(look.text, 1.6))
        self.left_out, self.dots = DotLayer(self.plot), DotLayer(self.plot)
        self.curve = LineLayer(self.plot, look.pen(look.model, 2.2))
        layout = column(self.readout, self.key, self.plot, self.caption, spacing=2)
        layout.setStretchFactor(self.plot, 1)
        self.setLayout(layout)
        self.picture: MemberPicture | None = None
        self._usual = Axes("", None)
        self.plot.ranged.connect(self.wants_scene)

    @property
    def axes(self) -> Axes:
        return self.focus.plane[0] if self.focus.plane else self._usual

    @property
    def seen(self) -> Bounds | None:
        """The plot's range, where it has been widened to keep the data picture's shape."""
        return self.plot.bounds if self.picture and self.picture.axes == self.axes and self.plot.unit_ratio else None

    def bind(self, snapshot: Snapshot) -> None:
        self._usual, self.picture = usual_axes(snapshot.table), None
        self.plot.clear_layers()

    def show_picture(
        self,
        snapshot: Snapshot,
        scene: MemberPicture,
        upright: str,
        scale: tuple[float, float],
        key: list[Entry],
        remark: str = "",
    ) -> None:
        """`scale` has the numbers that the ends of the colors stand for, and `upright` names a number along y."""
        problem, axes, look = snapshot.table, scene.axes, theme()
        if self.picture is None or (self.picture.axes, self.picture.home) != (axes, scene.home):
            x, y = problem.table.column(axes.x), problem.table.column(axes.y) if axes.y else None
            for axis, along in (self.plot.x_axis, x), (self.plot.y_axis, y):
                axis.names = along.levels if along else ()
                axis.scale_kind = "date" if along and along.kind == "date" else "linear"
            if y is None and problem.classes:
                self.plot.y_axis.names = problem.classes if len(problem.classes) == 2 else ("", "")
            self.plot.name_axes(x.label, y.label if y else upright)
            self.plot.unit_ratio = unit_ratio(problem, axes, scene.home, measures_distance=False)[0]
            self.plot.set_home(scene.home, go=True)
        self.picture, is_curve = scene, axes.y is None and not problem.classes
        if scene.winners is not None and scene.strength is not None:
            self.shading.show(shade_classes(scene.winners, scene.strength), scene.bounds)
        elif scene.heights is not None:
            self.shading.show(shade_signed(signed_heights(scene.heights, scale), 0.75), scene.bounds)
        else:
            self.shading.clear()
        dashes = joined(scene.answers[:, None] + np.array([[-1, 0], [1, 0]]) * _DASH * scene.bounds.width)
        self.boundary.show(NO_LINES if is_curve else scene.line)
        self.curve.show(dashes if len(scene.answers) else scene.line if is_curve else NO_LINES)
        self._show_rows(snapshot, scene, scale)

        entries = class_entries(problem.classes) if len(problem.classes) <= 4 else []
        if axes.y is not None and not problem.classes:
            entries += [Entry(f"{upright}: {short(scale[0], 3)}", ""), Entry(short(scale[1], 3), "ramp")]
        if len(scene.answers):
            key = [*key, Entry("the tree's answer for each row", "solid", look.model)]
        elif len(scene.line):
            key = [*key, Entry("the tree", "solid", look.model if is_curve else look.text)]
        self.key.show_entries([*entries, *key])
        said = [remark] * bool(remark) + ["The shading is a slice, at typical other inputs."] * scene.is_slice
        if len(scene.shown) < problem.task.rows:
            said.append(f"{len(scene.shown):,} of the {problem.task.rows:,} training rows are drawn.")
        self.caption.setText(" ".join(said))
        self.caption.setVisible(bool(said))

    def _show_rows(self, snapshot: Snapshot, scene: MemberPicture, scale: tuple[float, float]) -> None:
        task, count = snapshot.table.task, len(scene.shown)
        y, used = task.y[scene.shown], np.ones(count, bool) if scene.areas is None else scene.areas > 0
        shapes, colors = y if task.classes else np.zeros(count, np.intp), None
        if scene.signed_rows is not None:
            colors = height_colors(scene.signed_rows, (-1, 1))
        elif scene.axes.y is not None and not task.classes:
            colors = height_colors(y[used], scale)
        areas, unused = None if scene.areas is None else scene.areas[used], count - int(used.sum())
        self.dots.show(Dots(scene.places[used], shapes[used], np.zeros(count - unused, bool), colors, 0.9, areas))
        self.left_out.show(Dots(scene.places[~used], np.full(unused, -1), np.zeros(unused, bool), size=0.55))


class ResampleView(OneTreeView):
    name, title, rank = "member", "One tree and its resample", 24
    summary = "One tree of the forest, on the rows that it drew."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.index: int | None = None
        """None follows the newest."""
        self.slider = Slider("Which tree", "Look at an earlier tree. At the right end it follows the newest.")
        self.slider.setFixedWidth(theme().px(80))
        self.slider.valueChanged.connect(self._choose)
        self.tools.addWidget(self.slider)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Bagged) and bool(plottable(snapshot.table))

    def bind(self, snapshot: Snapshot) -> None:
        super().bind(snapshot)
        self.index = None

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(resample_picture, (self.axes, self.seen, self.index), READABLE)

    def draw(self, snapshot: Snapshot, scene: MemberPicture) -> None:
        model, problem = snapshot.model, snapshot.table
        assert isinstance(model, Bagged) and problem.target
        self.slider.show_value(scene.index, model.current)
        self.slider.setEnabled(model.current > 0)
        which = f"Tree {scene.index + 1:,}" + ("" if model.trees else ", which comes next,")
        self.readout.setText(f"{which} leaves out {scene.left_out:,} of {problem.task.rows:,} rows")
        key = [Entry("area = times drawn", ""), Entry("left out")]
        measure = OUT_OF_BAG_ACCURACY if problem.classes else OUT_OF_BAG_R2
        score = snapshot.scores[TRAIN].get(measure.key)
        remark = f"The forest's {measure.label}: {'none yet' if score is None else measure.show(score)}."
        self.show_picture(snapshot, scene, problem.target.label, target_span(problem), key, remark)

    def choices(self) -> Choices:
        return {"tree": None if self.index is None else self.index + 1}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        tree = choices.get("tree")
        self.index = tree - 1 if isinstance(tree, int) and tree > 0 else None
        self.wants_scene.emit()

    def _choose(self, index: int) -> None:
        self.index = None if index == self.slider.maximum() else index
        self.wants_scene.emit()


class ResidualsView(OneTreeView):
    name, title, rank = "residuals", "What is still wrong", 24
    summary = "What the trees so far miss, and the next tree fitted to it."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        tip = "Go back to the best tree once the validation score has not improved for a while."
        self.stop_early = toggle("Stop early", self._change_stop, tip)
        self.tools.addWidget(self.stop_early)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Boosted) and bool(plottable(snapshot.table))

    def _change_stop(self) -> None:
        """A run that has ended has passed its best tree, so it is made again."""
        experiment, has_ended = self.session.experiment, self.session.snapshot.outcome is not None
        rule = experiment.stop.edit(early="on" if self.stop_early.isChecked() else None)
        self.session.apply(experiment.edit(stop=rule), "early stop", afresh=has_ended)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(residual_picture, (self.axes, self.seen, self.focus.hides_answers), READABLE)

    def draw(self, snapshot: Snapshot, scene: MemberPicture) -> None:
        model, problem = snapshot.model, snapshot.table
        assert isinstance(model, Boosted) and problem.target
        self.stop_early.setChecked(self.session.experiment.stop.early == "on")
        self.stop_early.setVisible(VALIDATION in snapshot.scores)
        given = "weights" if scene.is_reweighted else "residuals"
        when = "is next, for these" if scene.index == len(model.trees) else "was the last, for these"
        self.readout.setText(f"Tree {scene.index + 1:,} {when} {given}")
        key = []
        if problem.classes:
            key = [Entry("area = weight" if scene.is_reweighted else "area = 1 − p of its own class", "")]
        upright = problem.target.label if problem.classes else f"residual of {problem.target.label}"
        self.show_picture(snapshot, scene, upright, (-scene.reach, scene.reach), key)
        is_curve = scene.axes.y is None and not problem.classes
        self.zero.show(np.array([[scene.bounds.left, 0], [scene.bounds.right, 0]]) if is_curve else NO_LINES)
