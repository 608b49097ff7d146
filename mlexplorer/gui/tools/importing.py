"""Brings in the user's own data: tables by way of the import preview, and folders directly."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QTimer

from mlexplorer.core.errors import InputError
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.folders import is_media
from mlexplorer.data.sources import DataFile
from mlexplorer.data.tables import doubts_among
from mlexplorer.gui.importing.dialog import ImportDialog
from mlexplorer.gui.importing.incoming import Incoming, Loaded
from mlexplorer.gui.jobs import Job
from mlexplorer.gui.notice import Notice, Offer
from mlexplorer.gui.window import MainWindow, Tool


class Importing(Tool):
    rank = 900  # it takes any file, so every other tool has its turn first

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.dialog: ImportDialog | None = None
        self._pasted: WeakKeyDictionary[Dataset, Incoming] = WeakKeyDictionary()
        self._loading: Job | None = None
        self._loading_over: Dataset | None = None
        self._arriving: Loaded | None = None
        self._is_starting = True
        """Until the event loop runs, a file can only have come from the command line."""
        QTimer.singleShot(0, self, self._started)
        self.session.changed.connect(self._follow)
        self.session.framed.connect(self._remark)
        self._follow()

    def opens(self, path: Path) -> bool:
        incoming = Incoming(path.absolute())
        if is_media(path):
            self._load(incoming, self._open, self.session.report)
        elif self._is_starting:
            self._load(incoming, self._open_unless_in_doubt, partial(self._preview_failed, incoming))
        else:
            self.preview(incoming)
        return True

    def preview(self, incoming: Incoming) -> ImportDialog:
        self._give_up()
        dialog = self.dialog = ImportDialog(self.session, self.window, incoming)
        dialog.loaded.connect(self._open)
        dialog.finished.connect(self._closed)
        dialog.open()
        return dialog

    def reopen(self) -> None:
        """The preview of the open table, as it was read."""
        if incoming := self._open_table():
            features = self.session.experiment.features
            dialog = self.preview(replace(incoming, target=features.target, features=features))
            dialog.show_doubts(doubts_among(self.session.dataset.notes))

    def _open_table(self) -> Incoming | None:
        source = self.session.experiment.data
        if isinstance(source, DataFile):
            return None if is_media(Path(source.path)) else Incoming(Path(source.path), source.options)
        return self._pasted.get(self.session.dataset)

    def _load(
        self, incoming: Incoming, done: Callable[[Loaded], object], failed: Callable[[Exception], object]
    ) -> None:
        self._give_up()
        work = partial(incoming.load, self.session.experiment)
        self._loading = self.session.jobs.start(f"Reading {incoming.title}", work, done, failed)
        self._loading_over = self.session.dataset

    def _give_up(self) -> None:
        if self._loading:
            self._loading.cancel()
        if self.dialog:
            self.dialog.reject()

    def _open_unless_in_doubt(self, loaded: Loaded) -> None:
        if doubts := doubts_among(loaded.dataset.notes):
            self.preview(loaded.incoming).show_doubts(doubts)
        else:
            self._open(loaded)

    def _preview_failed(self, incoming: Incoming, error: Exception) -> None:
        if isinstance(error, InputError):
            self.preview(incoming).show_doubts(doubts_among(error.args))
        else:
            self.session.report(error)

    def _open(self, loaded: Loaded) -> None:
        if isinstance(loaded.incoming.origin, str):
            self._pasted[loaded.dataset] = loaded.incoming
        self._arriving = loaded
        self.session.apply(loaded.start.experiment, "choice of data", loaded.dataset)

    def _remark(self) -> None:
        """Once the data is on screen, or the banner's own news of it would replace this."""
        if self._arriving is None or not self.session.is_current:
            return
        loaded, self._arriving = self._arriving, None
        if not loaded.start.remark or self.session.snapshot.dataset is not loaded.dataset:
            return
        offers: list[Offer] = [("Import settings…", self.reopen)] if self._open_table() else []
        if not loaded.start.can_train:
            self.window.board.show_view("table", 0)
        self.session.noticed.emit(Notice(loaded.start.remark, tuple(offers), is_trouble=not loaded.start.can_train))

    def _follow(self) -> None:
        self.window.commands["import settings"].setEnabled(self._open_table() is not None)
        if self._loading and self.session.dataset is not self._loading_over:
            self._loading.cancel()  # the user has chosen other data meanwhile

    def _started(self) -> None:
        self._is_starting = False

    def _closed(self) -> None:
        self.dialog = None
