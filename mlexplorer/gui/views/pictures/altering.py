"""What the views share in which the user alters a picture and sees the answer change."""

from functools import partial

from PySide6.QtCore import QTimer

from mlexplorer.core.errors import InputError
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.pictures.workbench import Workbench
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import ElidedLabel, button
from mlexplorer.gui.widgets.browsing import row_buttons, row_caption
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.pictures.alteration import Alteration
from mlexplorer.scenes.pictures.picture_path import Answer
from mlexplorer.workspace.arrangement import Choices


class AlteringView(View):
    is_tall = uses_query = True

    def __init__(self, session: Session, lays_filters: bool = False) -> None:
        super().__init__(session)
        self.bench, self.status = Workbench(self.focus, self.tools if lays_filters else None), ElidedLabel(muted=True)
        self.original = button("Original", self.bench.undo, "Bring back the picture as it is in the data.", "quiet")
        for tool in self.original, *row_buttons(session, "picture"):
            self.tools.addWidget(tool)

    def describe(self, snapshot: Snapshot, query: Query, answer: Answer | None) -> None:
        self.original.setEnabled(bool(query.changed))
        predicted = f"predicted {snapshot.table.classes[answer.predicted]}" if answer else ""
        about = [row_caption(snapshot.table, query), predicted]
        if self.bench.is_drawing:
            about[0] = "your drawing, centered and scaled like the data"
        elif answer and answer.unaltered is not None:
            about.append("altered (dashed: the original)")
        self.status.setText(" · ".join(filter(None, about)))

    def choices(self) -> Choices:
        return {"alteration": self.bench.alteration.model_dump(mode="json")}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        saved = choices.get("alteration")
        try:
            alteration = Alteration.create(**saved) if isinstance(saved, dict) else Alteration()
        except InputError:
            return
        if alteration != Alteration():
            QTimer.singleShot(0, self, partial(self.bench.restore, alteration))  # the board restores the row after this
