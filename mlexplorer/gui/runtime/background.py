"""For a view whose picture takes too long to be a scene, and that should still follow a run."""

import time
from collections.abc import Callable
from typing import Any

from mlexplorer.core.errors import NoWeightsError
from mlexplorer.core.progress import Progress
from mlexplorer.gui.runtime.jobs import Job
from mlexplorer.gui.runtime.session import Session

_RESTS, _LEAST_REST = 1.5, 0.25


class Background:
    """One job at a time, and then the newest that is wanted. While the run plays, it rests between them."""

    def __init__(self, session: Session, done: Callable[[Any], object]) -> None:
        """`done` gets None if the pretrained weights were needed and are not at hand."""
        self._session, self._done = session, done
        self._job: Job | None = None
        self._wanted: tuple[object, Callable[[Progress], Any], str] | None = None
        self._begun: object = None
        self._began_at = self._free_at = 0.0

    def want(self, key: object, work: Callable[[Progress], Any], label: str = "") -> None:
        """`key` is equal for work with the same result."""
        self._wanted = key, work, label
        self._begin()

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = self._wanted = self._begun = None

    def _begin(self) -> None:
        session, now = self._session, time.perf_counter()
        if not self._wanted or self._wanted[0] == self._begun or self._job in session.jobs.running:
            return
        if not session.frame.playing or now >= self._free_at or self._begun is None:
            (self._begun, work, label), self._began_at = self._wanted, now
            self._job = session.jobs.start(label, work, self._finished, self._failed)

    def _finished(self, result: Any) -> None:
        now = time.perf_counter()
        self._free_at = now + max(_RESTS * (now - self._began_at), _LEAST_REST)
        self._done(result)
        self._begin()

    def _failed(self, error: Exception) -> None:
        self._finished(None) if isinstance(error, NoWeightsError) else self._session.report(error)
