"""View menu: the layout, the theme and the size of the text. The user's choices are remembered."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtGui import QActionGroup, QGuiApplication, QScreen

from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.widgets.theme import DARK, HIGH_CONTRAST, HIGH_CONTRAST_DARK, LIGHT, THEMES, Theme, theme

_SIZES = 50, 60, 70, 80, 90, 100, 110, 125, 140, 160, 180, 200, 240, 280
"""Of the text, in percent."""
_SMALLEST_LEGIBLE, _ALWAYS_OFFERED, _LARGEST_USUAL = 80, 125, 200
_SMALLEST_ROOM = 900, 500
_ROOM_FOR_PRESENTING = 1_020, 570
_USUAL_ROOM = 1_200, 660
"""What the screen should still hold of the window, in pixels at the usual size."""
_THICKER = 1.6


def system_theme() -> Theme:
    hints = QGuiApplication.styleHints()
    is_dark = hints.colorScheme() == Qt.ColorScheme.Dark
    if hints.accessibility().contrastPreference() == Qt.ContrastPreference.HighContrast:
        return HIGH_CONTRAST_DARK if is_dark else HIGH_CONTRAST
    return DARK if is_dark else LIGHT


def preferred_theme() -> Theme:
    """As the user last chose."""
    return _sized(_remembered_theme() or system_theme(), _size(False, QGuiApplication.primaryScreen()), False)


def _preferences() -> QSettings:
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppConfigLocation)
    return QSettings(str(Path(folder, "appearance.ini")), QSettings.Format.IniFormat)


def _remembered_theme() -> Theme | None:
    key = _preferences().value("theme")
    return next((each for each in THEMES if each.key == key), None)


def _size_key(presenting: bool) -> str:
    return "presenting-text-size" if presenting else "text-size"


def _largest_size(screen: QScreen, room: tuple[int, int]) -> float:
    return 100 * min(screen.size().width() / room[0], screen.size().height() / room[1])


def _fitting(screen: QScreen, room: tuple[int, int]) -> list[int]:
    least, most = _SMALLEST_LEGIBLE / screen.devicePixelRatio(), max(_largest_size(screen, room), _ALWAYS_OFFERED)
    return [size for size in _SIZES if least <= size <= most]


def _usual_size(presenting: bool, screen: QScreen) -> int:
    """A small screen that the system scales up has little room, so some of that scaling is taken back."""
    room, least, most = (
        (_ROOM_FOR_PRESENTING, _ALWAYS_OFFERED, _LARGEST_USUAL) if presenting else (_USUAL_ROOM, 100, 100)
    )
    wanted = max(min(_largest_size(screen, room), most), least / screen.devicePixelRatio())
    return max((size for size in _SIZES if size <= wanted), default=_SIZES[0])


def _size(presenting: bool, screen: QScreen) -> int:
    remembered = str(_preferences().value(_size_key(presenting)))
    size = next((size for size in _SIZES if str(size) == remembered), _usual_size(presenting, screen))
    return min(size, _fitting(screen, _SMALLEST_ROOM)[-1])


def _sized(base: Theme, size: int, presenting: bool) -> Theme:
    scale = size / 100
    lines = max(base.line_scale, scale)
    if presenting:
        lines = max(lines, _THICKER) + (base.line_scale - 1)  # a theme with thick lines keeps its lead
    return replace(base, text_scale=scale, line_scale=lines)


class Appearance(Tool):
    rank = 50

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._chosen, self._presenting = _remembered_theme(), False
        self._size = round(100 * theme().text_scale)
        window.add_command("restore-views", "View", "&Restore the usual views", lambda: window.board.set_views(None))
        window.menus["View"].addSeparator()
        group = QActionGroup(self)
        for choice in None, *THEMES:
            key, text = (choice.key, choice.name) if choice else ("system", "Follow the system's theme")
            action = window.add_command(f"theme-{key}", "View", text, partial(self._choose, choice))
            action.setCheckable(True)
            action.setChecked(choice is self._chosen)
            group.addAction(action)
        window.menus["View"].addSeparator()
        window.add_command("larger-text", "View", "&Larger text", partial(self._resize, 1), "Ctrl++", "Ctrl+=")
        window.add_command("smaller-text", "View", "&Smaller text", partial(self._resize, -1), "Ctrl+-")
        window.add_command("usual-text", "View", "&Usual text size", self._use_usual_size, "Ctrl+0")
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        QGuiApplication.styleHints().accessibility().contrastPreferenceChanged.connect(self._apply)

    def set_presenting(self, presenting: bool) -> None:
        """Presenting has thick lines, and a text size of its own."""
        self._presenting, self._size = presenting, _size(presenting, self.window.screen())
        self._apply()

    def _choose(self, choice: Theme | None) -> None:
        self._chosen = choice
        _preferences().setValue("theme", choice.key if choice else "system")
        self._apply()

    def _resize(self, way: int) -> None:
        sizes = _fitting(self.window.screen(), _SMALLEST_ROOM)
        larger = min((size for size in sizes if size > self._size), default=self._size)
        smaller = max((size for size in sizes if size < self._size), default=self._size)
        self._use_size(larger if way > 0 else smaller)
        _preferences().setValue(_size_key(self._presenting), self._size)

    def _use_usual_size(self) -> None:
        self._use_size(_usual_size(self._presenting, self.window.screen()))
        _preferences().remove(_size_key(self._presenting))

    def _use_size(self, size: int) -> None:
        self._size = size
        self._apply()
        self.window.flash(f"Text size {size}%")

    def _apply(self) -> None:
        self.window.set_theme(_sized(self._chosen or system_theme(), self._size, self._presenting))
