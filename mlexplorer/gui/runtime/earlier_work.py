"""Unsaved work on data that is no longer open. It waits on disk until it is saved, reopened or given up.

Asking at each change of data would interrupt a lecture, so the question comes when the window closes.
"""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal

from mlexplorer.core.progress import Progress
from mlexplorer.core.wording import listed
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.autosave import RecoveryFile
from mlexplorer.gui.runtime.notice import Notice
from mlexplorer.gui.shell.dialogs import Then, ask_about_unsaved
from mlexplorer.gui.shell.file_dialogs import ask_to_save
from mlexplorer.gui.shell.window import MainWindow
from mlexplorer.gui.widgets.basic import caption, clipped
from mlexplorer.workspace import suffixes
from mlexplorer.workspace.atomic import replacing
from mlexplorer.workspace.history import Subject

if TYPE_CHECKING:
    from mlexplorer.workspace.project import Capture, Project

_MOST_NAMED = 3


@dataclass(eq=False)
class _Left:
    name: str
    suggested: Path
    subject: Subject
    experiment: Experiment
    step: int
    captured: "Capture | None"
    """Until it is on disk."""
    is_dropped: bool = False
    file: RecoveryFile = field(default_factory=lambda: RecoveryFile.new(suffixes.PROJECT))

    def write(self, path: Path, progress: Progress) -> None:
        from mlexplorer.workspace import project

        if captured := self.captured:
            project.write(path, captured, progress, private=path == self.file.path)
        elif path != self.file.path:
            with replacing(path) as copy, self.file.path.open("rb") as original:
                shutil.copyfileobj(original, copy)

    def load(self, progress: Progress) -> "Project":
        from mlexplorer.workspace import project

        self.file.fill(self.write, progress)
        return project.load(self.file.path, progress)


class EarlierWork(QObject):
    reopened = Signal(object)
    """The open work now came from this RecoveryFile."""

    def __init__(self, window: MainWindow, show: Callable[["Project", Then], object]) -> None:
        """`show` opens a project as unsaved work, and then calls back."""
        super().__init__(window)
        self._window, self._session, self._show = window, window.session, show
        self._left: list[_Left] = []
        self._being_written: set[_Left] = set()
        self.menu = window.menus["File"].addMenu("Earlier &work")
        self._fill_menu()
        self._session.stopped.connect(self._leave, Qt.ConnectionType.SingleShotConnection)

    def __bool__(self) -> bool:
        return bool(self._left)

    def names(self, skipped: int = 0) -> str:
        return listed([left.name for left in self._left[skipped:]], _MOST_NAMED)

    def keep(self, captured: "Capture", subject: Subject, title: str, suggested: Path) -> None:
        snapshot = captured.runs[0][0].snapshot
        name = f"{snapshot.learner.title} on '{clipped(title, 50)}'"
        left = _Left(name, suggested, subject, snapshot.experiment, snapshot.step, captured)

        def written(_: None) -> None:
            left.captured = None
            self._being_written.discard(left)
            if left.is_dropped:
                left.file.discard()

        def failed(error: Exception) -> None:
            offer = "Save it…", partial(self._save, left, lambda: None)
            self._session.noticed.emit(Notice(f"Autosave is not working, so save {name} yourself. {error}", (offer,)))

        self._left.insert(0, left)
        self._being_written.add(left)
        self._fill_menu()
        self._session.jobs.start("", partial(left.file.fill, left.write), written, failed)
        self._window.flash(f"{name} is kept under File ▸ Earlier work.")

    def drop_if_shown(self, subject: Subject, snapshot: Snapshot) -> None:
        """Undo has brought it back, or the other data was refused."""
        for left in [left for left in self._left if left.subject is subject]:
            if left.experiment == snapshot.experiment and left.step <= snapshot.frontier:
                self._drop(left)

    def ask(self, then: Then) -> None:
        """About the newest."""
        left = self._left[0]

        def give_up(some: list[_Left]) -> None:
            for each in some:
                self._drop(each)
            then()

        save, one, every = partial(self._save, left, then), partial(give_up, [left]), partial(give_up, [*self._left])
        ask_about_unsaved(
            self._window, "Unsaved work", f"your earlier work, {left.name},", save, one, self.names(1), every
        )

    def give_up(self) -> None:
        while self._left:
            self._drop(self._left[0])

    def _save(self, left: _Left, then: Then) -> None:
        def saved(path: Path, _: None) -> None:
            self._drop(left)
            self._session.file_used.emit(path)
            then()

        def write(path: Path) -> None:
            self._session.jobs.write(path, partial(left.write, path), partial(saved, path))

        ask_to_save(self._window, "Save project", left.suggested, "Projects", write)

    def _reopen(self, left: _Left, _: bool = False) -> None:
        def shown() -> None:
            if left in self._left:
                self._left.remove(left)
                self._fill_menu()
                self.reopened.emit(left.file)

        self._session.read("Opening earlier work", left.load, lambda opened: self._show(opened, shown))

    def _drop(self, left: _Left) -> None:
        if left in self._left:
            self._left.remove(left)
            left.is_dropped = True
            left.file.discard()
            self._fill_menu()

    def _fill_menu(self) -> None:
        self.menu.clear()
        for left in self._left:
            self.menu.addAction(caption(left.name)).triggered.connect(partial(self._reopen, left))
        self.menu.menuAction().setVisible(bool(self._left))

    def _leave(self) -> None:
        for left in self._left:
            left.file.leave(left.write)
        for left in self._being_written:
            if left.is_dropped:  # its job will never report
                left.file.discard()
