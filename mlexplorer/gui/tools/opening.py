"""File menu: opening data, a project or a lesson."""

from pathlib import Path

from PySide6.QtGui import QKeySequence

from mlexplorer.data.sources import DataFile
from mlexplorer.data.tables.options import SUFFIXES
from mlexplorer.gui.shell.file_dialogs import ANY_FILE, TABLES, ask_to_open, kind_of_file
from mlexplorer.gui.shell.gallery import open_gallery
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.tools.importing import Importing
from mlexplorer.workspace import suffixes

_KINDS = [
    kind_of_file("Tables, projects and lessons", *SUFFIXES, suffixes.PROJECT, suffixes.LESSON),
    TABLES,
    kind_of_file("Projects", suffixes.PROJECT),
    kind_of_file("Lessons", suffixes.LESSON),
    ANY_FILE,
]


class Opening(Tool):
    rank = 10

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._folder = Path.cwd()
        window.add_command("open", "File", "&Open…", self._ask_for_file, QKeySequence.StandardKey.Open)
        window.add_command("open folder", "File", "Open &folder…", self._ask_for_folder)
        window.add_command("gallery", "File", "Built-in &data…", lambda: open_gallery(self.session, window))
        window.add_command("import settings", "File", "&Import settings…", lambda: window.tool(Importing).reopen())

    def _ask_for_file(self) -> None:
        ask_to_open(self.window, "Open", self._folder, _KINDS, self._open)

    def _ask_for_folder(self) -> None:
        ask_to_open(self.window, "Open a folder that holds a folder for each class", self._folder, None, self._open)

    def _open(self, path: Path) -> None:
        self._folder = path.parent
        self.window.open_source(DataFile(path=str(path)))
