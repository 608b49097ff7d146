"""The editor's pages. Each shows one part of a step, and gives it back as typed, finished or not."""

from functools import cached_property
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QDoubleSpinBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QRadioButton,
    QScrollArea,
    QWidget,
)

from mlexplorer.gui.lessons.prose import Illustration, Prose, typeset_ahead
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.shell.file_dialogs import ask_to_open, kind_of_file
from mlexplorer.gui.widgets.basic import button, column, empty, label, row, tooltip
from mlexplorer.workspace.lessons.drafts import offered_controls, picture_from
from mlexplorer.workspace.lessons.lesson import (
    LONGEST_LINE,
    LONGEST_TEXT,
    MOST_CHOICES,
    MOST_PICTURES,
    MOST_POINTS,
    Conditions,
    Picture,
    Question,
    Step,
)

_PREVIEW_MS = 200


class Page(QWidget):
    edited = Signal()

    def show_step(self, step: Step) -> None:
        raise NotImplementedError

    def values(self) -> dict[str, Any]:
        """Fields of the step's script."""
        raise NotImplementedError

    def line(self, name: str, tip: str) -> QLineEdit:
        field = line_field(name, tip)
        field.textChanged.connect(self.edited)
        return field

    def area(self, name: str, tip: str) -> QPlainTextEdit:
        field = QPlainTextEdit(placeholderText=tip, tabChangesFocus=True)
        field.setAccessibleName(name)
        field.setToolTip(tooltip(tip))
        field.setMinimumHeight(40)
        field.textChanged.connect(self.edited)
        return field

    def switch(self, name: str, tip: str, body: QWidget) -> QCheckBox:
        box = self.tick(name, tip)
        box.toggled.connect(body.setEnabled)
        body.setEnabled(False)
        self.setLayout(column(row(box, None, label("Points", "muted"), self.points), body))
        box.toggled.connect(self.points.setEnabled)
        self.points.setEnabled(False)
        return box

    @cached_property
    def points(self) -> QDoubleSpinBox:
        points = QDoubleSpinBox(minimum=0, maximum=MOST_POINTS, decimals=1, value=1)
        points.setAccessibleName("Points")
        points.setToolTip(tooltip("What it counts for in grading."))
        points.valueChanged.connect(self.edited)
        return points

    def tick(self, name: str, tip: str) -> QCheckBox:
        box = tick_box(name, tip)
        box.toggled.connect(self.edited)
        return box


def line_field(name: str, tip: str) -> QLineEdit:
    field = QLineEdit(placeholderText=name, maxLength=LONGEST_LINE)
    field.setAccessibleName(name)
    field.setToolTip(tooltip(tip))
    return field


def tick_box(name: str, tip: str) -> QCheckBox:
    box = QCheckBox(name)
    box.setAccessibleName(name)
    box.setToolTip(tooltip(tip))
    return box


class TextPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.title = self.line("Step title", "A few words at the top of the step.")
        self.text = self.area("Step text", "What the pupil reads.")
        self.preview, holder, scroller = Prose(), QWidget(), QScrollArea(widgetResizable=True)
        self._pictures: tuple[Picture, ...] = ()
        self._shown_pictures = column()
        self.add_picture = button("Add a picture…", self._ask_for_picture, "It goes under the text.", "quiet")
        self.remove_picture = button("Remove it", lambda: self.set_pictures(self._pictures[:-1]), "The last.", "quiet")
        holder.setLayout(column(self.preview, self._shown_pictures, None))
        scroller.setWidget(holder)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        syntax = label("**bold**, $\\alpha^2$ for a formula, [words](https://…) for a link.", "muted", wrap=True)
        heading = row(label("Preview", "heading"), None, self.add_picture, self.remove_picture)
        self.setLayout(column(self.title, self.text, syntax, heading, scroller))
        self._timer = QTimer(self, singleShot=True, interval=_PREVIEW_MS)
        self._timer.timeout.connect(self._typeset)
        self.text.textChanged.connect(self._timer.start)

    def show_step(self, step: Step) -> None:
        self.title.setText(step.script.title)
        self.text.setPlainText(step.script.text)
        self.set_pictures(step.script.pictures)

    def set_pictures(self, pictures: tuple[Picture, ...]) -> None:
        self._pictures = pictures
        empty(self._shown_pictures)
        for picture in pictures:
            self._shown_pictures.addWidget(Illustration(picture))
        self.add_picture.setEnabled(len(pictures) < MOST_PICTURES)
        self.remove_picture.setVisible(bool(pictures))
        self.edited.emit()

    def _ask_for_picture(self) -> None:
        kinds = [kind_of_file("Pictures", ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp")]
        ask_to_open(
            self,
            "Add a picture",
            Path.cwd(),
            kinds,
            lambda path: self.set_pictures((*self._pictures, picture_from(path))),
        )

    def values(self) -> dict[str, Any]:
        return {"title": self.title.text(), "text": self.text.toPlainText(), "pictures": self._pictures}

    def _typeset(self) -> None:
        text = self.text.toPlainText()[:LONGEST_TEXT]
        self.session.ask(lambda _: typeset_ahead([text]), lambda _: self.preview.setText(text))


class ControlsPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.list = QListWidget()
        self.list.setAccessibleName("Controls of the step")
        self.list.setToolTip(tooltip("Tick what the pupil may change."))
        self.list.itemChanged.connect(self.edited)
        words = "Tick what the pupil may change. Other settings are hidden, and a challenge does not count with them."
        self.setLayout(column(label(words, "muted", wrap=True), self.list))

    def show_step(self, step: Step) -> None:
        self.list.clear()
        for name, title in offered_controls(step).items():
            item = QListWidgetItem(title)
            item.setData(Qt.ItemDataRole.UserRole, name)
            item.setCheckState(Qt.CheckState.Checked if name in step.script.controls else Qt.CheckState.Unchecked)
            self.list.addItem(item)

    def values(self) -> dict[str, Any]:
        items = map(self.list.item, range(self.list.count()))
        ticked = [item for item in items if item.checkState() == Qt.CheckState.Checked]
        return {"controls": tuple(item.data(Qt.ItemDataRole.UserRole) for item in ticked)}


class QuestionPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.ask = self.area("Question", "What to predict before playing.")
        self.experiment = self.line("Then try", "What to do after predicting, such as: Press Play.")
        self.explanation = self.area("Explanation", "Why: shown once the experiment has been run.")
        self._seen: Conditions | None = None
        self.choices, self.right = list[QLineEdit](), QButtonGroup(self)
        layout = column(self.ask, label("Mark the right one. Pupils see them shuffled.", "muted"), spacing=4)
        for index in range(MOST_CHOICES):
            mark = QRadioButton()
            mark.setAccessibleName(f"Choice {index + 1} is right")
            mark.setToolTip(tooltip("This is the right choice."))
            self.right.addButton(mark, index)
            self.choices.append(self.line(f"Choice {index + 1}", "One answer that the pupil can pick."))
            layout.addLayout(row(mark, self.choices[-1]))
        layout.addWidget(self.experiment)
        layout.addWidget(self.explanation)
        self.right.idToggled.connect(self.edited)
        body = QWidget()
        body.setLayout(layout)
        self.is_on = self.switch("Ask for a choice", "In a practice lesson, a prediction to make before playing.", body)

    def show_step(self, step: Step) -> None:
        question = step.script.question or Question.model_construct(ask="", choices=(), answer="")
        self.is_on.setChecked(step.script.question is not None)
        self.ask.setPlainText(question.ask)
        self.experiment.setText(question.experiment)
        self._seen = question.seen
        self.points.setValue(question.points)
        self.explanation.setPlainText(question.explanation)
        for index, field in enumerate(self.choices):
            field.setText(question.choices[index] if index < len(question.choices) else "")
        self.right.button(
            next((i for i, each in enumerate(question.choices) if each == question.answer), 0)
        ).setChecked(True)

    def values(self) -> dict[str, Any]:
        texts = [field.text().strip() for field in self.choices]
        question = Question.model_construct(
            ask=self.ask.toPlainText(),
            choices=tuple(filter(None, texts)),
            answer=texts[self.right.checkedId()],
            experiment=self.experiment.text(),
            seen=self._seen,
            points=self.points.value(),
            explanation=self.explanation.toPlainText(),
        )
        return {"question": question if self.is_on.isChecked() else None}
