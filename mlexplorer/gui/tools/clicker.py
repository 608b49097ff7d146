"""Run menu: the two keys that a clicker sends. They turn the steps of a lesson, or else step the run."""

from functools import partial

from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.tools.lessons import Lessons


class Clicker(Tool):
    rank = 91

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        window.menus["Run"].addSeparator()
        window.add_command("page-down", "Run", "Clicker: &forward", partial(self._page, 1), "PgDown")
        window.add_command("page-up", "Run", "Clicker: bac&k", partial(self._page, -1), "PgUp")

    def _page(self, way: int) -> None:
        """It never ends a lesson: one press too many must not put the lecturer's own work on the wall."""
        lessons = self.window.tool(Lessons)
        if lessons.walk and not lessons.walk.is_bare:
            lessons.guide.turn(way, may_finish=False)
        elif way > 0:
            self.session.step_forward()
        else:
            self.session.step_back()
