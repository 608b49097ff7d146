"""Standard errors, and scores by group."""

from mlexplorer.core.capabilities.inference import Infers
from mlexplorer.core.model import Classifier, Regressor
from mlexplorer.core.worksheet import Worksheet
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.judging.part_choice import PartChoice
from mlexplorer.gui.views.view import JUDGE
from mlexplorer.gui.widgets.basic import Choice, button
from mlexplorer.gui.widgets.sheet import SheetView
from mlexplorer.scenes.judging.sheets import group_sheet, grouping_columns, inference_sheet
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.workspace.arrangement import Choices


class InferenceView(SheetView):
    name, title, rank, group = "standard-errors", "Standard errors and p-values", 82, JUDGE
    summary = "How well each coefficient is known."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.finish = button("Train to the end", session.train_to_the_end, "Go at once to where the run ends.", "quiet")
        self.tools.addWidget(self.finish)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Infers)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(inference_sheet, period=READABLE)

    def draw(self, snapshot: Snapshot, scene: Worksheet) -> None:
        super().draw(snapshot, scene)
        self.finish.setVisible(not snapshot.outcome)


class GroupsView(SheetView):
    name, title, rank, group = "groups", "Scores by group", 85, JUDGE
    summary = "Whom the model fails."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.by = Choice("Group by", "The column that says which group a row is in. It need not be a feature.", "quiet")
        self.by.chosen.connect(self.wants_scene)
        self.tools.addWidget(self.by)
        self.part = PartChoice(self)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Classifier | Regressor)

    def bind(self, snapshot: Snapshot) -> None:
        super().bind(snapshot)
        names = grouping_columns(snapshot.table) or [snapshot.table.task.target]
        self.by.offer([(name, f"by {name}") for name in names], self.by.value if self.by.value in names else names[0])
        self.part.bind(snapshot)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(group_sheet, (self.by.value, self.part.value), READABLE)

    def choices(self) -> Choices:
        return {"by": self.by.value, **self.part.choices()}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.by.select(choices.get("by"))
        self.part.restore(choices)
