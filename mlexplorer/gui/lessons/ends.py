"""The two ends of a lesson: a student's name before an assignment, and the summary after the last step."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget

from mlexplorer.gui.lessons.forms import line_field
from mlexplorer.gui.lessons.prose import Prose
from mlexplorer.gui.lessons.walk import Walk
from mlexplorer.gui.shell.dialogs import Dialog, size_within
from mlexplorer.gui.widgets.basic import button, column, label, row
from mlexplorer.workspace.homework.items import items_of
from mlexplorer.workspace.homework.summary import in_a_few_words, standing
from mlexplorer.workspace.lessons.lesson import Lesson

_KINDS = {"choice": "question", "written": "written answer", "learner": "learner to write"}


def _name_field(student: str) -> QLineEdit:
    field = line_field("Your name", "As your teacher knows you. It is all that the file says about you.")
    field.setText(student)
    return field


class Beginning(Dialog):
    def __init__(self, lesson: Lesson, student: str, parent: QWidget) -> None:
        super().__init__(parent, "Begin the assignment")
        self.name = _name_field(student)
        self.begin = button("Begin", self.accept, "Or go on from where you were.", "primary")
        words = "Your answers are kept as you go. Give the same name next time, to go on from where you were."
        words += " Your name also decides your own split of the rows." * lesson.own_seeds
        buttons = row(None, button("Cancel", self.reject, "Go back, and change nothing."), self.begin)
        heading = label(lesson.title, "heading", wrap=True), label(lesson.summary, wrap=True)
        self.setLayout(layout := column(*heading, self.name, label(words, "muted", wrap=True), buttons, spacing=10))
        layout.setContentsMargins(16, 14, 16, 12)
        self.begin.setDefault(True)
        self.begin.setEnabled(bool(student))
        self.name.textChanged.connect(lambda text: self.begin.setEnabled(bool(text.strip())))
        self.name.selectAll()
        self.setMinimumWidth(size_within(parent.size(), 440, 0).width())


class Ending(Dialog):
    def __init__(self, walk: Walk, parent: QWidget) -> None:
        super().__init__(parent, "The end of the lesson")
        lesson, items = walk.lesson, items_of(walk.lesson)
        self.heading = label(f"{lesson.title}: {in_a_few_words(lesson, walk.sheet)}", "heading", wrap=True)
        self.recap, page = Prose(lesson.recap), column(spacing=4)
        for part in (label("To remember", "heading"), self.recap, label()) if lesson.recap else ():
            page.addWidget(part)
        self.standings = {item.key: label(standing(lesson, item, walk.sheet)) for item in items}
        for item in items:
            name = f"{item.index + 1}. {lesson.steps[item.index].script.title} ({_KINDS.get(item.kind, item.kind)})"
            page.addLayout(line := row(label(name, "muted", wrap=True), self.standings[item.key]))
            line.setStretch(0, 1)
        page.addStretch(1)
        page.setContentsMargins(0, 0, 10, 0)
        holder, scroller = QWidget(), QScrollArea(widgetResizable=True)
        holder.setLayout(page)
        scroller.setWidget(holder)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.name, self.message = _name_field(walk.sheet.student), label("", wrap=True)
        self.name.setReadOnly(bool(walk.sheet.student))
        self.save = button(
            "Save my answers…", tip="One small file to hand in.", role="primary" if lesson.is_assignment else ""
        )
        self.leave = button("Leave the lesson", self.accept, "Go back to your own work.")
        self.another = button(
            "Another lesson…", self.accept, "Choose the next one.", "" if lesson.is_assignment else "primary"
        )
        back = button("Back", self.reject, "Go back to the last step.")
        self.message.setText(
            "Nothing is handed in until you save this file and give it to your teacher." * lesson.is_assignment
        )
        handing_in = row(self.name, self.save)
        layout = column(
            self.heading, scroller, handing_in, self.message, row(back, None, self.leave, self.another), spacing=10
        )
        layout.setContentsMargins(16, 14, 16, 12)
        self.setLayout(layout)
        for widget in self.name, self.save:
            widget.setVisible(bool(items))
        self.another.setVisible(not lesson.is_assignment)
        (self.save if lesson.is_assignment else self.another).setDefault(True)
        self.resize(size_within(parent.size() * 0.92, 620, 520))
