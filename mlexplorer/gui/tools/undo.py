"""Edit menu: undo and redo."""

from PySide6.QtGui import QKeySequence

from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.widgets.basic import caption


class Undo(Tool):
    rank = 20

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._undo = window.add_command("undo", "Edit", "", self.session.undo, QKeySequence.StandardKey.Undo)
        self._redo = window.add_command("redo", "Edit", "", self.session.redo, QKeySequence.StandardKey.Redo)
        self.session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        history = self.session.history
        for action, verb, what in (self._undo, "&Undo", history.undo_label), (self._redo, "&Redo", history.redo_label):
            action.setEnabled(what is not None)
            action.setText(f"{verb} {caption(what or '')}".strip())
