import gc
import sys

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings, QStandardPaths

from mlexplorer.core.errors import InputError
from mlexplorer.gui import desktop
from mlexplorer.gui.app import application, first_window
from mlexplorer.gui.widgets.theme import LIGHT, use_theme
from tests.gui.driver import Driver


@pytest.fixture(autouse=True)
def profile(tmp_path, monkeypatch):
    """An empty one for each test, on every system."""
    home = tmp_path / "home"
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda kind: str(home / kind.name))
    registry = str(home / "registry.ini")
    monkeypatch.setattr(desktop, "user_classes", lambda: QSettings(registry, QSettings.Format.IniFormat))
    return home


@pytest.fixture
def app(qtbot, monkeypatch):
    """The real window, as it opens. A test fails if anything unexpected went wrong behind it."""
    application()
    use_theme(LIGHT)
    gc.disable()  # as in the application: a collection on the training thread could free Qt objects there
    window = first_window()
    window.resize(1400, 850)
    window.show()
    window.activateWindow()
    driver = Driver(qtbot, window)
    fail_the_test = sys.excepthook

    def as_in_the_application(kind, error, trace):
        window.session.report(error) if isinstance(error, InputError) else fail_the_test(kind, error, trace)

    monkeypatch.setattr(sys, "excepthook", as_in_the_application)
    try:
        driver.settle()
        yield driver
    finally:
        window.session.stop()
        window.hide()
        window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        gc.enable()
    assert not driver.surprises, driver.surprises[0]
