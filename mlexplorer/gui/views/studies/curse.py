"""The curse of dimensionality."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPen
from PySide6.QtWidgets import QWidget

from mlexplorer.core.arrays import Array
from mlexplorer.core.wording import counted, percent
from mlexplorer.engine.measures import measure_of
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.noise_columns import COUNTS, Curse, curse
from mlexplorer.engine.studies.sweep_axes import basis
from mlexplorer.engine.studies.trials import baseline_of
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.plot.layers import LineLayer
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.studies.chart import Chart, Series, failures
from mlexplorer.gui.views.studies.pickers import FoldChoice
from mlexplorer.gui.views.studies.results import Study
from mlexplorer.gui.views.studies.study_view import StudyView
from mlexplorer.gui.widgets.basic import Slider, column, label, row
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.data.axes import Bounds
from mlexplorer.scenes.data.lines import outline
from mlexplorer.workspace.arrangement import Choices

_BINS = np.linspace(0, 2.5, 51)
_FIRST_SHOWN = COUNTS.index(20)


class CurseView(StudyView):
    name, title, rank = "curse", "Curse of dimensionality", 76
    summary = "What columns of pure noise do to distances and scores."
    is_wide = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        look = theme()
        self.folds, self.chart = FoldChoice(holdout=False), Chart("Scores against noise columns")
        self.slider, self.count = Slider("Noise columns", "How many columns of pure noise are added."), label()
        self.slider.show_value(_FIRST_SHOWN, len(COUNTS) - 1)
        self.slider.setFixedWidth(look.px(200))
        self.plot, self.key, distances = Plot("Distances between rows", zoomable=False), Key(), QWidget()
        self.noisy = LineLayer(self.plot, QPen(Qt.PenStyle.NoPen))
        self.noisy.item.setBrush(faded(look.model, 0.55))
        self.plain = LineLayer(self.plot, look.pen(look.text, 1.5))
        self.plot.y_axis.scale_kind = "percent"
        self.plot.name_axes("distance between two rows, over the mean distance", "share of pairs")
        distances.setLayout(column(self.key, self.plot, spacing=0))
        self.tools.addWidget(self.folds)
        self.controls.addLayout(row(label("Noise columns"), self.slider, self.count, None, spacing=10))
        self.lay_out(distances, self.chart)
        self.folds.chosen.connect(self.run)
        self.slider.valueChanged.connect(self.replan)
        self.chart.picked.connect(self.slider.setValue)

    def plan(self, snapshot: Snapshot) -> Study:
        return Study(curse, basis(snapshot), snapshot.dataset, (self.folds.value,))

    def present(self) -> None:
        if not self.study:
            return
        result: Curse | None = self.result
        counts, measure = result.counts if result else COUNTS, measure_of(self.snapshot.table)
        place = min(self.slider.value(), len(counts) - 1)
        self.count.setText(str(counts[place]))
        self.chart.over(range(len(counts)), "noise columns", f"validation {measure.label}", names=[*map(str, counts)])
        if not result:
            self.plain.clear()
            self.noisy.clear()
            self.key.show_entries([])
            return
        self._draw_distances(result, place)
        models, colors = result.trials.items(), (theme().validation, theme().pin_color(1))
        series = [Series.of(trials, name=name, color=ink) for (name, trials), ink in zip(models, colors, strict=False)]
        own = next(iter(result.trials.values()))
        self.chart.show_scores(series, measure, baseline_of(own))
        self.chart.mark(current=place, failed=failures(own), current_name="distances shown")
        self.chart.readouts = [_readout(result, index) for index in range(len(counts))]
        self.verdict.setText(self.chart.readouts[place])

    def notes(self) -> tuple[str, ...]:
        failed = [f"{name}: {t.trouble}" for name, trials in self.result.trials.items() for t in trials if t.trouble]
        return "The noise is simulated, and is added in this view only.", *failed[:1], *self.result.notes

    def choices(self) -> Choices:
        return {"folds": self.folds.value, "columns": COUNTS[self.slider.value()]}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.folds.restore(choices.get("folds"))
        place = next((i for i, count in enumerate(COUNTS) if count == choices.get("columns")), _FIRST_SHOWN)
        self.slider.show_value(place, len(COUNTS) - 1)
        self.replan()

    def _draw_distances(self, result: Curse, place: int) -> None:
        def shares(index: int) -> Array:
            relative = result.distances[index].relative
            return np.asarray(np.histogram(relative, _BINS)[0] / len(relative))

        self.plot.set_home(Bounds(0, _BINS[-1], 0, 1.05 * max(shares(0).max(), shares(-1).max())))
        self.plain.show(outline(_BINS, shares(0)))
        self.noisy.show(outline(_BINS, shares(place)))
        noisy = Entry(f"with {counted(result.counts[place], 'noise column')}", "solid", theme().model)
        self.key.show_entries([Entry("the features alone", "solid", theme().text), noisy])


def _readout(result: Curse, index: int) -> str:
    now, first = (percent(result.distances[i].contrast) for i in (index, 0))
    added = counted(result.counts[index], "noise column")
    said = f"With {added}, a row's nearest neighbor is {now} as far as its farthest"
    said += f" (without, {first})." if index else "."
    scored = {name: trials[index] for name, trials in result.trials.items() if trials[index].scores}
    if not scored:
        return said
    show = result.measure.show
    scores = ", ".join(f"{name} {show(trial.mean())}" for name, trial in scored.items())
    return f"{said} Validation {result.measure.label}: {scores}, baseline {show(baseline_of(list(scored.values())))}."
