"""Long work other than training: off the window's thread, with progress and Cancel."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from mlexplorer.core.errors import Cancelled
from mlexplorer.core.progress import Progress, watched_by
from mlexplorer.engine import right_of_way
from mlexplorer.gui.runtime.worker import Worker


class Job(Worker):
    def __init__(
        self,
        label: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object],
    ) -> None:
        super().__init__()
        self.label, self.share, self.cancelled = label, 0.0, False
        self.writes = False
        """It makes a file for the user, which closing the window must wait for."""
        self.afterwards: Callable[[], object] = lambda: None
        self._work, self._done, self._failed = work, done, failed
        self._result: Any = None
        self._error: Exception | None = None

    def cancel(self) -> None:
        """Neither `done` nor `failed` is called after this."""
        self.cancelled = True

    def run(self) -> None:
        right_of_way.give_way()
        try:
            with np.errstate(all="ignore"), watched_by(lambda _: self._progress(self.share)):
                self._result = self._work(self._progress)
        except Exception as error:  # Qt would only print it
            self._error = error

    def conclude(self) -> None:
        if self.cancelled:
            return
        if self._error is None:
            self._done(self._result)
            self.afterwards()
        else:
            self._failed(self._error)

    def _progress(self, share: float) -> None:
        self.share = share
        right_of_way.give_way()
        if self.cancelled:
            raise Cancelled


class Jobs(QObject):
    failed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.running: list[Job] = []

    def start(
        self,
        label: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> Job:
        """`work` must not touch a widget. `done` gets its result, on the window's thread.

        A job with a label gets a progress bar with Cancel once it has run for a moment.
        """
        job = Job(label, work, done, failed or self.failed.emit)
        self.running.append(job)
        job.start()
        return job

    def write(
        self,
        path: Path,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> Job:
        job = self.start(f"Writing {path.name}", work, done, failed)
        job.writes = True
        return job

    def collect(self) -> None:
        for job in [job for job in self.running if job.isFinished()]:
            self.running.remove(job)
            job.wait()
            job.conclude()

    def stop(self) -> None:
        for job in self.running:
            job.cancel()
        while self.running:
            self.running.pop().wait()
