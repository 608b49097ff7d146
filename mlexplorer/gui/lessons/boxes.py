"""The two boxes of a lesson card: the question and the challenge."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QVBoxLayout

from mlexplorer.core.wording import listed
from mlexplorer.gui.lessons.prose import Prose
from mlexplorer.gui.widgets.basic import button, column, label, row, toggle
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.workspace.lessons.lesson import Challenge, Question


class Box(QFrame):
    grew = Signal()

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setProperty("role", "news")
        self.title = label(title, "heading")
        self.heading = row(self.title, None)
        self.body: QVBoxLayout = column(self.heading, spacing=theme().px(5))
        self.body.setContentsMargins(10, 7, 10, 9)
        self.setLayout(self.body)


class QuestionBox(Box):
    """First the prediction, then the experiment, and only then the answer."""

    answered = Signal(str)
    explained = Signal()

    def __init__(self, question: Question, answer: str | None, is_explained: bool) -> None:
        super().__init__("Predict first")
        self.question, self.answer, self.is_explained = question, answer, is_explained
        self.choices = [self._choice(choice) for choice in question.choices]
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

    def _choice(self, text: str) -> QPushButton:
        choice = button("", partial(self._choose, text), "Choose this answer.")
        choice.setAccessibleName(text)
        layout = row(Prose(text))
        layout.setContentsMargins(10, theme().px(5), 10, theme().px(5))
        choice.setLayout(layout)
        choice.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        return choice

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


class ChallengeBox(Box):
    def __init__(self, challenge: Challenge, is_met: bool) -> None:
        super().__init__("Challenge")
        self.hint, self.remark = Prose(challenge.hint), label("", "muted", wrap=True)
        self.hint_button = toggle("Hint", self._toggle_hint, "Show or hide a hint.")
        self.heading.addWidget(self.hint_button)
        for widget in Prose(challenge.text), self.hint, self.remark:
            self.body.addWidget(widget)
        self.hint.hide()
        self.remark.hide()
        self.hint_button.setVisible(bool(challenge.hint))
        if is_met:
            self.tick()

    def tick(self) -> None:
        self.title.setText("✓ Challenge met")
        self.title.setStyleSheet(f"color: {theme().live}")
        self.setStyleSheet(f'[role="news"] {{ border: 2px solid {theme().live}; }}')
        self.remark.hide()

    def show_off_limits(self, labels: list[str]) -> None:
        text = f"It does not count after a change to: {listed(labels)}. Restart the step." if labels else ""
        if text != self.remark.text():
            self.remark.setText(text)
            self.remark.setVisible(bool(text))
            self.grew.emit()

    def _toggle_hint(self) -> None:
        self.hint.setVisible(self.hint_button.isChecked())
        self.grew.emit()
