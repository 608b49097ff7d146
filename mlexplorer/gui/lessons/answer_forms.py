"""The editor's pages for a number and for a written answer."""

from typing import Any

from PySide6.QtWidgets import QWidget

from mlexplorer.core.errors import InputError
from mlexplorer.gui.lessons.forms import Page
from mlexplorer.gui.widgets.basic import Choice, column, label, row
from mlexplorer.workspace.homework.judging import typed_number
from mlexplorer.workspace.lessons.drafts import fact_title
from mlexplorer.workspace.lessons.lesson import Number, Step, Written

_FIXED = ""


class NumberPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.ask = self.area("Question for a number", "What to work out, or to read off.")
        self.source = Choice("Right answer", "One number for everyone, or a fact of each student's own run.")
        self.answer = self.line("The number", "Such as 0.25 or 85%.")
        self.at_end = self.tick(
            "At the end of its training", "Otherwise, at the step that is on screen when they answer."
        )
        self.tolerance = self.line(
            "Tolerance", "How far off it may be. Type 0.01; for one percentage point, that or 1%."
        )
        self.is_relative = self.tick(
            "of the answer", "Then 1% is a hundredth of the right answer, however large that is."
        )
        self.explanation = self.area("Explanation of the number", "Shown at once in a practice lesson.")
        within = row(label("Give or take"), self.tolerance, self.is_relative)
        body = QWidget()
        right = label("The right answer is", "heading"), self.source, self.answer, self.at_end
        body.setLayout(column(self.ask, *right, within, self.explanation))
        self.is_on = self.switch("Ask for a number", "Give this step a number to find.", body)
        self.source.chosen.connect(self._follow_source)
        self.source.chosen.connect(self.edited)

    def show_step(self, step: Step) -> None:
        number = step.script.number or Number(ask="", tolerance=0.01, is_relative=True)
        self.is_on.setChecked(step.script.number is not None)
        self.ask.setPlainText(number.ask)
        self.answer.setText("" if number.answer is None else f"{number.answer:.15g}")
        self.tolerance.setText(f"{100 * number.tolerance:.15g}%" if number.is_relative else f"{number.tolerance:.15g}")
        self.at_end.setChecked(number.at_end)
        self.is_relative.setChecked(number.is_relative)
        self.explanation.setPlainText(number.explanation)
        self.points.setValue(number.points)
        self._offer({}, number.fact or _FIXED)

    def offer_facts(self, facts: dict[str, str]) -> None:
        self._offer(facts, self.source.value)

    def values(self) -> dict[str, Any]:
        fact, tolerance = self.source.value or None, _number_in(self.tolerance.text() or "0")
        number = Number.model_construct(
            ask=self.ask.toPlainText(),
            answer=None if fact else _number_in(self.answer.text()),
            fact=fact,
            at_end=self.at_end.isChecked(),
            tolerance=-1 if tolerance is None else tolerance,  # which is refused on saving
            is_relative=self.is_relative.isChecked(),
            explanation=self.explanation.toPlainText(),
            points=self.points.value(),
        )
        return {"number": number if self.is_on.isChecked() else None}

    def _offer(self, facts: dict[str, str], chosen: str) -> None:
        titles = ({chosen: fact_title(chosen)} if chosen else {}) | facts
        self.source.offer(
            [(_FIXED, "this number:"), *((name, f"their {title}") for name, title in titles.items())], chosen
        )
        self._follow_source()

    def _follow_source(self) -> None:
        self.answer.setVisible(not self.source.value)
        self.at_end.setVisible(bool(self.source.value))


class WrittenPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.ask = self.area("Question for a written answer", "What to explain.")
        self.explanation = self.area("A good answer", "For you, as you mark. In a practice lesson, pupils can see it.")
        body = QWidget()
        body.setLayout(column(self.ask, self.explanation))
        self.is_on = self.switch("Ask for words", "Give this step an answer to write, which you mark by hand.", body)

    def show_step(self, step: Step) -> None:
        written = step.script.written or Written(ask="")
        self.is_on.setChecked(step.script.written is not None)
        self.ask.setPlainText(written.ask)
        self.explanation.setPlainText(written.explanation)
        self.points.setValue(written.points)

    def values(self) -> dict[str, Any]:
        written = Written.model_construct(
            ask=self.ask.toPlainText(), explanation=self.explanation.toPlainText(), points=self.points.value()
        )
        return {"written": written if self.is_on.isChecked() else None}


def _number_in(text: str) -> float | None:
    try:
        return typed_number(text)
    except InputError:
        return None
