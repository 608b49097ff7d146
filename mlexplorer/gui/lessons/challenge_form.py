"""The editor's page for a challenge: its words, and its conditions as rows."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QSpinBox, QWidget

from mlexplorer.core.learner import AnyLearner
from mlexplorer.engine.listings import copy_of
from mlexplorer.gui.lessons.forms import Page, line_field
from mlexplorer.gui.widgets.basic import Choice, button, column, discard, label, row, tooltip
from mlexplorer.workspace.lessons.drafts import fact_title, typed_value
from mlexplorer.workspace.lessons.lesson import LATEST_STEP, MOST_CONDITIONS, Challenge, Condition, Reference, Step

_RELATIONS = {
    "<": "is under",
    "<=": "is at most",
    ">": "is over",
    ">=": "is at least",
    "=": "is",
    "!=": "is not",
    "~": "rounds to",
    "has": "includes",
    "lacks": "leaves out",
}
_UNFILLED: Condition = "step", "<", ""
_NO_LIMIT = -1


class ConditionRow(QWidget):
    edited = Signal()

    def __init__(self, condition: Condition, facts: dict[str, str], remove: Callable[["ConditionRow"], None]) -> None:
        super().__init__()
        name, relation, wanted = condition
        self.fact = Choice("What to check", "A score, a setting or a count, with its value as the step opens.")
        self.relation = Choice("How to compare", "How it must compare with the value.")
        self.value = line_field("Value", "A number such as 0.5 or 95%, or a word such as converged.")
        self.relation.offer(list(_RELATIONS.items()), relation)
        self.offer(facts, name)
        self._wanted = wanted
        """It stands while its text is left alone, since a comparison with another fact cannot be typed."""
        self._shown = f"{wanted.times:g} × {wanted.own}" if isinstance(wanted, Reference) else str(wanted)
        self.value.setText(self._shown)
        drop = button("✕", lambda: remove(self), "Remove this condition.", "quiet")
        drop.setAccessibleName("Remove this condition")
        self.setLayout(column(self.fact, row(self.relation, self.value, drop), spacing=3))
        for signal in self.fact.chosen, self.relation.chosen, self.value.textChanged:
            signal.connect(self.edited)

    def offer(self, facts: dict[str, str], name: str) -> None:
        unlisted = [] if name in facts else [(name, fact_title(name))]
        self.fact.offer([*unlisted, *facts.items()], name)

    def condition(self) -> Condition:
        text = self.value.text()
        return self.fact.value, self.relation.value, self._wanted if text == self._shown else typed_value(text)


class ChallengePage(Page):
    wants_check = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.text = self.area("Challenge", "What the pupil should achieve.")
        self.hint = self.area("Hint", "A hint, shown when asked for.")
        self.rows: list[ConditionRow] = []
        self._facts: dict[str, str] = {}
        self._list = column(spacing=4)
        self._add = button("Add a condition", self._add_blank, "All conditions must hold at once.", "quiet")
        self.within = QSpinBox(minimum=_NO_LIMIT, maximum=LATEST_STEP)
        self.within.setSpecialValueText("any number of")
        self.within.setAccessibleName("Within steps")
        self.within.setToolTip(tooltip("The conditions must hold by this step of training."))
        self.within.valueChanged.connect(self.edited)
        self.verdict = label("", "muted", wrap=True)
        check = button(
            "Check", self.wants_check.emit, "Find out whether it is too easy, and whether the window meets it."
        )
        verdict = row(check, self.verdict, spacing=10)
        verdict.setStretch(1, 1)
        limit = row(self._add, None, label("within"), self.within, label("steps"))
        self.is_to_write = self.tick("By a learner that they write", "A built-in model then does not count.")
        self.starter = self.area(
            "Code to begin from", "What their editor opens with. Leave out the part that they should write."
        )
        self.starter.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.starter.setLineWrapMode(self.starter.LineWrapMode.NoWrap)
        self.starter.setMinimumHeight(140)
        self.starter.hide()
        self.is_to_write.toggled.connect(self.starter.setVisible)
        self.is_to_write.clicked.connect(self._suggest_code)
        self._learner: AnyLearner | None = None
        body, goal = QWidget(), (label("It is met when", "heading"), self._list, limit)
        body.setLayout(column(self.text, *goal, self.is_to_write, self.starter, self.hint, verdict))
        self.is_on = self.switch("Set a challenge", "Give this step a goal that the program checks.", body)
        self.edited.connect(self.verdict.clear)

    def show_step(self, step: Step) -> None:
        challenge = step.script.challenge or Challenge.model_construct(text="", goal=(_UNFILLED,))
        self.is_on.setChecked(step.script.challenge is not None)
        self.text.setPlainText(challenge.text)
        self.hint.setPlainText(challenge.hint)
        self.within.setValue(_NO_LIMIT if challenge.within is None else challenge.within)
        self.is_to_write.setChecked(challenge.starter is not None)
        self.starter.setPlainText(challenge.starter or "")
        self.points.setValue(challenge.points)
        self._facts, self._learner = {}, step.experiment.learner
        self.verdict.clear()
        while self.rows:
            self._remove(self.rows[-1])
        for condition in challenge.goal:
            self._append(condition)

    def offer_facts(self, facts: dict[str, str]) -> None:
        self._facts = facts
        for each in self.rows:
            each.offer(facts, next(iter(facts)) if each.condition() == _UNFILLED else each.fact.value)

    def values(self) -> dict[str, Any]:
        challenge = Challenge.model_construct(
            text=self.text.toPlainText(),
            goal=tuple(each.condition() for each in self.rows),
            within=None if self.within.value() == _NO_LIMIT else self.within.value(),
            hint=self.hint.toPlainText(),
            starter=self.starter.toPlainText() if self.is_to_write.isChecked() else None,
            points=self.points.value(),
        )
        return {"challenge": challenge if self.is_on.isChecked() else None}

    def _suggest_code(self) -> None:
        if self._learner and not self.starter.toPlainText():
            self.starter.setPlainText(self._learner.source or copy_of(type(self._learner)))

    def _add_blank(self) -> None:
        self._append((next(iter(self._facts), "step"), "<", ""))

    def _append(self, condition: Condition) -> None:
        self.rows.append(new := ConditionRow(condition, self._facts, self._remove))
        new.edited.connect(self.edited)
        self._list.addWidget(new)
        self._add.setEnabled(len(self.rows) < MOST_CONDITIONS)
        self.edited.emit()

    def _remove(self, old: ConditionRow) -> None:
        self.rows.remove(old)
        self._list.removeWidget(old)
        discard(old)
        self._add.setEnabled(True)
        self.edited.emit()
