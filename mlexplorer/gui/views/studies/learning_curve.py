"""Would more rows help?"""

import numpy as np

from mlexplorer.engine.measures import measure_of
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.learning_curve import learning_curve
from mlexplorer.engine.studies.sweep_axes import basis
from mlexplorer.engine.studies.trials import baseline_of
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.studies.chart import Chart, Series, failures
from mlexplorer.gui.views.studies.pickers import FoldChoice
from mlexplorer.gui.views.studies.results import Study
from mlexplorer.gui.views.studies.study_view import StudyView
from mlexplorer.scenes.studies.study_words import trial_readout
from mlexplorer.workspace.arrangement import Choices

_MORAL = "A gap between the curves closes with more rows. Curves that meet at a poor score call for a richer model."


class LearningCurveView(StudyView):
    name, title, rank = "learning-curve", "Learning curve", 74
    summary = "Scores against the number of training rows."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.folds, self.chart = FoldChoice(), Chart(self.title)
        self.tools.addWidget(self.folds)
        self.lay_out(self.chart)
        self.folds.chosen.connect(self.run)

    def plan(self, snapshot: Snapshot) -> Study:
        return Study(learning_curve, basis(snapshot), snapshot.dataset, (self.folds.value,))

    def present(self) -> None:
        if not self.study:
            return
        measure, trials = measure_of(self.snapshot.table), self.result.trials if self.result else ()
        sizes = [trial.settings["rows"] for trial in trials]
        self.chart.over(sizes or [1, self.snapshot.table.task.rows], "training rows", measure.label, log=True)
        if not trials:
            return
        self.chart.show_scores([Series.of(trials, "train"), Series.of(trials)], measure, baseline_of(trials[::-1]))
        self.chart.mark(failed=failures(trials))
        self.chart.readouts = [
            f"With {n:,} rows: {trial_readout(t, measure)}" for n, t in zip(sizes, trials, strict=True)
        ]
        if np.isfinite(trials[-1].mean("train")):
            self.verdict.setText(f"{self.chart.readouts[-1]}.")

    def notes(self) -> tuple[str, ...]:
        failed = [f"With {t.settings['rows']:,} rows: {t.trouble}" for t in self.result.trials if t.trouble]
        return _MORAL, *failed[:1], *self.result.notes

    def choices(self) -> Choices:
        return {"folds": self.folds.value}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.folds.restore(choices.get("folds"))
        self.replan()
