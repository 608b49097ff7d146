"""What the model found, in terms of the features: components or centers as pictures, or a table of loadings."""

from PySide6.QtGui import QResizeEvent

from mlexplorer.core.capabilities.clustering import HasCenters
from mlexplorer.core.capabilities.embedding import Decomposes
from mlexplorer.core.worksheet import Worksheet
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import column
from mlexplorer.gui.widgets.examples import ExampleGrid
from mlexplorer.gui.widgets.sheet import Sheet
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.pictures.examples import Example, input_of_kind
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.scenes.unlabeled.codes import component_pictures, loadings

_NAME_WIDTH, _COMPONENT_WIDTH = 110, 125


class ComponentsView(View):
    name, title, rank = "components", "Components", 19
    summary = "What the model found, in terms of the features."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid, self.sheet, self.key = ExampleGrid(self.title), Sheet("Loadings"), Key()
        self.setLayout(column(self.key, self.grid, self.sheet, spacing=2))

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        model = snapshot.model
        return isinstance(model, Decomposes) or (isinstance(model, HasCenters) and _has_pictures(snapshot))

    @classmethod
    def heading(cls, snapshot: Snapshot) -> str:
        return "Centers" if isinstance(snapshot.model, HasCenters) else cls.title

    def bind(self, snapshot: Snapshot) -> None:
        self.grid.show_examples(())
        self.sheet.show_blocks(())
        self.grid.setVisible(_has_pictures(snapshot))
        self.sheet.setVisible(not _has_pictures(snapshot))
        shape = snapshot.table.features.space.image_shape
        self.key.setVisible(isinstance(snapshot.model, Decomposes) and shape is not None and shape[2] == 1)
        self.key.show_entries([Entry("loadings: negative", ""), Entry("positive", "ramp")])

    def request(self, snapshot: Snapshot) -> Scene:
        if _has_pictures(snapshot):
            return Scene(component_pictures, period=READABLE)
        fitting = (self.width() - theme().px(_NAME_WIDTH)) // theme().px(_COMPONENT_WIDTH)
        return Scene(loadings, (max(1, fitting),))

    def draw(self, snapshot: Snapshot, scene: list[Example] | Worksheet) -> None:
        if isinstance(scene, list):
            self.grid.show_examples(scene)
        else:
            self.sheet.show_blocks(scene)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.wants_scene.emit()


def _has_pictures(snapshot: Snapshot) -> bool:
    return input_of_kind(snapshot.problem, "image") is not None
