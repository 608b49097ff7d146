"""Trouble and news, in the window: the cause, and a button that deals with it."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton

from mlexplorer.core.learner import Outcome, Remedy
from mlexplorer.gui.runtime.jobs import Job
from mlexplorer.gui.runtime.notice import Notice, Offer
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.widgets.basic import announce, button, clipped, empty, label, row
from mlexplorer.workspace import revisions

_JOB_POLL_MS = 200


class Banner(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.notice: Notice | None = None
        self.buttons: dict[str, QPushButton] = {}
        self.text, self._offers = label("", wrap=True), row()
        close = button("✕", self.dismiss, "Dismiss this.", "quiet")
        close.setAccessibleName("Dismiss")
        layout = row(self.text, self._offers, close, spacing=10)
        layout.setStretch(0, 1)
        layout.setContentsMargins(12, 5, 6, 5)
        self.setLayout(layout)
        self._outcome: Outcome | None = None
        self._is_about_outcome = False
        self.hide()
        session.noticed.connect(self.show_notice)
        session.changed.connect(self._dismiss_complaint)
        session.framed.connect(self._follow)
        session.focus.changed.connect(self._follow)

    def show_notice(self, notice: Notice, about_outcome: bool = False) -> None:
        if notice.details and notice == self.notice:
            return  # showing it again would repaint whatever raised it, without end
        self.notice, self._is_about_outcome = notice, about_outcome
        self.setProperty("role", "trouble" if notice.is_trouble else "news")
        self.style().polish(self)  # picks up the new role
        self.text.setText(clipped(notice.text, 600))
        offers = [*notice.offers]
        if notice.details:
            offers.append(("Copy details", lambda: QGuiApplication.clipboard().setText(notice.details)))
        empty(self._offers)
        self.buttons = {text: button(text, action) for text, action in offers}
        for widget in self.buttons.values():
            self._offers.addWidget(widget)
        self.show()
        announce(self, self.text.text())

    def dismiss(self) -> None:
        self.notice = None
        self.hide()

    def _dismiss_complaint(self) -> None:
        if self.notice and not self._is_about_outcome and not self.notice.details:
            self.dismiss()

    def _follow(self) -> None:
        frame = self.session.frame
        outcome = None if frame.playing and len(frame.snapshot.runners) > 1 else frame.snapshot.outcome
        if outcome == self._outcome or self.session.focus.is_drawing:
            return
        self._outcome = outcome
        # A run that simply came to its end needs no banner: the status line says so.
        if outcome and (outcome.status in ("diverged", "waiting") or outcome.resumable or outcome.remedy):
            offers: list[Offer] = []
            if outcome.remedy:
                offers.append(
                    (outcome.remedy.label, partial(self._remedy, outcome.remedy, outcome.status == "diverged"))
                )
            if outcome.resumable:
                offers.append(("Keep training", self.session.play))
            self.show_notice(Notice(outcome.message, tuple(offers), outcome.status == "diverged"), about_outcome=True)
        elif self._is_about_outcome:
            self.dismiss()

    def _remedy(self, remedy: Remedy, rewind: bool) -> None:
        session = self.session
        if rewind and session.experiment.learner.controls()[remedy.setting].live:
            experiment, step = revisions.rewound_with(session.experiment, remedy.setting, remedy.value, session.step)
            session.apply(experiment, "rewind", step=step)
        else:
            session.set_setting(remedy.setting, remedy.value)
        session.resume()


class JobBar(QFrame):
    """Shows the oldest job that has a label, from the second time it is seen running."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._jobs = session.jobs
        self.setProperty("role", "news")
        self.text, self.bar = label(), QProgressBar(textVisible=False, maximum=1000)
        self.cancel = button("Cancel", self._cancel)
        layout = row(self.text, self.bar, self.cancel, spacing=12)
        layout.setContentsMargins(12, 5, 6, 5)
        self.setLayout(layout)
        self._job: Job | None = None
        self.hide()
        self._timer = QTimer(self, interval=_JOB_POLL_MS)
        self._timer.timeout.connect(self._follow)
        self._timer.start()

    def _follow(self) -> None:
        seen, self._job = self._job, next((job for job in self._jobs.running if job.label and not job.cancelled), None)
        if self._job:
            self.text.setText(f"{clipped(self._job.label, 60)}…")
            self.bar.setValue(round(1000 * self._job.share))
        self.setVisible(self._job is not None and self._job is seen)

    def _cancel(self) -> None:
        if self._job:
            self._job.cancel()
        self._follow()
