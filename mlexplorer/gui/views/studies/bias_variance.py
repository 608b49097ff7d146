"""Fits to many samples laid over one another, and their error in parts against a setting."""

from dataclasses import replace
from math import isfinite

import numpy as np
from PySide6.QtWidgets import QWidget

from mlexplorer.core.scores import MSE, Measure
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.bias_variance import USUAL_SAMPLES, BiasVariance
from mlexplorer.engine.studies.sweep_axes import basis, value_in
from mlexplorer.gui.plot.dots import DotLayer, Dots
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.plot.layers import LineLayer, TextLayer
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.studies.chart import Chart, Series
from mlexplorer.gui.views.studies.pickers import AxisPicker, axes_of
from mlexplorer.gui.views.studies.results import Study
from mlexplorer.gui.views.studies.study_view import StudyView
from mlexplorer.gui.widgets.basic import Choice, column
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.lines import joined
from mlexplorer.scenes.studies.resamples import Resamples, resamples
from mlexplorer.workspace.arrangement import Choices

_ERROR_RATE = Measure("error_rate", "Error rate", "error rate", is_share=True)
_SAMPLES, _VALUES = (10, USUAL_SAMPLES, 50, 100), 12


class Overlay(QWidget):
    def __init__(self) -> None:
        super().__init__()
        look, self.plot, self.key = theme(), Plot("Fits to many samples"), Key()
        self.dots = DotLayer(self.plot)
        self.dots.item.setOpacity(0.45)
        self.fits = LineLayer(self.plot, look.pen(look.model, 1 / look.line_scale, 0.4))
        self.average = LineLayer(self.plot, look.pen(look.positive, 2.5))
        self.truth = LineLayer(self.plot, look.pen(look.text, 2, dashed=True))
        self.caption = TextLayer(self.plot, look.muted, bold=False)
        self.setLayout(column(self.key, self.plot, spacing=0))

    def show_fits(self, result: Resamples | None, place: int) -> None:
        if not result or not result.canvas:
            self.plot.clear_layers()
            self.key.show_entries([])
            return
        look, canvas, axis = theme(), result.canvas, result.study.axis
        if not self.dots.dots or self.dots.dots.points is not canvas.dots:
            self.plot.name_axes(*canvas.names)
            self.plot.set_home(canvas.bounds, go=True)
            self.dots.show(Dots(canvas.dots, canvas.classes, np.zeros(len(canvas.dots), dtype=bool)))
        self.fits.show(joined(result.lines[place]))
        self.average.show(canvas.average(result.study.parts[place].probed))
        self.truth.show(canvas.truth)
        self.caption.show(canvas.caption, offset=(6, 2))
        fits = f"{len(result.lines[place])} fits with {axis.name} = {axis.control.show(axis.values[place])}"
        average = Entry("their mean" if canvas.ys is None else "their vote", "solid", look.positive)
        truth = [Entry("true curve", "dashed", look.text)] if len(canvas.truth) else []
        self.key.show_entries([Entry(fits, "faint", look.model), average, *truth])


class BiasVarianceView(StudyView):
    name, title, rank = "bias-variance", "Bias and variance", 72
    summary = "Fits to many samples, and their error in parts."
    is_wide = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.picker, self.overlay, self.chart = AxisPicker("Vary", "Setting"), Overlay(), Chart(self.title)
        self.samples = Choice("Samples", "How many training sets each value is fitted to.", "quiet")
        self._offer_samples(USUAL_SAMPLES)
        self.tools.addWidget(self.samples)
        self.controls.addWidget(self.picker)
        self.lay_out(self.overlay, self.chart)
        self.picker.changed.connect(self.run)
        self.samples.chosen.connect(self.run)
        self.chart.picked.connect(self._load)

    def plan(self, snapshot: Snapshot) -> Study:
        (axis,) = axes_of(snapshot, [self.picker], _VALUES)
        return Study(resamples, basis(snapshot, [axis.key]), snapshot.dataset, (axis, self.samples.value))

    def present(self) -> None:
        if not self.study:
            return
        look, chart, axis = theme(), self.chart, self.study.arguments[0]
        measure = _ERROR_RATE if self.snapshot.table.classes else replace(MSE, label="squared error")
        chart.over_axis(axis, measure.label)
        current = chart.position_of(value_in(self.snapshot, axis.key), axis)
        place = 0 if current is None else int(np.abs(chart.positions - current).argmin())
        if self.result and self.state == "running" and not self.result.lines[place]:  # meanwhile, the newest fits
            place = max((index for index, lines in enumerate(self.result.lines) if lines), default=place)
        self.overlay.show_fits(self.result, place)
        if not self.result:
            return
        self.overlay.setVisible(self.result.canvas is not None)
        study: BiasVariance = self.result.study
        errors = np.array([study.error(index) for index in range(len(study.parts))])
        series = [
            Series(_bias_name(study), look.positive, np.array([part.bias for part in study.parts])),
            Series("variance", look.pin_color(1), np.array([part.variance for part in study.parts])),
        ]
        if study.noise is not None:
            series.append(Series("noise", look.negative, np.full(len(errors), study.noise), dotted=False))
        chart.show_scores([*series, Series("their sum", look.text, errors)], measure, study.baseline)
        best = int(np.nanargmin(errors)) if np.isfinite(errors).any() else None
        failed = [index for index, part in enumerate(study.parts) if part.trouble]
        chart.mark(None if best is None else (best, errors[best]), chart.positions[place], failed, "fits shown")
        chart.readouts = [_readout(study, index, measure) for index in range(len(errors))]
        self.verdict.setText(chart.readouts[place])

    def notes(self) -> tuple[str, ...]:
        study = self.result.study
        source = "newly simulated rows" if study.is_fresh else "training rows drawn with replacement"
        unknown = ["With no true curve to compare with, bias² and noise come as one."] if study.noise is None else []
        return f"Each fit gets {study.rows:,} {source}.", *unknown, "Click a value to see its fits and load it."

    def choices(self) -> Choices:
        return {"samples": self.samples.value, "vary": self.picker.choices()}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        if choices.get("samples") in _SAMPLES:
            self._offer_samples(choices["samples"])
        self.picker.restore(choices.get("vary"))
        self.replan()

    def _offer_samples(self, current: object) -> None:
        self.samples.offer([(count, f"{count} samples") for count in _SAMPLES], current)

    def _load(self, index: int) -> None:
        if self.result and not self.result.study.parts[index].trouble:
            axis = self.result.study.axis
            self.load({axis.key: axis.values[index]}, axis.name)


def _bias_name(study: BiasVariance) -> str:
    return "bias² and noise" if study.noise is None else "bias²"


def _readout(study: BiasVariance, index: int, measure: Measure) -> str:
    axis, part, show = study.axis, study.parts[index], measure.show
    setting = f"With {axis.name} = {axis.control.show(axis.values[index])}"
    if not isfinite(part.bias):
        return f"{setting}: {part.trouble or 'not measured yet.'}"
    noise = "" if study.noise is None else f" + noise {show(study.noise)}"
    return (
        f"{setting}: {_bias_name(study)} {show(part.bias)} + variance {show(part.variance)}{noise} "
        f"= {measure.label} {show(study.error(index))} (baseline {show(study.baseline)})."
    )
