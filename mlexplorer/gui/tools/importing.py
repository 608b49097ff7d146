"""Brings in the user's own data: tables by way of the import preview, and folders directly."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QTimer

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.folders import is_media
from mlexplorer.data.sources import DataFile, Embedded, is_table_file
from mlexplorer.data.tables.doubts import doubts_among, questions_among
from mlexplorer.engine.experiment import Experiment
from mlexplorer.gui.importing.dialog import ImportDialog
from mlexplorer.gui.importing.incoming import Incoming, Loaded
from mlexplorer.gui.runtime.notice import Notice, Offer
from mlexplorer.gui.shell.file_dialogs import ANY_FILE, TABLES, ask_to_open
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.tools.projects import Projects


class Importing(Tool):
    rank = 900  # it takes any file, so every other tool has its turn first

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.dialog: ImportDialog | None = None
        self._pasted: WeakKeyDictionary[Dataset, Incoming] = WeakKeyDictionary()
        self._stands_in = False
        """The table view is up only because there is nothing else to see."""
        self._arriving: Loaded | None = None
        self._is_starting = True
        """Until the event loop runs, a file can only have come from the command line."""
        QTimer.singleShot(0, self, self._started)
        self.session.changed.connect(self._follow)
        self.session.framed.connect(self._give_views_back)
        self.session.framed.connect(self._remark)
        self._follow()

    def opens(self, path: Path) -> bool:
        incoming, before, doing = Incoming(path.absolute()), self.session.experiment, f"Reading {path.name}"
        if is_media(path):
            self.session.read(doing, partial(incoming.load, before), self._open)
        elif self._is_starting:
            self.session.read(doing, partial(_attempt, incoming, before), partial(self._open_unless_in_doubt, incoming))
        else:
            self.preview(incoming)
        return True

    def preview(self, incoming: Incoming) -> ImportDialog:
        if self.dialog:
            self.dialog.reject()
        self.session.pause()  # out of sight, training would only slow the reading
        dialog = self.dialog = ImportDialog(self.session, self.window, incoming)
        dialog.loaded.connect(self._open)
        dialog.finished.connect(self._closed)
        dialog.open()
        return dialog

    def reopen(self) -> None:
        """The preview of the open table, as it was read. A project knows how that was, but not where the file is."""
        source = self.session.experiment.data
        if incoming := self._open_table():
            self._preview_again(incoming)
        elif isinstance(source, Embedded) and source.was_a_file:
            title, folder = (
                f"Find {source.title}, to read it with the saved settings",
                self.window.tool(Projects).folder,
            )
            kinds = [TABLES, ANY_FILE]
            ask_to_open(self.window, title, folder, kinds, lambda at: self._preview_again(Incoming(at, source.options)))

    def _preview_again(self, incoming: Incoming) -> None:
        features = self.session.experiment.features
        dialog = self.preview(replace(incoming, target=features.target, features=features))
        dialog.show_doubts(doubts_among(self.session.dataset.notes))

    def _open_table(self) -> Incoming | None:
        source = self.session.experiment.data
        if isinstance(source, DataFile):
            return None if is_media(Path(source.path)) else Incoming(Path(source.path), source.options)
        return self._pasted.get(self.session.dataset)

    def _open_unless_in_doubt(self, incoming: Incoming, result: Loaded | InputError) -> None:
        doubts = questions_among(result.dataset.notes if isinstance(result, Loaded) else result.args)
        if isinstance(result, Loaded) and not doubts:
            self._open(result)
        else:
            self.preview(incoming).show_doubts(doubts)

    def _open(self, loaded: Loaded) -> None:
        if isinstance(loaded.incoming.origin, str):
            self._pasted[loaded.dataset] = loaded.incoming
        self._arriving = loaded
        self.session.apply(loaded.start.experiment, "choice of data", loaded.dataset, prepared=loaded.start.problem)

    def _remark(self) -> None:
        """Once the data is on screen, or the banner's own news of it would replace this."""
        if self._arriving is None or not self.session.is_current:
            return
        loaded, self._arriving = self._arriving, None
        codes = [doubt for doubt in doubts_among(loaded.dataset.notes) if doubt.marker]
        remark = loaded.start.remark or next(iter(codes), "")
        if not remark or self.session.snapshot.dataset is not loaded.dataset:
            return
        offers: list[Offer] = [("Import settings…", self.reopen)] if self._open_table() else []
        if codes and not loaded.start.remark:
            offers.insert(0, (f"Keep {codes[0].marker} as a number", partial(self._keep_codes, loaded.incoming)))
        if not loaded.start.can_train:
            self._stands_in = True
            self.window.board.show_view("table", 0)
        self.session.noticed.emit(Notice(remark, tuple(offers), is_trouble=not loaded.start.can_train))

    def _keep_codes(self, incoming: Incoming) -> None:
        experiment = self.session.experiment
        options, features = incoming.options.edit(missing_codes="keep"), experiment.features
        again = replace(incoming, options=options, target=features.target, features=features)
        self.session.read(f"Reading {incoming.title}", partial(again.load, experiment), self._open)

    def _give_views_back(self) -> None:
        if self._stands_in and not self.session.snapshot.stage.obstacle:
            self._stands_in = False
            if self.window.board.names == ["table", None, None, None]:
                self.window.board.set_views(None)

    def _follow(self) -> None:
        can_reopen = self._open_table() is not None or is_table_file(self.session.experiment.data)
        self.window.commands["import settings"].setEnabled(can_reopen)

    def _started(self) -> None:
        self._is_starting = False

    def _closed(self) -> None:
        self.dialog = None


def _attempt(incoming: Incoming, before: Experiment, progress: Progress) -> Loaded | InputError:
    try:
        return incoming.load(before, progress)
    except InputError as error:
        return error
