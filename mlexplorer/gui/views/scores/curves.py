"""Training and validation curves."""

import math
from itertools import product
from typing import ClassVar

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.scores import ACCURACY, R2, Measure
from mlexplorer.engine.problem import TRAIN, VALIDATION
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.plot.layers import LineLayer, ShapeLayer, TextLayer, circle, line_pool, text_pool
from mlexplorer.gui.plot.plot import Drag, Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import SCORES, View
from mlexplorer.gui.widgets.basic import Choice, clipped, column, toggle
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.axes import Bounds
from mlexplorer.scenes.data.lines import NO_LINES, joined, upright
from mlexplorer.scenes.scene import Scene
from mlexplorer.scenes.scores.curve_lines import CurveLine, CurveLines, curve_lines, merged
from mlexplorer.workspace.arrangement import Choices
from mlexplorer.workspace.csv_export import as_number

_MOST_MARKS, _NAMED_MARKS = 40, 3
_DECADES_SHOWN = 10


def round_up(value: float, steps: tuple[float, ...] = (1, 1.5, 2, 3, 4, 6, 8, 10)) -> float:
    """Ranges grow in jumps, so that the axes hold still in between."""
    if value <= 0:
        return 0.0
    unit = 10.0 ** math.floor(math.log10(value))
    return next(unit * step for step in steps if unit * step >= value * (1 - 1e-12))


