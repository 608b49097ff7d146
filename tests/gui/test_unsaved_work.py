"""Nothing of the user's is lost without their say, and they are not asked about what is not theirs."""

import os
import signal
import subprocess
import sys

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from mlexplorer.data.edits import PointEdit
from mlexplorer.gui.tools.importing import Importing
from mlexplorer.gui.tools.projects import Projects
from mlexplorer.workspace.project import load
from tests.gui.test_projects import another_window, answer, autosave, autosaves, drop, name_file, saved, settle, shown

NETWORK = "Neural network"


def table(path, slope=2):
    path.parent.mkdir(exist_ok=True)
    path.write_text("x,y\n" + "".join(f"{x % 17},{slope * (x % 17) + x / 50}\n" for x in range(40)))
    return path


def accept_the_preview(app):
    app.click("Open", app.window.tool(Importing).dialog)


def train_a_network(app, data="moons"):
    app.open(data, NETWORK)
    app.session.ask(lambda race: race.run.reach(1_500, 1_500) or race.run.reach(1_500, 1_500))
    app.settle()
    assert app.snapshot.frontier > 1_200
    return app.snapshot


def questions():
    return [box.text() for box in QApplication.topLevelWidgets() if isinstance(box, QMessageBox) and box.isVisible()]


def test_playing_with_the_built_in_examples_is_nothing_to_save(app):
    app.play_to_end()
    app.open("moons", "Decision tree")
    app.press("Right", 3)
    app.open("cliff")
    assert not app.window.isWindowModified() and app.window.close()


@pytest.mark.parametrize("deed", ["own data", "edit", "pin", "long training"])
def test_what_is_the_users_is_asked_about_once(app, tmp_path, deed):
    if deed == "own data":
        app.open(table(tmp_path / "a.csv"))
        assert not app.window.isWindowModified()
        app.press("Right")
    elif deed == "edit":
        app.session.edit_points([PointEdit(row=0, cells=(("height", 70.0),))], "point")
        app.settle()
    else:
        app.click("Pin run") if deed == "pin" else train_a_network(app)
    assert not app.window.close() and not app.window.close() and len(questions()) == 1
    answer(app, "Don't save")
    assert app.window.isHidden()


@pytest.mark.parametrize("way", ["file", "paste"])
def test_save_keeps_other_data_of_the_same_name_out_of_the_project(app, tmp_path, way):
    def bring(year):
        path = table(tmp_path / year / "data.csv", slope=int(year))
        if way == "file":
            drop(app, path)
        else:
            QGuiApplication.clipboard().setText(path.read_text())
            app.command("paste")
        accept_the_preview(app)

    bring("2025")
    before = saved(app, tmp_path / "data.mlexp").read_bytes()
    bring("2026")
    app.command("save")
    assert (tmp_path / "data.mlexp").read_bytes() == before
    shown(app, QFileDialog).reject()
    app.command("undo")
    assert app.window.tool(Projects).path == tmp_path / "data.mlexp"


def test_saving_over_a_file_that_changed_on_disk_asks(app, tmp_path):
    path = saved(app, tmp_path / "a.mlexp")
    with another_window(app) as other:
        drop(other, path)
        other.press("Right", 5)
        other.command("save")
        settle(other)
    app.press("Right")
    app.command("save")
    assert "changed on disk" in questions()[0] and load(path).race.run.step == 5
    answer(app, "Replace")
    app.press("Right")
    app.window.commands["save"].trigger()
    app.command("save")
    settle(app)
    assert not questions() and load(path).race.run.step == 2


def test_a_network_left_for_other_data_is_autosaved_and_asked_about(app, tmp_path):
    network = train_a_network(app)
    autosave(app)
    app.open("xor")
    autosave(app)
    assert not questions() and [load(path).race.run.frontier for path in autosaves()] == [network.frontier]
    assert not app.window.close() and "Neural network on 'Moons" in questions()[0]
    answer(app, "Save")
    name_file(app, tmp_path / "a.mlexp")
    app.wait_until(app.window.isHidden)
    assert load(tmp_path / "a.mlexp").race.snapshot().scores == network.scores and not autosaves()


def test_earlier_work_comes_back_from_the_menu_or_by_undo(app):
    network, earlier = train_a_network(app), app.window.tool(Projects).earlier
    app.open("xor")
    earlier.menu.actions()[0].trigger()
    settle(app)
    assert app.snapshot.scores == network.scores and app.window.isWindowModified()
    assert not earlier and len(autosaves()) == 1
    app.open("xor")
    assert earlier
    app.command("undo")
    assert not earlier and app.snapshot.scores == network.scores and app.window.isWindowModified()


def test_several_works_are_given_up_with_one_answer(app):
    for data in "moons", "xor", "rings":
        app.open(data)
        app.click("Pin run")
    app.window.close()
    assert "Also unsaved" in questions()[0]
    answer(app, "Don't save any")
    assert app.window.isHidden() and not autosaves()


def test_pins_on_another_target_are_set_aside_with_a_word_and_never_dropped(app, tmp_path):
    app.open("iris")
    for target in "sepal length", "sepal width", "petal length":
        for _ in range(3):
            app.click("Pin run")
        app.choose("Predict", target)
        assert "pinned runs are set aside until you predict 'species'" in app.window.banner.text.text()
    assert len(load(saved(app, tmp_path / "a.mlexp")).race.pins) == 9
    app.choose("Predict", "species")
    assert len(app.snapshot.ghosts) == 3


def test_a_project_reads_its_file_again_with_the_saved_settings(app, tmp_path):
    drop(app, table(tmp_path / "a.csv"))
    app.type("Missing markers", "16", app.window.tool(Importing).dialog)  # Enter opens it
    drop(app, saved(app, tmp_path / "a.mlexp"))
    app.command("import settings")
    name_file(app, table(tmp_path / "next" / "a.csv"))
    accept_the_preview(app)
    assert app.session.experiment.data.options.missing_markers == ("16",) and app.session.dataset.column("x").gaps == 2


TERMINATED = """
import os, signal
from PySide6.QtCore import QTimer
from mlexplorer.gui import app

def begin(window, begin=app.MainWindow.begin):
    begin(window)
    window.session.ask(lambda race: (race.advance(4), race.pin()))
    window.session.framed.connect(lambda: window.session.snapshot.ghosts and QTimer.singleShot(0, end))

def end():
    os.kill(os.getpid(), signal.SIGTERM)

app.MainWindow.begin = begin
raise SystemExit(app.run(None))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="signals, and a data folder that can be moved")
def test_a_termination_signal_writes_a_last_autosave(tmp_path):
    folders = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    done = subprocess.run([sys.executable, "-c", TERMINATED], env=os.environ | folders, timeout=120)
    (path,) = tmp_path.rglob("*.mlexp")
    assert (done.returncode, load(path).race.run.step) == (128 + signal.SIGTERM, 4)
