"""A widget that takes the arrow keys from the player for as long as it has the focus."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QWidget

from mlexplorer.gui.views.worlds.controller import WorldController

_ARROWS = Qt.Key.Key_Up, Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Left
_OWN_KEYS = *_ARROWS, Qt.Key.Key_Backspace, Qt.Key.Key_Escape


class Steering(QWidget):
    steered = Signal()

    def __init__(self, controller: WorldController, name: str) -> None:
        super().__init__()
        self.controller = controller
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        controller.changed.connect(self.refresh)

    def refresh(self) -> None:
        self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and _is_own(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        drive = self.controller.drive
        if not drive or not _is_own(event):
            event.ignore()
        elif event.key() == Qt.Key.Key_Escape:
            self.clearFocus()
        elif event.key() == Qt.Key.Key_Backspace:
            self.controller.take_back()
        elif not (event.isAutoRepeat() and drive.is_over):  # a key still held at the end starts no new drive
            self.controller.steer(_ARROWS.index(event.key()))
            self.steered.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.refresh()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.refresh()


def _is_own(event: QKeyEvent) -> bool:
    return event.key() in _OWN_KEYS and not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
