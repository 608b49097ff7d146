"""Views as a figure: without their buttons, handles and hints."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QWidget,
)
from shiboken6 import isValid

from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.shell.pane import Pane
from mlexplorer.gui.widgets.basic import IN_FIGURES, ElidedLabel, label
from mlexplorer.gui.widgets.lettering import lettered, without_instructions

_TITLE = "plain title"
_CONTROLS = QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit


@contextmanager
def posed(widget: QWidget, keeps_layout: bool = False) -> Iterator[None]:
    """Where the layout is not kept, the pictures spread into the room, and need a moment to be drawn again."""
    with ExitStack() as undo:
        for pane in [widget] if isinstance(widget, Pane) else widget.findChildren(Pane):
            _use_plain_title(pane, undo)
            for control in _controls_of(pane):
                _hide(control, keeps_layout, undo)
        for text in widget.findChildren(QLabel):
            with without_instructions():
                plain = lettered(text.text())
            if plain != lettered(text.text()):
                undo.callback(_if_alive, text.setText, text.text())
                text.setText(plain)
        for handle in (handle for plot in widget.findChildren(Plot) for handle in plot.handles):
            handle.hide()
            undo.callback(_if_alive, handle.show)
        if not keeps_layout:
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        yield


def _controls_of(pane: Pane) -> list[QWidget]:
    """With the labels that share a row or a grid with controls, and so name those."""

    def is_control(widget: QWidget | None) -> bool:
        return isinstance(widget, _CONTROLS) and not widget.property(IN_FIGURES)

    found = [widget for widget in pane.findChildren(QWidget) if is_control(widget)]
    for line in (
        (line for kind in (QHBoxLayout, QGridLayout) for line in pane.view.findChildren(kind)) if pane.view else ()
    ):
        widgets = [widget for i in range(line.count()) if (item := line.itemAt(i)) and (widget := item.widget())]
        if any(map(is_control, widgets)):
            found += [
                widget
                for widget in widgets
                if isinstance(widget, QLabel | ElidedLabel) and not widget.property(IN_FIGURES)
            ]
    return [widget for widget in found if not widget.isHidden()]


def _hide(widget: QWidget, keeps_room: bool, undo: ExitStack) -> None:
    policy = widget.sizePolicy()
    undo.callback(_if_alive, widget.setSizePolicy, widget.sizePolicy())
    policy.setRetainSizeWhenHidden(keeps_room or bool(widget.property("role") == "title"))
    widget.setSizePolicy(policy)
    widget.hide()
    undo.callback(_if_alive, widget.show)


def _use_plain_title(pane: Pane, undo: ExitStack) -> None:
    """With what is chosen beside it, which says what the picture shows."""
    if pane.findChild(QLabel, _TITLE):
        return
    lists = [each for each in pane.findChildren(QComboBox) if pane.view and pane.view.tools.indexOf(each) >= 0]
    chosen = [each.currentText() for each in lists if not each.isHidden()]
    title = label(" · ".join([pane.title.text().replace("&&", "&"), *chosen]), "heading")
    title.setObjectName(_TITLE)
    title.setParent(pane)
    title.adjustSize()
    title.move(pane.title.x() + 6, pane.title.geometry().center().y() - title.height() // 2)
    title.show()
    undo.callback(title.deleteLater)
    undo.callback(title.setObjectName, "")
    undo.callback(title.hide)


def _if_alive(method: Any, *arguments: object) -> None:
    """A view can be replaced while it poses, as when data that was being read arrives."""
    if isValid(method.__self__):
        method(*arguments)
