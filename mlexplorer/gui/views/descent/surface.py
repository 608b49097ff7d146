"""The loss surface, linked both ways with the model."""

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.differentiable import PARAMETERS, Parametric
from mlexplorer.core.wording import number, percent
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.plot.layers import ImageLayer, LineLayer, ShapeLayer, TextLayer, circle, cross, line_pool
from mlexplorer.gui.plot.plot import Drag, Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import Choice, ElidedLabel, column, label, row, tooltip
from mlexplorer.gui.widgets.painting import shade
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.lines import NO_LINES, joined
from mlexplorer.scenes.descent.surface import MOST_COST, Memory, Pair, Plane, Relief, Surface, surface
from mlexplorer.scenes.scene import Scene
from mlexplorer.workspace.arrangement import Choices

_ARROW_PIXELS, _MOST_STEP_DOTS = 46, 60


class SurfaceView(View):
    name, title, rank = "surface", "Loss surface", 20
    summary = "The loss for every pair of two weights, and the path downhill."
    is_tall = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        look, plot = theme(), Plot(self.title, grid=False)
        self.plot, self.caption = plot, ElidedLabel(muted=True)
        self.across = Choice(
            "Across", "The parameter along the bottom, or the plane that best holds the path.", "quiet"
        )
        self.up = Choice("Up", "The parameter up the side.", "quiet")
        self.across.chosen.connect(lambda index: self._choose(index, self.up.value))
        self.up.chosen.connect(lambda index: self._choose(self.across.value, index))
        self.tools.addWidget(label("Click to start from there.", "muted"))
        self.setLayout(column(row(self.across, self.up, None), plot, self.caption, spacing=2))

        self._shading = ImageLayer(plot)
        self.rings = LineLayer(plot, look.pen(look.accent, 1, 0.4))
        self.penalty = LineLayer(plot, look.pen(look.text, 1.4, dashed=True))
        plot.cached += [self._shading.item, self.rings.item, self.penalty.item]
        plot.set_caching(True)
        self.ghosts = line_pool(plot)
        self._future = LineLayer(plot, look.pen(look.model, 1, 0.5))
        self.path = LineLayer(plot, look.pen(look.model, 2))
        self._steps = ShapeLayer(plot, circle(3), look.pen(look.card, 0.8), look.model)
        self.minimum = ShapeLayer(plot, cross(4), look.pen(look.text, 2))
        self.arrow = LineLayer(plot, look.pen(look.text, 1.6))
        self.dot = ShapeLayer(plot, circle(7), look.pen(look.card, 1.5), look.model)
        self._minimum_name, self.readout = TextLayer(plot), TextLayer(plot, look.model)

        self.pair: Pair = None
        self._surface: Surface | None = None
        self._relief: Relief | None = None
        self._memory = Memory()
        self._zoom_to_restore: object = None
        self._held: Plane | None = None
        plot.grab_at = self._grab
        plot.clicked.connect(self._put)
        plot.ranged.connect(self.wants_scene)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        model = snapshot.model
        affordable = isinstance(model, Parametric) and model.objective_cost <= MOST_COST and model.trace() is not None
        return affordable and isinstance(snapshot.problem, TableProblem)

    def bind(self, snapshot: Snapshot) -> None:
        assert isinstance(snapshot.model, Parametric)
        self.plot.cancel_drag()
        across, up = (1, 0) if len(snapshot.model.parameters) == 2 else (None, None)
        self._choose(across, up)

    def choices(self) -> Choices:
        return {"across": self.across.value, "up": self.up.value, "zoom": self.plot.zoom()}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        across, up, known = choices.get("across"), choices.get("up"), range(self.up.count())
        if isinstance(across, int) and isinstance(up, int) and across in known and up in known:
            self._choose(across, up)
        self._zoom_to_restore = choices.get("zoom")

    def release(self) -> None:
        self.plot.cancel_drag()

    def request(self, snapshot: Snapshot) -> Scene:
        bounds = self.plot.bounds if self.plot.is_zoomed or self._held else None
        aspect = round(self.plot.area.width() / self.plot.area.height(), 2)
        arguments = self.pair, bounds, self._held, aspect, self._memory, self.focus.hides_answers
        return Scene(surface, arguments, 0 if self._is_exact else 0.1)

    def draw(self, snapshot: Snapshot, scene: Surface) -> None:
        look, relief = theme(), scene.relief
        if scene.pair != self.pair:
            return
        self._surface = scene
        if relief is not self._relief:
            self._relief = relief
            if not self.plot.is_zoomed:
                self.plot.set_home(relief.bounds)
            zoom, self._zoom_to_restore = self._zoom_to_restore, None
            self.plot.restore_zoom(zoom)
            self._shading.show(shade(relief.heights, look.accent, 0.55), relief.bounds)
            self.rings.show(relief.rings)
            self.penalty.show(relief.penalty)
        for layer, (color, path) in zip(self.ghosts.take(len(scene.ghosts)), scene.ghosts, strict=True):
            layer.show(path, look.pen(look.pin_color(color), 1.8))
        self.path.show(scene.past)
        self._future.show(scene.future)
        self._steps.show(self._spaced(scene.past[:_MOST_STEP_DOTS]) if snapshot.step < len(scene.past) else NO_LINES)
        self.dot.show(scene.past[-1:])
        self.arrow.show(self._arrow(scene))
        self.minimum.show(NO_LINES if scene.minimum is None else scene.minimum[None])
        if scene.minimum is not None:
            name = "minimum" if self._is_exact else "minimum, projected"
            self._minimum_name.show(name, (scene.minimum[0], scene.minimum[1]), (11, -3), (0, 1))
        else:
            self._minimum_name.clear()
        objective = "loss + penalty" if len(relief.penalty) else "loss"
        self.readout.show(f"{objective} {number(scene.loss)}", offset=(8, 5))
        self._explain(scene)

    @property
    def _is_exact(self) -> bool:
        """The model has only the two parameters that are drawn."""
        return self.up.count() == 2

    def _explain(self, scene: Surface) -> None:
        text = "The arrow points against the gradient." if len(self.arrow.points) else "The exact training loss."
        if self.pair is None:
            text = f"A slice: the plane that holds {percent(scene.relief.plane.share)} of the path's spread."
        elif not self._is_exact:
            text = "A slice: the other parameters keep their values of this step."
        if len(scene.relief.penalty):
            text += " Dashed: equal penalty."
        self.caption.setText(text)
        self.caption.setToolTip(tooltip(text))

    def _choose(self, across: int | None, up: int | None) -> None:
        snapshot = self.session.snapshot
        model = snapshot.model
        assert isinstance(model, Parametric)
        names = [model.parameter_name(index) for index in range(len(model.parameters))]
        if across is not None and up in (None, across):
            up = (across + 1) % len(names)
        self.pair = None if across is None or up is None else (across, up)
        self.across.offer([(None, "plane of the path"), *enumerate(names)], across)
        self.up.offer(list(enumerate(names)), up)
        self.across.setVisible(len(names) > 2)
        self.up.setVisible(len(names) > 2 and self.pair is not None)
        titles = ["main direction of the path", "second direction"]
        if self.pair:
            scaled = " (scaled features)" if snapshot.table.features.space.is_scaled else ""
            titles = [names[self.pair[0]] + ("" if self._is_exact else scaled), names[self.pair[1]]]
        self._surface, self._relief, self._memory = None, None, Memory()
        self.plot.clear_layers()
        self.plot.go_home()
        self.plot.name_axes(*titles)
        self.wants_scene.emit()

    def _spaced(self, steps: Array) -> Array:
        """Those long enough to be told apart."""
        return np.asarray(steps[:-1][np.abs(np.diff(self.plot.to_pixels(steps), axis=0)).max(axis=1) > 5])

    def _arrow(self, scene: Surface) -> Array:
        """It shows only a direction: its length on screen is fixed, but stops short of the minimum."""
        start, direction, length = scene.past[-1], scene.downhill, _ARROW_PIXELS
        if scene.minimum is not None:
            length = min(length, self.plot.distances(scene.minimum[None], *start)[0] - 6)
        bounds, area = self.plot.bounds, self.plot.area
        per_pixel = np.array([bounds.width / area.width(), bounds.height / area.height()])
        way = direction / per_pixel
        if length < 16 or not 0 < np.abs(way).max() < np.inf:
            return NO_LINES
        way /= np.abs(way).max()
        way /= np.linalg.norm(way)
        tip, side = length * way, 4.5 * np.array([-way[1], way[0]])
        shaft, head = [8 * way, tip], [tip - 8 * way + side, tip, tip - 8 * way - side]
        return joined([start + np.array(line) * per_pixel for line in (shaft, head)])

    def _put(self, x: float, y: float, gesture: object = None) -> None:
        if self._surface:
            self.session.move(PARAMETERS, self._surface.relief.plane.parameters(np.array([x, y])), gesture)

    def _grab(self, x: float, y: float) -> Drag | None:
        if not self._surface or self.plot.nearest(self.dot.points, x, y, within=12) is None:
            return None
        gesture, resumes = object(), self.session.frame.playing
        self._held = self._surface.relief.plane
        self.session.pause()

        def released() -> None:
            self._held = None
            self.wants_scene.emit()
            if resumes:
                self.session.resume()

        return Drag(lambda x, y: self._put(x, y, gesture), released)
