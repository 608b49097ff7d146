"""View menu: the layout and the theme."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QActionGroup, QGuiApplication

from mlexplorer.gui.theme import DARK, LIGHT, THEMES, Theme, theme
from mlexplorer.gui.window import MainWindow, Tool


def system_theme() -> Theme:
    return DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT


class Appearance(Tool):
    rank = 50

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._chosen: Theme | None = None
        window.add_command("restore-views", "View", "&Restore the usual views", lambda: window.board.set_views(None))
        window.menus["View"].addSeparator()
        group = QActionGroup(self)
        for choice in None, *THEMES:
            name = choice.name if choice else "System"
            action = window.add_command(f"theme-{name.lower()}", "View", f"{name} theme", partial(self._choose, choice))
            action.setCheckable(True)
            action.setChecked(choice is None)
            group.addAction(action)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)

    def _choose(self, choice: Theme | None) -> None:
        self._chosen = choice
        self._apply()

    def _apply(self) -> None:
        self.window.set_theme(replace(self._chosen or system_theme(), text_scale=theme().text_scale))
