"""From the command to the first paint, and to the whole first picture, beside a bare pyqtgraph window."""

import os
import subprocess
import sys
import tempfile

from benchmarks.common import report, side_by_side

# It waits for the program to import Qt: doing that first would slow every import after it.
_STOPWATCH = """
import os, signal, sys

signal.alarm(60)

def watch_windows(core, widgets):
    class Watcher(core.QObject):
        def eventFilter(self, window, event):
            if event.type() == core.QEvent.Type.Expose and window.isExposed() and sys.argv[1] == "painted":
                window.event(event)  # paints it, and puts it on the screen
                os._exit(0)
            return False

    watcher, timer, show = Watcher(), core.QTimer(interval=2), widgets.QWidget.show

    def show_and_watch(widget):
        show(widget)
        if widget.isWindow():
            widget.windowHandle().installEventFilter(watcher)
            timer.timeout.connect(lambda: getattr(widget, "is_settled", False) and os._exit(0))
            timer.start()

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


def launch(code, until):
    environment = os.environ | {"XDG_DATA_HOME": tempfile.mkdtemp(dir=home), "XDG_CONFIG_HOME": home}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy has its bytecode
    environment["PYTHONPYCACHEPREFIX"] = home
    # With a timeout, `run` would look for the end of the process only every 50 ms.
    return lambda: subprocess.run([sys.executable, "-c", _STOPWATCH + code, until], check=True, env=environment)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        launches = launch(_OURS, "painted"), launch(_OURS, "settled"), launch(_BARE, "painted")
        painted, settled, bare = side_by_side(*launches, rounds=7)
    measured = (
        f"{painted / bare:.1f} times ({painted:.2f} against {bare:.2f} s); all four views drawn at {settled:.2f} s"
    )
    report("Start to first paint", measured, "at most 2 times", painted <= 2 * bare)
