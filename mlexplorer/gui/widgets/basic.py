"""Ordinary widgets, made so that users' text stays text and the keyboard stays with the player.

A click never gives a control the focus, so Space and the arrow keys keep playing and stepping. Tab does; then
Enter presses a button, and Up and Down change a value.
"""

import html
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyledItemDelegate,
    QVBoxLayout,
    QWidget,
)

from mlexplorer.gui.widgets.lettering import lettered
from mlexplorer.gui.widgets.theme import theme

_MOST_MEASURED = 200
IN_FIGURES = "in_figures"
"""A widget's property. Where it is not set, a figure leaves out the controls and keeps the rest."""


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup. This makes it markup that reads as the text, and that wraps."""
    return f"<qt>{html.escape(lettered(text)).replace(chr(10), '<br>')}</qt>" if text else ""


def caption(text: str) -> str:
    """For a button or a menu entry, where & would mark a shortcut."""
    return " ".join(text.split()).replace("&", "&&")


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


class _Label(QLabel):
    def setText(self, text: str) -> None:
        super().setText(lettered(text))


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    widget = _Label(lettered(text), textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    if wrap:
        widget.setMinimumWidth(1)  # or one long word would widen the whole window
    return widget


def button(text: str, pressed: Callable[[], object] | None = None, tip: str = "", role: str = "") -> QPushButton:
    widget = QPushButton(caption(text), autoDefault=True)
    widget.setProperty("role", role)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setToolTip(tooltip(tip))
    widget.setAccessibleName(text or tip)
    if pressed:
        widget.clicked.connect(lambda: pressed())
    return widget


def toggle(text: str, pressed: Callable[[], object] | None = None, tip: str = "", role: str = "quiet") -> QPushButton:
    widget = button(text, pressed, tip, role)
    widget.setCheckable(True)
    return widget


def row(*items: QWidget | QLayout | None, spacing: int = 6) -> QHBoxLayout:
    """None stands for a stretch."""
    layout = QHBoxLayout()
    _fill(layout, items, spacing)
    return layout


def column(*items: QWidget | QLayout | None, spacing: int = 6) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, spacing)
    return layout


def _fill(layout: QBoxLayout, items: Sequence[QWidget | QLayout | None], spacing: int) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)


def let_go_on_return(field: QLineEdit) -> None:
    """Enter hands the keyboard back to the player."""
    field.returnPressed.connect(lambda: field.window().setFocus())


def announce(widget: QWidget, words: str) -> None:
    """A screen reader says them at once, wherever the focus is."""
    widget.setAccessibleName(words)
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, words))


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()


def empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            discard(widget)


class Choice(QComboBox):
    chosen = Signal(object)
    """The user picked this value."""

    def __init__(self, name: str, tip: str = "", role: str = "") -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setAccessibleName(name)
        self.setToolTip(tooltip(tip))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(30)
        self.setMinimumWidth(40)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self._options: list[tuple[Any, str]] = []
        self.activated.connect(lambda index: self.chosen.emit(self._options[index][0]))

    def offer(self, options: Sequence[tuple[Any, str]], current: Any) -> None:
        """(value, label) for each."""
        with QSignalBlocker(self):
            if list(options) != self._options:
                self._options = list(options)
                self.clear()
                texts = [clipped(" ".join(text.split()), 48) for _, text in options]
                self._size_to(texts)
                self.addItems(texts)
            self.setCurrentIndex(next((i for i, (value, _) in enumerate(options) if value == current), -1))

    def select(self, value: Any) -> None:
        """If it is on offer. No signal is sent."""
        if any(value == each for each, _ in self._options):
            self.offer(self._options, value)

    def _size_to(self, texts: list[str]) -> None:
        """Qt would measure every one, which for thousands of columns is a pause. Counting letters will do there."""
        policy, is_long = QComboBox.SizeAdjustPolicy, len(texts) > _MOST_MEASURED
        self.setMinimumContentsLength(max(map(len, texts)) if is_long else 0)
        self.setSizeAdjustPolicy(policy.AdjustToMinimumContentsLengthWithIcon if is_long else policy.AdjustToContents)

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 28)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the sidebar must not change what passes under the pointer


class Slider(QSlider):
    """It jumps to where it is clicked."""

    def __init__(self, name: str, tip: str = "") -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setToolTip(tooltip(tip))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_value(self, value: int, highest: int) -> None:
        """Without a signal, and not while the user is holding it."""
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setMaximum(highest)
                self.setValue(value)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.setValue(
                QStyle.sliderValueFromPosition(0, self.maximum(), round(event.position().x()) - 7, self.width() - 14)
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ElidedLabel(QWidget):
    """One line of plain text that takes the room it is given. A QLabel would lay out the window at each change."""

    def __init__(self, bold: bool = False, muted: bool = False, right: bool = False) -> None:
        super().__init__()
        self._text, self._bold, self._muted, self._right = "", bold, muted, right
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(20, theme().px(20))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(theme().font(13, self._bold))
            painter.setPen(theme().muted if self._muted else theme().text)
            side = Qt.AlignmentFlag.AlignRight if self._right else Qt.AlignmentFlag.AlignLeft
            text = painter.fontMetrics().elidedText(lettered(self._text), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), side | Qt.AlignmentFlag.AlignVCenter, text)
