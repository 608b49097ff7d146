"""Python runs this in each process that a test starts. It keeps a window there out of the user's own profile,
which Windows and macOS offer no variable to move."""

import os
import sys


def _before_the_window(event, arguments):
    if event == "import" and arguments[0] == "mlexplorer.gui.shell.window":
        from PySide6.QtCore import QStandardPaths

        QStandardPaths.writableLocation = lambda kind: f"{os.environ['XDG_DATA_HOME']}/{kind.name}"


sys.addaudithook(_before_the_window)
