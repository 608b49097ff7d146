"""Curves over one setting, or a heat map over two."""

from mlexplorer.core.errors import InputError
from mlexplorer.engine.measures import measure_of
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.sweep_axes import basis, value_in
from mlexplorer.engine.sweep import NO_VALIDATION, sweep_by
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.studies.chart import Chart
from mlexplorer.gui.views.studies.heat_map import HeatMap
from mlexplorer.gui.views.studies.pickers import AxisPicker, FoldChoice, MeasureChoice, axes_of
from mlexplorer.gui.views.studies.results import Study
from mlexplorer.gui.views.studies.sweeping import SweepingView, draw_sweep
from mlexplorer.scenes.studies.study_words import verdict
from mlexplorer.workspace.arrangement import Choices

_VALUES_OF_ONE, _VALUES_OF_TWO = 12, 6


class SweepView(SweepingView):
    name, title, rank = "sweep", "Sweep", 71
    summary = "Training and validation scores over one setting, or two."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.pickers = AxisPicker("Vary", "Setting"), AxisPicker("and", "Second setting", optional=True)
        self.folds, self.chart, self.heat_map = FoldChoice(), Chart(self.title), HeatMap()
        self.measure = MeasureChoice()
        self.measure.chosen.connect(self.run)
        self.tools.addWidget(self.measure)
        self.tools.addWidget(self.folds)
        for picker in self.pickers:
            self.controls.addWidget(picker)
            picker.changed.connect(self.run)
        self.lay_out(self.chart, self.heat_map)
        self.folds.chosen.connect(self.run)
        self.chart.picked.connect(self.load_trial)
        self.heat_map.picked.connect(self.load_trial)

    def plan(self, snapshot: Snapshot) -> Study:
        axes = axes_of(snapshot, self.pickers, _VALUES_OF_TWO if self.pickers[1].key else _VALUES_OF_ONE)
        if self.folds.value == 1 and not snapshot.experiment.split.validation:
            raise InputError(NO_VALIDATION)
        arguments = axes, self.folds.value, self.measure.follow(snapshot.table, measure_of(snapshot.table).key)
        return Study(sweep_by, basis(snapshot, [axis.key for axis in axes]), snapshot.dataset, arguments)

    def present(self) -> None:
        if not self.study:
            return
        axes = self.study.arguments[0]
        self.chart.setVisible(len(axes) == 1)
        self.heat_map.setVisible(len(axes) == 2)
        if len(axes) == 1:
            draw_sweep(self.chart, self.snapshot, axes[0], self.result)
        else:
            self.heat_map.show_sweep(axes, self.result, {axis.key: value_in(self.snapshot, axis.key) for axis in axes})
        if self.state == "done":
            self.verdict.setText(verdict(self.result))

    def choices(self) -> Choices:
        varied: Choices = {"vary": self.pickers[0].choices(), "and": self.pickers[1].choices()}
        return {"folds": self.folds.value, **varied, **self.measure.choice()}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.folds.restore(choices.get("folds"))
        self.measure.wanted = choices.get("measure", self.measure.wanted)
        for picker, key in zip(self.pickers, ("vary", "and"), strict=True):
            picker.restore(choices.get(key))
        self.replan()
