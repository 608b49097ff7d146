"""Data of many features, flattened onto a plane."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mlexplorer.core.arrays import Indices, Values
from mlexplorer.core.capabilities.differentiable import Deep
from mlexplorer.core.model import Classifier, Clusterer, Regressor
from mlexplorer.core.wording import number, short
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.plot.dots import DotLayer, Dots
from mlexplorer.gui.plot.key import PARTS, Entry, Key, class_entries
from mlexplorer.gui.plot.layers import ShapeLayer, TextLayer, circle, text_pool
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.runtime.jobs import Job
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.data.colors import height_colors
from mlexplorer.gui.views.view import THE_DATA, View
from mlexplorer.gui.widgets.basic import Choice, clipped, column, label, row, tooltip
from mlexplorer.gui.widgets.browsing import row_caption
from mlexplorer.gui.widgets.examples import draw_picture
from mlexplorer.gui.widgets.painting import draw_text
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.data.axes import Bounds, span
from mlexplorer.scenes.data.groups import group_names
from mlexplorer.scenes.data.projection import Coloring, Projection, coloring, project
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.pictures.examples import Example, has_pictures_or_texts, input_of_kind, of_query
from mlexplorer.scenes.scene import Scene
from mlexplorer.workspace.arrangement import Choices

_PERIOD, _MOST_LABELS = 0.2, 20
_DIRECTIONS = ("variance", "most variance"), ("classes", "class differences")
_DIRECTIONS_TIP = "Look along the directions in which the training rows vary most, or in which their classes differ."


class ProjectionView(View):
    name, title, rank, group = "projection", "2-D projection", 3, THE_DATA
    summary = "Rows of many features, flattened onto a plane."
    is_main = is_tall = uses_query = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot, self.key, self.card = Plot("Projection"), Key(), _Card()
        self.dots, self.labels = DotLayer(self.plot), text_pool(self.plot)
        self.ring = ShapeLayer(self.plot, circle(9), theme().pen(theme().text, 2.2), depth=2_000)
        self.waiting = TextLayer(self.plot, theme().muted, bold=False)
        self.color = Choice("Color by", "What the colors of the points stand for.", "quiet")
        self.along = Choice("Look along", _DIRECTIONS_TIP, "quiet")
        self.layer = Choice("Layer", "Project the inputs, or what a hidden layer makes of them.", "quiet")
        self.tools.addWidget(self.layer)
        self.shown: Projection | None = None
        self._color_name = label("color by", "muted")
        choosers = row(self._color_name, self.color, label("along", "muted"), self.along, None)
        self.setLayout(column(choosers, self.key, self.plot, self.card, spacing=2))
        self.projection: Projection | None = None
        self._job: Job | None = None
        self._wanted: tuple[TableProblem, bool] | None = None
        self._subject: object = None
        self._painted: tuple[Projection, str | None, bytes] | None = None
        self.color.chosen.connect(lambda _: self.wants_scene.emit())
        self.along.chosen.connect(lambda _: self.wants_scene.emit())
        self.layer.chosen.connect(lambda _: self.wants_scene.emit())
        self.plot.clicked.connect(self._pick)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        problem = snapshot.problem
        return isinstance(problem, TableProblem) and (
            len(problem.features.inputs) > 2 or has_pictures_or_texts(problem)
        )

    def bind(self, snapshot: Snapshot) -> None:
        problem, model = snapshot.table, snapshot.model
        applies = {
            "cluster": isinstance(model, Clusterer),
            "truth": problem.target is not None,
            "prediction": isinstance(model, Classifier | Regressor),
            "mistakes": isinstance(model, Classifier),
        }
        colors = [color for color in applies if applies[color]]
        if problem.paradigm == "semi-supervised":  # the truth would give away the hidden labels
            colors.sort(key=lambda color: color != "prediction")
        directions = _DIRECTIONS if len(problem.classes) > 1 else _DIRECTIONS[:1]
        # Word counts vary most with the length of a text, which says little about its class.
        along = "classes" if input_of_kind(problem, "text") and isinstance(model, Classifier) else "variance"
        subject, color = (snapshot.experiment.data, colors, directions), next(iter(colors), None)
        if subject == self._subject:
            color, along = self.color.value, self.along.value
        self._subject, self._painted = subject, None
        self.color.offer([(name, name) for name in colors], color)
        self.along.offer(directions, along)
        depth = model.depth if isinstance(model, Deep) else 0
        layers = [(0, "inputs"), *((layer, f"layer {layer}") for layer in range(1, depth + 1))]
        self.layer.offer(layers, min(self.layer.value or 0, depth))
        self.layer.setVisible(depth > 0)
        for widget in self.color, self._color_name:
            widget.setVisible(bool(colors))

    def request(self, snapshot: Snapshot) -> Scene:
        self._keep_projected(snapshot.table)
        hidden = self.layer.value, self.along.value == "classes"
        return Scene(coloring, (self.projection, self.focus.query, self.color.value, *hidden), _PERIOD)

    def draw(self, snapshot: Snapshot, scene: Coloring | None) -> None:
        if scene is None or scene.projection is not self.projection:
            return
        problem, mode = snapshot.table, scene.mode
        values = scene.shown.truth if scene.predicted is None else scene.predicted
        if scene.shown is not self.shown:
            self._frame(scene.shown, is_moving=scene.shown is not scene.projection)
        if (painted := (scene.shown, mode, values.tobytes())) != self._painted:
            self._painted = painted
            self._show_points(snapshot, scene.shown, mode, values)
        self.ring.show(scene.query_at)
        about = ["your own example" if scene.query.changed else row_caption(problem, scene.query)]
        if scene.answer is not None:
            names = group_names(snapshot)
            answer = names[int(scene.answer)] if names else number(scene.answer)
            about.append(answer if isinstance(snapshot.model, Clusterer) else f"predicted {answer}")
        self.card.show_example(of_query(problem, scene.query), " · ".join(filter(None, about)))

    def choices(self) -> Choices:
        return {"color": self.color.value, "along": self.along.currentText(), "layer": self.layer.currentText()}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.color.setCurrentText(str(choices.get("color")))
        self.along.setCurrentText(str(choices.get("along")))
        self.layer.setCurrentText(str(choices.get("layer")))
        self.wants_scene.emit()

    def release(self) -> None:
        if self._job:
            self._job.cancel()
            self._job = self._wanted = None

    def _keep_projected(self, problem: TableProblem) -> None:
        wanted, old = (problem, self.along.value == "classes"), self.projection
        if wanted == self._wanted:
            return
        # Moving a point by hand leaves the features, and so the plane, as they were.
        if old and (old.problem.features is not problem.features or not self._wanted or wanted[1] != self._wanted[1]):
            old = self.projection = self.shown = None
        if not old:
            self.plot.clear_layers()
            self.waiting.show("Finding the directions…", offset=(10, 6))
        self.release()
        self._wanted = wanted
        work = partial(project, *wanted, old.plane if old else None)
        self._job = self.session.jobs.start("Projecting", work, self._projected)

    def _projected(self, projection: Projection) -> None:
        self.projection, self._job = projection, None
        self.waiting.clear()
        self.wants_scene.emit()

    def _frame(self, shown: Projection, is_moving: bool) -> None:
        """The axes hold still while a point is moved by hand, and follow a hidden layer in jumps."""
        before, self.shown, (across, up) = self.shown, shown, shown.points.T
        self.plot.name_axes(*shown.plane.names)
        if not (self.plot.home.suits(shown.points) if is_moving else before and before.plane is shown.plane):
            margin = 0.15 if is_moving else 0.04
            self.plot.set_home(Bounds(*span(across, margin), *span(up, margin)), go=True)

    def _show_points(self, snapshot: Snapshot, projection: Projection, mode: str | None, values: Values) -> None:
        problem, points, hollow = snapshot.table, projection.points, projection.is_validation
        names = problem.classes if mode == "truth" else group_names(snapshot)
        entries: list[Entry] = []
        groups, colors = values.astype(np.intp) if names else np.full(len(points), -1), None
        if mode == "mistakes":
            groups = np.where((groups == projection.truth) | (projection.truth < 0), -1, groups)
            order = np.argsort(groups >= 0, kind="stable")  # mistakes on top
            points, hollow, groups = points[order], hollow[order], groups[order]
            palette = np.array([faded(c, 1).rgb() for c in (*theme().classes, theme().border)], np.uint32)
            colors = palette[np.where(groups < 0, -1, groups % len(theme().classes))]
            entries = [Entry("right", color=theme().border), Entry("wrongly taken for:", "")]
        elif mode and not names:
            low, high = span(projection.truth, 0)
            colors = height_colors(values, (low, high))
            entries = [Entry(f"{problem.target_name} {short(low, 3)}", ""), Entry(short(high, 3), "ramp")]
        self.dots.show(Dots(points, groups, hollow, colors))
        self._show_labels(points, groups, () if mode == "mistakes" else names)
        total = sum(len(problem.rows(part)) for part in (Part.TRAIN, Part.VALIDATION))
        entries += [*class_entries(names), *(PARTS if hollow.any() else PARTS[:1])]
        if len(points) < total:
            entries.append(Entry(f"{len(points):,} of {total:,} rows", ""))
        self.key.show_entries(entries)

    def _show_labels(self, points: Values, groups: Indices, names: tuple[str, ...]) -> None:
        present = [k for k in np.unique(groups).tolist() if 0 <= k < len(names) <= _MOST_LABELS]
        for text, k in zip(self.labels.take(len(present)), present, strict=True):
            x, y = np.median(points[groups == k], axis=0).tolist()
            text.show(clipped(names[k], 20), (x, y), anchor=(0.5, 0.5))

    def _pick(self, x: float, y: float) -> None:
        if self.shown and (index := self.plot.nearest(self.shown.points, x, y, within=16)) is not None:
            self.focus.set(query=Query(int(self.shown.rows[index])))


class _Card(QWidget):
    """The ringed point's picture, text or cells."""

    def __init__(self) -> None:
        super().__init__()
        self.example, self.about = Example(), ""
        self.setFixedHeight(theme().px(44))

    def show_example(self, example: Example, about: str) -> None:
        self.example, self.about = example, about
        self.setToolTip(tooltip(example.text))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        look, side, picture = theme(), self.height(), self.example.picture
        with QPainter(self) as painter:
            if picture is not None:
                draw_picture(painter, QRectF(1, 1, side - 2, side - 2), picture)
            left = 0 if picture is None else side + 8
            line = QRectF(left, 2, self.width() - left, side / 2 - 2)
            draw_text(painter, line, self.about, look.text)
            more = self.example.text or ("" if picture is None else "Click a point to see its picture.")
            draw_text(painter, line.translated(0, line.height()), more, look.muted)
