"""All the editor's pages for the chosen step."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QScrollArea, QTabWidget

from mlexplorer.gui.lessons.answer_forms import NumberPage, WrittenPage
from mlexplorer.gui.lessons.challenge_form import ChallengePage
from mlexplorer.gui.lessons.forms import ControlsPage, Page, QuestionPage, TextPage
from mlexplorer.gui.runtime.jobs import Job
from mlexplorer.gui.runtime.session import Session
from mlexplorer.workspace.lessons import drafts
from mlexplorer.workspace.lessons.lesson import Step


class StepForms(QTabWidget):
    edited = Signal(object)
    """The step as it now is."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.tabBar().setAccessibleName("Parts of the step")
        self.text, self.controls = TextPage(session), ControlsPage()
        self.question, self.challenge = QuestionPage(), ChallengePage()
        self.number, self.written = NumberPage(), WrittenPage()
        self._pages: dict[str, Page] = {
            "Text": self.text,
            "Controls": self.controls,
            "Choice": self.question,
            "Number": self.number,
            "Words": self.written,
            "Challenge": self.challenge,
        }
        self._step: Step | None = None
        self._listing: Job | None = None
        self._checking: Job | None = None
        for title, page in self._pages.items():
            page.setContentsMargins(8, 8, 8, 8)
            page.edited.connect(partial(self._take, page))
            scroller = QScrollArea(widgetResizable=True)
            scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            scroller.setWidget(page)
            self.addTab(scroller, title)
        self.challenge.wants_check.connect(self._check)

    def show_step(self, step: Step | None) -> None:
        self._step = None  # filling in the pages is no edit
        self.setEnabled(step is not None)
        for job in filter(None, (self._listing, self._checking)):
            job.cancel()
        if step:
            for page in self._pages.values():
                page.show_step(step)
            work = partial(drafts.offered_facts, step)
            self._listing = self.session.jobs.start("", work, self._offer_facts)
        self._step = step

    def show_page(self, page: Page) -> None:
        self.setCurrentIndex(list(self._pages.values()).index(page))

    def _offer_facts(self, facts: dict[str, str]) -> None:
        self.challenge.offer_facts(facts)
        self.number.offer_facts(drafts.numbers_among(facts))

    def _take(self, page: Page) -> None:
        if self._step:
            if self._checking:
                self._checking.cancel()
            self._step = replace(self._step, script=self._step.script.model_copy(update=page.values()))
            self.edited.emit(self._step)

    def _check(self) -> None:
        if self._step:
            self.challenge.verdict.setText("Playing the step…")
            work = partial(drafts.review, self._step, self.session.snapshot)
            self._checking = self.session.jobs.start("Checking the challenge", work, self.challenge.verdict.setText)
