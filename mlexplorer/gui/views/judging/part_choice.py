"""Which of the unsealed rows a view judges the model on."""

from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import Choice
from mlexplorer.scenes.data.rows import visible_parts
from mlexplorer.workspace.arrangement import Choices


class PartChoice(Choice):
    def __init__(self, view: View) -> None:
        super().__init__("Rows counted", "Which rows are counted.", "quiet")
        self.chosen.connect(view.wants_scene)
        view.tools.addWidget(self)

    @property
    def is_validation(self) -> bool:
        return bool(self.value == Part.VALIDATION)

    def bind(self, snapshot: Snapshot) -> None:
        parts = visible_parts(snapshot.table)
        self.offer(
            [(part, part.name.lower()) for part in parts],
            self.value if self.value in parts and self.count() > 1 else parts[0],
        )

    def choices(self) -> Choices:
        return {"rows": self.currentText()}

    def restore(self, choices: Choices) -> None:
        self.setCurrentText(str(choices.get("rows")))
