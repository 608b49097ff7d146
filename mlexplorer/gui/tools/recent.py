"""File menu: the projects and data files that were last used."""

from functools import partial
from pathlib import Path

from mlexplorer.data.sources import DataFile
from mlexplorer.gui.shell.file_dialogs import own_folder
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.widgets.basic import caption, clipped, tooltip
from mlexplorer.workspace.recent import RecentFiles


class Recent(Tool):
    rank = 11

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.files = RecentFiles(own_folder() / "recent.json")
        self._source = self.session.experiment.data
        self.menu = window.menus["File"].addMenu("&Recent files")
        self.menu.setToolTipsVisible(True)
        self.menu.aboutToShow.connect(self._fill)
        self.session.changed.connect(self._follow)
        self.session.file_used.connect(self._add)

    def _add(self, path: Path) -> None:
        self.session.jobs.start("", lambda _: self.files.add(path), lambda _: None)  # it waits for the disk

    def _follow(self) -> None:
        source = self.session.experiment.data
        if source != self._source and isinstance(source, DataFile):
            self._add(Path(source.path))
        self._source = source

    def _fill(self) -> None:
        self.menu.clear()
        paths = self.files.paths()
        names = [path.name for path in paths]
        for path in paths:
            name = f"{path.name} – {path.parent.name}" if names.count(path.name) > 1 else path.name
            action = self.menu.addAction(caption(clipped(name, 70)))
            action.setToolTip(tooltip(str(path)))
            action.triggered.connect(partial(self._open, path))
        self.menu.addSeparator()
        last = self.menu.addAction("Clear this list" if paths else "None yet")
        last.setEnabled(bool(paths))
        last.triggered.connect(lambda: self.files.clear())

    def _open(self, path: Path, _: bool = False) -> None:
        self.window.open_source(DataFile(path=str(path)))
