"""Keeps one kind of unsaved work on disk, and finds what a crash has left of that kind.

Each window writes to a file of its own and holds that file's lock. A file whose lock can be taken has lost its window.
"""

import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import ClassVar, Self

from PySide6.QtCore import QDateTime, QLockFile, QObject, Qt, QTimer, Signal

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.gui.runtime.notice import Notice
from mlexplorer.gui.shell.dialogs import Then
from mlexplorer.gui.shell.file_dialogs import own_folder
from mlexplorer.gui.shell.window import MainWindow

Write = Callable[[Path, Progress], None]
_PERIOD_MS = 15_000
_REST_PER_SECOND_OF_WRITING = 20


class RecoveryFile:
    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # stale only once its process is gone, however old

    @classmethod
    def new(cls, suffix: str) -> Self:
        return cls(own_folder() / "recovery" / f"{secrets.token_hex(8)}{suffix}")

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def fill(self, write: Write, progress: Progress) -> None:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.claim()
        write(self.path, progress)

    def leave(self, write: Write | None) -> None:
        """For the next start to find, with the newest of the work in it if that can still be written."""
        with suppress(OSError, InputError):
            if write:
                self.fill(write, unwatched)
        self.release()

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.release()


class Autosave(QObject):
    """A subclass says what the work is, and how it is written and opened."""

    noun: ClassVar[str]
    suffix: ClassVar[str]
    recovered = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.session = window, window.session
        self._own = RecoveryFile.new(self.suffix)
        self._written: object = None
        self._has_complained = False
        self._orphan: RecoveryFile | None = None
        self.offer = ""
        """What can be recovered, such as "work of 3 May at 10:15"."""
        self.timer = QTimer(self, singleShot=True, interval=_PERIOD_MS)
        self.timer.timeout.connect(self._save)
        self.timer.start()
        self.session.stopped.connect(self._leave, Qt.ConnectionType.SingleShotConnection)
        self.session.file_used.connect(self._drop_if_saved)
        self._find_orphan()

    def unsaved(self) -> object:
        """The work as a value to compare, or None if there is nothing to lose."""
        raise NotImplementedError

    def is_given_up(self) -> bool:
        """The user has chosen to close without it."""
        return False

    def capture(self) -> None:
        """Leads to `store`, or else starts the timer again."""
        raise NotImplementedError

    def last_write(self) -> Write:
        """Once the session has stopped, and nothing can be asked of its threads."""
        raise NotImplementedError

    def open(self, path: Path, opened: Then) -> None:
        """As unsaved work. `opened` is not called if the file is refused or the user declines."""
        raise NotImplementedError

    def store(self, work: object, write: Write) -> None:
        started = time.monotonic()

        def written(_: None) -> None:
            self._written, self._has_complained = work, False
            self._drop_if_saved()
            self.timer.start(max(_PERIOD_MS, round(1_000 * _REST_PER_SECOND_OF_WRITING * (time.monotonic() - started))))

        self.session.jobs.start("", partial(self._own.fill, write), written, self._complain)

    def recover(self) -> None:
        if self._orphan:
            self.open(self._orphan.path, partial(self._take_over, self._orphan))

    def discard(self) -> None:
        if self._orphan:
            self._orphan.discard()
            self._find_orphan()

    def adopt(self, file: RecoveryFile) -> None:
        """The file that the work was just opened from becomes its autosave, so it is at no moment only in memory."""
        self._own.discard()
        self._own, self._written = file, self.unsaved()

    def _save(self) -> None:
        self._drop_if_saved()
        if self.unsaved() in (None, self._written):
            self.timer.start(_PERIOD_MS)
        else:
            self.capture()

    def _complain(self, error: Exception) -> None:
        if not self._has_complained:
            cause = str(error).rpartition("cannot be saved: ")[2]
            self.session.noticed.emit(Notice(f"Autosave is not working, so save your {self.noun} yourself: {cause}"))
        self._has_complained = True
        self.timer.start()

    def _drop_if_saved(self, _: object = None) -> None:
        if self._written and not self.unsaved():
            self._own.discard()
            self._written = None

    def _leave(self) -> None:
        self.timer.stop()
        if self.unsaved() and not self.is_given_up():
            self._own.leave(None if self.unsaved() == self._written else self.last_write())
        else:
            self._own.discard()
        if self._orphan:
            self._orphan.release()

    def _find_orphan(self) -> None:
        """The newest. Holding its lock keeps a second window from offering it too."""
        found = []
        for path in self._own.path.parent.glob(f"*{self.suffix}"):
            with suppress(OSError):
                found.append((path.stat().st_mtime, path))
        self._orphan, self.offer = None, ""
        for moment, path in sorted(found, reverse=True):
            if path != self._own.path and (orphan := RecoveryFile(path)).claim():
                when = QDateTime.fromSecsSinceEpoch(int(moment)).toString("d MMMM 'at' HH:mm")
                self._orphan, self.offer = orphan, f"{self.noun} of {when}"
                break

    def _take_over(self, orphan: RecoveryFile) -> None:
        if orphan is self._orphan:  # and not already taken over, after a second press of Recover
            self.adopt(orphan)
            self._find_orphan()
            self.recovered.emit()
