"""Curves over one setting, or a heat map over two."""

from mlexplorer.core.errors import InputError
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.dials import basis, value_in
from mlexplorer.engine.sweep import NO_VALIDATION, sweep
from mlexplorer.gui.session import Session
from mlexplorer.gui.views.study_parts.chart import Chart
from mlexplorer.gui.views.study_parts.desk import Study
from mlexplorer.gui.views.study_parts.heat_map import HeatMap
from mlexplorer.gui.views.study_parts.pickers import DialPicker, FoldChoice, dials_of
from mlexplorer.gui.views.study_parts.sweeping import SweepingView, draw_sweep
from mlexplorer.scenes.study_words import verdict
from mlexplorer.workspace.layout import Choices

_VALUES_OF_ONE, _VALUES_OF_TWO = 12, 6


class SweepView(SweepingView):
    name, title, rank = "sweep", "Sweep", 71

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.pickers = DialPicker("Vary", "Setting"), DialPicker("and", "Second setting", optional=True)
        self.folds, self.chart, self.heat_map = FoldChoice(), Chart(self.title), HeatMap()
        self.tools.addWidget(self.folds)
        for picker in self.pickers:
            self.controls.addWidget(picker)
            picker.changed.connect(self.run)
        self.lay_out(self.chart, self.heat_map)
        self.folds.chosen.connect(self.run)
        self.chart.picked.connect(self.load_trial)
        self.heat_map.picked.connect(self.load_trial)

    def plan(self, snapshot: Snapshot) -> Study:
        dials = dials_of(snapshot, self.pickers, _VALUES_OF_TWO if self.pickers[1].key else _VALUES_OF_ONE)
        if self.folds.value == 1 and not snapshot.experiment.split.validation:
            raise InputError(NO_VALIDATION)
        return Study(sweep, basis(snapshot, [dial.key for dial in dials]), snapshot.dataset, (dials, self.folds.value))

    def present(self) -> None:
        if not self.study:
            return
        dials = self.study.arguments[0]
        self.chart.setVisible(len(dials) == 1)
        self.heat_map.setVisible(len(dials) == 2)
        if len(dials) == 1:
            draw_sweep(self.chart, self.snapshot, dials[0], self.result)
        else:
            self.heat_map.show_sweep(
                dials, self.result, {dial.key: value_in(self.snapshot, dial.key) for dial in dials}
            )
        if self.state == "done":
            self.verdict.setText(verdict(self.result))

    def choices(self) -> Choices:
        return {"folds": self.folds.value, "vary": self.pickers[0].choices(), "and": self.pickers[1].choices()}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.folds.restore(choices.get("folds"))
        for picker, key in zip(self.pickers, ("vary", "and"), strict=True):
            picker.restore(choices.get(key))
        self.replan()
