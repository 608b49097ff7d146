"""An error that nobody expected, on either thread, must cost the user nothing."""

import sys

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QComboBox, QFileDialog, QLineEdit, QSlider

from mlexplorer.gui.app import reporting_to
from mlexplorer.gui.tools.projects import Projects
from mlexplorer.gui.views.descent.loop import LoopView
from mlexplorer.learners.supervised.linear.defaults import Line, LinearRegression
from mlexplorer.workspace.project import load


def raised_in_c(*arguments):
    """The kind of exception that PySide cannot take from an override unguarded."""
    arguments[-1].setOpacity(np.bool_(True), "one too many")


@pytest.mark.parametrize(
    ("owner", "method"),
    [(LoopView, "paint"), (Line, "this_step"), (LinearRegression, "advance")],
    ids=lambda x: str(x)[-12:],
)
def test_it_shows_a_banner_with_details_and_the_work_can_be_saved(app, monkeypatch, tmp_path, owner, method):
    app.press("Right", times=3)
    app.view("loop")
    banner = app.window.banner
    with monkeypatch.context() as patch:
        patch.setattr(sys, "excepthook", reporting_to(app.session))
        patch.setattr(owner, method, raised_in_c)
        app.session.step_forward()
        app.qtbot.waitUntil(lambda: "Copy details" in banner.buttons, timeout=60_000)
        app.qtbot.wait(100)
    app.qtbot.wait(100)
    app.surprises.clear()
    banner.buttons["Copy details"].click()
    assert "raised_in_c" in QGuiApplication.clipboard().text()
    assert "Traceback" not in banner.text.text()
    app.command("save")
    app.window.findChild(QFileDialog).fileSelected.emit(str(tmp_path / "kept.mlexp"))
    app.wait_until(lambda: app.window.tool(Projects).path)
    assert load(tmp_path / "kept.mlexp").race.run.step in (3, 4)


@pytest.mark.parametrize("data", ["wingspan", "penguins", "digits", "reviews", "maze"])
def test_every_control_has_a_name_and_is_reached_by_tab(app, data):
    app.open(data)
    kinds = QAbstractButton, QComboBox, QLineEdit, QSlider
    controls = [w for kind in kinds for w in app.window.centralWidget().findChildren(kind) if w.isVisible()]
    own = [widget for widget in controls if not isinstance(widget.parent(), QLineEdit)]
    assert len(own) > 20
    assert not [w for w in own if not w.accessibleName() or not w.focusPolicy() & w.focusPolicy().TabFocus]
