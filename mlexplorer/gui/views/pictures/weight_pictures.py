"""Weights, folded back into the shape of the picture that they multiply."""

from mlexplorer.core.capabilities.differentiable import Layered
from mlexplorer.core.model import Linear
from mlexplorer.core.wording import short
from mlexplorer.data.features.extracted import Extracted
from mlexplorer.data.features.images import OrientedGradients
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import Choice, column, row
from mlexplorer.gui.widgets.browsing import Pager
from mlexplorer.gui.widgets.examples import ExampleGrid
from mlexplorer.scenes.pictures.class_weights import WeightPictures, weight_pictures
from mlexplorer.scenes.pictures.examples import input_of_kind
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.workspace.arrangement import Choices

_MOST_ON_A_PAGE = 64


class WeightPicturesView(View):
    name, title, rank = "weight-pictures", "Weights as pictures", 22
    summary = "The weights, folded back into the shape of a picture."
    is_tall = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid, self.pager, self.key = ExampleGrid("Weights as pictures"), Pager(), Key()
        self.what = Choice("Weights shown", "The weights, or how far each has moved from its random start.", "quiet")
        self.what.offer([(True, "change since start"), (False, "weights")], True)
        self.what.chosen.connect(lambda _: self.wants_scene.emit())
        self.tools.addWidget(self.what)
        self.setLayout(column(self.grid, row(self.key, self.pager), spacing=2))
        self._count = 0
        self.pager.turned.connect(self.wants_scene)
        self.grid.resized.connect(self._show_page)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        if not isinstance(snapshot.model, Linear | Layered) or not input_of_kind(snapshot.problem, "image"):
            return False
        return not snapshot.table.features.has(Extracted)

    @classmethod
    def heading(cls, snapshot: Snapshot) -> str:
        return cls.title if isinstance(snapshot.model, Linear) else "First layer"

    def bind(self, snapshot: Snapshot) -> None:
        self.pager.reset()
        self.what.setVisible(not isinstance(snapshot.model, Linear))
        self.grid.show_examples(())

    def request(self, snapshot: Snapshot) -> Scene:
        period = READABLE if isinstance(snapshot.model, Linear) else 2 * READABLE
        return Scene(weight_pictures, (self.pager.first, _MOST_ON_A_PAGE, self.what.value), period)

    def draw(self, snapshot: Snapshot, scene: WeightPictures) -> None:
        self._count = scene.count
        self.grid.show_examples(scene.examples)
        self._show_page()
        if scene.examples:
            self.key.show_entries(
                _key(scene, "such an edge" if snapshot.table.features.has(OrientedGradients) else "light")
            )

    def choices(self) -> Choices:
        return {"shown": self.what.currentText()}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.what.setCurrentText(str(choices.get("shown")))
        self.wants_scene.emit()

    def _show_page(self) -> None:
        self.pager.show_page(len(self.grid.cells()), self._count)


def _key(scene: WeightPictures, feature: str) -> list[Entry]:
    if not scene.largest:
        return [Entry("All 0 so far. Press Play to watch them form.", "")]
    picture, most = scene.examples[0].picture, short(scene.largest, 2)
    if picture is None:
        return [Entry(f"A bar for each color, up to ±{most}. Up raises the score.", "")]
    if picture.shape[2] == 3:
        return [Entry(f"Gray is 0; full color is ±{most}.", "")]
    return [Entry(f"−{most} or less", ""), Entry(f"+{most} or more: {feature} here raises the score", "ramp")]
