"""A section of the sidebar, and the sidebar that holds them."""

from functools import partial
from typing import ClassVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QScrollArea, QVBoxLayout, QWidget

from mlexplorer.core.discovery import classes_in
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.widgets.basic import button, column, label, row
from mlexplorer.gui.widgets.theme import theme

WIDTH = 300
_ROOMY_HEIGHT = 780
_BREATH_MS = 10
_COMPACT = """
    QComboBox, QLineEdit, QPushButton { padding-top: 2px; padding-bottom: 2px; }
    QLineEdit[role="value"], QPushButton[role="chip"], QPushButton[role="quiet"] {
        padding-top: 1px; padding-bottom: 1px;
    }
    QPushButton[role="chip"] { border-radius: 8px; }
    QPushButton[role="tile"], QPushButton[role="tile"]:checked { max-height: 42px; }
"""


class Panel(QWidget):
    title: ClassVar[str]
    """Empty for a section without a numbered heading."""
    rank: ClassVar[int]
    wants_action = Signal(str)
    """Asks the window to trigger one of its actions, by name."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.badge = label("", "badge")
        self.badge.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.heading = row(self.badge, label(self.title, "heading"), None, spacing=8)
        self.body = column(spacing=5)
        if self.title:
            self.body.addLayout(self.heading)
        self.setLayout(self.body)

    def command(self, text: str, name: str, tip: str, role: str = "") -> QPushButton:
        """A button for one of the window's actions."""
        return button(text, partial(self.wants_action.emit, name), tip, role)

    def applies(self, snapshot: Snapshot) -> bool:
        return True

    def show_state(self, snapshot: Snapshot) -> None:
        """Called when the settings change, and not for every frame."""


class Sidebar(QScrollArea):
    wants_action = Signal(str)
    caught_up = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.session = session
        self.setProperty("role", "sidebar")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.panels: list[Panel] = []
        self._shown: object = None
        self._binding = session.frame.binding
        self._next_turn = QTimer(self, singleShot=True, interval=_BREATH_MS)
        self._next_turn.timeout.connect(self._follow)
        self._next_turn.timeout.connect(self.caught_up)
        session.changed.connect(self._forget)
        self.rebuild()

    @property
    def is_behind(self) -> bool:
        """Its controls are those of the frame before."""
        return self._next_turn.isActive()

    def rebuild(self) -> None:
        self.panels = [panel(self.session) for panel in classes_in("mlexplorer.gui.panels", Panel)]
        content, layout = QWidget(), column(*self.panels, None, spacing=theme().px(12))
        layout.setContentsMargins(14, 12, 10, 8)
        content.setLayout(layout)
        content.setFixedWidth(theme().px(WIDTH) - 10)  # the rest is the scroll bar's, so nothing shifts when it comes
        self.setWidget(content)
        self.setFixedWidth(theme().px(WIDTH))
        for panel in self.panels:
            panel.wants_action.connect(self.wants_action)
        self._shown = None
        self._follow()
        self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self._fit_height)  # until the window is up, its height means nothing

    def _fit_height(self) -> None:
        """On a projector's few lines, the controls close ranks so that the learning rate stays in sight."""
        content, is_low = self.widget(), self.height() < theme().px(_ROOMY_HEIGHT)
        if (
            content
            and self.window().isVisible()
            and (layout := content.layout())
            and bool(content.styleSheet()) != is_low
        ):
            content.setStyleSheet(_COMPACT if is_low else "")
            layout.setSpacing(theme().px(4 if is_low else 12))
            layout.setContentsMargins(14, 4 if is_low else 12, 10, 2)
            for stack in content.findChildren(QVBoxLayout):
                if stack is not layout:
                    stack.setSpacing(2 if is_low else 5)

    def _forget(self) -> None:
        """A refused change leaves the stage as it was, but a control may have moved."""
        self._shown = None
        self._follow()

    def show_frame(self) -> None:
        """For another model the views are made anew too, and both at once would be a long pause."""
        binding, self._binding = self._binding, self.session.frame.binding
        if binding != self._binding:
            self._next_turn.start()
        elif not self.is_behind:
            self._follow()

    def _follow(self) -> None:
        snapshot = self.session.snapshot
        if snapshot.stage is self._shown or not self.session.is_current:
            return
        self._shown, number = snapshot.stage, 0
        for panel in self.panels:
            applies = panel.applies(snapshot)
            if applies:
                number += 1 if panel.title else 0
                panel.badge.setText(str(number))
                panel.show_state(snapshot)
            panel.setVisible(applies)
