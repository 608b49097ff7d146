"""From the command to the first paint, beside a bare pyqtgraph window."""

import os
import subprocess
import sys
import tempfile

from benchmarks.common import report, side_by_side

# It waits for the program to import Qt: doing that first would slow every import after it.
_EXIT_AFTER_FIRST_PAINT = """
import os, sys

def watch_windows(core, widgets):
    class Watcher(core.QObject):
        def eventFilter(self, watched, event):
            if event.type() == core.QEvent.Type.Paint:
                core.QTimer.singleShot(0, lambda: os._exit(0))
            return False

    watcher, show = Watcher(), widgets.QWidget.show

    def show_and_watch(widget):
        if widget.isWindow():
            for each in widget, *widget.children():
                each.installEventFilter(watcher)
        show(widget)

    widgets.QWidget.show = show_and_watch

class AtEachImport:
    is_waiting = True

    def find_spec(self, *_):
        if self.is_waiting and hasattr(sys.modules.get("PySide6.QtWidgets"), "QWidget"):
            self.is_waiting = False
            watch_windows(sys.modules["PySide6.QtCore"], sys.modules["PySide6.QtWidgets"])

sys.meta_path.insert(0, AtEachImport())
"""
_BARE = """
import pyqtgraph as pg
app, window = pg.mkQApp(), pg.PlotWidget()
window.resize(1600, 900)
window.plot([1, 3, 2])
window.show()
app.exec()
"""
_OURS = "from mlexplorer.cli import main; main([])"


def launch(code):
    environment = os.environ | {"XDG_DATA_HOME": tempfile.mkdtemp(dir=home), "XDG_CONFIG_HOME": home}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy has its bytecode
    environment["PYTHONPYCACHEPREFIX"] = home
    return lambda: subprocess.run(
        [sys.executable, "-c", _EXIT_AFTER_FIRST_PAINT + code], check=True, env=environment, timeout=60
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        ours, bare = side_by_side(launch(_OURS), launch(_BARE), rounds=7)
    report(
        "Start to first paint",
        f"{ours / bare:.1f} times ({ours:.2f} against {bare:.2f} s)",
        "at most 2 times",
        ours <= 2 * bare,
    )
