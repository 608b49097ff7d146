"""Lessons menu: making a lesson of one's own."""

from functools import partial
from pathlib import Path

from mlexplorer.gui.file_dialogs import ask_to_open
from mlexplorer.gui.lessons.chooser import Chooser
from mlexplorer.gui.lessons.editor import Editor
from mlexplorer.gui.tools.lessons import KINDS, Lessons
from mlexplorer.gui.tools.projects import Projects
from mlexplorer.gui.widgets import discard
from mlexplorer.gui.window import MainWindow, Tool
from mlexplorer.workspace.lessons import file
from mlexplorer.workspace.lessons.drafts import copy_of
from mlexplorer.workspace.lessons.handwritten import bundled
from mlexplorer.workspace.lessons.lesson import Lesson


class Authoring(Tool):
    rank = 93

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.editor: Editor | None = None
        self._button = window.add_button("Editor", self._make, "Bring back the lesson that you are making.")
        self._button.hide()
        self.session.stopped.connect(self._put_away)
        window.menus["Lessons"].addSeparator()
        window.add_command("make-lesson", "Lessons", "&Make a lesson…", self._make)
        window.add_command("copy-lesson", "Lessons", "Edit a co&py of a lesson…", self._choose)
        window.add_command("edit-lesson", "Lessons", "&Edit a lesson file…", self._ask)

    def open(self, path: Path) -> None:
        def loaded(lesson: Lesson) -> None:
            self._edit(copy_of(lesson), path if path.suffix.lower() == file.SUFFIX else None)

        self.session.jobs.start(f"Opening {path.name}", partial(file.load, path), loaded)

    def _put_away(self) -> None:
        if self.editor:
            discard(self.editor)
            self.editor = None

    def _refresh(self) -> None:
        self._button.setVisible(bool(self.editor and self.editor.is_in_use))

    def _make(self) -> None:
        self.editor.come_forward() if self.editor and self.editor.is_in_use else self._edit(Lesson(""))

    def _choose(self) -> None:
        chooser = Chooser(self.window, (), to_copy=True)
        chooser.chosen.connect(lambda name: self._edit(copy_of(bundled(name))))
        chooser.open()

    def _ask(self) -> None:
        ask_to_open(self.window, "Edit a lesson", self.window.tool(Projects).folder, KINDS, self.open)

    def _edit(self, lesson: Lesson, path: Path | None = None) -> None:
        if not self.editor:
            self.editor = Editor(self.window.tool(Lessons).guide)
            self.editor.came_or_went.connect(self._refresh)
        self.editor.once_safe(partial(self.editor.edit, lesson, path))


class UnsavedLesson(Tool):
    rank = 5  # before the question about the project, whose "Don't save" holds for one try at closing only

    def may_close(self) -> bool:
        editor = self.window.tool(Authoring).editor
        if editor and editor.is_modified:
            editor.once_safe(self.window.close)
            return False
        return True
