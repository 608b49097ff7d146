"""From the command to the first paint, beside a bare pyqtgraph window."""

import os
import subprocess
import sys
import tempfile

from benchmarks.common import report, side_by_side

_EXIT_AFTER_FIRST_PAINT = """
import os
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

class Watcher(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: os._exit(0))
        return False

watcher, show = Watcher(), QWidget.show

def show_and_watch(widget):
    if widget.isWindow():
        widget.installEventFilter(watcher)
        for child in widget.children():
            child.installEventFilter(watcher)
    show(widget)

QWidget.show = show_and_watch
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
