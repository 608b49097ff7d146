"""A card that holds one view. Its title switches to another."""

from collections import deque
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from mlexplorer.core.discovery import classes_in
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.shell.dialogs import Then
from mlexplorer.gui.shell.picker import Entry, Picker, stored_picture
from mlexplorer.gui.views.view import GROUPS, View
from mlexplorer.gui.widgets.basic import button, caption, column, discard, row, tooltip
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.scene import Scene

_MARGIN = 8
_REST_MS = 400


@cache
def all_views() -> dict[str, type[View]]:
    return {view.name: view for view in classes_in("mlexplorer.gui.views", View)}


def views_for(snapshot: Snapshot) -> dict[str, type[View]]:
    return {name: view for name, view in all_views().items() if view.accepts(snapshot)}


def view_entries(snapshot: Snapshot, show: Callable[[str], object], current: str | None = None) -> list[Entry]:
    return [
        Entry(
            view.name,
            view.heading(snapshot),
            view.summary,
            view.group,
            partial(show, view.name),
            stored_picture("views", view.name),
            is_current=view.name == current,
        )
        for view in sorted(views_for(snapshot).values(), key=lambda view: GROUPS.index(view.group))
    ]


class Pane(QFrame):
    chosen = Signal(object)
    """The name of a view, or None to close the pane."""
    enlarge_toggled = Signal()
    choosing = Signal(object)
    """Gives a list, to which a tool can add (label, action) for what it can do with this pane."""
    _view_leaves = Signal()

    def __init__(self, session: Session, closable: bool) -> None:
        super().__init__()
        self.session, self._closable = session, closable
        self.view: View | None = None
        self.drawn: Any = None
        """What it last drew: a built scene, or a snapshot."""
        self.asked: deque[Scene] = deque(maxlen=12)
        """Its view's latest requests. A scene that answers any of them may be drawn."""
        self.setProperty("role", "card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.title = button("", self._offer_views, "Choose what this pane shows.", "title")
        self.title.setMinimumWidth(60)
        self.enlarge = button("", self.enlarge_toggled.emit, role="quiet")
        self.show_enlarged(False)
        self._tools = QWidget()
        self._header = row(self.title, None, self._tools, self.enlarge, spacing=2)
        self._body = column(self._header, spacing=2)
        self._body.setContentsMargins(_MARGIN, 6, _MARGIN, 6)
        self.setLayout(self._body)
        self._at_rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._at_rest.timeout.connect(self._describe)

    def hold(self, kind: type[View] | None) -> None:
        if self.view:
            self._view_leaves.emit()
            self.view.release()
            self._body.removeWidget(self.view)
            discard(self.view)
        self.view, self.drawn = kind(self.session) if kind else None, None
        self._place_tools(below=False)
        tools, self._tools = self._tools, QWidget()
        self._header.replaceWidget(tools, self._tools)
        discard(tools)
        self._tools.installEventFilter(self)
        if self.view:
            self._tools.setLayout(self.view.tools)
            self.view.setContentsMargins(theme().px(5), 0, 0, 0)
            self._body.addWidget(self.view, 1)

    def bind(self, snapshot: Snapshot) -> None:
        if self.view:
            self.drawn = None
            self.asked.clear()
            self.title.setText(caption(self.view.heading(snapshot)))
            self.title.setAccessibleName(f"View: {self.view.heading(snapshot)}")
            self.view.bind(snapshot)
            self._place_tools(below=self._is_crowded())

    def draw(self, snapshot: Snapshot, scene: Any) -> None:
        assert self.view
        self.view.draw(snapshot, scene)
        self._at_rest.start()

    def show_enlarged(self, enlarged: bool) -> None:
        name = "Show all the views again" if enlarged else "Enlarge this view"
        self.enlarge.setText("Restore" if enlarged else "⤢")
        self.enlarge.setToolTip(tooltip(f"{name}. A double click does the same."))
        self.enlarge.setAccessibleName(name)

    def hasHeightForWidth(self) -> bool:
        """Or a wrapped caption inside would let this pane claim the height of the others."""
        return False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.enlarge_toggled.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_tools(below=self._is_crowded())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Tools that grow may have to move down. They do not move back as they shrink, or the view would jump about."""
        if event.type() == QEvent.Type.LayoutRequest and self._is_crowded():
            self._place_tools(below=True)
        return False

    def _is_crowded(self) -> bool:
        title, tools, enlarge = (part.sizeHint().width() for part in (self.title, self._tools, self.enlarge))
        return tools > 0 and title + tools + enlarge + 2 * self._header.spacing() > self.width() - 2 * _MARGIN

    def _place_tools(self, below: bool) -> None:
        """The view's tools stand beside the title, or on a line of their own where they would squeeze it."""
        if below and self._header.indexOf(self._tools) >= 0:
            self._header.removeWidget(self._tools)
            self._body.insertWidget(1, self._tools, alignment=Qt.AlignmentFlag.AlignRight)
        elif not below and self._body.indexOf(self._tools) >= 0:
            self._body.removeWidget(self._tools)
            self._header.insertWidget(self._header.indexOf(self.enlarge), self._tools)

    def _describe(self) -> None:
        """On its title, where Tab stops. Only once it is still: no one could listen to a run as it plays."""
        from mlexplorer.gui.shell.screen_reader import describe  # it brings pyqtgraph, which the window is up before

        if self.view and self.drawn is not None:
            self.title.setAccessibleDescription(describe(self.view))

    def _offer_views(self) -> None:
        others: list[tuple[str, Then]] = []
        self.choosing.emit(others)
        if self._closable:
            others.append(("Close this view", partial(self.chosen.emit, None)))
        entries = view_entries(self.session.snapshot, self.chosen.emit, self.view.name if self.view else None)
        picker = Picker(self, "Views", entries, others)
        self._view_leaves.connect(picker.reject)  # what it offers is about this view
        picker.drop_from(self.title)
