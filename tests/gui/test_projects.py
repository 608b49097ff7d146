"""Saving, opening, recovering and predicting, through the menus and their dialogs."""

import csv
import os
import stat
from contextlib import contextmanager

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from mlexplorer.gui.app import first_window
from mlexplorer.gui.shell.file_dialogs import own_folder
from mlexplorer.gui.shell.flash import Flash
from mlexplorer.gui.shell.predictions_dialog import PredictionsDialog
from mlexplorer.gui.tools.recent import Recent
from mlexplorer.gui.tools.recovery import Recovery
from mlexplorer.workspace.project import load
from tests.gui.driver import Driver


def shown(app, kind):
    return next((dialog for dialog in app.window.findChildren(kind) if dialog.isVisible()), None)


def name_file(app, path):
    dialog = shown(app, QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    settle(app)


def settle(app):
    """Saving passes from the trainer to a job and back. It may end with the window closed."""
    for _ in range(2):
        app.wait_until(lambda: not app.window.isVisible() or app.window.is_settled)
        QApplication.processEvents()


def answer(app, text):
    next(button for button in shown(app, QMessageBox).buttons() if button.text() == text).click()
    settle(app)


def drop(app, path):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path))])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, *keys))
    settle(app)


def saved(app, path):
    app.command("save")
    name_file(app, path)
    return path


@contextmanager
def another_window(app):
    other = Driver(app.qtbot, first_window())
    other.window.show()
    try:
        other.settle()
        yield other
    finally:
        other.session.stop()
        other.window.hide()
        other.window.deleteLater()


def autosaves():
    return list((own_folder() / "recovery").glob("*.mlexp"))


def autosave(app):
    timers = [each.timer for each in app.window.tool(Recovery).autosaves]
    for timer in timers:
        timer.start(0)
    app.wait_until(lambda: all(timer.isActive() and timer.interval() > 0 for timer in timers))


def test_a_project_opens_in_another_window_at_the_same_picture_and_trains_on(app, tmp_path):
    app.press("Right", times=3)
    app.click("Pin run")
    app.press("Right", times=3)
    app.press("Left")
    app.view("curves").log.click()
    line, views = app.view("data").layers.curve.points.copy(), app.board.names
    assert app.window.isWindowModified()
    app.press("Ctrl+S")
    name_file(app, tmp_path / "week 1.2")
    assert not app.window.isWindowModified() and app.window.windowTitle().startswith("week 1.2.mlexp")
    with another_window(app) as other:
        other.open("moons")
        drop(other, tmp_path / "week 1.2.mlexp")
        assert (other.snapshot.step, other.snapshot.frontier, len(other.snapshot.ghosts)) == (5, 6, 1)
        assert other.board.names == views and other.view("curves").choices() == app.view("curves").choices()
        drawn = other.view("data").layers.curve.points
        assert np.polyfit(*drawn.T, 1) == pytest.approx(np.polyfit(*line.T, 1))
        assert not other.window.isWindowModified()
        other.press("Right", times=2)
        assert other.snapshot.step == 7 and other.window.isWindowModified()
        other.command("save")
        settle(other)
    assert load(tmp_path / "week 1.2.mlexp").race.run.step == 7


def test_what_tools_keep_comes_back(app, tmp_path, monkeypatch):
    given = []
    monkeypatch.setattr(Recent, "kept", lambda *_: {"example": [1, "two"]})
    monkeypatch.setattr(Recent, "restore", lambda _, kept: given.append(kept["example"]))
    drop(app, saved(app, tmp_path / "a.mlexp"))
    assert given == [[1, "two"]]


def test_save_does_not_put_other_data_in_a_projects_place(app, tmp_path):
    saved(app, tmp_path / "a.mlexp")
    app.open("moons")
    app.command("save")
    assert shown(app, QFileDialog) and "Moons" in app.window.windowTitle()


def test_a_window_that_has_only_opened_data_closes_without_a_question(app):
    app.open("moons")
    assert not app.window.isWindowModified() and app.window.close()


def test_closing_asks_about_unsaved_work(app, tmp_path):
    app.press("Right")
    app.click("Pin run")
    assert not app.window.close()
    answer(app, "Cancel")
    assert app.window.isVisible() and not app.window.close()
    answer(app, "Save")
    name_file(app, tmp_path / "a.mlexp")
    app.wait_until(app.window.isHidden)
    assert load(tmp_path / "a.mlexp").race.run.step == 1


def test_closing_waits_for_a_save_under_way(app, tmp_path):
    path = saved(app, tmp_path / "a.mlexp")
    app.press("Right")
    app.window.commands["save"].trigger()
    assert not app.window.close() and not shown(app, QMessageBox)
    app.wait_until(app.window.isHidden)
    assert load(path).race.run.step == 1


