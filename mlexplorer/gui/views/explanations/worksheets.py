"""The views that are just a worksheet."""

from mlexplorer.core.model import Linear, ShowsStep
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.widgets.sheet import SheetView
from mlexplorer.scenes.explanations import sheets
from mlexplorer.scenes.explanations.coefficient_sheet import coefficient_sheet
from mlexplorer.scenes.scene import READABLE, Scene


class StepView(SheetView):
    name, title, rank = "step", "This step", 30

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, ShowsStep)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(sheets.this_step, (self.focus.hides_answers,), READABLE)


class CoefficientsView(SheetView):
    name, title, rank = "coefficients", "Coefficients", 50

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Linear)

    def bind(self, snapshot: Snapshot) -> None:
        super().bind(snapshot)
        self.is_short = snapshot.table.task.width <= 2

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(coefficient_sheet, period=READABLE)


class ScoresView(SheetView):
    name, title, rank = "scores", "Scores", 55
    is_short = True

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return bool(snapshot.model.measures())

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(sheets.scores, period=READABLE)
