"""The rows in the model's own space: eigenvectors, principal components or a code."""

import numpy as np
from PySide6.QtCore import Qt

from mlexplorer.core.capabilities.embedding import Decomposes, Embeds, Encodes, Places
from mlexplorer.core.model import Explains
from mlexplorer.data.dataset import Column
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.dots import DotLayer, Dots
from mlexplorer.gui.plot.key import PARTS, Entry, Key, class_entries
from mlexplorer.gui.plot.layers import ShapeLayer, circle
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.plot.thumbnails import ThumbnailLayer
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import Choice, column, label, toggle
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.axes import Bounds, span
from mlexplorer.scenes.data.groups import cluster_names
from mlexplorer.scenes.data.lines import NO_LINES
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.pictures.examples import input_of_kind
from mlexplorer.scenes.scene import Scene
from mlexplorer.scenes.unlabeled.codes import Placed, placed
from mlexplorer.workspace.arrangement import Choices

_MOST_AXES = 20


class EmbeddingView(View):
    name, title, rank = "embedding", "Embedding", 17
    summary = "The rows in the model's own space."
    is_tall = spans_left = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot, self.key = Plot(self.title), Key()
        self.dots = DotLayer(self.plot, still=False)
        self.thumbnails = ThumbnailLayer(self.plot)
        self.pictures = toggle("Pictures", self._show_thumbnails, "Show some of the points as their pictures.")
        self.tools.addWidget(self.pictures)
        self.ring = ShapeLayer(self.plot, circle(10), theme().pen(theme().text, 2.2))
        self.waiting = label(
            "Press Step or Play. Once the graph is built, its eigenvectors give each point a new place here.",
            "muted",
            wrap=True,
        )
        self.waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._choosers = (
            Choice("Embedding across", "The axis along the bottom.", "quiet"),
            Choice("Embedding up", "The axis up the side.", "quiet"),
        )
        for side, chooser in enumerate(self._choosers):
            self.tools.addWidget(chooser)
            chooser.hide()
            chooser.chosen.connect(lambda axis, side=side: self._choose(side, axis))
        self.setLayout(column(self.key, self.plot, self.waiting, spacing=2))
        self.waiting.hide()
        self.scene: Placed | None = None
        self._axes: tuple[int, int] | None = None
        self._column: Column | None = None
        self.plot.clicked.connect(self._ask)
        self.focus.changed.connect(self._show_query)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Embeds)

    @classmethod
    def leads(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Places)

    @classmethod
    def heading(cls, snapshot: Snapshot) -> str:
        if isinstance(snapshot.model, Decomposes):
            return "Projection"
        if isinstance(snapshot.model, Places):
            return "Map of neighbors"
        return "Code" if isinstance(snapshot.model, Encodes) else cls.title

    def bind(self, snapshot: Snapshot) -> None:
        self.scene, self._column = None, input_of_kind(snapshot.problem, "image")
        self.pictures.setVisible(self._column is not None)
        self.pictures.setChecked(isinstance(snapshot.model, Places))

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(placed, (self._axes,), period=1 / 60)

    def draw(self, snapshot: Snapshot, scene: Placed | None) -> None:
        before, self.scene = self.scene, scene
        self.waiting.setVisible(scene is None)
        for widget in self.key, self.plot:
            widget.setVisible(scene is not None)
        for side, chooser in enumerate(self._choosers):
            chooser.setVisible(scene is not None and len(scene.axes) > 2)
            if scene:
                names = [name.removeprefix("eigenvector ").split()[0] for name in scene.axes[:_MOST_AXES]]
                chooser.offer(list(enumerate(names)), scene.shown[side])
        if scene is None:
            return
        is_new = before is None or (before.axes, before.shown) != (scene.axes, scene.shown)
        if is_new:
            is_flat = len(scene.axes) == 1
            self.plot.y_axis.names = ("",) if is_flat else ()
            self.plot.unit_ratio = (
                1.0 if not is_flat and (scene.radius or isinstance(snapshot.model, Decomposes | Places)) else None
            )
            upright = "(spread out to be seen)" if is_flat else scene.axes[scene.shown[1]]
            self.plot.name_axes(scene.axes[scene.shown[0]], upright)
        if scene.radius:
            self.plot.set_home(Bounds(*1.15 * scene.radius * np.array([-1, 1, -1, 1])), go=is_new)
        elif is_new or not self.plot.home.suits(scene.points):
            margin = 0.08 if snapshot.outcome or not isinstance(snapshot.model, Encodes | Places) else 0.25
            self.plot.set_home(Bounds(*span(scene.points[:, 0], margin), *span(scene.points[:, 1], margin)), go=is_new)
        hollow = np.arange(len(scene.rows)) >= len(scene.rows) - scene.held_out
        self.dots.show(Dots(scene.points, scene.groups, hollow))
        self.key.show_entries(_key(snapshot, scene))
        self._show_thumbnails()
        self._show_query()

    def choices(self) -> Choices:
        axes: Choices = {"across": self._axes[0], "up": self._axes[1]} if self._axes else {}
        return axes | ({"pictures": self.pictures.isChecked()} if self._column else {})

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        across, up = choices.get("across"), choices.get("up")
        if isinstance(shows_pictures := choices.get("pictures"), bool):
            self.pictures.setChecked(shows_pictures)
            self._show_thumbnails()
        if isinstance(across, int) and isinstance(up, int) and across != up and min(across, up) >= 0:
            self._axes = across, up
            self.wants_scene.emit()

    def _choose(self, side: int, axis: int) -> None:
        """An axis that is on the other side changes places."""
        across, up = self.scene.shown if self.scene else (0, 1)
        if side == 0:
            self._axes = axis, across if axis == up else up
        else:
            self._axes = up if axis == across else across, axis
        self.wants_scene.emit()

    def _ask(self, x: float, y: float) -> None:
        if self.scene and (index := self.plot.nearest(self.scene.points, x, y)) is not None:
            self.focus.set(query=Query(int(self.scene.rows[index])))
            if isinstance(self.session.snapshot.model, Explains) and not self.focus.query_is_shown:
                self.wants_view.emit("why")

    def _show_thumbnails(self) -> None:
        scene, column = self.scene, self._column
        if scene and column and self.pictures.isChecked():
            self.thumbnails.show(scene.points, scene.rows, scene.groups, column.values)
        else:
            self.thumbnails.clear()

    def _show_query(self) -> None:
        scene, query = self.scene, self.focus.query
        is_row = self.focus.query_is_shown and not query.changed
        self.ring.show(scene.points[scene.rows == query.row] if scene and is_row else NO_LINES)


def _key(snapshot: Snapshot, scene: Placed) -> list[Entry]:
    parts = list(PARTS[1:]) if scene.held_out else []
    if scene.colored_by == "clusters":
        return class_entries(cluster_names(scene.groups.max() + 1))
    if scene.colored_by == "classes":
        return [Entry("classes, hidden from it:", ""), *class_entries(snapshot.table.classes), *parts]
    return [PARTS[0], *parts]