class CurvesView(View):
    name, title, rank, group = "curves", "Training curves", 10, SCORES
    summary = "The loss or the score, step by step."
    first_measure: ClassVar[int] = 0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        look, self.plot = theme(), Plot(self.title, zoomable=False)
        self.measure, self._step_name = Measure("", "", ""), ""
        self._picked: Measure | None = None
        self._axis_names = "", ""
        self._last: tuple[Snapshot, CurveLines] | None = None
        self.measures = Choice("Measure", "What the curves show.", "quiet")
        self.measures.chosen.connect(self._pick)
        self.log = toggle("log scale", lambda: self._use(self.measure), "Show each factor of ten as the same height.")
        self.tools.addWidget(self.measures)
        self.tools.addWidget(self.log)
        self._marks = LineLayer(self.plot, look.pen(look.muted, 1, dashed=True))
        self.baseline = LineLayer(self.plot, look.pen(look.muted, 1, 0.5, dashed=True))
        self._baseline_name = TextLayer(self.plot, look.muted, bold=False, depth=0.5)
        self.cut_off = TextLayer(self.plot, look.muted, bold=False, depth=0.5)
        self._ghosts = line_pool(self.plot)
        colors = {VALIDATION: look.validation, TRAIN: look.text}
        self._faint = {
            part: LineLayer(self.plot, look.pen(color, 1 / look.line_scale, 0.3)) for part, color in colors.items()
        }
        self.lines = {part: LineLayer(self.plot, look.pen(color, 2)) for part, color in colors.items()}
        self._tips = {
            part: ShapeLayer(self.plot, circle(3.5), look.pen(look.card), ink) for part, ink in colors.items()
        }
        self.cursor_line = LineLayer(self.plot, look.pen(look.muted, 1.3))
        self.readouts = {part: TextLayer(self.plot, colors[part]) for part in (TRAIN, VALIDATION)}
        self.mark_names, self._ghost_names = text_pool(self.plot, bold=False), text_pool(self.plot, bold=False)
        self.plot.grab_at = self._scrub
        self.setLayout(column(self.plot))

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        is_one_shot = snapshot.frontier == 0 and snapshot.outcome is not None and snapshot.outcome.is_end
        return len(snapshot.own_measures) > cls.first_measure and not is_one_shot

    def bind(self, snapshot: Snapshot) -> None:
        measures = snapshot.own_measures
        self._step_name = snapshot.learner.step_name
        self.measures.setVisible(len(measures) > 1)
        self._last = None
        self._use(self._picked if self._picked in measures and self._picked else measures[self.first_measure])

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(curve_lines, (self.measure, self._last_step(snapshot)), period=1 / 20)

    def draw(self, snapshot: Snapshot, scene: CurveLines) -> None:
        if scene.measure != self.measure:
            return
        self._last = snapshot, scene
        look, last_step = theme(), self._last_step(snapshot)
        bounds = Bounds(-0.012 * last_step, last_step, *self._heights(scene))
        self.plot.set_home(bounds)
        self._name_axes(snapshot)
        for part, layer in self.lines.items():
            line = scene.own.get(part, CurveLine(NO_LINES, NO_LINES, NO_LINES, None))
            layer.show(self._scaled(line.past))
            self._tips[part].show(layer.points[-1:])
            self._faint[part].show(self._scaled(joined([line.future, line.envelope])))
        for layer, (color, _, line) in zip(self._ghosts.take(len(scene.ghosts)), scene.ghosts, strict=True):
            layer.show(self._scaled(line.past), look.pen(look.pin_color(color), 1.5, 0.85))
        is_rewound = snapshot.clock < snapshot.horizon
        self.cursor_line.show(upright(np.array([snapshot.clock]), *bounds[2:]) if is_rewound else NO_LINES)
        self._marks.show(upright(np.array([mark.step for mark in snapshot.marks[-_MOST_MARKS:]]), *bounds[2:]))
        self._label(snapshot, scene, bounds)
        runs_off = scene.low < scene.floor and scene.low < bounds.bottom
        lowest = f"down to {self.measure.show(scene.low)}" if runs_off else ""
        self.cut_off.show(lowest, (0.06 * last_step, bounds.bottom), anchor=(0, 1))
        if scene.baseline is not None and self.measure != R2:  # there the baseline is the axis itself
            self._draw_baseline(
                scene.baseline, bounds, f"{VALIDATION} baseline" if VALIDATION in snapshot.scores else ""
            )

    def _draw_baseline(self, value: float, bounds: Bounds, long_name: str) -> None:
        """It stops short of a readout, which would pass for its name."""
        line = self._scaled(np.array([[bounds.left, value], [bounds.right, value]]))
        labels = *self.readouts.values(), *self._ghost_names.layers, *self.mark_names.layers
        (left, height), (right, _) = self.plot.to_pixels(line)
        crossed = [each.box.left() - 12 for each in labels if each.text and each.box.top() < height < each.box.bottom()]
        line[1, 0] = np.interp(min(crossed, default=right), (left, right), line[:, 0])
        self.baseline.show(line)
        for name, offset in product(filter(None, (long_name, "baseline")), (0, theme().px(18))):  # above it, or below
            self._baseline_name.show(name, (bounds.right / 12, line[0, 1]), (0, offset), (0, 1))
            if not any(self._baseline_name.box.intersects(each.box) for each in labels):
                return
        self._baseline_name.clear()

    def table(self) -> list[list[str]]:
        curves = self.session.snapshot.curves
        columns = {"step": curves.steps} | {" ".join(key): values for key, values in curves.series.items()}
        return [list(columns), *(list(map(as_number, row)) for row in zip(*columns.values(), strict=True))]

    def choices(self) -> Choices:
        return {"measure": self.measure.key, "log": self.log.isChecked()}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.log.setChecked(choices.get("log") is True)
        self._pick(next((m for m in snapshot.own_measures if m.key == choices.get("measure")), self.measure))

    def _label(self, snapshot: Snapshot, scene: CurveLines, bounds: Bounds) -> None:
        """In the corner that the curves leave empty."""
        latest = self._scaled(
            np.array([[0, own.now] for own in scene.own.values() if own.now is not None]).reshape(-1, 2)
        )
        stays_high = snapshot.step >= 0.4 * bounds.right and (latest[:, 1] > bounds.top - bounds.height / 4).all()
        line, at_bottom = theme().px(18), self.measure.higher_is_better or bool(len(latest) and stays_high)
        corner, anchor = (bounds.right, bounds.bottom if at_bottom else bounds.top), (1.0, float(at_bottom))
        texts: list[tuple[TextLayer, str, str | None]] = []
        for part, layer in self.readouts.items():
            now = scene.own[part].now if part in scene.own else None
            if now is None:
                layer.clear()
            else:
                name = scene.own[part].scored_on if isinstance(snapshot.problem, TableProblem) else "now"
                texts.append((layer, f"{name} {self.measure.show(now)}", None))
        for layer, (color, name, ghost) in zip(self._ghost_names.take(len(scene.ghosts)), scene.ghosts, strict=True):
            value = "" if ghost.now is None else self.measure.show(ghost.now)
            texts.append(
                (
                    layer,
                    f"{clipped(name, 30)}: {f'{ghost.scored_on} {value}'.strip()}".removesuffix(": "),
                    theme().pin_color(color),
                )
            )
        first_line = 1 - len(texts) if at_bottom else 0
        for index, (layer, text, ink) in enumerate(texts, first_line):
            layer.show(text, corner, (-4, index * line), anchor, ink)
        marks = merged(snapshot.marks[-_MOST_MARKS:], within=0.1 * bounds.width)[-_NAMED_MARKS:]
        named = zip(self.mark_names.take(len(marks)), marks, strict=True)
        for index, (layer, mark) in enumerate(
            named, 0 if at_bottom else len(texts)
        ):  # below the readouts, if those are on top
            on_left = mark.step > bounds.right / 2
            offset = -4 if on_left else 4, index * line
            layer.show(mark.text, (mark.step, bounds.top), offset, (float(on_left), 0), theme().muted)

    def _pick(self, measure: Measure) -> None:
        self._picked = measure
        self._use(measure)

    def _use(self, measure: Measure) -> None:
        self.measure, can_log = measure, not measure.higher_is_better
        self.measures.offer([(m, m.title) for m in self.session.snapshot.own_measures], measure)
        self.log.setVisible(can_log)
        self.log.setChecked(self.log.isChecked() and can_log)
        self.plot.clear_layers()
        self.plot.x_axis.scale_kind = "whole"
        self.plot.y_axis.scale_kind = "linear"
        self.plot.set_home(Bounds(0, 10, 0, 1))
        if self.log.isChecked():
            self.plot.y_axis.scale_kind = "log"
        elif measure.is_share:
            self.plot.y_axis.scale_kind = "percent"
        self._name_axes(self.session.snapshot)
        if self._last:
            self.draw(*self._last)
        self.wants_scene.emit()

    def _name_axes(self, snapshot: Snapshot) -> None:
        is_cut = self.measure == ACCURACY and any(
            run.threshold for run in (snapshot, *(g.snapshot for g in snapshot.ghosts))
        )
        names = self._step_name, "accuracy, no threshold" if is_cut else self.measure.label
        if names != self._axis_names:
            self._axis_names = names
            self.plot.name_axes(*names)

    def _last_step(self, snapshot: Snapshot) -> float:
        longest = max([snapshot.horizon, *(ghost.snapshot.step for ghost in snapshot.ghosts)])
        return round_up(max(longest, 10), (1, 2, 4, 7, 10))

    def _heights(self, scene: CurveLines) -> tuple[float, float]:
        if self.log.isChecked():
            top = math.log10(round_up(max(scene.high, scene.least_positive), (1, 3, 10)))
            bottom = math.floor(2 * math.log10(scene.least_positive) - 0.05) / 2
            return max(bottom, top - _DECADES_SHOWN), top + 0.03
        if self.measure.is_share:
            return 0.0, 1.03
        if not self.measure.can_reach_zero:
            lowest = min(scene.low, scene.baseline or scene.low)
            return max(0, math.floor(2 * lowest - 0.2) / 2), math.ceil(2 * min(scene.high, 1e300) + 0.1) / 2
        if scene.high < 0:
            return -round_up(-scene.floor), -1 / round_up(-1 / scene.high)
        return -round_up(-scene.floor), (round_up(scene.high) or 1.0) * 1.02

    def _scaled(self, points: Array) -> Array:
        if not self.log.isChecked():
            return points
        return np.column_stack([points[:, 0], np.log10(np.maximum(points[:, 1], 1e-300))])

    def _scrub(self, x: float, y: float) -> Drag:
        self.session.seek(round(x))
        return Drag(lambda x, y: self.session.seek(round(x)))


class SecondCurvesView(CurvesView):
    """So that accuracy can stand beside the loss."""

    name, title, rank, group = "second-curves", "More curves", 11, SCORES
    summary = "A second measure, to stand beside the first."
    first_measure = 1
