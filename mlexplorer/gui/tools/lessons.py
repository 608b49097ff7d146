"""Lessons menu: choosing, opening and walking through a lesson. Their code is loaded when one is first wanted."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QSizePolicy, QWidget

from mlexplorer.gui.shell.file_dialogs import ask_to_open, kind_of_file, own_folder
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.tools.projects import Projects
from mlexplorer.gui.widgets.basic import row
from mlexplorer.workspace import suffixes

if TYPE_CHECKING:
    from mlexplorer.gui.lessons.guide import Guide, Walk
    from mlexplorer.workspace.lessons.lesson import Lesson

_SUFFIXES = suffixes.LESSON, suffixes.HANDWRITTEN_LESSON


class Lessons(Tool):
    rank = 92

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._guide: Guide | None = None
        self._record = own_folder() / "finished-lessons.txt"
        # Present mode shows and hides the sidebar itself, so a lesson hides what holds it.
        self._sidebar_holder = QWidget()
        self._sidebar_holder.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        window.columns.insertWidget(0, self._sidebar_holder)
        self._sidebar_holder.setLayout(row(window.sidebar))
        add = window.add_command
        window.add_button("Lessons", self._choose, "Learn step by step, with questions and challenges.")
        add("lessons", "Lessons", "&Choose a lesson…", self._choose, "Ctrl+L")
        add("open-lesson", "Lessons", "&Open a lesson file…", partial(self.ask_for_file, "Open a lesson", self.opens))
        window.menus["Lessons"].addSeparator()
        self._while_on = (
            add("lesson-next", "Lessons", "&Next step", lambda: self.guide.turn(1)),
            add("lesson-back", "Lessons", "Step &before", lambda: self.guide.turn(-1)),
            add("lesson-restart", "Lessons", "&Restart this step", lambda: self.guide.restart()),
            add("lesson-explore", "Lessons", "E&xplore from here, with every control", lambda: self.guide.take_over()),
            add("lesson-leave", "Lessons", "&Leave the lesson", lambda: self.guide.leave()),
        )
        self._refresh()

    @property
    def guide(self) -> "Guide":
        from mlexplorer.gui.lessons.guide import Guide

        if not self._guide:
            self._guide = Guide(self.window, self._sidebar_holder)
            self._guide.moved.connect(self._refresh)
            self._guide.finished.connect(self._finish)
        return self._guide

    @property
    def walk(self) -> "Walk | None":
        return self._guide.walk if self._guide else None

    def opens(self, path: Path) -> bool:
        if path.suffix.lower() not in _SUFFIXES:
            return False
        from mlexplorer.workspace.lessons import file

        def loaded(lesson: "Lesson") -> None:
            self.guide.start(lesson)
            self.session.file_used.emit(path)

        self.session.read(f"Opening {path.name}", partial(file.load, path), loaded)
        return True

    def start(self, name: str) -> None:
        from mlexplorer.workspace.lessons.handwritten import bundled

        self.guide.start(bundled(name), name)

    def ask_for_file(self, title: str, chosen: Callable[[Path], object]) -> None:
        kinds = [kind_of_file("Lessons", *_SUFFIXES)]
        ask_to_open(self.window, title, self.window.tool(Projects).folder, kinds, chosen)

    def _choose(self, just_finished: str = "") -> None:
        from mlexplorer.gui.lessons.chooser import Chooser
        from mlexplorer.workspace.lessons.finished import finished_lessons

        chooser = Chooser(self.window, finished_lessons(self._record) | {just_finished})
        chooser.chosen.connect(self.start)
        chooser.wants_action.connect(self.window.sidebar.wants_action)
        chooser.open()

    def _finish(self, walk: "Walk") -> None:
        from mlexplorer.workspace.lessons.finished import mark_finished

        if name := walk.name:
            self.session.jobs.start("", lambda _: mark_finished(self._record, name), lambda _: None)
            self._choose(name)

    def _refresh(self) -> None:
        for action in self._while_on:
            action.setEnabled(self.walk is not None)
