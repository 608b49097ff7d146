"""Residuals, and the calibration of probabilities."""

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.model import Classifier, Regressor
from mlexplorer.core.wording import number, percent
from mlexplorer.engine.measures import positive_class
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.dots import DotLayer, Dots
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.plot.layers import LineLayer, ShapeLayer, TextLayer, circle, text_pool
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.judging.part_choice import PartChoice
from mlexplorer.gui.views.studies.plot_row import PlotRow
from mlexplorer.gui.views.view import JUDGE, View
from mlexplorer.gui.widgets.basic import column, label
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.axes import Bounds, span
from mlexplorer.scenes.data.lines import NO_LINES, upright
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.judging.fit_checks import Calibration, Residuals, calibration, residuals
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.workspace.arrangement import Choices


class _ResidualPlot(Plot):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        look = theme()
        self.ideal = LineLayer(self, look.pen(look.muted, 1.3, dashed=True))
        self.dots, self.ring = DotLayer(self, still=False), ShapeLayer(self, circle(8), look.pen(look.text, 1.8))
        self.row_name = TextLayer(self, bold=False)
        self.points = NO_LINES

    def show_points(self, points: Array, hollow: bool, intercept: float, slope: float) -> None:
        self.points, finite = points, points[np.isfinite(points).all(axis=1)]
        if len(finite) and not self.home.suits(finite):
            self.set_home(Bounds(*span(finite[:, 0]), *span(np.append(finite[:, 1], 0))))
        ends = np.array(self.home[:2])
        self.ideal.show(np.column_stack([ends, intercept + slope * ends]))
        self.dots.show(Dots(points, np.zeros(len(points), np.intp), np.full(len(points), hollow)))


class ResidualsView(View):
    name, title, rank, group = "residual-plots", "Residuals and Q-Q", 80, JUDGE
    summary = "Where the predictions miss, row by row."
    is_tall = uses_query = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.part = PartChoice(self)
        self.plots = _ResidualPlot("Residuals"), _ResidualPlot("Q-Q plot")
        self.caption = label("", "muted", wrap=True)
        self.scene: Residuals | None = None
        self.setLayout(layout := column(PlotRow(*self.plots), self.caption))
        layout.setStretch(0, 1)
        for plot in self.plots:
            plot.clicked.connect(lambda x, y, plot=plot: self._choose(plot.nearest(plot.points, x, y)))
        self.focus.changed.connect(self._ring)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Regressor)

    def bind(self, snapshot: Snapshot) -> None:
        self.part.bind(snapshot)
        self.scene = None
        for plot, across in zip(
            self.plots, (f"predicted {snapshot.table.target_name}", "normal quantile"), strict=True
        ):
            plot.clear_layers()
            plot.name_axes(across, "actual − predicted")
            plot.set_home(Bounds(0, 1e-9, 0, 1e-9), go=True)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(residuals, (self.part.value,), READABLE)

    def draw(self, snapshot: Snapshot, scene: Residuals) -> None:
        self.scene, missed, hollow = scene, scene.residuals, self.part.is_validation
        with np.errstate(all="ignore"):
            low, high = np.quantile(missed, (0.25, 0.75)) if len(missed) else (0, 0)
        self.plots[0].show_points(np.column_stack([scene.predicted, missed]), hollow, 0, 0)
        self.plots[1].show_points(
            np.column_stack([scene.expected, missed]), hollow, (low + high) / 2, (high - low) / 1.349
        )
        self.caption.setText(
            "In the first plot, a bend is a missed pattern, and a funnel is uneven noise. In the second, "
            "normal errors lie along the line. Click a point to find its row."
            + f" {len(missed):,} of the rows are shown."
            * scene.is_sample
        )
        self._ring()

    def choices(self) -> Choices:
        return self.part.choices()

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.part.restore(choices)

    def _choose(self, index: int | None) -> None:
        if self.scene and index is not None:
            self.focus.set(query=Query(int(self.scene.rows[index])))
            self.wants_view.emit("table")

    def _ring(self) -> None:
        row = self.focus.query.row
        for plot in self.plots:
            at = plot.points[self.scene.rows == row] if self.scene else NO_LINES
            plot.ring.show(at)
            if len(at) and row is not None:
                plot.row_name.show(f"row {row + 1:,}: {number(at[0, 1], 3)}", (at[0, 0], at[0, 1]), (10, -6), (0, 1))
            else:
                plot.row_name.clear()


class CalibrationView(View):
    name, title, rank, group = "calibration", "Calibration", 81, JUDGE
    summary = "Whether the probabilities can be believed."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        look, plot = theme(), Plot(self.title)
        self.plot, self.part, self.key = plot, PartChoice(self), Key()
        self._ideal = LineLayer(plot, look.pen(look.muted, 1.3, dashed=True))
        self._intervals = LineLayer(plot, look.pen(look.model, 1.5, 0.45))
        self.dots, self._counts = (
            ShapeLayer(plot, circle(4.5), look.pen(look.card), look.model),
            text_pool(plot, bold=False),
        )
        self.scene: Calibration | None = None
        plot.x_axis.scale_kind = plot.y_axis.scale_kind = "percent"
        self.setLayout(column(self.key, plot, spacing=2))

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Classifier) and snapshot.model.has_probabilities

    def bind(self, snapshot: Snapshot) -> None:
        self.part.bind(snapshot)
        self.plot.clear_layers()
        positive, look = positive_class(snapshot.table), theme()
        name = None if positive is None else f"'{snapshot.table.classes[positive]}'"
        self.plot.name_axes(f"predicted probability of {name or 'the answer'}", f"share that are {name or 'right'}")
        self.plot.set_home(Bounds(-0.03, 1.03, -0.03, 1.03), go=True)
        self._ideal.show(np.array([[0.0, 0], [1, 1]]))
        entries = [Entry("rows, and how many", color=look.model), Entry("95% interval", "faint", look.model)]
        self.key.show_entries([*entries, Entry("honest probabilities", "dashed", look.muted)])

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(calibration, (self.part.value,), READABLE)

    def draw(self, snapshot: Snapshot, scene: Calibration) -> None:
        self.scene = scene
        self.dots.show(np.column_stack([scene.claimed, scene.observed]))
        self._intervals.show(upright(scene.claimed, scene.low, scene.high))
        for text, x, y, count in zip(
            self._counts.take(len(scene.counts)), scene.claimed, scene.observed, scene.counts, strict=True
        ):
            text.show(f"{count:,}", (x, y), (7 if x < 0.85 else -7, 0), (float(x >= 0.85), 0.5), theme().muted)

    def table(self) -> list[list[str]]:
        bins = zip(self.scene.claimed, self.scene.observed, self.scene.counts, strict=True) if self.scene else ()
        return [["predicted", "observed", "rows"], *([percent(x), percent(y), str(count)] for x, y, count in bins)]

    def choices(self) -> Choices:
        return self.part.choices()

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.part.restore(choices)
