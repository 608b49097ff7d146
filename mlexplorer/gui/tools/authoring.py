"""Lessons menu: making a lesson of one's own."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mlexplorer.gui.shell.dialogs import Then
from mlexplorer.gui.shell.picker import Picker
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.tools.lessons import Lessons
from mlexplorer.gui.widgets.basic import discard
from mlexplorer.workspace import suffixes

if TYPE_CHECKING:
    from mlexplorer.gui.lessons.editor import Editor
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
        from mlexplorer.workspace.lessons import drafts, file

        save_to = path if path.suffix.lower() == suffixes.LESSON else None
        load = partial(file.load, path)
        self.session.jobs.start(f"Opening {path.name}", load, lambda lesson: self.edit(drafts.copy_of(lesson), save_to))

    def edit(self, lesson: "Lesson", path: Path | None = None, recovered: Then | None = None) -> None:
        """After asking about any unsaved one. A `recovered` lesson counts as unsaved itself."""
        from mlexplorer.gui.lessons.editor import Editor

        if not self.editor:
            self.editor = Editor(self.window.tool(Lessons).guide)
            self.editor.came_or_went.connect(self._refresh)
        editor = self.editor

        def begin() -> None:
            editor.edit(lesson, path, is_unsaved=recovered is not None)
            if recovered:
                recovered()

        editor.once_safe(begin)

    def _put_away(self) -> None:
        if self.editor:
            discard(self.editor)
            self.editor = None

    def _refresh(self) -> None:
        self._button.setVisible(bool(self.editor and self.editor.is_in_use and self.editor.isHidden()))

    def _make(self) -> None:
        from mlexplorer.workspace.lessons.lesson import Lesson

        if self.editor and self.editor.is_in_use:
            self.editor.come_forward()
        else:
            self.edit(Lesson(""))

    def _choose(self) -> None:
        from mlexplorer.gui.lessons.chooser import lesson_entries
        from mlexplorer.workspace.lessons import drafts, handwritten

        entries = lesson_entries(lambda name: self.edit(drafts.copy_of(handwritten.bundled(name))), {})
        Picker(self.window, "Lessons to copy", entries).open()

    def _ask(self) -> None:
        self.window.tool(Lessons).ask_for_file("Edit a lesson", self.open)


class UnsavedLesson(Tool):
    rank = 5  # before the question about the project, so that all questions about experiments come together

    def may_close(self) -> bool:
        editor = self.window.tool(Authoring).editor
        if editor and editor.is_modified:
            editor.once_safe(self.window.close)
            return False
        return True