def test_a_failed_save_keeps_the_window_open_and_offers_another_place(app, tmp_path):
    (tmp_path / "stick").mkdir()
    saved(app, tmp_path / "stick" / "a.mlexp").unlink()
    (tmp_path / "stick").rmdir()
    app.press("Right")
    app.window.close()
    answer(app, "Save")
    assert "folder does not exist" in app.window.banner.text.text() and app.window.isWindowModified()
    app.click("Save elsewhere…")
    name_file(app, tmp_path / "b.mlexp")
    assert app.window.isVisible() and not app.window.isWindowModified() and not app.window.banner.isVisible()


def test_opening_asks_first_but_a_damaged_file_costs_nothing(app, tmp_path):
    path = saved(app, tmp_path / "a.mlexp")
    (tmp_path / "cut.mlexp").write_bytes(path.read_bytes()[:500])
    app.press("Right", times=2)
    drop(app, tmp_path / "cut.mlexp")
    assert "'cut.mlexp' is damaged" in app.window.banner.text.text() and not shown(app, QMessageBox)
    drop(app, path)
    assert app.snapshot.step == 2
    answer(app, "Don't save")
    assert app.snapshot.step == 0


def test_recent_files_list_projects_and_data_and_open_them(app, tmp_path):
    saved(app, tmp_path / "R&D.mlexp")
    (tmp_path / "b.csv").write_text("x,y\n" + "".join(f"{x % 7},{x}\n" for x in range(20)))
    app.open(tmp_path / "b.csv")
    menu = app.window.tool(Recent).menu
    menu.aboutToShow.emit()
    assert [action.text() for action in menu.actions()][:2] == ["b.csv", "R&&D.mlexp"]
    menu.actions()[1].trigger()
    settle(app)
    assert "wingspan" in app.session.dataset.names


def test_unsaved_work_is_offered_back_only_once_its_window_is_gone(app, tmp_path):
    autosave_folder = own_folder() / "recovery"
    with another_window(app) as first:
        first.press("Right", times=4)
        first.click("Pin run")
        autosave(first)
        if os.name != "nt":
            assert [stat.S_IMODE(path.stat().st_mode) for path in (autosave_folder, *autosaves())] == [0o700, 0o600]
        with another_window(app) as second:
            assert not second.window.banner.isVisible()
    with another_window(app) as third, another_window(app) as fourth:
        assert not fourth.window.banner.isVisible(), "the third is offering it"
        third.open("moons")
        third.click("Recover")
        settle(third)
        assert third.snapshot.step == 4 and third.window.isWindowModified() and len(autosaves()) == 1
        saved(third, tmp_path / "a.mlexp")
        assert not autosaves()


def test_work_that_was_given_up_is_not_offered_back(app):
    app.click("Pin run")
    autosave(app)
    assert autosaves()
    app.window.close()
    answer(app, "Don't save")
    assert app.window.isHidden() and not autosaves()


def test_predicting_on_a_file_shows_and_saves_the_answers(app, tmp_path):
    app.play_to_end()
    slope, intercept = np.polyfit(*app.view("data").layers.curve.points.T, 1)
    (tmp_path / "new.csv").write_text("name,Height\n=Ann,70\nBo,\nCy,80\n")
    app.command("predict")
    name_file(app, tmp_path / "new.csv")
    dialog = shown(app, PredictionsDialog)
    assert float(dialog.rows.model().index(0, 0).data()) == pytest.approx(70 * slope + intercept, abs=0.01)
    assert "Filled 1 missing value of 'height'" in dialog.notes.text()
    dialog.save.click()
    name_file(app, tmp_path / "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert rows[0]["name"] == "'=Ann" and float(rows[2]["prediction"]) == pytest.approx(80 * slope + intercept)


@pytest.mark.parametrize(("command", "column", "rows"), [("curves-csv", "step", 3), ("predictions-csv", "part", 120)])
def test_curves_and_predictions_export_as_csv(app, tmp_path, command, column, rows):
    app.press("Right", times=2)
    app.command(command)
    name_file(app, tmp_path / "out")
    table = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert len(table) == rows and column in table[0] and "Saved 'out.csv'" in app.window.findChild(Flash).text()


def test_a_world_offers_no_predictions(app):
    app.open("grid-4x3")
    assert not app.window.commands["predict"].isEnabled()


def test_space_plays_after_opening_a_file_although_a_field_had_the_keyboard(app, tmp_path):
    path, field = saved(app, tmp_path / "a.mlexp"), app.find(QLineEdit, "Learning rate")
    field.setFocus()
    app.command("open")
    name_file(app, path)
    assert app.window.focusWidget() is not field
    app.press("Space")
    assert app.session.frame.playing


def test_saving_takes_a_value_that_is_typed_but_not_entered(app, tmp_path):
    path, field = saved(app, tmp_path / "typed.mlexp"), app.find(QLineEdit, "Learning rate")
    app.window.activateWindow()
    app.wait_until(app.window.isActiveWindow)
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "0.3")
    app.command("save")
    settle(app)
    assert load(path).race.run.stage.learner.learning_rate == 0.3
