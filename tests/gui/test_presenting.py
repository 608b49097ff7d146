import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessibilityHints, QColor, QStyleHints
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QPushButton, QTextBrowser

from mlexplorer.gui.tools.appearance import preferred_theme
from mlexplorer.gui.widgets.theme import DARK, HIGH_CONTRAST, HIGH_CONTRAST_DARK, LIGHT, THEMES, theme


def test_present_fills_the_screen_and_escape_brings_everything_back(app):
    window, size = app.window, app.window.size()
    app.click("Present")
    assert window.isFullScreen() and theme().text_scale > 1.2 and theme().line_scale > 1.5
    assert not window.sidebar.isVisible() and not window.menuBar().isVisible() and window.transport.play.isVisible()
    app.press("PgDown", 3)
    app.press("PgUp")
    assert app.snapshot.step == 2
    app.click("Controls")
    assert window.sidebar.isVisible() and window.menuBar().isVisible()
    app.press("F9")
    assert not window.sidebar.isVisible()
    app.press("Esc")
    assert (window.isFullScreen(), window.size(), theme()) == (False, size, LIGHT)
    assert window.sidebar.isVisible() and window.transport.reset.isVisible()
    app.press("F5")
    window.showNormal()
    app.settle()
    assert theme() == LIGHT and window.sidebar.isVisible()


def test_a_narrow_pane_keeps_its_whole_title_and_moves_its_tools_below(app):
    app.open("moons", "Logistic regression")
    pane, paint = app.board.panes[0], app.find(QPushButton, "Paint")
    tools = paint.parentWidget()
    for width, is_below in (tools.width() + 60, True), (700, False):
        pane.setFixedWidth(width)
        app.settle()
        assert pane.title.width() >= pane.title.sizeHint().width()
        assert (paint.mapTo(pane, paint.rect().center()).y() > pane.title.geometry().bottom()) == is_below


def test_text_size_is_remembered_apart_from_that_for_presenting(app):
    width = app.window.sidebar.width()
    app.press("Ctrl+=")
    assert app.window.sidebar.width() > width and preferred_theme().text_scale == 1.1
    app.press("F5")
    app.press("Ctrl+-", 2)
    presenting = theme().text_scale
    app.press("Esc")
    assert theme().text_scale == 1.1 != presenting
    app.press("Ctrl+0")
    assert app.window.sidebar.width() == width and preferred_theme() == LIGHT
    app.press("F5")
    assert theme().text_scale == presenting


def test_the_theme_follows_the_system_until_one_is_chosen(app, monkeypatch):
    hints = QApplication.styleHints()
    monkeypatch.setattr(QAccessibilityHints, "contrastPreference", lambda _: Qt.ContrastPreference.HighContrast)
    hints.accessibility().contrastPreferenceChanged.emit(Qt.ContrastPreference.HighContrast)
    assert theme() == HIGH_CONTRAST
    monkeypatch.setattr(QStyleHints, "colorScheme", lambda _: Qt.ColorScheme.Dark)
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert theme() == HIGH_CONTRAST_DARK
    app.command("theme-dark")
    assert app.board.panes[0].grab().toImage().pixelColor(3, 100) == QColor(DARK.card)
    assert preferred_theme() == DARK
    app.command("theme-system")
    assert theme() == preferred_theme() == HIGH_CONTRAST_DARK


def contrast(first, second):
    def luminance(color):
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(color).getRgbF()[:3]]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    return max(luminance(first), luminance(second)) / min(luminance(first), luminance(second))


@pytest.mark.parametrize("look", THEMES, ids=lambda look: look.key)
def test_text_stands_out_in_every_theme(look):
    is_high = look.key.startswith("high")
    for ink, paper in [(look.text, look.card), (look.muted, look.backdrop), (look.on_accent, look.accent)]:
        assert contrast(ink, paper) >= (7 if is_high else 4.5)
    assert not is_high or min(contrast(color, look.card) for color in (*look.classes, *look.pins)) >= 3


def test_help_lists_the_windows_own_shortcuts_and_the_credits(app):
    app.window.add_command("late", "Run", "A &late && <odd> one…", lambda: None, "Ctrl+Alt+L")
    app.press("F1")
    text = app.window.findChild(QDialog, "Keyboard shortcuts").findChild(QTextBrowser).toPlainText()
    assert "A late & <odd> one\nCtrl+Alt+L" in text and "Play or pause\nSpace" in text
    app.command("credits")
    assert "R. A. Fisher" in app.window.findChild(QDialog, "Data credits").findChild(QTextBrowser).toPlainText()
    app.command("about")
    labels = app.window.findChild(QDialog, "About mlexplorer").findChildren(QLabel)
    assert any(label.text().startswith("mlexplorer 0") for label in labels)
    assert any(not label.pixmap().isNull() for label in labels)


def test_no_two_commands_share_a_key(app):
    keys = [key.toString() for action in app.window.commands.values() for key in action.shortcuts()]
    assert sorted(keys) == sorted(set(keys))
