"""p(y | x) at the query, beside the log-partition whose slope is its mean."""

import numpy as np

from mlexplorer.core.capabilities.distribution import Distribution, LogPartition, PredictsDistribution
from mlexplorer.core.wording import number, short
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.areas import bars, show_area, steady, under
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.plot.layers import LineLayer, ShapeLayer, circle, line_pool
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import column, row
from mlexplorer.gui.widgets.sheet import Sheet
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.axes import Bounds, span
from mlexplorer.scenes.data.lines import NO_LINES
from mlexplorer.scenes.descent.distribution import at_query
from mlexplorer.scenes.scene import READABLE, Scene

_MOST_BARS = 40


class DistributionView(View):
    name, title, rank = "distribution", "Predicted distribution", 31
    summary = "The whole distribution that is predicted at the chosen point."
    is_tall = uses_query = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        look = theme()
        self.plot, self.partition = Plot(self.title, zoomable=False), Plot("Log-partition", zoomable=False)
        self.key, self.sheet = Key(), Sheet("Natural parameter and log-partition")
        self.shapes = line_pool(self.plot)
        self.mean = LineLayer(self.plot, look.pen(look.model, 2.2))
        self.truth = LineLayer(self.plot, look.pen(look.text, 1.5, dashed=True))
        self.curve = LineLayer(self.partition, look.pen(look.text, 1.8))
        self.tangent = LineLayer(self.partition, look.pen(look.model, 2.2))
        self.here = ShapeLayer(self.partition, circle(4.5), look.pen(look.card), look.model)
        self._names: tuple[str, ...] = ()
        layout = column(self.key, row(self.plot, self.partition, spacing=0), self.sheet, spacing=2)
        layout.setStretch(1, 11)
        layout.setStretch(2, 9)
        self.setLayout(layout)
        for plot in self.plot, self.partition:
            plot.x_axis.gap = look.px(55)
            plot.setSizePolicy(plot.sizePolicy().Policy.Ignored, plot.sizePolicy().Policy.Ignored)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, PredictsDistribution)

    def bind(self, snapshot: Snapshot) -> None:
        self._names = ()

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(at_query, (self.focus.query,), READABLE)

    def draw(self, snapshot: Snapshot, scene: tuple[Distribution, float | None]) -> None:
        (predicted, truth), problem, look = scene, snapshot.table, theme()
        assert problem.target
        upright = "density" if predicted.kind == "density" else "probability"
        if (names := (problem.target.label, upright, predicted.log_partition.label)) != self._names:
            self._names, self.plot.x_axis.names = names, problem.classes
            self.plot.x_axis.scale_kind = "whole" if predicted.kind == "counts" else "linear"
            self.plot.name_axes(*names[:2])
            self.partition.name_axes(names[2], "A(η)")
        self._show_distribution(predicted, truth)
        self._show_partition(predicted.log_partition)
        self.sheet.show_blocks(predicted.sheet)
        slope = "mean"
        if predicted.mean is None:
            slope = f"p({problem.classes[1]})" if len(problem.classes) == 2 else "p"
        entries = [Entry(f"{slope} = {number(predicted.log_partition.slope)}, the slope of A(η)", "solid", look.model)]
        if truth is not None:
            entries.append(Entry("truth" if problem.classes else f"truth {short(truth)}", "dashed", look.text))
        self.key.show_entries(entries)

    def _show_distribution(self, predicted: Distribution, truth: float | None) -> None:
        values, heights, look, shown = predicted.values, predicted.heights, theme(), self.plot.home
        if predicted.kind == "classes":
            for k, layer in enumerate(self.shapes.take(len(values))):
                show_area(layer, bars(values[k : k + 1], heights[k : k + 1], 0.7), look.class_color(k), 0.6)
            home = Bounds(-0.6, len(values) - 0.4, 0, 1.05)
        else:
            as_bars = predicted.kind == "counts" and np.ptp(values) < _MOST_BARS
            outline, overhang = (bars(values, heights, 0.7), 0.5) if as_bars else (under(values, heights), 0.0)
            show_area(self.shapes.take(1)[0], outline, look.model)
            ends = np.array([values[0] - overhang, values[-1] + overhang, values[0] if truth is None else truth])
            home = Bounds(*steady(shown[:2], span(ends, 0.02)), *steady(shown[2:], (0, float(heights.max()) or 1.0)))
        self.plot.set_home(home)
        for line, at in (self.mean, predicted.mean), (self.truth, truth):
            line.show(NO_LINES if at is None else np.array([[at, 0], [at, home.top]]))

    def _show_partition(self, partition: LogPartition) -> None:
        shown, ends = self.partition.home, partition.etas[[0, -1]]
        across, up = steady(shown[:2], span(ends, 0)), steady(shown[2:], span(partition.values, 0.04))
        self.partition.set_home(Bounds(*across, *up))
        self.curve.show(np.column_stack([partition.etas, partition.values]))
        self.tangent.show(np.column_stack([ends, partition.value + partition.slope * (ends - partition.eta)]))
        self.here.show(np.array([[partition.eta, partition.value]]))
