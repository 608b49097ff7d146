"""A view whose picture takes too long to be a scene. It is worked out in a job, so that training goes on."""

import time
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from mlexplorer.core.progress import Progress
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.jobs import Job
from mlexplorer.gui.runtime.notice import notice_of
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import column, label

Inquiry = tuple[Hashable, Callable[[Progress], Any]]
"""All that the answer depends on, and how to find it."""

_SECONDS_BETWEEN = 1.0


class InquiryView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.snapshot = session.snapshot
        self.answer: Any = None
        self.caption, self.trouble = label("", "muted", wrap=True), label("", "muted", wrap=True)
        self.trouble.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._picture = QWidget()
        self._job: Job | None = None
        self._asked: Hashable = None
        self._started = 0.0

    def lay_out(self, *parts: QWidget) -> None:
        self._picture.setLayout(stack := column(*parts, self.caption, spacing=3))
        stack.setStretch(len(parts) - 1, 1)
        self.setLayout(column(self._picture, self.trouble))

    def inquiry(self, snapshot: Snapshot) -> Inquiry:
        raise NotImplementedError

    def present(self) -> None:
        """Draw `answer`, which is of `snapshot`."""
        raise NotImplementedError

    def bind(self, snapshot: Snapshot) -> None:
        self.ask_again()

    def ask_again(self) -> None:
        """What is on screen answers another question, so it goes."""
        self.release()
        self._say("Working it out…")
        self.wants_scene.emit()

    def request(self, snapshot: Snapshot) -> None:
        key, work = self.inquiry(snapshot)
        is_playing, is_busy = self.session.frame.playing, self._job in self.session.jobs.running
        if self._job and self._job.cancelled and self.answer is None:
            self._say("Cancelled.")
        if (
            key != self._asked
            and not is_busy
            and not (is_playing and time.monotonic() < self._started + _SECONDS_BETWEEN)
        ):
            self._asked, self._started = key, time.monotonic()
            self._job = self.session.jobs.start(
                "" if is_playing else self.title, work, partial(self._show, snapshot), self._fail
            )

    def release(self) -> None:
        if self._job:
            self._job.cancel()
        self._job, self._asked, self._started = None, None, 0.0

    def _show(self, snapshot: Snapshot, answer: Any) -> None:
        self.snapshot, self.answer = snapshot, answer
        self.trouble.hide()
        self._picture.show()
        self.present()
        self.wants_scene.emit()  # training may have gone on

    def _fail(self, error: Exception) -> None:
        notice = notice_of(error)
        self._say(notice.text)
        if notice.details:
            self.session.report(error)
        self.wants_scene.emit()

    def _say(self, words: str) -> None:
        self.answer = None
        self.trouble.setText(words)
        self.trouble.show()
        self._picture.hide()
