"""View menu: the source of the running learner."""

from mlexplorer.gui.code_viewer import CodeViewer
from mlexplorer.gui.window import MainWindow, Tool


class ShowCode(Tool):
    rank = 95

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        window.menus["View"].addSeparator()
        window.add_command("show-code", "View", "Show the c&ode", self._show, "Ctrl+U")

    def _show(self) -> None:
        viewer = next((each for each in self.window.findChildren(CodeViewer) if each.isVisible()), None)
        viewer = viewer or CodeViewer(self.window)
        viewer.show()
        viewer.raise_()
        viewer.activateWindow()
