"""Check an installed mlexplorer: its window opens, trains and shows a lesson. Run it from outside the checkout."""

import math
import sys
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

import mlexplorer
from mlexplorer.engine import own_code
from mlexplorer.engine.setups import with_learner
from mlexplorer.gui.app import application, first_window, share_the_process
from mlexplorer.gui.shell.window import MainWindow
from mlexplorer.gui.tools.lessons import Lessons

_PATIENCE = 120


def expect(window: MainWindow, what: str, condition: Callable[[], object]) -> None:
    deadline, loop = time.monotonic() + _PATIENCE, QEventLoop()
    while not (condition() and window.is_settled):
        if time.monotonic() > deadline or (window.banner.notice and window.banner.notice.is_trouble):
            sys.exit(f"Failed: {what}. {window.banner.notice}")
        QTimer.singleShot(50, loop.quit)
        loop.exec()
    print(f"ok: {what}")


def main() -> None:
    if Path(__file__).resolve().parent.parent == Path(mlexplorer.__file__).resolve().parent.parent:
        sys.exit("This is the checkout, not an installed copy.")
    app, window = application(), first_window()
    share_the_process(app)
    session, lessons = window.session, window.tool(Lessons)
    try:
        window.show()
        expect(window, "the window opens, drawn", lambda: all(pane.drawn for pane in window.board.panes))
        window.transport.set_speed(math.inf)
        session.play()
        expect(window, "it trains", lambda: "converged" in window.transport.status.text())
        lessons.start("07-softmax-on-images")
        expect(window, "a lesson opens on its data", lambda: session.snapshot.table.features.space.image_shape)
        own = own_code.run_source("mine.py", own_code.template("classifier"))()
        session.apply(with_learner(session.experiment, own), "a template")
        expect(window, "a learner of one's own runs", lambda: session.snapshot.learner == own)
    finally:
        session.stop()


if __name__ == "__main__":
    main()
