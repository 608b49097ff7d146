"""One item up close: how the class answered, one student's attempts, and written answers side by side."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from mlexplorer.core.errors import InputError
from mlexplorer.core.settings import given
from mlexplorer.core.wording import percent
from mlexplorer.core.worksheet import Bar, Table
from mlexplorer.gui.code.consent import visible
from mlexplorer.gui.code.text import CodeText
from mlexplorer.gui.widgets.basic import ElidedLabel, button, clipped, column, empty, label, row, tooltip
from mlexplorer.gui.widgets.sheet import Sheet
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.workspace.homework.grading import GradeSheet, Paper
from mlexplorer.workspace.homework.items import Item
from mlexplorer.workspace.homework.judging import Verdict, typed_number
from mlexplorer.workspace.lessons.lesson import Question, Written

AT_A_TIME, _ACROSS = 6, 3


def tally_of(sheet: GradeSheet, item: Item) -> Sheet:
    counts, widget = sheet.tally(item), Sheet("How the class answered")
    right, total = item.part.answer if isinstance(item.part, Question) else None, sum(counts.values()) or 1
    rows = tuple(
        (f"✓ {text}" if text == right else text, count, percent(count / total), Bar(count / total, 0))
        for text, count in counts.items()
    )
    widget.show_blocks((Table(("How the class answered", "students", "", " "), rows),))
    return widget


def attempts_of(sheet: GradeSheet, paper: Paper, item: Item, open_run: Callable[[], object]) -> QWidget:
    widget, attempt, verdict = QWidget(), sheet.attempt(paper, item), paper.verdicts.get(item.key, "")
    lines = [sheet.problem(paper) if not paper.answers else "No answer."]
    if paper.answers and attempt:
        first, last = paper.answers.given[item.key].first.text, paper.answers.given[item.key].last.text
        counts = "last" if sheet.lesson.is_assignment else "first"
        said = f"Answered: {last}" if first == last else f"First: {first}\nLast: {last}\nThe {counts} counts."
        judged = f"{'✓' if verdict.is_right else '✗'} {verdict.remark}" if isinstance(verdict, Verdict) else verdict
        lines = [said * bool(last), judged * (item.kind != "choice")]
    layout = column(
        label(clipped(paper.student or paper.file, 60), "heading"), label("\n".join(filter(None, lines)), wrap=True)
    )
    if attempt and attempt.run and attempt.run.source is not None:
        layout.addWidget(code := CodeText("Their code"), 1)
        code.setPlainText(visible(attempt.run.source))
    elif attempt and attempt.run:
        layout.addLayout(
            row(button("Open their run", open_run, "In the main window. Your own work is set aside."), None)
        )
    layout.addStretch(0)
    widget.setLayout(layout)
    return widget


class WrittenAnswers(QWidget):
    """A few at a time, from the chosen student on."""

    def __init__(self, sheet: GradeSheet, item: Item, first: Paper, marked: Callable[[str], object]) -> None:
        super().__init__()
        self._sheet, self._item, self._marked = sheet, item, marked
        self._papers = [paper for paper in sheet.papers if sheet.attempt(paper, item)]
        self._page = self._papers.index(first) // AT_A_TIME if first in self._papers else 0
        self._grid, self._place = QGridLayout(), label("", "muted")
        self._back = button("◂ Earlier", partial(self._turn, -1), "The answers before these.", "quiet")
        self._on = button("Later ▸", partial(self._turn, 1), "The answers after these.", "quiet")
        assert isinstance(item.part, Written)
        good = label(item.part.explanation and f"A good answer: {item.part.explanation}", "muted", wrap=True)
        self.setLayout(layout := column(top := row(good, self._back, self._place, self._on), self._grid))
        top.setStretch(0, 1)
        layout.setStretch(1, 1)
        self._turn(0)

    def _turn(self, way: int) -> None:
        self._page += way
        shown = self._papers[self._page * AT_A_TIME :][:AT_A_TIME]
        empty(self._grid)
        for index, paper in enumerate(shown):
            self._grid.addWidget(self._card(paper), *divmod(index, _ACROSS))
        start = self._page * AT_A_TIME
        self._place.setText(f"{start + 1} to {start + len(shown)} of {len(self._papers)}" if shown else "No answers")
        self._back.setEnabled(self._page > 0)
        self._on.setEnabled(start + len(shown) < len(self._papers))

    def _card(self, paper: Paper) -> QFrame:
        attempt, points, most = (
            given(self._sheet.attempt(paper, self._item)),
            self._sheet.points(paper, self._item),
            self._item.part.points,
        )
        words, field = (
            QPlainTextEdit(readOnly=True),
            QLineEdit("" if points is None else f"{points:g}", placeholderText="?"),
        )
        words.setPlainText(attempt.text)
        words.setAccessibleName(f"The answer of {paper.student}")
        words.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        words.setMinimumHeight(theme().px(40))
        field.setAccessibleName(f"Points for {paper.student}")
        field.setToolTip(tooltip(f"From 0 to {most:g}. It is kept at once."))
        field.setFixedWidth(theme().px(48))
        field.textChanged.connect(partial(self._give, paper))
        usual = (
            button(f"{value:g}", partial(field.setText, f"{value:g}"), f"Give {value:g}.", "chip")
            for value in dict.fromkeys((0, most / 2, most))
        )
        name, card = ElidedLabel(bold=True), QFrame()
        name.setText(paper.student)
        card.setLayout(column(row(name, *usual, field, spacing=3), words, spacing=3))
        return card

    def _give(self, paper: Paper, text: str) -> None:
        try:
            points = typed_number(text) if text.strip() else None
            if points is not None and not 0 <= points <= self._item.part.points:
                raise InputError(f"Give from 0 to {self._item.part.points:g} points.")
            self._sheet.marks.give(given(paper.answers), self._item, points)
            self._marked("")
        except InputError as error:
            self._marked(f"That mark was not kept. {error}")
