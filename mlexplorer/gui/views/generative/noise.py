"""Noise added to the rows, or removed from new points, at a level that the user moves."""

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.generative import Denoises
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.dots import DotLayer, Dots
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.plot.layers import LineLayer
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import Slider, button, column, label, row, toggle
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.data.axes import Bounds
from mlexplorer.scenes.data.telling_axes import usual_axes
from mlexplorer.scenes.generative.noise import REACH, NoisePicture, noise_picture
from mlexplorer.scenes.scene import Scene
from mlexplorer.workspace.arrangement import Choices

_NOTCHES, _FIRST_LEVEL, _NOTCH_MS = 100, 0.1, 30


class NoiseView(View):
    name, title, rank = "noise", "Noise, and the way back", 18
    summary = "Noise added to the rows, and removed from new points."
    is_tall = spans_left = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        look = theme()
        self.plot, self.key = Plot(self.title, grid=False), Key()
        self.rows = DotLayer(self.plot)
        self.rows.item.setOpacity(0.3)
        self.trails = LineLayer(self.plot, look.pen(look.class_color(0), 1 / look.line_scale, 0.45))
        self.points = DotLayer(self.plot, still=False)
        self.arrows = LineLayer(self.plot, look.pen(look.model, 1.2))
        self.adding = toggle("Add", lambda: self._turn(True), "Mix the training rows with noise.")
        self.removing = toggle("Remove", lambda: self._turn(False), "Follow the network from noise to new points.")
        for each in self.adding, self.removing:
            self.tools.addWidget(each)
        self.slider = Slider("Noise level", "At 0 there is only the shape, and at 1 only noise.")
        self.slider.setMaximum(_NOTCHES)
        self.readout = label()
        self.flow = button("▶ Flow", self._start_flowing, "Move through all of the levels.", "quiet")
        self._flowing = QTimer(self, interval=_NOTCH_MS)
        self._flowing.timeout.connect(self._flow_on)
        self.slider.sliderPressed.connect(self._flowing.stop)
        self.slider.valueChanged.connect(self._level_moved)
        self.slider.setValue(round(_FIRST_LEVEL * _NOTCHES))
        self.setLayout(column(self.key, self.plot, row(self.readout, self.slider, self.flow), spacing=2))
        self._features, self._width = (0, 1), 2
        self._turn(False)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Denoises)

    @classmethod
    def leads(cls, snapshot: Snapshot) -> bool:
        """Not on a canvas, which must stay under the brush."""
        return snapshot.table.table.extent is None and not snapshot.table.is_edited

    @property
    def level(self) -> float:
        return self.slider.value() / _NOTCHES

    def bind(self, snapshot: Snapshot) -> None:
        problem, space = snapshot.table, snapshot.table.task.space
        across, up = usual_axes(problem).inputs
        self._features, self._width = (space.names.index(across), space.names.index(up)), problem.task.width
        reach = np.maximum(1.05 * np.abs(problem.task.x).max(axis=0), REACH)
        corners = space.to_original(np.array([-reach, reach]))[:, self._features]
        columns = problem.table.column(across), problem.table.column(up)
        for axis, along in zip((self.plot.x_axis, self.plot.y_axis), columns, strict=True):
            axis.scale_kind = "date" if along.kind == "date" else "linear"
        self.plot.clear_layers()
        self.plot.unit_ratio = float(np.divide(*space.scale[list(self._features)]))
        self.plot.name_axes(*(each.label for each in columns))
        self.plot.set_home(Bounds(*corners.T.ravel().tolist()), go=True)
        self._turn(self.adding.isChecked())

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(noise_picture, (self._features, self.level, self.adding.isChecked()))

    def draw(self, snapshot: Snapshot, scene: NoisePicture) -> None:
        if self.rows.dots is None or not np.array_equal(self.rows.dots.points, scene.rows):
            self.rows.show(_dots(scene.rows, -1, size=1.2))
        self.points.show(_dots(scene.points, 0, size=0.7))
        self.trails.show(scene.trails)
        self.arrows.show(scene.arrows)

    def choices(self) -> Choices:
        return {"level": self.level, "adding": self.adding.isChecked()}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self._turn(choices.get("adding") is True)
        if isinstance(level := choices.get("level"), int | float) and 0 <= level <= 1:
            self.slider.setValue(round(level * _NOTCHES))

    def release(self) -> None:
        self._flowing.stop()

    def _turn(self, is_adding: bool) -> None:
        self._flowing.stop()
        self.adding.setChecked(is_adding)
        self.removing.setChecked(not is_adding)
        look = theme()
        entries = [Entry("training rows", color=faded(look.muted, 0.4).name(QColor.NameFormat.HexArgb))]
        entries.append(Entry("with noise" if is_adding else "new points", class_index=0))
        entries.append(Entry("paths", "faint", look.class_color(0)))
        if self._width > 2:
            entries.append(Entry(f"along 2 of {self._width} columns", ""))
        elif not is_adding:
            entries.append(Entry("way back", "solid", look.model))
        self.key.show_entries(entries)
        self.wants_scene.emit()

    def _level_moved(self) -> None:
        self.readout.setText(f"Noise level t = {self.level:.2f}")
        self.wants_scene.emit()

    def _start_flowing(self) -> None:
        self.slider.setValue(0 if self.adding.isChecked() else _NOTCHES)
        self._flowing.start()

    def _flow_on(self) -> None:
        self.slider.setValue(self.slider.value() + (1 if self.adding.isChecked() else -1))
        if self.slider.value() in (0, _NOTCHES):
            self._flowing.stop()


def _dots(points: Array, class_index: int, size: float) -> Dots:
    return Dots(points, np.full(len(points), class_index), np.zeros(len(points), bool), size=size)
