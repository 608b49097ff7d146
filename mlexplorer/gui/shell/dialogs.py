"""What the small windows share, and questions that do not block."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMessageBox, QWidget

from mlexplorer.gui.widgets.basic import tooltip
from mlexplorer.gui.widgets.theme import theme

Then = Callable[[], object]
Answer = tuple[str, QMessageBox.ButtonRole, str, Then]
"""A button's label, its role, its tooltip, and what it does."""
ACCEPT, DESTROY = QMessageBox.ButtonRole.AcceptRole, QMessageBox.ButtonRole.DestructiveRole
_CANCEL: Answer = "Cancel", QMessageBox.ButtonRole.RejectRole, "Go back, and change nothing.", lambda: None


class Dialog(QDialog):
    """It is deleted when it closes."""

    def __init__(self, parent: QWidget, title: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)


def size_within(room: QSize, width: int, height: int) -> QSize:
    """Scaled like the text, as far as there is room."""
    return QSize(theme().px(width), theme().px(height)).boundedTo(room)


def ask(parent: QWidget, title: str, question: str, *answers: Answer) -> None:
    """Cancel is added, and does nothing."""
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    for text, role, tip, action in *answers, _CANCEL:
        button = box.addButton(text, role)
        button.setAccessibleName(text)
        button.setToolTip(tooltip(tip))
        button.clicked.connect(lambda _=False, action=action: action())
        if role == ACCEPT:
            button.setProperty("role", "primary")
            button.style().polish(button)
            box.setDefaultButton(button)
    box.open()


def ask_about_unsaved(
    parent: QWidget, title: str, what: str, save: Then, give_up: Then, others: str = "", give_up_all: Then | None = None
) -> None:
    """Not while an earlier question waits for its answer, which is brought forward instead."""
    for other in QApplication.topLevelWidgets():
        if isinstance(other, QMessageBox | QFileDialog) and other.isVisible():
            other.raise_()
            other.activateWindow()
            return
    answers: list[Answer] = [
        ("Save", ACCEPT, "Keep it in a file.", save),
        ("Don't save", DESTROY, "Go on, and lose it.", give_up),
    ]
    if others and give_up_all:
        answers.append(("Don't save any", DESTROY, "Go on, and lose all of it.", give_up_all))
    ask(parent, title, f"Save {what} first?" + (f"\n\nAlso unsaved: {others}." if others else ""), *answers)
