"""Check an installed mlexplorer: its window opens, and trains. Run it from outside the checkout."""

import math
import sys
from pathlib import Path

from PySide6.QtCore import QTimer

import mlexplorer
from mlexplorer.gui.app import application, first_window, share_the_process

_PATIENCE_MS = 120_000


def main() -> int:
    if Path(__file__).resolve().parent.parent == Path(mlexplorer.__file__).resolve().parent.parent:
        sys.exit("This is the checkout, not an installed copy.")
    app = application()
    window = first_window()
    share_the_process(app)
    session = window.session

    def look() -> None:
        outcome = session.snapshot.outcome
        if outcome and window.board.is_settled:
            print(window.transport.status.text())
            app.exit(0 if outcome.status == "converged" else 1)

    session.framed.connect(look)
    session.noticed.connect(lambda _: app.exit(1))
    QTimer.singleShot(_PATIENCE_MS, lambda: app.exit(1))
    window.show()
    window.transport.set_speed(math.inf)
    session.play()
    try:
        return app.exec()
    finally:
        session.stop()


if __name__ == "__main__":
    sys.exit(main())
