"""What is left of the rows after the trip through the code, and how that grows with the number of components."""

import numpy as np
from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.embedding import Decomposes, Encodes
from mlexplorer.core.wording import number
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.counts import CountPlot
from mlexplorer.gui.plot.dots import DotLayer, Dots
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.plot.layers import LineLayer
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import column, toggle
from mlexplorer.gui.widgets.examples import draw_example
from mlexplorer.gui.widgets.painting import draw_text
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.axes import Bounds, span
from mlexplorer.scenes.pictures.examples import input_of_kind
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.scenes.unlabeled.reconstruction import (
    Errors,
    Rebuilt,
    errors_by_count,
    rebuilt_pictures,
    rebuilt_values,
)
from mlexplorer.workspace.arrangement import Choices

_NAME_WIDTH, _SMALLEST_LINE, _LARGEST_LINE = 60, 36, 120


class PictureLines(QWidget):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.rebuilt: Rebuilt | None = None
        self.setAccessibleName("Rebuilt pictures")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def line_height(self) -> float:
        lines = len(self.rebuilt.lines) if self.rebuilt else 1
        return min(self.height() / lines, self.width() / 6, theme().px(_LARGEST_LINE))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (rebuilt := self.rebuilt):
            return
        look, side, left = theme(), self.line_height, theme().px(_NAME_WIDTH)
        with QPainter(self) as painter:
            for index, (line, name, count) in enumerate(zip(rebuilt.lines, rebuilt.names, rebuilt.counts, strict=True)):
                is_kept = count is not None and count == rebuilt.kept
                if is_kept:
                    painter.fillRect(QRectF(0, index * side, self.width(), side), QColor(look.accent_wash))
                color = look.text if is_kept else look.muted
                draw_text(painter, QRectF(3, index * side, left - 3, side), name, color, bold=is_kept)
                for place, example in enumerate(line[: int((self.width() - left) // side)]):
                    draw_example(painter, QRectF(left + place * side, index * side + 2, side - 4, side - 4), example)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = int(event.position().y() // self.line_height)
        if self.rebuilt and index < len(self.rebuilt.counts) and (count := self.rebuilt.counts[index]):
            self.picked.emit(count)


class ReconstructionView(View):
    name, title, rank = "reconstruction", "Reconstruction", 21
    summary = "What is left of the rows after the trip through the code."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        look = theme()
        self.key, self.pictures = Key(), PictureLines()
        self.errors, self.values = CountPlot("Error against components"), Plot("Rebuilt against original")
        self.errors.name_axes("components", "squared error")
        self.validation = LineLayer(self.errors, look.pen(look.validation, 1.8), depth=1)
        self._diagonal = LineLayer(self.values, look.pen(look.muted, 1.3, dashed=True))
        self.dots = DotLayer(self.values, still=False)
        self._as_plot = toggle("Plot", self.wants_scene.emit, "Plot the error instead of showing pictures.")
        self.tools.addWidget(self._as_plot)
        self._parts = self.pictures, self.errors, self.values
        self.setLayout(column(self.key, *self._parts, spacing=2))
        for picker in self.pictures, self.errors:
            picker.picked.connect(lambda k: self.session.set_setting(Decomposes.k_setting, k))

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Encodes)

    def bind(self, snapshot: Snapshot) -> None:
        self._as_plot.setVisible(input_of_kind(snapshot.problem, "image") is not None)
        kind = "scaled feature" if snapshot.table.features.space.is_scaled else "feature"
        self.values.name_axes(f"value of each {kind}", "rebuilt")

    def request(self, snapshot: Snapshot) -> Scene:
        if input_of_kind(snapshot.problem, "image") and not self._as_plot.isChecked():
            lines = (self.height() - self.key.height()) // theme().px(_SMALLEST_LINE)
            return Scene(rebuilt_pictures, (lines,), READABLE)
        return Scene(errors_by_count if isinstance(snapshot.model, Decomposes) else rebuilt_values, period=READABLE)

    def draw(self, snapshot: Snapshot, scene: Rebuilt | Errors | Array) -> None:
        if isinstance(scene, Rebuilt):
            self._draw_pictures(scene)
        elif isinstance(scene, Errors):
            self._draw_errors(scene)
        else:
            self._draw_values(scene)

    def choices(self) -> Choices:
        return {"plot": self._as_plot.isChecked()}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self._as_plot.setChecked(choices.get("plot") is True)
        self.wants_scene.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.wants_scene.emit()

    def _use(self, shown: QWidget, *entries: Entry) -> None:
        for part in self._parts:
            part.setVisible(part is shown)
        self.key.show_entries(entries)

    def _draw_pictures(self, rebuilt: Rebuilt) -> None:
        said = "Validation pictures, which it never saw." if rebuilt.part == Part.VALIDATION else "Training pictures."
        self._use(self.pictures, Entry(f"{said} Click a line to set k." if rebuilt.kept else said, ""))
        self.pictures.rebuilt = rebuilt
        self.pictures.update()

    def _draw_errors(self, errors: Errors) -> None:
        held_out = [Entry("validation", "solid", theme().validation)] if len(errors.validation) else []
        self._use(self.errors, Entry("train", "solid", theme().text), *held_out)
        highest = np.append(errors.train[:, 1], errors.validation[:, 1]).max()
        self.errors.show_counts(errors.train, span(np.array([0, highest]), 0.06))
        self.validation.show(errors.validation)
        self.errors.mark(errors.kept, f"k = {errors.kept}: {number(errors.train[errors.kept, 1])}")

    def _draw_values(self, pairs: Array) -> None:
        self._use(self.values, Entry("train"), Entry("perfect", "dashed"))
        low, high = span(pairs[:, 0])
        self.values.set_home(Bounds(low, high, low, high))
        self._diagonal.show(np.array([[low, low], [high, high]]))
        self.dots.show(Dots(pairs, np.full(len(pairs), -1), np.zeros(len(pairs), dtype=bool)))
