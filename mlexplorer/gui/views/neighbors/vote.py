"""The query's neighbors and their vote: as pictures or texts where they are such, and otherwise by distance."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.neighbors import AsksNeighbors
from mlexplorer.core.wording import percent
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.dots import DotLayer, Dots
from mlexplorer.gui.plot.layers import LineLayer, TextLayer
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import ElidedLabel, column, label, tooltip
from mlexplorer.gui.widgets.examples import ExampleGrid
from mlexplorer.gui.widgets.painting import CENTER, draw_text
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.data.axes import Bounds, span
from mlexplorer.scenes.data.lines import NO_LINES, upright
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.neighbors.vote import Vote, vote
from mlexplorer.scenes.pictures.examples import Example, has_pictures_or_texts
from mlexplorer.scenes.scene import READABLE, Scene

_MOST_STEMS = 100


class VoteBar(QWidget):
    """One bar, divided among the classes."""

    def __init__(self) -> None:
        super().__init__()
        self.shares: dict[int, tuple[str, float]] = {}
        self.setAccessibleName("Vote")
        self.setFixedHeight(theme().px(24))

    def show_shares(self, classes: tuple[str, ...], shares: Array) -> None:
        self.shares = {k: (name, float(shares[k])) for k, name in enumerate(classes) if shares[k]}
        self.setToolTip(tooltip(", ".join(f"{name}: {percent(share)}" for name, share in self.shares.values())))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        look, left = theme(), 0.0
        with QPainter(self) as painter:
            for k, (name, share) in self.shares.items():
                box = QRectF(left, 0, share * (self.width() - 4), self.height())
                left = box.right()
                painter.fillRect(box, faded(look.class_color(k), 0.35))
                painter.fillRect(box.adjusted(0, box.height() - 4, 0, 0), QColor(look.class_color(k)))
                if box.width() > look.px(30):
                    text = f"{name}: {percent(share)}" if box.width() > look.px(64) else name
                    draw_text(painter, box.adjusted(2, 0, -2, -4), text, look.text, CENTER, 12)


class NeighborsView(View):
    name, title, rank = "neighbors", "Neighbors", 27
    summary = "The rows nearest to the chosen point, and their vote."
    is_tall = uses_query = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        look = theme()
        self.verdict, self.bar = ElidedLabel(bold=True), VoteBar()
        self.grid, self.plot = ExampleGrid("Nearest rows"), Plot("Nearest rows by distance", zoomable=False)
        self.unasked = LineLayer(self.plot, QPen(Qt.PenStyle.NoPen), depth=100)
        self.unasked.item.setBrush(faded(look.card, 0.7))
        self._stems = LineLayer(self.plot, look.pen(look.muted, 1, 0.5))
        self.mean = LineLayer(self.plot, look.pen(look.model, 2.2), depth=101)
        self.dots = DotLayer(self.plot, still=False)
        self._note = TextLayer(self.plot, bold=False)
        self._hint = label("", "muted")
        self.tools.addWidget(self._hint)
        self.scene: Vote | None = None
        layout = column(self.verdict, self.bar, self.grid, self.plot, spacing=4)
        for stretched in self.grid, self.plot:
            layout.setStretchFactor(stretched, 1)
        self.setLayout(layout)
        self.grid.clicked.connect(self._ask_about)
        self.plot.clicked.connect(self._ask_at)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, AsksNeighbors)

    def bind(self, snapshot: Snapshot) -> None:
        problem, as_examples = snapshot.table, has_pictures_or_texts(snapshot.table)
        self.scene = None
        self.grid.setVisible(as_examples)
        self.plot.setVisible(not as_examples)
        self.bar.setVisible(bool(problem.classes))
        self._hint.setText("with their distances" if as_examples else "Drag the query in the data.")
        distance = "scaled distance" if problem.features.space.is_scaled else "distance"
        self.plot.x_axis.scale_kind = "whole" if problem.classes else "linear"
        if problem.classes or not problem.target:
            self.plot.name_axes("neighbor, nearest first", distance)
        else:
            self.plot.name_axes(f"{distance} from the query", problem.target.label)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(vote, (self.focus.query,), READABLE)

    def draw(self, snapshot: Snapshot, scene: Vote) -> None:
        problem, count = snapshot.table, len(scene.rows)
        self.scene = scene
        self.verdict.setText(scene.verdict)
        self.bar.show_shares(problem.classes, scene.answer)
        self.grid.show_examples(scene.examples, scene.examples[0].row if scene.examples else None)
        if scene.examples:
            return
        reach = float(scene.distances.max(initial=0)) or 1.0
        reach = 2.0 ** (np.ceil(2 * np.log2(1.1 * reach)) / 2)  # in jumps, so that the axis mostly holds still
        if problem.classes:
            points = np.column_stack([np.arange(1.0, count + 1), scene.distances])
            level, shapes, line = 0.0, scene.targets, NO_LINES
            self.plot.set_home(Bounds(0.4, max(count, 5) + 0.6, -0.05 * reach, reach))
        else:
            points, level = np.column_stack([scene.distances, scene.targets]), scene.answer[0]
            shapes, line = np.zeros(count, np.intp), np.array([[0, level], [reach, level]])
            self.plot.set_home(Bounds(-0.03 * reach, reach, *span(problem.task.y)))
        self.dots.show(Dots(points, shapes, np.zeros(count, dtype=bool)))
        self._stems.show(upright(points[:, 0], level, points[:, 1]) if count <= _MOST_STEMS else NO_LINES)
        self.mean.show(line)
        self._veil(points[:, 0], scene.asked)

    def _veil(self, across: Array, asked: int) -> None:
        """Over the rows that later steps will ask."""
        if asked == len(across):
            self.unasked.clear()
            self._note.clear()
            return
        left, right, bottom, top = self.plot.home
        left = (across[asked - 1] + across[asked]) / 2 if asked else left
        self.unasked.show(np.array([[left, bottom], [left, top], [right, top], [right, bottom]]))
        self._note.show("pale: not asked yet", offset=(8, 2))

    def _ask_about(self, example: Example) -> None:
        self.focus.set(query=Query(example.row))

    def _ask_at(self, x: float, y: float) -> None:
        if self.scene and self.dots.dots and (index := self.plot.nearest(self.dots.dots.points, x, y)) is not None:
            self.focus.set(query=Query(int(self.scene.rows[index])))
