"""The Bellman backup of the cell that was clicked."""

from mlexplorer.core.capabilities.acting import Acts
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.widgets.sheet import SheetView
from mlexplorer.scenes.explanations.sheets import backup_sheet
from mlexplorer.scenes.scene import READABLE, Scene


class BackupView(SheetView):
    name, title, rank = "backup", "Bellman backup", 33
    summary = "How one cell gets its new value, worked by hand."
    is_tall = True

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Acts)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(backup_sheet, (self.focus.cell,), READABLE)
