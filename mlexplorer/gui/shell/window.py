"""The main window. It only puts the parts together; tools fill its menus."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QMainWindow, QMenu, QPushButton, QWidget

from mlexplorer.core.discovery import classes_in
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.sources import DataFile, Source
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.shell.banner import Banner, JobBar
from mlexplorer.gui.shell.board import Board
from mlexplorer.gui.shell.flash import Flash
from mlexplorer.gui.shell.panel import Sidebar
from mlexplorer.gui.shell.timeline import Timeline
from mlexplorer.gui.shell.transport import Transport
from mlexplorer.gui.widgets import style
from mlexplorer.gui.widgets.basic import button, column, row
from mlexplorer.gui.widgets.theme import Theme, theme, use_theme
from mlexplorer.workspace.arrangement import Choices

Shortcut = str | QKeySequence.StandardKey
ToolT = TypeVar("ToolT", bound="Tool")
_MENUS = "File", "Edit", "Run", "Analyze", "View", "Lessons", "Help"


class Tool(QObject):
    """A group of commands. It adds them in its constructor; tools are made in the order of their ranks."""

    rank: ClassVar[int]

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.window, self.session = window, window.session

    def opens(self, path: Path) -> bool:
        """Offered each file that the user opens or drops. True if it has taken it."""
        return False

    def kept(self, dataset: Dataset) -> Choices:
        """What a project of this data should keep for it. Keys must be its own."""
        return {}

    def restore(self, kept: Choices) -> None:
        """Given all that the tools kept, once the project's experiment has been asked for."""

    def may_close(self) -> bool:
        return True


class MainWindow(QMainWindow):
    theme_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        apply_theme(theme())
        self.setAcceptDrops(True)
        self.transport, self.sidebar, self.board = Transport(session), Sidebar(session), Board(session)
        session.framed.connect(self.sidebar.show_frame)  # its pause for breath begins once the board is done
        self.banner, self.job_bar, self.timeline = Banner(session), JobBar(session), Timeline(session)
        self.stage = column(self.job_bar, self.banner, self.board, self.timeline, spacing=8)
        self.stage.setStretchFactor(self.board, 1)
        self.stage.setContentsMargins(10, 10, 10, 10)
        backdrop, whole = QFrame(), QWidget()
        backdrop.setProperty("role", "backdrop")
        backdrop.setLayout(self.stage)
        self.columns = row(self.sidebar, backdrop, spacing=0)
        layout = column(self.transport, self.columns, spacing=0)
        layout.setStretch(1, 1)
        whole.setLayout(layout)
        whole.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click elsewhere takes the keyboard back from a text field
        self.setCentralWidget(whole)
        whole.setFocus()
        self.news = Flash(self)

        self.menus: dict[str, QMenu] = {name: self.menuBar().addMenu(f"&{name}") for name in _MENUS}
        self.commands: dict[str, QAction] = {}
        self.tools: list[Tool] = []

    def begin(self) -> None:
        """The slower half of the start, for which the window can already be on screen: its views and commands."""
        self.board.begin()
        for tool in classes_in("mlexplorer.gui.tools", Tool):
            self.tools.append(tool(self))  # one by one, so that each can find those before it
        for menu in self.menus.values():
            menu.menuAction().setVisible(not menu.isEmpty())
        self.sidebar.wants_action.connect(lambda name: self.commands[name].trigger())
        self.session.start()

    @property
    def is_settled(self) -> bool:
        return self.board.is_settled and not self.sidebar.is_behind

    def tool(self, kind: type[ToolT]) -> ToolT:
        return next(tool for tool in self.tools if isinstance(tool, kind))

    def add_command(self, name: str, menu: str, text: str, run: Callable[[], object], *shortcuts: Shortcut) -> QAction:
        action = self.commands[name] = QAction(text, self)
        action.setShortcuts([key for shortcut in shortcuts for key in _keys(shortcut)])
        action.triggered.connect(lambda: self._carry_out(run))
        self.menus[menu].addAction(action)
        self.addAction(action)  # so that its shortcut works while the menu bar is hidden
        return action

    def _carry_out(self, command: Callable[[], object]) -> None:
        """A value that is typed but not yet entered counts, as it does when a button is clicked."""
        if isinstance(field := self.focusWidget(), QLineEdit) and field.isModified():
            self.setFocus()
        command()

    def add_button(self, text: str, pressed: Callable[[], object], tip: str) -> QPushButton:
        """At the right of the toolbar."""
        widget = button(text, pressed, tip)
        self.transport.extras.addWidget(widget)
        return widget

    def flash(self, news: str) -> None:
        """For news that needs no answer, such as that a file was saved."""
        self.news.show_news(news)

    def open_source(self, source: Source) -> None:
        if not isinstance(source, DataFile):
            self.session.load(source, "Loading")
        elif not any(tool.opens(Path(source.path)) for tool in self.tools):
            self.session.load(source, f"Reading {Path(source.path).name}")

    def set_theme(self, new: Theme) -> None:
        if new != theme():
            apply_theme(new)
            self.transport.restyle()
            self.timeline.restyle()
            self.sidebar.rebuild()
            self.board.rebuild()
            self.theme_changed.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_source(DataFile(path=next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile())))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(all(tool.may_close() for tool in self.tools))
        if event.isAccepted():
            self.hide()
            self.session.stop()


def apply_theme(new: Theme) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    use_theme(new)
    if application.styleSheet() != (sheet := style.style_sheet(new)):
        application.setPalette(style.palette(new))
        application.setStyleSheet(sheet)


def _keys(shortcut: Shortcut) -> list[QKeySequence]:
    return [QKeySequence(shortcut)] if isinstance(shortcut, str) else QKeySequence.keyBindings(shortcut)
