"""The prompt that all the views of a language model share: its field, and a view that follows it."""

from typing import ClassVar

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLineEdit

from mlexplorer.core.capabilities.language import Writes
from mlexplorer.core.prompts import LONGEST_PROMPT
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.focus import Focus
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import PaintedView
from mlexplorer.gui.widgets.basic import IN_FIGURES, label, let_go_on_return, tooltip
from mlexplorer.gui.widgets.painting import CENTER, font
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.workspace.arrangement import Choices

HOTTEST = 2

_BREAK = "↵"


class PromptField(QLineEdit):
    def __init__(self, session: Session) -> None:
        super().__init__(placeholderText="Type a beginning", clearButtonEnabled=True, maxLength=LONGEST_PROMPT)
        self._session = session
        self.setAccessibleName("Prompt")
        self.setToolTip(tooltip("The text that the model goes on from. Every view follows it."))
        self.setProperty(IN_FIGURES, True)
        self.setStyleSheet(f"font-size: {theme().px(17)}px")
        self.textEdited.connect(lambda typed: self.ask(typed.replace(_BREAK, "\n")))
        session.focus.changed.connect(self.follow)
        let_go_on_return(self)

    def ask(self, text: str) -> None:
        focus = self._session.focus
        focus.set(asking=focus.asking._replace(typed=text[-LONGEST_PROMPT:]), position=None)

    def follow(self) -> None:
        snapshot = self._session.snapshot
        if isinstance(snapshot.model, Writes):
            text = self._session.focus.asking.text(snapshot).replace("\n", _BREAK)
            if text != self.text():
                self.setText(text)


class PromptedView(PaintedView):
    """It paints between its `field` and its `note`. The field is there only while no other view shows one."""

    reads_prompt: ClassVar[bool] = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.field, self.note = PromptField(session), label("", "muted", wrap=True)
        self.field.setParent(self)
        self.focus.changed.connect(self._place_field)
        self._place_field()

    def bind(self, snapshot: Snapshot) -> None:
        super().bind(snapshot)
        self.field.follow()

    def _place_field(self) -> None:
        self.field.setVisible(self.shows_prompt or (self.reads_prompt and not self.focus.prompt_is_shown))
        self.update()

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Writes)

    @property
    def model(self) -> Writes:
        assert isinstance(self.snapshot.model, Writes)
        return self.snapshot.model

    def say(self, text: str) -> None:
        self.note.setText(text)
        self.note.setVisible(bool(text))

    def between(self, top: float = 0) -> QRectF:
        """From this height in pixels, if that is lower."""
        top = max(top, 0 if self.field.isHidden() else self.field.geometry().bottom() + 4)
        bottom = self.height() if self.note.isHidden() else self.note.y()
        box = QRectF(theme().px(5), top, self.width() - theme().px(7), max(bottom - top - 2, 1))
        return QRectF(box.topLeft() / self.magnification, box.size() / self.magnification)

    def choices(self) -> Choices:
        return prompt_choices(self.focus)

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        restore_prompt(self.focus, choices)


def prompt_choices(focus: Focus) -> Choices:
    return {"prompt": focus.asking.typed, "temperature": focus.temperature}


def restore_prompt(focus: Focus, choices: Choices) -> None:
    if isinstance(typed := choices.get("prompt"), str):
        focus.set(asking=focus.asking._replace(typed=typed[:LONGEST_PROMPT]))
    if isinstance(temperature := choices.get("temperature"), int | float) and 0 <= temperature <= HOTTEST:
        focus.set(temperature=round(float(temperature), 1))


def draw_token(painter: QPainter, box: QRectF, name: str, color: str, size: float, bold: bool = False) -> None:
    """Just as it is, and never cut short: a long name such as "end" shrinks."""
    size = min(size, max(7, 1.8 * box.width() / len(name) / theme().text_scale)) if name[1:] else size
    painter.setFont(font(theme(), round(size), bold))
    painter.setPen(color)
    painter.drawText(box.adjusted(-50, -50, 50, 50), CENTER, name)
