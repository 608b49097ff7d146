"""Lessons menu: grading a folder of answers."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mlexplorer.core.progress import Progress
from mlexplorer.gui.shell.dialogs import ACCEPT, ask
from mlexplorer.gui.shell.file_dialogs import ask_to_open
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.tools.lessons import Lessons
from mlexplorer.gui.tools.projects import Projects
from mlexplorer.gui.widgets.basic import discard

if TYPE_CHECKING:
    from mlexplorer.gui.grading.window import GradingWindow
    from mlexplorer.workspace.lessons.lesson import Lesson


class Grading(Tool):
    rank = 94

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.sheet: GradingWindow | None = None
        self._button = window.add_button("Grades", self._bring_forward, "Bring back the grade sheet.")
        self._button.hide()
        window.menus["Lessons"].addSeparator()
        window.add_command("grade", "Lessons", "&Grade a folder of answers…", self._ask_for_folder)
        self.session.stopped.connect(self._put_away)

    def open(self, lesson: "Lesson", folder: Path) -> None:
        from mlexplorer.gui.grading.window import GradingWindow

        self._put_away()
        self.sheet = GradingWindow(self.window.tool(Lessons).guide, lesson, folder)
        self.sheet.closed.connect(self._button.hide)
        self._button.show()
        self._bring_forward()

    def _ask_for_folder(self) -> None:
        ask_to_open(
            self.window, "The folder of the students' files", self.window.tool(Projects).folder, None, self._look_in
        )

    def _look_in(self, folder: Path) -> None:
        """A bundled lesson is known by its answers. Any other must be asked for."""
        from mlexplorer.workspace.homework.grading import lesson_answered_in

        def found(answered: "Lesson | str") -> None:
            if isinstance(answered, str):
                choose = partial(
                    self.window.tool(Lessons).ask_for_file, "Your copy, with the answers", partial(self._load, folder)
                )
                question = (
                    f"These files answer '{answered}'. Grading needs your own copy of it, which holds the answers."
                )
                ask(self.window, "Grade", question, ("Open it…", ACCEPT, "Choose its file.", choose))
            else:
                self.open(answered, folder)

        self.session.jobs.start("Looking at the files", partial(lesson_answered_in, folder), found)

    def _load(self, folder: Path, path: Path) -> None:
        from mlexplorer.workspace.homework.grading import require_gradable
        from mlexplorer.workspace.lessons import file

        def load(progress: Progress) -> "Lesson":
            require_gradable(lesson := file.load(path, progress))
            return lesson

        self.session.jobs.start(f"Opening {path.name}", load, lambda lesson: self.open(lesson, folder))

    def _bring_forward(self) -> None:
        if self.sheet:
            self.sheet.showNormal()
            self.sheet.raise_()
            self.sheet.activateWindow()

    def _put_away(self) -> None:
        if self.sheet:
            self.sheet.close()
            discard(self.sheet)
            self.sheet = None
