"""What Windows, macOS and the Linux desktop each need of the program."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QMessageBox

import mlexplorer
from mlexplorer.cli import main
from mlexplorer.gui import desktop
from mlexplorer.gui.lessons.prose import Prose
from mlexplorer.gui.shell.file_dialogs import own_folder
from mlexplorer.gui.widgets.keys import native_keys

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's own tools")


def output_of(code, *arguments, **variables):
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments], capture_output=True, text=True, env=os.environ | variables
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


THREADS = """
import os, sys
from mlexplorer.cli import window

def before_numpy(event, arguments):
    if event == "import" and arguments[0] == "numpy" and os.environ["VECLIB_MAXIMUM_THREADS"] != "1":
        os._exit(1)

def count():
    import scipy.linalg, threadpoolctl
    print({library["num_threads"] for library in threadpoolctl.threadpool_info()} - {1})
    sys.exit()

sys.addaudithook(before_numpy)
window.load_qt = count
window.open_window(None)
"""


def test_every_blas_has_one_thread_whenever_it_loads():
    assert output_of(THREADS, OPENBLAS_NUM_THREADS="2", VECLIB_MAXIMUM_THREADS="2") == "set()"


SMALL_STACKS = """
import ctypes, queue
from mlexplorer.gui.app import application, first_window

libc, attributes = ctypes.CDLL(None), ctypes.create_string_buffer(256)
libc.pthread_attr_init(attributes)
libc.pthread_attr_setstacksize(attributes, ctypes.c_size_t(2**19))
assert libc.pthread_setattr_default_np(attributes) == 0

def measure(_):
    libc.pthread_self.restype, size = ctypes.c_void_p, ctypes.c_size_t()
    libc.pthread_getattr_np(ctypes.c_void_p(libc.pthread_self()), attributes)
    libc.pthread_attr_getstacksize(attributes, ctypes.byref(size))
    sizes.put(size.value)

app, window, sizes = application(), first_window(), queue.Queue()
window.session.trainer.send(measure)
window.session.jobs.start("", measure, id)
print(min(sizes.get(), sizes.get()))
window.session.stop()
"""


@on_linux
def test_training_and_jobs_have_a_large_stack_where_threads_get_a_small_one():
    assert int(output_of(SMALL_STACKS)) >= 8 * 2**20


DOUBLE_CLICK = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from mlexplorer.gui import app

def click():
    qt.sendEvent(qt, QFileOpenEvent(sys.argv[1]))

def begin(window, begin=app.MainWindow.begin):
    click() if sys.argv[2] == "early" else QTimer.singleShot(500, click)
    begin(window)
    window.session.file_used.connect(lambda path: (print(path.name), qt.exit()))

qt, app.MainWindow.begin = app.application(), begin
QTimer.singleShot(120_000, lambda: qt.exit(1))
sys.exit(app.run(None))
"""


@pytest.mark.parametrize("moment", ["early", "late"])
def test_a_file_that_macos_names_in_an_event_is_opened(tmp_path, moment):
    mlexplorer.train("iris", model="tree").save(path := tmp_path / "week 1.mlexp")
    assert output_of(DOUBLE_CLICK, str(path), moment) == "week 1.mlexp"


def test_a_mac_reads_the_command_key(monkeypatch, qtbot):
    text = "Ctrl+Z, Ctrl+Shift+S, or Ctrl + to enlarge"
    monkeypatch.setattr(sys, "platform", "win32")
    assert native_keys(text) == text
    monkeypatch.setattr(sys, "platform", "darwin")
    assert Prose(text).set_at(400).document.toPlainText() == "⌘Z, ⇧⌘S, or ⌘ + to enlarge"


def test_the_tests_keep_out_of_the_users_profile(app, tmp_path):
    assert own_folder().is_relative_to(tmp_path)
    of_a_child = output_of("import mlexplorer.gui.app, mlexplorer.gui.shell.file_dialogs as f; print(f.own_folder())")
    assert Path(of_a_child) == Path(os.environ["XDG_DATA_HOME"], "AppLocalDataLocation")


def test_a_command_runs_without_a_console(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert main(["train", "iris", "--model", "tree"]) == 0
    sys.stderr.write("as a download's warning would")


@pytest.fixture
def program(tmp_path, monkeypatch):
    """A bundle's, with a name that needs quoting. It prints the file that it is given."""
    path = tmp_path / "my $5 `programs`" / "mlexplorer"
    path.parent.mkdir()
    path.write_text('#!/bin/sh\necho "$1"\n')
    path.chmod(0o755)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(path))
    return path


@on_linux
def test_the_menu_adds_a_desktop_entry_and_the_command_removes_it(app, profile, program):
    app.command("desktop")
    app.click("Add", app.window.findChild(QMessageBox))
    entry = (profile / "GenericDataLocation/applications/mlexplorer.desktop").read_text()
    assert r'my \\$5 \\`programs\\`/mlexplorer" %f' in entry
    assert main(["desktop", "--remove"]) == 0
    assert not list((profile / "GenericDataLocation").rglob("*mlexplorer*"))


@pytest.mark.skipif(
    not all(map(shutil.which, ["gio", "update-mime-database", "update-desktop-database"])), reason="no desktop tools"
)
@pytest.mark.parametrize("suffix", desktop.FILE_KINDS)
def test_a_linux_desktop_hands_the_file_to_the_program(tmp_path, profile, program, suffix):
    assert main(["desktop"]) == 0
    mlexplorer.train("iris", model="tree").save(tmp_path / "zip.mlexp")
    path = (tmp_path / "zip.mlexp").rename(tmp_path / f"week 1{suffix}")
    variables = {"XDG_DATA_HOME": str(profile / "GenericDataLocation"), "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
    done = subprocess.run(["gio", "open", path], capture_output=True, text=True, env=os.environ | variables)
    assert done.stdout == f"{path}\n", done.stderr


def test_windows_gets_a_shortcut_and_commands_and_another_programs_claim_is_left(profile, program):
    classes = desktop.user_classes()
    desktop.Windows(classes).add(program)
    assert (profile / "ApplicationsLocation/mlexplorer.lnk").exists()
    for suffix in desktop.FILE_KINDS:
        kind = classes.value(f"{suffix}/Default")
        assert classes.value(f"{kind}/shell/open/command/Default") == f'"{program}" "%1"'
        assert Path(classes.value(f"{kind}/DefaultIcon/Default")).is_file()
    classes.setValue(".mllesson/Default", "another")
    desktop.Windows(classes).remove()
    assert classes.allKeys() == [".mllesson/Default"] and not list(profile.rglob("*.lnk"))
