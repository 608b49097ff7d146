"""File menu: its last entry."""

from mlexplorer.gui.window import MainWindow, Tool


class Quitting(Tool):
    rank = 1_000

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        window.menus["File"].addSeparator()
        window.add_command("quit", "File", "&Quit", window.close, "Ctrl+Q")
