"""The views that are just a worksheet."""

from functools import partial

from mlexplorer.core.model import Linear, ShowsStep
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.scores.roc import RocView
from mlexplorer.gui.views.studies.sealed_score import SealedScoreView
from mlexplorer.gui.views.view import SCORES
from mlexplorer.gui.widgets.basic import button
from mlexplorer.gui.widgets.sheet import SheetView
from mlexplorer.scenes.explanations import sheets
from mlexplorer.scenes.explanations.coefficient_sheet import coefficient_sheet
from mlexplorer.scenes.scene import READABLE, Scene


class StepView(SheetView):
    name, title, rank = "step", "This step", 30
    summary = "The arithmetic of the coming step, to check by hand."

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, ShowsStep)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(sheets.this_step, (self.focus.hides_answers,), READABLE)


class CoefficientsView(SheetView):
    name, title, rank = "coefficients", "Coefficients", 50
    summary = "The weight of each feature, in its own units."

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Linear)

    def bind(self, snapshot: Snapshot) -> None:
        super().bind(snapshot)
        self.is_short = snapshot.table.task.width <= 2

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(coefficient_sheet, period=READABLE)


class ScoresView(SheetView):
    name, title, rank, group = "scores", "Scores", 55, SCORES
    summary = "Every measure, beside the baseline."
    is_short = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._test = button("Test score", partial(self.wants_view.emit, "test-score"), SealedScoreView.summary, "quiet")
        self._roc = button("ROC", partial(self.wants_view_with.emit, "roc", {}), RocView.summary, "quiet")
        self.tools.addWidget(self._roc)
        self.tools.addWidget(self._test)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return bool(snapshot.model.measures())

    def bind(self, snapshot: Snapshot) -> None:
        super().bind(snapshot)
        self._test.setVisible(SealedScoreView.accepts(snapshot))
        self._roc.setVisible(RocView.accepts(snapshot))

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(sheets.scores, period=READABLE)
