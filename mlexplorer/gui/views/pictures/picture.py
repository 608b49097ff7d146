"""One picture's way through the classifier: picture, vector, scores, probabilities."""

from mlexplorer.core.capabilities.convolution import Convolves
from mlexplorer.core.model import Classifier
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.pictures.altering import AlteringView
from mlexplorer.gui.views.pictures.stages import Stages
from mlexplorer.gui.widgets.basic import column, row
from mlexplorer.scenes.pictures.examples import input_of_kind
from mlexplorer.scenes.pictures.picture_path import PicturePath, picture_path
from mlexplorer.scenes.scene import READABLE, Scene


class PictureView(AlteringView):
    name, title, rank = "picture", "From picture to prediction", 1
    summary = "One picture's way from pixels to scores and probabilities."
    is_main = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.stages = Stages()
        halves = row(self.bench, self.stages, spacing=2)
        halves.setStretch(0, 35)
        halves.setStretch(1, 65)
        self.setLayout(column(halves, self.status, spacing=0))
        self.bench.pad.hovered.connect(self.stages.point_at_pixel)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        if isinstance(snapshot.model, Convolves):  # which never lays the pixels out in a row
            return False
        return isinstance(snapshot.model, Classifier) and input_of_kind(snapshot.problem, "image") is not None

    def bind(self, snapshot: Snapshot) -> None:
        self.bench.bind(snapshot.table)
        self.stages.show_path(None)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(picture_path, (self.focus.query, not self.bench.is_drawing), READABLE)

    def draw(self, snapshot: Snapshot, scene: PicturePath) -> None:
        self.stages.show_path((snapshot, scene))
        self.describe(snapshot, scene.query, scene.answer)
