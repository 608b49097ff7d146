"""The boxes of a lesson card, one for each thing that is asked."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QPlainTextEdit, QPushButton, QSizePolicy, QVBoxLayout

from mlexplorer.core.errors import InputError
from mlexplorer.core.wording import listed
from mlexplorer.gui.lessons.prose import Prose
from mlexplorer.gui.widgets.basic import button, column, label, let_go_on_return, row, toggle, tooltip
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.workspace.homework.answers import LONGEST_ANSWER, Attempt
from mlexplorer.workspace.homework.items import shuffled
from mlexplorer.workspace.homework.judging import typed_number
from mlexplorer.workspace.lessons.lesson import Challenge, Number, Question, Written

_TYPING_MS = 800


class Box(QFrame):
    grew = Signal()

    def __init__(self, title: str, points: float | None = None) -> None:
        super().__init__()
        self.setProperty("role", "news")
        self.title = label(title, "heading")
        self.heading = row(self.title, None)
        if points is not None:
            self.heading.addWidget(label(f"{points:g} point{'s' * (points != 1)}", "muted"))
        self.body: QVBoxLayout = column(self.heading, spacing=theme().px(5))
        self.body.setContentsMargins(10, 7, 10, 9)
        self.setLayout(self.body)


class RunBox(Box):
    """What it asks is judged by the run."""

    def __init__(self, title: str, points: float | None) -> None:
        super().__init__(title, points)
        self.remark = label("", "muted", wrap=True)
        self.remark.hide()

    def show_off_limits(self, labels: list[str]) -> None:
        text = f"The run does not count after a change to: {listed(labels)}. Restart the step." if labels else ""
        if text != self.remark.text():
            self.remark.setText(text)
            self.remark.setVisible(bool(text))
            self.grew.emit()


class QuestionBox(Box):
    """First the prediction, then the experiment, and only then the answer."""

    answered = Signal(str)
    explained = Signal()

    def __init__(self, question: Question, answer: str | None, is_explained: bool) -> None:
        super().__init__("Predict first")
        self.question, self.answer, self.is_explained = question, answer, is_explained
        self.choices = [_choice(text, partial(self._choose, text)) for text in shuffled(question, "")]
        self.verdict, self.explanation = Prose(), Prose(question.explanation)
        self.experiment = Prose(question.experiment)
        self.explain_button = button("Explain", self.explain, "Show the answer without waiting for the run.", "quiet")
        self.heading.addWidget(self.explain_button)
        for widget in Prose(question.ask), *self.choices, self.verdict, self.experiment, self.explanation:
            self.body.addWidget(widget)
        self._show()

    def explain(self) -> None:
        self.is_explained = True
        self._show()
        self.explained.emit()
        self.grew.emit()

    def _choose(self, answer: str) -> None:
        self.answer = answer
        self._show()
        self.answered.emit(answer)
        self.grew.emit()

    def _show(self) -> None:
        answer, right = self.answer, self.question.answer
        for choice in self.choices:
            choice.setVisible(answer is None)
        self.verdict.setVisible(answer is not None)
        for widget in self.experiment, self.explain_button:
            widget.setVisible(answer is not None and not self.is_explained)
        self.explanation.setVisible(self.is_explained and bool(self.question.explanation))
        if self.is_explained:
            self.title.setText("✓ Right" if answer == right else "✗ Not quite")
            self.verdict.setText(f"**{right}**" if answer == right else f"You said: {answer}\n\nAnswer: **{right}**")
        elif answer is not None:
            self.title.setText("Now find out")
            self.verdict.setText(f"You said: {answer}")


class ChallengeBox(RunBox):
    wants_code = Signal()

    def __init__(self, challenge: Challenge, is_met: bool, points: float | None = None) -> None:
        super().__init__("Challenge" if challenge.starter is None else "Write a learner", points)
        self.hint = Prose(challenge.hint)
        self.hint_button = toggle("Hint", self._toggle_hint, "Show or hide a hint.")
        self.heading.addWidget(self.hint_button)
        for widget in Prose(challenge.text), self.hint, self.remark:
            self.body.addWidget(widget)
        if challenge.starter is not None:
            self.body.addWidget(button("Open the code", self.wants_code.emit, "Write it, and press Save and run."))
        self.hint.hide()
        self.hint_button.setVisible(bool(challenge.hint))
        if is_met:
            self.tick()

    def tick(self) -> None:
        self.title.setText("✓ Challenge met")
        self.title.setStyleSheet(f"color: {theme().live}")
        self.setStyleSheet(f'[role="news"] {{ border: 2px solid {theme().live}; }}')
        self.remark.hide()

    def _toggle_hint(self) -> None:
        self.hint.setVisible(self.hint_button.isChecked())
        self.grew.emit()


class ChoiceBox(Box):
    """In an assignment: it can be changed, and nothing is said of it."""

    answered = Signal(str)

    def __init__(self, question: Question, answer: str | None, student: str) -> None:
        super().__init__("Choose one", question.points)
        self.choices = [_choice(text, partial(self._choose, text)) for text in shuffled(question, student)]
        for widget in Prose(question.ask), *self.choices:
            self.body.addWidget(widget)
        self._show(answer)

    def _choose(self, answer: str) -> None:
        self._show(answer)
        self.answered.emit(answer)

    def _show(self, answer: str | None) -> None:
        self.title.setText("Choose one" if answer is None else "Answered")
        for choice in self.choices:
            is_chosen = choice.accessibleName() == answer
            choice.setAccessibleDescription("Chosen" * is_chosen)
            choice.setStyleSheet(f"QPushButton {{ border: 3px solid {theme().accent}; }}" * is_chosen)


class NumberBox(RunBox):
    answered = Signal(str)

    def __init__(self, number: Number, last: Attempt | None, is_graded_later: bool) -> None:
        super().__init__("A number", number.points if is_graded_later else None)
        self.field = QLineEdit(last.text if last else "", placeholderText="Your answer", maxLength=40)
        self.field.setAccessibleName("Your number")
        self.field.setToolTip(tooltip("Such as 0.25 or 85%. The run on screen is kept with it."))
        self.verdict, self._explanation = Prose(), number.explanation
        enter = button("Answer" if is_graded_later else "Check", self.enter, "Give this as your answer.")
        for part in Prose(number.ask), self.verdict, self.remark:
            self.body.addWidget(part)
        self.body.insertLayout(2, row(self.field, enter))
        self.verdict.hide()
        self.field.returnPressed.connect(self.enter)
        let_go_on_return(self.field)
        if last:
            self.show_verdict(last.seemed_right)

    def enter(self) -> None:
        try:
            typed_number(self.field.text())
        except InputError as error:
            self._say("A number", str(error))
            return
        self.field.setModified(False)
        self.show_verdict(None)
        self.answered.emit(self.field.text().strip())

    def flush(self) -> None:
        """What was typed and not entered counts too."""
        if self.field.isModified() and self.field.text().strip():
            self.field.setModified(False)
            self.answered.emit(self.field.text().strip())

    def show_verdict(self, is_right: bool | None, remark: str = "") -> None:
        title = "Answered" if is_right is None else "✓ Right" if is_right else "✗ Not quite"
        self._say(title, "" if is_right is None else f"{remark} {self._explanation}".strip())

    def _say(self, title: str, words: str) -> None:
        self.title.setText(title)
        self.verdict.setText(words)
        self.verdict.setVisible(bool(words))
        self.grew.emit()


class WrittenBox(Box):
    answered = Signal(str)

    def __init__(self, written: Written, last: Attempt | None, is_graded_later: bool) -> None:
        super().__init__("In your own words", written.points if is_graded_later else None)
        self.field = QPlainTextEdit(last.text if last else "", placeholderText="Your answer", tabChangesFocus=True)
        self.field.setAccessibleName("Your answer")
        self.field.setToolTip(tooltip("It is kept as you type."))
        self.field.setFixedHeight(theme().px(120))
        self.excess, self.explanation = label("", "muted", wrap=True), Prose(written.explanation)
        for part in Prose(written.ask), self.field, self.excess, self.explanation:
            self.body.addWidget(part)
        self.excess.hide()
        self.explanation.hide()
        if written.explanation and not is_graded_later:
            self.heading.addWidget(button("A good answer", self.explanation.show, "Write your own first.", "quiet"))
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._pause.timeout.connect(self._give)
        self.field.textChanged.connect(lambda: None if self._pause.isActive() else self._pause.start())

    def flush(self) -> None:
        if self._pause.isActive():
            self._pause.stop()
            self._give()

    def _give(self) -> None:
        text = self.field.toPlainText()
        self.excess.setText(f"Only the first {LONGEST_ANSWER:,} characters are kept.")
        self.excess.setVisible(len(text) > LONGEST_ANSWER)
        self.answered.emit(text[:LONGEST_ANSWER])


def _choice(text: str, choose: Callable[[], None]) -> QPushButton:
    choice = button("", choose, "Choose this answer.")
    choice.setAccessibleName(text)
    layout = row(Prose(text))
    layout.setContentsMargins(10, theme().px(5), 10, theme().px(5))
    choice.setLayout(layout)
    choice.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
    return choice
