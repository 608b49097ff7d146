"""Edit menu: a table to type, or a table, a text or a file from the clipboard."""

from PySide6.QtGui import QGuiApplication, QKeySequence

from mlexplorer.core.errors import InputError
from mlexplorer.data.sources import Builtin, DataFile
from mlexplorer.gui.importing.incoming import Incoming
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.tools.importing import Importing


class Pasting(Tool):
    rank = 25

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        window.menus["Edit"].addSeparator()
        # A text field that has the keyboard takes the shortcut first.
        window.add_command("paste", "Edit", "&Paste cells or text…", self._paste, QKeySequence.StandardKey.Paste)
        window.add_command("type-table", "Edit", "&Type a small table", self._type)

    def _type(self) -> None:
        self.window.board.set_views(None)
        self.session.load(Builtin(name="worked-example"), "Loading")

    def _paste(self) -> None:
        copied = QGuiApplication.clipboard().mimeData()
        files = [url.toLocalFile() for url in copied.urls() if url.isLocalFile()] if copied else []
        if files:
            self.window.open_source(DataFile(path=files[0]))
        elif copied and copied.text().strip():
            self.window.tool(Importing).preview(Incoming(copied.text()))
        else:
            self.session.report(InputError("There is nothing to paste: copy some cells or some text first."))
