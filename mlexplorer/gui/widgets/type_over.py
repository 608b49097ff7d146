"""A field that appears over something painted, for as long as it takes to type a new value."""

import re
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from mlexplorer.core.arrays import Array
from mlexplorer.core.errors import InputError
from mlexplorer.core.wording import counted
from mlexplorer.data.typed import number_in
from mlexplorer.gui.widgets.basic import discard
from mlexplorer.gui.widgets.theme import theme


def numbers_in(text: str, count: int = 1) -> Array:
    """Several are parted by semicolons or spaces, or else by commas."""
    inner = text.strip().strip("()")
    parts = [inner] if count == 1 else re.split(r"\s*;\s*|,?\s+" if re.search(r"[;\s]", inner) else ",", inner)
    values = np.array([number_in(part) for part in parts], float)
    if len(values) != count or np.isnan(values).any():
        raise InputError(f"'{text}' is not {'a number' if count == 1 else counted(count, 'number')}.")
    return values


def typable(shown: str) -> str:
    """Without the commas that mark thousands, which would be refused as ambiguous."""
    return re.sub(r"(?<=\d),(?=\d)", "", shown)


class TypeOver(QLineEdit):
    """Enter, Tab or a click elsewhere takes what was typed, and Escape drops it."""

    _taken = Signal(str)

    def __init__(
        self,
        parent: QWidget,
        box: QRectF,
        name: str,
        text: str,
        typed: Callable[[str], object],
        onward: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(text, parent, alignment=Qt.AlignmentFlag.AlignCenter)
        self._onward, self._is_over = onward, False
        self._taken.connect(typed)  # by a signal, so that a refusal is reported and does not pass through Qt
        self.setAccessibleName(name)
        self.setStyleSheet("padding: 1px 2px;")
        place = QRectF(0, 0, max(box.width(), theme().px(84)), max(box.height(), theme().px(24)))
        place.moveCenter(box.center())
        place.moveLeft(max(0, min(place.left(), parent.width() - place.width())))
        self.setGeometry(place.toRect())
        self.show()
        self.selectAll()
        self.setFocus()

    def event(self, event: QEvent) -> bool:
        keys = Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab
        if not (isinstance(event, QKeyEvent) and event.key() in keys):
            return super().event(event)
        event.accept()  # before Present can take Escape as its shortcut
        if event.type() == QEvent.Type.KeyPress:
            self._end(takes=event.key() != Qt.Key.Key_Escape)
            if event.key() == Qt.Key.Key_Tab and self._onward:
                self._onward()
        return True

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self._end(takes=True)

    def _end(self, takes: bool) -> None:
        if not self._is_over:
            self._is_over = True
            if self.hasFocus():
                self.window().setFocus()
            discard(self)
            if takes and self.isModified():
                self._taken.emit(self.text())
