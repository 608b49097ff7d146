"""Lessons menu: choosing, opening and walking through a lesson."""

from functools import partial
from pathlib import Path

from mlexplorer.gui.file_dialogs import ask_to_open, own_folder
from mlexplorer.gui.lessons.chooser import Chooser
from mlexplorer.gui.lessons.guide import Guide, Walk
from mlexplorer.gui.tools.presenting import Presenting
from mlexplorer.gui.tools.projects import Projects
from mlexplorer.gui.window import MainWindow, Tool
from mlexplorer.workspace.lessons import file
from mlexplorer.workspace.lessons.finished import finished_lessons, mark_finished
from mlexplorer.workspace.lessons.handwritten import bundled
from mlexplorer.workspace.lessons.lesson import Lesson

KINDS = [f"Lessons (*{file.SUFFIX} *{file.HANDWRITTEN})"]


class Lessons(Tool):
    rank = 92

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        guide = self.guide = Guide(window)
        self._record = own_folder() / "finished-lessons.txt"
        window.add_button("Lessons", self._choose, "Learn step by step, with questions and challenges.")
        window.add_command("lessons", "Lessons", "&Choose a lesson…", self._choose, "Ctrl+L")
        window.add_command("open-lesson", "Lessons", "&Open a lesson file…", self._ask)
        window.menus["Lessons"].addSeparator()
        self._while_on = (
            window.add_command("lesson-next", "Lessons", "&Next step", partial(guide.turn, 1)),
            window.add_command("lesson-back", "Lessons", "Step &before", partial(guide.turn, -1)),
            window.add_command("lesson-restart", "Lessons", "&Restart this step", guide.restart),
            window.add_command("lesson-explore", "Lessons", "E&xplore from here, with every control", guide.take_over),
            window.add_command("lesson-leave", "Lessons", "&Leave the lesson", guide.leave),
        )
        for presenting in window.findChildren(Presenting):  # `window.tool` works only once all tools are made
            presenting.pagers.append(self._page)
        guide.moved.connect(self._refresh)
        guide.finished.connect(self._finish)
        self._refresh()

    def opens(self, path: Path) -> bool:
        def loaded(lesson: Lesson) -> None:
            self.guide.start(Walk(lesson))
            self.session.file_used.emit(path)

        if file.is_lesson(path):
            self.session.read(f"Opening {path.name}", partial(file.load, path), loaded)
        return file.is_lesson(path)

    def start(self, name: str) -> None:
        self.guide.start(Walk(bundled(name), name))

    def _choose(self, just_finished: str = "") -> None:
        chooser = Chooser(self.window, finished_lessons(self._record) | {just_finished})
        chooser.chosen.connect(self.start)
        chooser.wants_action.connect(self.window.sidebar.wants_action)
        chooser.open()

    def _ask(self) -> None:
        ask_to_open(self.window, "Open a lesson", self.window.tool(Projects).folder, KINDS, self.opens)

    def _page(self, way: int) -> bool:
        """A clicker never ends the lesson: one press too many must not put the lecturer's own work on the wall."""
        walk = self.guide.walk
        if walk and not walk.is_bare:
            self.guide.turn(way, may_finish=False)
        return bool(walk and not walk.is_bare)

    def _finish(self, walk: Walk) -> None:
        if name := walk.name:
            self.session.jobs.start("", lambda _: mark_finished(self._record, name), lambda _: None)
            self._choose(name)

    def _refresh(self) -> None:
        for action in self._while_on:
            action.setEnabled(self.guide.walk is not None)
