"""Autosave, and offering it back after a crash.

Each window writes to a file of its own and holds that file's lock. A file whose lock can be taken has lost its window.
"""

import secrets
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDateTime, QLockFile, QTimer

from mlexplorer.core.progress import Progress
from mlexplorer.gui.file_dialogs import own_folder
from mlexplorer.gui.notice import Notice
from mlexplorer.gui.tools.projects import Projects
from mlexplorer.gui.window import MainWindow, Tool
from mlexplorer.workspace import project
from mlexplorer.workspace.project import Capture
from mlexplorer.workspace.project.atomic import remove_old_drafts
from mlexplorer.workspace.unsaved import Work

_PERIOD_MS = 15_000
_REST_PER_SECOND_OF_WRITING = 20


class Autosave:
    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # stale only once its process is gone, however old

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, captured: Capture, progress: Progress) -> None:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        remove_old_drafts(self.path.parent)
        self.claim()
        project.write(self.path, captured, progress, private=True)

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.release()


class Recovery(Tool):
    rank = 13

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._folder = own_folder() / "recovery"
        self._own = Autosave(self._folder / f"{secrets.token_hex(8)}{project.SUFFIX}")
        self._orphan: Autosave | None = None
        self._written: Work | None = None
        self._notice: Notice | None = None
        self._dataset = self.session.dataset
        self._has_complained = False
        self._action = window.add_command("recover", "File", "Recover &unsaved work", self._recover)
        self.timer = QTimer(self, singleShot=True, interval=_PERIOD_MS)
        self.timer.timeout.connect(self._autosave)
        self.timer.start()
        self.session.stopped.connect(self._leave)
        self.session.file_used.connect(self._drop_if_saved)
        self.session.changed.connect(self._renew_offer)
        self._find_orphan()

    @property
    def projects(self) -> Projects:
        return self.window.tool(Projects)

    def _autosave(self) -> None:
        self._drop_if_saved()
        if self.projects.is_modified and self.projects.work != self._written:
            self.projects.capture(self._write, failed=self.timer.start)
        else:
            self.timer.start()

    def _write(self, captured: Capture, work: Work) -> None:
        started = time.monotonic()

        def written(_: None) -> None:
            self._written, self._has_complained = work, False
            self._drop_if_saved()
            self.timer.start(max(_PERIOD_MS, round(1_000 * _REST_PER_SECOND_OF_WRITING * (time.monotonic() - started))))

        self.session.jobs.start("", partial(self._own.write, captured), written, self._complain)

    def _complain(self, error: Exception) -> None:
        if not self._has_complained:
            cause = str(error).rpartition("cannot be saved: ")[2]
            self.session.noticed.emit(Notice(f"Autosave is not working, so save your work yourself: {cause}"))
        self._has_complained = True
        self.timer.start()

    def _drop_if_saved(self, _: object = None) -> None:
        if self._written and not self.projects.is_modified:
            self._own.discard()
            self._written = None

    def _leave(self) -> None:
        self.timer.stop()
        self._own.release() if self.projects.has_work_to_keep else self._own.discard()
        if self._orphan:
            self._orphan.release()

    def _find_orphan(self) -> None:
        """The newest. Holding its lock keeps a second window from offering it too."""
        found = []
        for path in self._folder.glob(f"*{project.SUFFIX}"):
            with suppress(OSError):
                found.append((path.stat().st_mtime, path))
        self._orphan = self._notice = None
        for moment, path in sorted(found, reverse=True):
            if path != self._own.path and (orphan := Autosave(path)).claim():
                when = QDateTime.fromSecsSinceEpoch(int(moment)).toString("d MMMM 'at' HH:mm")
                text = f"mlexplorer ended unexpectedly. Your unsaved work of {when} can be recovered."
                self._orphan = orphan
                self._notice = Notice(text, (("Recover", self._recover), ("Discard", self._discard)), is_trouble=False)
                self.session.noticed.emit(self._notice)
                break
        self._action.setVisible(self._orphan is not None)

    def _renew_offer(self) -> None:
        """Data named on the command line must not sweep the offer away. After any work, the menu has it."""
        is_other_data, self._dataset = self.session.dataset is not self._dataset, self.session.dataset
        if self._notice and is_other_data and not self.window.banner.notice and not self.projects.is_modified:
            self.session.noticed.emit(self._notice)
        self._notice = None

    def _recover(self) -> None:
        if self._orphan:
            self.projects.open(self._orphan.path, recovered=partial(self._take_over, self._orphan))

    def _take_over(self, orphan: Autosave) -> None:
        """Its file becomes this window's, so the work is at no moment only in memory."""
        self._own.discard()
        self._own, self._written = orphan, Work.of(self.session.snapshot)
        self.window.banner.dismiss()
        self._find_orphan()

    def _discard(self) -> None:
        if self._orphan:
            self._orphan.discard()
        self.window.banner.dismiss()
        self._find_orphan()
