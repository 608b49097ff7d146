"""The lesson's column: the step's words, then its controls, then the way on."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from mlexplorer.gui.lessons.boxes import ChallengeBox, ChoiceBox, NumberBox, QuestionBox, WrittenBox
from mlexplorer.gui.lessons.controls import StepControls
from mlexplorer.gui.lessons.prose import Illustration, Prose
from mlexplorer.gui.lessons.walk import Walk
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.widgets.basic import ElidedLabel, button, column, label, row
from mlexplorer.gui.widgets.theme import theme

_WIDTH = 370
_MOST_FOR_CONTROLS = 0.45
"""As a share of the card's height."""


class Card(QFrame):
    """Of one step. Turning the page makes another."""

    turned = Signal(int)
    restarted = Signal()
    left = Signal()

    def __init__(self, session: Session, walk: Walk) -> None:
        super().__init__()
        lesson, index, is_homework = walk.lesson, walk.index, walk.lesson.is_assignment
        script, is_last = lesson.steps[index].script, index == len(lesson.steps) - 1
        self.setProperty("role", "sidebar")
        self.setFixedWidth(theme().px(_WIDTH))
        self.place = ElidedLabel(muted=True)
        self.place.setText(f"{index + 1} of {len(lesson.steps)} · {lesson.title}")
        leave = button("End lesson", self.left.emit, "Leave the lesson, and go back to your own work.", "quiet")
        leave.setAccessibleName("Leave the lesson")
        self.title, self.text = label(script.title, "heading", wrap=True), Prose(script.text)
        self.title.setStyleSheet(f"font-size: {theme().px(17)}px")
        question, challenge, answer, student = (
            script.question,
            script.challenge,
            walk.answers.get(index),
            walk.sheet.student,
        )
        self.question = QuestionBox(question, answer, index in walk.explained) if question and not is_homework else None
        self.choice = ChoiceBox(question, answer, student) if question and is_homework else None
        self.challenge = (
            ChallengeBox(challenge, index in walk.met, challenge.points if is_homework else None) if challenge else None
        )
        self.number = NumberBox(script.number, walk.last("number"), is_homework) if script.number else None
        self.written = WrittenBox(script.written, walk.last("written"), is_homework) if script.written else None
        boxes = [box for box in (self.question, self.choice, self.challenge, self.number, self.written) if box]
        page, pictures = QWidget(), map(Illustration, script.pictures)
        page.setLayout(column(self.title, self.text, *pictures, *boxes, None, spacing=theme().px(8)))
        self.controls = StepControls(session, script.controls)
        self.page, self._tray = _scroller(page, "Lesson text"), _scroller(self.controls, "Lesson controls")
        self._tray.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._content = page
        for content in page, self.controls:
            content.installEventFilter(self)

        back = button("◂ Previous", partial(self.turned.emit, -1), "Go to the lesson's step before (Page Up).")
        back.setAccessibleName("Back in the lesson")
        back.setEnabled(index > 0)
        restart = button(
            "Restart step",
            self.restarted.emit,
            "Put the run back as this step began. Your answers stay on record.",
            "quiet",
        )
        tip = "See the summary, and save your answers." if is_last else "Go to the lesson's next step (Page Down)."
        onward = button("Finish" if is_last else "Next ▸", partial(self.turned.emit, 1), tip, "primary")
        onward.setAccessibleName("Finish" if is_last else "Next")
        heading, footer = row(self.place, leave), row(back, None, restart, None, onward)
        footer.setContentsMargins(0, 0, 10, 0)
        layout = column(heading, self.page, self._tray, None, footer, spacing=theme().px(8))
        layout.setStretchFactor(self.page, 1_000)
        layout.setContentsMargins(14, 6, 4, 10)
        self.setLayout(layout)
        for box in boxes:
            box.grew.connect(partial(self.reveal, box))

    def reveal(self, box: QWidget) -> None:
        """Once the layout has caught up, scroll just far enough to show all of it, or else its top."""

        def scroll() -> None:
            bar, bottom = self.page.verticalScrollBar(), box.geometry().bottom() + 1 - self.page.viewport().height()
            bar.setValue(min(box.y(), max(bar.value(), bottom)))

        QTimer.singleShot(30, self, scroll)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._fit()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """The controls come straight after the words, and stay in sight when those must scroll."""
        self.page.setMaximumHeight(_height_of(self._content))
        self._tray.setFixedHeight(min(_height_of(self.controls), round(self.height() * _MOST_FOR_CONTROLS)))


def _height_of(content: QWidget) -> int:
    height = content.heightForWidth(content.width()) if content.hasHeightForWidth() else content.sizeHint().height()
    return max(0, height)


def _scroller(content: QWidget, name: str) -> QScrollArea:
    scroller = QScrollArea(widgetResizable=True)
    scroller.setAccessibleName(name)
    scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    content.setFixedWidth(theme().px(_WIDTH) - 29)  # the rest is the scroll bar's, so nothing shifts when it comes
    scroller.setWidget(content)
    return scroller
