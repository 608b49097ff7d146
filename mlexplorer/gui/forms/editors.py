"""One editor for each kind of setting."""

import math
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from mlexplorer.core.settings import AUTOMATIC, Control, Settings
from mlexplorer.core.wording import rounded, with_decimal_point
from mlexplorer.gui.widgets.basic import Choice, Slider, let_go_on_return, row, tooltip
from mlexplorer.gui.widgets.theme import theme

_NOTCHES = 200
_TO_THE_TOP = 8
"""Notches past the last number, to a word such as "all"."""
_DRAG_MS = 50


class Editor(QWidget):
    edited = Signal(object, object)
    """The new value, perhaps as typed; and a token that stays the same through one drag."""

    def show_value(self, value: Any, automatic: bool) -> None:
        raise NotImplementedError


class ChoiceEditor(Editor):
    def __init__(self, control: Control, options: list[tuple[Any, str]], may_be_automatic: bool = False) -> None:
        super().__init__()
        self._options, self._may_be_automatic, self._value = options, may_be_automatic, None
        self.choice = Choice(control.label, control.help)
        self.choice.chosen.connect(lambda value: None if value == self._value else self.edited.emit(value, None))
        self.setLayout(row(self.choice))

    def show_value(self, value: Any, automatic: bool) -> None:
        self._value = value
        back = [(None, "Automatic")] if self._may_be_automatic and (value is None or not automatic) else []
        self.choice.offer([*self._options, *back], value)


class TextEditor(Editor):
    def __init__(self, control: Control, may_be_automatic: bool) -> None:
        super().__init__()
        self.control, self._may_be_automatic, self._shown = control, may_be_automatic, ""
        self.field = QLineEdit()
        self.field.setAccessibleName(control.label)
        self.field.editingFinished.connect(self._typed)
        let_go_on_return(self.field)
        self.setLayout(row(self.field))

    def show_value(self, value: Any, automatic: bool) -> None:
        self._shown = self.control.show(value)
        if not (self.field.hasFocus() and self.field.isModified()):
            self.field.setText(self._shown)
            self.field.setCursorPosition(0)
        how = " It was chosen automatically." if automatic else f" Type {AUTOMATIC} to have it chosen for you."
        self.field.setToolTip(tooltip(self.control.help + (how if self._may_be_automatic else "")))

    def _typed(self) -> None:
        text = self.field.text().strip()
        if text != self._shown:
            self.field.setText(self._shown)  # until the change is accepted
            self.edited.emit(self.understood(text) or AUTOMATIC, None)

    def understood(self, text: str) -> str:
        return text


class NumberEditor(TextEditor):
    """A slider for the usual range, beside a number that can be typed over."""

    def __init__(self, control: Control, may_be_automatic: bool, whole: bool) -> None:
        super().__init__(control, may_be_automatic)
        self._whole = whole
        self._gesture: object = None
        self._usual = control.span or (control.low or 0, control.high or 1)
        self._range = self._usual
        self.slider = Slider(control.label, control.help)
        self._throttle = QTimer(self, singleShot=True, interval=_DRAG_MS)
        self._throttle.timeout.connect(self._emit)
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderPressed.connect(self._grabbed)
        self.slider.sliderReleased.connect(self._released)
        self.field.setProperty("role", "value")
        self.field.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.field.setFixedWidth(theme().px(64))
        layout = self.layout()
        assert isinstance(layout, QHBoxLayout)
        layout.insertWidget(0, self.slider)
        layout.setSpacing(2)

    @property
    def _notches(self) -> int:
        low, high = self._range
        return min(_NOTCHES, int(high - low)) if self._whole and not self.control.log else _NOTCHES

    def show_value(self, value: Any, automatic: bool) -> None:
        if self.slider.isSliderDown() or self._throttle.isActive():
            return
        super().show_value(value, automatic)
        position = self._notches + _TO_THE_TOP
        if isinstance(value, int | float):
            low, high = self._usual
            if self.control.log and not self._whole and value > 0 and not low <= value <= high:
                low, high = min(low, value / 30), max(high, min(value * 30, self.control.high or math.inf))
            self._range = low, high
            warp = math.log if self.control.log else float
            position = round(self._notches * (warp(min(max(value, low), high)) - warp(low)) / (warp(high) - warp(low)))
        self.slider.show_value(position, self._notches + (_TO_THE_TOP if self.control.top else 0))
        self.slider.setSingleStep(max(1, self._notches // 40))

    def understood(self, text: str) -> str:
        """In a count, a comma can only mark thousands."""
        return text.replace(",", "") if self._whole else with_decimal_point(text)

    def _value(self) -> float | int | str:
        (low, high), share = self._range, self.slider.value() / self._notches
        if share > 1 and self.control.top:
            return self.control.top
        value = low * (high / low) ** share if self.control.log else low + (high - low) * share
        tidy = min(max(rounded(value, 2), low), high)
        return round(tidy if self.control.log else value) if self._whole else tidy

    def _slid(self) -> None:
        self._shown = self.control.show(self._value())
        self.field.setText(self._shown)
        if not self._throttle.isActive():
            self._throttle.start()

    def _grabbed(self) -> None:
        self._gesture = object()

    def _released(self) -> None:
        if self._throttle.isActive():
            self._throttle.stop()
            self._emit()
        self._gesture = None

    def _emit(self) -> None:
        self.edited.emit(self._value(), self._gesture)


def editor_for(settings: type[Settings], key: str, control: Control) -> Editor:
    may_be_automatic = settings.takes(key, type(None))
    if control.choices:
        return ChoiceEditor(control, list(control.choices.items()), may_be_automatic)
    if settings.takes(key, bool):
        return ChoiceEditor(control, [(False, "Off"), (True, "On")])
    if settings.takes(key, tuple) or control.low is None:
        return TextEditor(control, may_be_automatic)
    return NumberEditor(control, may_be_automatic, whole=not settings.takes(key, float))
