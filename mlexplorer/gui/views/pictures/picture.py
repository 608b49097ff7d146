"""One picture's way through the classifier: picture, vector, scores, probabilities."""

from functools import partial

from PySide6.QtCore import QTimer

from mlexplorer.core.errors import InputError
from mlexplorer.core.model import Classifier
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.pictures.stages import Stages
from mlexplorer.gui.views.pictures.workbench import Workbench
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import ElidedLabel, button, column, row
from mlexplorer.gui.widgets.browsing import row_buttons, row_caption
from mlexplorer.scenes.pictures.alteration import Alteration
from mlexplorer.scenes.pictures.examples import input_of_kind
from mlexplorer.scenes.pictures.picture_path import PicturePath, picture_path
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.workspace.arrangement import Choices


class PictureView(View):
    name, title, rank = "picture", "From picture to prediction", 1
    is_main = is_tall = uses_query = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.bench, self.stages, self.status = Workbench(self.focus), Stages(), ElidedLabel(muted=True)
        self.original = button("Original", self._undo, "Bring back the picture as it is in the data.", "quiet")
        for tool in self.original, *row_buttons(session, "picture"):
            self.tools.addWidget(tool)
        halves = row(self.bench, self.stages, spacing=2)
        halves.setStretch(0, 35)
        halves.setStretch(1, 65)
        self.setLayout(column(halves, self.status, spacing=0))
        self.bench.pad.hovered.connect(self.stages.point_at_pixel)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Classifier) and input_of_kind(snapshot.problem, "image") is not None

    def bind(self, snapshot: Snapshot) -> None:
        self.bench.bind(snapshot.table)
        self.stages.show_path(None)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(picture_path, (self.focus.query, not self.bench.is_drawing), READABLE)

    def draw(self, snapshot: Snapshot, scene: PicturePath) -> None:
        self.stages.show_path((snapshot, scene))
        self.original.setEnabled(bool(scene.query.changed))
        about = [row_caption(snapshot.table, scene.query), f"predicted {snapshot.table.classes[scene.predicted]}"]
        if self.bench.is_drawing:
            about[0] = "your drawing, centered and scaled like the data"
        elif scene.unaltered is not None:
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

    def _undo(self) -> None:
        self.bench.use("Shift")
        self.bench.restore(Alteration())
