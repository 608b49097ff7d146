"""File menu: choosing data."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFileDialog

from mlexplorer.data.sources import DataFile
from mlexplorer.gui.gallery import Gallery
from mlexplorer.gui.window import MainWindow, Tool


class Opening(Tool):
    rank = 10

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._folder = ""
        window.add_command("open", "File", "&Open…", self._ask_for_file, QKeySequence.StandardKey.Open)
        window.add_command("gallery", "File", "Built-in &data…", lambda: Gallery(self.session, window).open())

    def _ask_for_file(self) -> None:
        dialog = QFileDialog(self.window, "Open data", self._folder)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(self._open)
        dialog.open()

    def _open(self, path: str) -> None:
        self._folder = str(Path(path).parent)
        self.window.open_source(DataFile(path=path))


class Quitting(Tool):
    rank = 1_000

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        window.menus["File"].addSeparator()
        window.add_command("quit", "File", "&Quit", window.close, "Ctrl+Q")
