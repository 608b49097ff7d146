"""A view that runs a study of the open experiment in the background, and draws its results as they come."""

import time
from collections.abc import Mapping
from functools import partial
from typing import Any, Literal

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress
from mlexplorer.engine import right_of_way
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.sweep_axes import with_values
from mlexplorer.gui.runtime.jobs import Job
from mlexplorer.gui.runtime.notice import notice_of
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.studies.generalization_view import CRAMPED, GeneralizationView
from mlexplorer.gui.views.studies.plot_row import PlotRow
from mlexplorer.gui.views.studies.results import Study, StudyResults
from mlexplorer.gui.widgets.basic import button, column, label, row
from mlexplorer.gui.widgets.theme import theme

_ROOMY = 400
"""The least height of a pane that has room for the notes."""
_QUIET_MS, _REDRAW_MS = 350, 150
_TRIAL_SECONDS, _UNASKED_SECONDS = 1.0, 20.0
"""A study that nobody asked for gets the first to show that it would finish within the second."""


class _TooLongError(Exception):
    """A study that nobody asked for would keep the computer busy."""


class StudyView(GeneralizationView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.studies, self.snapshot = StudyResults.of(session), session.snapshot
        self.study: Study | None = None
        self.result: Any = None
        self.state: Literal["due", "running", "stopped", "refused", "done"] = "due"
        self._followed: object = None
        self._reason, self._asked = "", False
        self._job: Job | None = None
        self._mailbox: list[Any] = [None]
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._start)
        self._redraw = QTimer(self, interval=_REDRAW_MS)
        self._redraw.timeout.connect(self._collect)
        self.verdict, self.status = label(wrap=True), label("", "muted", wrap=True)
        self.refusal = label("", "muted", wrap=True)
        self.refusal.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.refusal.hide()
        self.run_button = button("Run the study", self.run, "Fit all of its models, however long that takes.")
        self.run_button.hide()
        self.controls, self.footer = column(spacing=4), column(spacing=4)
        self._plots, self._above, self._below = QWidget(), QWidget(), QWidget()
        self._above.setLayout(self.controls)
        self._below.setLayout(self.footer)

    def lay_out(self, *plots: QWidget) -> None:
        self._plots = PlotRow(*plots)
        status = row(self.status, self.run_button)
        status.setStretch(0, 1)
        body = column(self._above, self._plots, self.refusal, self.verdict, self._below, status, spacing=4)
        body.setStretch(1, 1)
        body.setStretch(2, 1)
        self.setLayout(body)

    def plan(self, snapshot: Snapshot) -> Study:
        """Bring the controls up to date, and say what they ask for. May raise an InputError."""
        raise NotImplementedError

    def present(self) -> None:
        """Draw `result`, which is None until the first has come."""
        raise NotImplementedError

    def notes(self) -> tuple[str, ...]:
        return tuple(self.result.notes)

    def bind(self, snapshot: Snapshot) -> None:
        self._followed = None
        self.request(snapshot)

    def request(self, snapshot: Snapshot) -> None:
        """Only views on screen are asked, so this is where a study follows the experiment."""
        self.snapshot = snapshot
        if snapshot.stage is not self._followed:
            self._followed = snapshot.stage
            self.replan()

    def release(self) -> None:
        self._abandon()
        self.study = self._followed = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_words()

    def replan(self) -> None:
        try:
            if reason := self.objection(self.snapshot):
                raise InputError(reason)
            study = self.plan(self.snapshot)
        except InputError as error:
            self._abandon()
            self.study = None
            self._fail(error)
            return
        if study != self.study:
            self._abandon()
            self.study, self.result = study, self.studies.result_of(study)
            self.state = "due" if self.result is None else "done"
            if self.result is None:
                self._quiet.start()  # a slider that is being dragged gets to finish first
        self._show()

    def run(self) -> None:
        self.replan()
        if self.state in ("due", "stopped") or (self.state == "running" and not self._asked):
            self._start(asked=True)

    def load(self, values: Mapping[str, Any], label: str) -> None:
        """Open the experiment with these settings, trained to its end."""
        session = self.session
        if session.is_current:
            session.apply(with_values(session.experiment.restarted(session.step), values), label)
            session.train_to_the_end()

    def _start(self, asked: bool = False) -> None:
        self._abandon()
        if self.study:
            self._mailbox, self.state, self._asked = [None], "running", asked
            work = partial(_work, self.study, self._mailbox, asked)
            self._job = self.session.jobs.start(self.title, work, self._finish, self._fail)
            self._redraw.start()
            self._show()

    def _abandon(self) -> None:
        self._quiet.stop()
        self._redraw.stop()
        if self._job:
            self._job.cancel()
        self._job = None

    def _collect(self) -> None:
        if self._job and self._job.cancelled:
            self._stop("Cancelled before all the models were fitted.")
        elif self._mailbox[0] is not None and self._mailbox[0] is not self.result:
            self.result = self._mailbox[0]
            self._show()

    def _finish(self, result: Any) -> None:
        self._abandon()
        assert self.study
        self.studies.keep(self.study, result)
        self.result, self.state = result, "done"
        self._show()

    def _stop(self, reason: str) -> None:
        self._abandon()
        self.result, self.state, self._reason = self._mailbox[0], "stopped", reason
        self._show()

    def _fail(self, error: Exception) -> None:
        if isinstance(error, _TooLongError):
            self._stop("This study takes a while, so it waits to be asked.")
            return
        self._abandon()
        self.result, self.state = None, "refused"
        notice = notice_of(error)
        self.refusal.setText(notice.text)
        if notice.details:
            self.session.report(error)
        self._show()

    @right_of_way.taken()
    def _show(self) -> None:
        has_nothing = self.state == "stopped" and self.result is None
        if has_nothing:
            self.refusal.setText("No results yet. Press Run the study.")
        self._plots.setVisible(self.state != "refused" and not has_nothing)
        self.refusal.setVisible(self.state == "refused" or has_nothing)
        self.run_button.setVisible(self.state == "stopped")
        self.verdict.clear()
        self.present()
        self._show_words()

    def _show_words(self) -> None:
        """In a low pane the plots come first: the notes give way, and then the controls."""
        roomy, cramped = self.height() >= theme().px(_ROOMY), self.height() < theme().px(CRAMPED)
        self._above.setVisible(not cramped or self.state == "refused")
        self._below.setVisible(not cramped)
        self.verdict.setVisible(bool(self.verdict.text()) and not cramped)
        if self.state == "stopped":
            self.status.setText(self._reason)
        elif self.state == "done":
            self.status.setText(" ".join(self.notes()) if roomy else "Enlarge this view (⤢) for the rest.")
        else:
            self.status.setText("" if self.state == "refused" else "Fitting the models…")
        self.status.setVisible(bool(self.status.text()))


def _work(study: Study, mailbox: list[Any], asked: bool, progress: Progress) -> Any:
    started = time.monotonic()

    def watched(share: float) -> None:
        progress(share)
        spent = time.monotonic() - started
        if not asked and spent > max(_TRIAL_SECONDS, share * _UNASKED_SECONDS):
            raise _TooLongError

    for result in study.results(watched):
        mailbox[0] = result
    return mailbox[0]
