"""Help menu: listing the program with the others on this computer. A Mac does that by itself."""

import sys
from functools import partial

from mlexplorer.gui.shell.dialogs import ACCEPT, DESTROY, ask
from mlexplorer.gui.shell.window import MainWindow, Tool


class Installing(Tool):
    rank = 901

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        if sys.platform != "darwin":
            window.add_command("desktop", "Help", "Add to my &programs…", self._ask)

    def _ask(self) -> None:
        ask(
            self.window,
            "Add to my programs",
            "List mlexplorer with your programs, and open projects and lessons by a double click?",
            ("Add", ACCEPT, "For you alone. Do it again if you move the program.", partial(self._change, True)),
            ("Remove", DESTROY, "Take it off the list. Your files stay.", partial(self._change, False)),
        )

    def _change(self, is_wanted: bool) -> None:
        from mlexplorer.gui import desktop

        self.window.flash(desktop.add() if is_wanted else desktop.remove())
