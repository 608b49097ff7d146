"""Curves over the values of one setting, with their spread, beside the baseline."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPen
from PySide6.QtWidgets import QWidget

from mlexplorer.core.arrays import Array
from mlexplorer.core.scores import Measure
from mlexplorer.engine.studies.sweep_axes import SweepAxis
from mlexplorer.engine.studies.trials import Trial
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.plot.layers import LineLayer, Pool, ShapeLayer, circle, cross, line_pool
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.widgets.basic import column, tooltip
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.data.axes import Bounds, span
from mlexplorer.scenes.data.lines import NO_LINES, joined

_WORST_SHOWN = 1.6
"""The top of an axis of errors, as a multiple of the baseline's error."""


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    color: str
    values: Array
    """NaN where there is none."""
    spread: Array | None = None
    dashed: bool = False
    dotted: bool = True

    @classmethod
    def of(cls, trials: Sequence[Trial], part: str = "validation", name: str = "", color: str = "") -> "Series":
        color = color or (theme().text if part == "train" else theme().validation)
        return cls(name or part, color, *np.array([(trial.mean(part), trial.std(part)) for trial in trials]).T)


class Chart(QWidget):
    picked = Signal(object)
    """The index of the value that was clicked."""

    def __init__(self, name: str) -> None:
        super().__init__()
        look, plot = theme(), Plot(name)
        self.plot, self.key = plot, Key()
        self.positions: Array = np.zeros(0)
        self.series: Sequence[Series] = ()
        self.readouts: Sequence[str] = ()
        """What hovering over each value says."""
        self._cursor = LineLayer(plot, look.pen(look.muted, 1, 0.5))
        self.current = LineLayer(plot, look.pen(look.model, 1.5, 0.7))
        self.baseline = LineLayer(plot, look.pen(look.muted, 1.3, dashed=True))
        self.bands, self.lines = line_pool(plot), line_pool(plot)
        self._dots = Pool(plot, lambda depth: ShapeLayer(plot, circle(3.4), look.pen(look.card), depth=depth))
        self.best = ShapeLayer(plot, circle(8), look.pen(look.live, 2), depth=50)
        self.failures = ShapeLayer(plot, cross(4), look.pen(look.model, 2), depth=50)
        plot.hovered.connect(self._hover)
        plot.clicked.connect(self._click)
        self.setLayout(column(self.key, plot, spacing=0))

    def over(
        self, values: Sequence[float], name: str, y_name: str, log: bool = False, names: Sequence[str] = ()
    ) -> None:
        """Set up the axes, with nothing on them."""
        axis, before = self.plot.x_axis, self.positions
        self.positions = np.log10(values) if log else np.array(values, dtype=float)
        axis.names = names
        axis.gap = theme().px(44 if names else 70)
        unlogged = "whole" if all(isinstance(value, int) for value in values) else "linear"
        axis.scale_kind = "log" if log else unlogged
        self.plot.clear_layers()
        self.series, self.readouts = (), ()
        self.key.show_entries([])
        if not np.array_equal(before, self.positions):
            self.plot.set_home(Bounds(*span(self.positions, 0.06), 0, 1), go=True)
        self.plot.name_axes(name, y_name)

    def over_axis(self, sweep_axis: SweepAxis, y_name: str) -> None:
        if all(type(value) in (int, float) for value in sweep_axis.values):
            self.over(sweep_axis.values, sweep_axis.name, y_name, sweep_axis.control.log and min(sweep_axis.values) > 0)
        else:
            self.over(
                range(len(sweep_axis.values)),
                sweep_axis.name,
                y_name,
                names=[sweep_axis.control.show(v) for v in sweep_axis.values],
            )

    def position_of(self, value: Any, sweep_axis: SweepAxis) -> float | None:
        if value in sweep_axis.values:
            return float(self.positions[sweep_axis.values.index(value)])
        if self.plot.x_axis.names or type(value) not in (int, float):
            return None
        if self.plot.x_axis.scale_kind != "log":
            return float(value)
        return float(np.log10(value)) if value > 0 else None

    def show_series(
        self,
        series: Sequence[Series],
        heights: tuple[float, float],
        percent: bool = False,
        entries: Sequence[Entry] | None = None,
    ) -> None:
        look, order, count = theme(), np.argsort(self.positions), len(series)
        self.series, x = series, self.positions[order]
        self.plot.y_axis.scale_kind = "percent" if percent else "linear"
        self.plot.set_home(Bounds(*span(self.positions, 0.06), *heights))
        layers = zip(series, self.bands.take(count), self.lines.take(count), self._dots.take(count), strict=True)
        # Pulled in upright, or a line to a far-off score would leave the plot at the wrong place.
        reach = heights[0] - 20 * (heights[1] - heights[0]), heights[1] + 20 * (heights[1] - heights[0])
        for each, band, line, dots in layers:
            y = each.values[order]
            line.show(np.column_stack([x, y.clip(*reach)]), look.pen(each.color, 2, dashed=each.dashed))
            dots.item.setBrush(faded(each.color, 1))
            dots.show(np.column_stack([x, y]) if each.dotted else NO_LINES)
            band.item.setBrush(faded(each.color, 0.14))
            outline = NO_LINES if each.spread is None else _band(x, y, each.spread[order], reach)
            band.show(outline, QPen(Qt.PenStyle.NoPen))
        own = [Entry(each.name, "dashed" if each.dashed else "solid", each.color) for each in series if each.name]
        self.key.show_entries(own if entries is None else entries)

    def show_scores(self, series: Sequence[Series], measure: Measure, baseline: float) -> None:
        """An error far worse than the baseline's runs off the top, so that the rest can be read."""
        series = [each for each in series if np.isfinite(each.values).any()]
        spreads = [0 if each.spread is None else each.spread for each in series]
        ends = [each.values + side * spread for each, spread in zip(series, spreads, strict=True) for side in (-1, 1)]
        known = np.concatenate([*ends, [baseline]])
        known = known[np.isfinite(known)]
        low, high = span(
            known.clip(-0.5 * (not measure.is_share), 1) if measure.higher_is_better else np.append(known, 0), 0.06
        )
        if not measure.higher_is_better and len(known):
            floor = max((np.nanmin(each.values) for each in series), default=0.0)
            high = min(high, _WORST_SHOWN * float(np.fmax(baseline, floor))) or 1.0
            low = -0.03 * high
        self.show_series(series, (low, high), measure.is_share)
        if isfinite(baseline):
            home = self.plot.home
            self.baseline.show(np.array([[home.left, baseline], [home.right, baseline]]))
            self._add_entry(Entry(f"baseline {measure.show(baseline)}", "dashed", theme().muted))
        if any(np.nansum(spread) for spread in spreads):
            self._add_entry(Entry("shaded: ± 1 SD", ""))

    def mark(
        self,
        best: tuple[int, float] | None = None,
        current: float | None = None,
        failed: Sequence[int] = (),
        current_name: str = "open model",
        best_name: str = "best",
    ) -> None:
        look, home = theme(), self.plot.home
        if best:
            self.best.show(np.array([[self.positions[best[0]], best[1]]]))
            self._add_entry(Entry(best_name, "ring", look.live))
        if current is not None and home.left <= current <= home.right:
            self.current.show(self._upright(current))
            self._add_entry(Entry(current_name, "solid", look.model))
        if failed:
            self.failures.show(np.array([[self.positions[i], home.top - 0.04 * home.height] for i in failed]))
            self._add_entry(Entry("diverged or refused", "cross", look.model))

    def _add_entry(self, entry: Entry) -> None:
        self.key.show_entries([*self.key.entries, entry])

    def _upright(self, x: float) -> Array:
        return np.array([[x, self.plot.home.bottom], [x, self.plot.home.top]])

    def _nearest(self, x: float) -> int:
        return int(np.abs(self.positions - x).argmin())

    def _hover(self, at: tuple[float, float] | None) -> None:
        index = self._nearest(at[0]) if at and self.readouts else None
        self._cursor.show(NO_LINES if index is None else self._upright(self.positions[index]))
        self.plot.setToolTip("" if index is None else tooltip(self.readouts[index]))

    def _click(self, x: float, y: float) -> None:
        if self.series:
            self.picked.emit(self._nearest(x))


def failures(trials: Sequence[Trial]) -> list[int]:
    return [index for index, trial in enumerate(trials) if trial.trouble]


def _band(x: Array, y: Array, spread: Array, reach: tuple[float, float]) -> Array:
    """One outline for each unbroken stretch."""
    gaps = np.flatnonzero(~np.isfinite(y + spread))
    stretches = [rows[np.isfinite((y + spread)[rows])] for rows in np.split(np.arange(len(x)), gaps)]
    low, high = (y - spread).clip(*reach), (y + spread).clip(*reach)
    outlines = [np.column_stack([np.r_[x[r], x[r[::-1]]], np.r_[low[r], high[r[::-1]]]]) for r in stretches if len(r)]
    return joined(outlines)
