"""File and Edit menus: choosing data."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QFileDialog

from mlexplorer.core.errors import InputError
from mlexplorer.data.sources import DataFile
from mlexplorer.data.tables import SUFFIXES
from mlexplorer.gui.gallery import Gallery
from mlexplorer.gui.importing.incoming import Incoming
from mlexplorer.gui.tools.importing import Importing
from mlexplorer.gui.window import MainWindow, Tool

_TABLES = " ".join(f"*{suffix}" for suffix in SUFFIXES)
_FILTERS = (
    f"Tables, projects and lessons ({_TABLES} *.mlexp *.mllesson)",
    f"Tables ({_TABLES})",
    "Projects (*.mlexp)",
    "Lessons (*.mllesson)",
    "All files (*)",
)


class Opening(Tool):
    rank = 10

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._folder = ""
        window.add_command("open", "File", "&Open…", self._ask, QKeySequence.StandardKey.Open)
        window.add_command("open folder", "File", "Open &folder…", partial(self._ask, for_folder=True))
        window.add_command("gallery", "File", "Built-in &data…", lambda: Gallery(self.session, window).open())
        window.add_command("import settings", "File", "&Import settings…", lambda: window.tool(Importing).reopen())

    def _ask(self, for_folder: bool = False) -> None:
        title = "Open a folder that holds a folder for each class" if for_folder else "Open"
        dialog = QFileDialog(self.window, title, self._folder)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.Directory if for_folder else QFileDialog.FileMode.ExistingFile)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly, for_folder)
        if not for_folder:
            dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
            dialog.setNameFilters(_FILTERS)
        dialog.fileSelected.connect(self._open)
        dialog.open()

    def _open(self, path: str) -> None:
        self._folder = str(Path(path).parent)
        self.window.open_source(DataFile(path=path))


class Pasting(Tool):
    rank = 25

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        window.menus["Edit"].addSeparator()
        # A text field that has the keyboard takes the shortcut first.
        window.add_command("paste", "Edit", "&Paste cells…", self._paste, QKeySequence.StandardKey.Paste)

    def _paste(self) -> None:
        copied = QGuiApplication.clipboard().mimeData()
        files = [url.toLocalFile() for url in copied.urls() if url.isLocalFile()] if copied else []
        if files:
            self.window.open_source(DataFile(path=files[0]))
        elif copied and copied.text().strip():
            self.window.tool(Importing).preview(Incoming(copied.text()))
        else:
            self.session.report(InputError("There are no cells to paste: copy some in a spreadsheet first."))


class Quitting(Tool):
    rank = 1_000

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        window.menus["File"].addSeparator()
        window.add_command("quit", "File", "&Quit", window.close, "Ctrl+Q")
