"""The places where a new student would be lost, without the manual."""

from types import SimpleNamespace

import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtWidgets import QPushButton

from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.runtime.notice import Notice
from mlexplorer.gui.tools.appearance import preferred_theme
from mlexplorer.gui.widgets.theme import theme


def test_a_click_on_a_pin_opens_it_where_it_stands_and_undo_comes_back(app):
    app.press("Right", times=6)
    pinned = app.snapshot
    app.click("Pin run")
    app.choose("Model", "Decision tree")
    app.click(f"Open {app.snapshot.ghosts[0].name}")
    assert (app.snapshot.experiment, app.snapshot.step) == (pinned.experiment, 6)
    assert app.snapshot.scores == pinned.scores
    app.command("undo")
    assert app.snapshot.learner.name == "tree"


def test_pin_run_stays_where_it_is_when_race_goes(app):
    pin, race = (app.find(QPushButton, name) for name in ("Pin run", "Race"))
    place = pin.mapTo(app.window, pin.rect().center())
    app.choose("Model", "Decision tree")
    assert not race.isVisible()
    assert pin.mapTo(app.window, pin.rect().center()) == place


def test_the_scores_lead_to_the_test_score_and_the_roc(app):
    app.open("moons")
    for button, view in ("Test score", "test-score"), ("ROC", "roc"):
        app.view("scores")
        app.click(button)
        assert view in app.board.names


def test_a_banner_has_the_color_of_trouble_or_of_news(app):
    for is_trouble, color in (True, theme().trouble_wash), (False, theme().accent_wash), (True, theme().trouble_wash):
        app.session.noticed.emit(Notice("Something", is_trouble=is_trouble))
        app.settle()
        picture = app.window.banner.grab().toImage()
        assert picture.pixelColor(picture.width() // 2, 4) == QColor(color)


def test_a_screen_reader_is_told_of_plots_worksheets_and_banners(app):
    app.open("moons", "k nearest neighbors")
    app.play_to_end()
    scores, curves = app.view("scores"), app.view("curves")
    plot, accuracy = curves.findChild(Plot), f"{app.snapshot.scores['validation']['accuracy']:.1%}".replace(".0%", "%")
    app.wait_until(lambda: f"validation {accuracy}" in plot.accessibleDescription())
    assert "Up: accuracy, from" in plot.accessibleDescription()
    app.wait_until(lambda: accuracy in scores.sheet.accessibleDescription())
    assert scores.sheet.accessibleDescription() in scores.parent().title.accessibleDescription()
    app.choose("Model", "SARSA")
    assert app.window.banner.accessibleName() == app.window.banner.notice.text


@pytest.mark.parametrize(
    ("pixels", "scaling", "size"),
    [((1920, 1080), 2, 0.8), ((1366, 768), 2, 0.5), ((3840, 2160), 2, 1), ((1024, 768), 1, 1)],
)
def test_the_window_fits_a_small_screen_that_is_scaled_up(app, monkeypatch, pixels, scaling, size):
    room = QSize(*pixels) / scaling
    screen = SimpleNamespace(size=lambda: room, devicePixelRatio=lambda: scaling)
    with monkeypatch.context() as patch:
        patch.setattr(QGuiApplication, "primaryScreen", lambda: screen)
        chosen = preferred_theme()
    app.window.set_theme(chosen)
    app.settle()
    assert chosen.text_scale == size
    assert app.window.transport.minimumSizeHint().width() < room.width()
