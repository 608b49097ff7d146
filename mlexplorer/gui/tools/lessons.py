"""Lessons menu: choosing, opening and walking through a lesson. Their code is loaded when one is first wanted."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QSizePolicy, QWidget

from mlexplorer.core.errors import InputError, sentence_for
from mlexplorer.gui.runtime.notice import Notice
from mlexplorer.gui.shell.dialogs import ACCEPT, DESTROY, ask
from mlexplorer.gui.shell.file_dialogs import ask_to_open, ask_to_save, file_stem, kind_of_file, own_folder
from mlexplorer.gui.shell.picker import Entry, Picker
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.tools.projects import Projects
from mlexplorer.gui.widgets.basic import row
from mlexplorer.workspace import suffixes

if TYPE_CHECKING:
    from mlexplorer.gui.lessons.ends import Ending
    from mlexplorer.gui.lessons.guide import Guide
    from mlexplorer.gui.lessons.walk import Walk
    from mlexplorer.workspace.homework.answers import Answers, ProgressFolder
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
            self._guide.wants_code.connect(self.session.code_given)
        return self._guide

    @property
    def walk(self) -> "Walk | None":
        return self._guide.walk if self._guide else None

    def opens(self, path: Path) -> bool:
        if path.suffix.lower() == suffixes.ANSWERS:
            said = f"'{path.name}' holds a student's answers. Lessons ▸ Grade a folder of answers reads those."
            self.session.noticed.emit(Notice(said, is_trouble=False))
            return True
        if path.suffix.lower() not in _SUFFIXES:
            return False
        from mlexplorer.workspace.lessons import file

        def loaded(lesson: "Lesson") -> None:
            self._take(lesson, None)
            self.session.file_used.emit(path)

        self.session.read(f"Opening {path.name}", partial(file.load, path), loaded)
        return True

    def start(self, name: str) -> None:
        from mlexplorer.workspace.lessons.handwritten import bundled

        self._take(bundled(name), name)

    def ask_for_file(self, title: str, chosen: Callable[[Path], object]) -> None:
        kinds = [kind_of_file("Lessons", *_SUFFIXES)]
        ask_to_open(self.window, title, self.window.tool(Projects).folder, kinds, chosen)

    def entries(self) -> list[Entry]:
        from mlexplorer.gui.lessons.chooser import lesson_entries
        from mlexplorer.workspace.lessons.finished import finished_lessons

        return lesson_entries(self.start, finished_lessons(self._record))

    def _choose(self) -> None:
        commands = self.window.commands
        others = (
            ("Open a lesson file…", commands["open-lesson"].trigger),
            ("Make a lesson…", commands["make-lesson"].trigger),
        )
        Picker(self.window, "Lessons", self.entries(), others).open()

    @cached_property
    def _progress(self) -> "ProgressFolder":
        from mlexplorer.workspace.homework.answers import ProgressFolder

        return ProgressFolder(own_folder() / "progress")

    def _take(self, lesson: "Lesson", name: str | None) -> None:
        """An assignment first asks who is taking it. A practice lesson that was begun asks whether to go on."""
        from mlexplorer.gui.lessons.ends import Beginning
        from mlexplorer.workspace.homework.answers import Answers

        if lesson.is_assignment:
            dialog = Beginning(lesson, self._progress.latest_student(lesson), self.window)

            def begin() -> None:
                self._begin(
                    lesson, name, self._progress.resumed(Answers.blank(lesson, " ".join(dialog.name.text().split())))
                )
                if not (lesson.is_handout or name):
                    self.window.flash("This file holds the answers. Give your students the students' copy.")

            dialog.accepted.connect(begin)
            dialog.open()
            return
        blank = Answers.blank(lesson)
        if (kept := self._progress.resumed(blank)) == blank:
            self._begin(lesson, name, blank)
            return
        go_on = "Go on", ACCEPT, "With your answers so far.", partial(self._begin, lesson, name, kept)
        again = "Start again", DESTROY, "From the first step, without them.", partial(self._begin, lesson, name, blank)
        ask(self.window, lesson.title, f"You were at step {kept.place + 1} of {len(lesson.steps)}.", go_on, again)

    def _begin(self, lesson: "Lesson", name: str | None, sheet: "Answers") -> None:
        from mlexplorer.gui.lessons.walk import Walk
        from mlexplorer.workspace.homework.items import for_student

        self._keep(sheet)
        place = min(sheet.place, len(lesson.steps) - 1)
        self.guide.follow(Walk(for_student(lesson, sheet.student), sheet, name, index=place, keep=self._keep))

    def _keep(self, sheet: "Answers") -> None:
        try:
            self._progress.keep(sheet)
        except (InputError, OSError) as error:
            self.window.flash(f"Your progress cannot be kept, so finish in this sitting. {sentence_for(error)}")

    def _finish(self, walk: "Walk") -> None:
        from mlexplorer.gui.lessons.ends import Ending
        from mlexplorer.workspace.homework.summary import in_a_few_words
        from mlexplorer.workspace.lessons.finished import mark_finished

        if walk.name:
            mark_finished(self._record, walk.name, in_a_few_words(walk.lesson, walk.sheet))
        self.session.pause()
        ending = Ending(walk, self.window)
        ending.save.clicked.connect(partial(self._hand_in, walk, ending))
        ending.leave.clicked.connect(self.guide.leave)
        ending.another.clicked.connect(self._choose)
        ending.open()

    def _hand_in(self, walk: "Walk", ending: "Ending") -> None:
        from mlexplorer.workspace.homework import answers

        def write(path: Path) -> None:
            try:
                answers.save(path, walk.sheet.edit(student=student))
                ending.message.setText(f"Saved {path}. Hand in that file. If you change an answer, save it again.")
            except InputError as error:
                ending.message.setText(str(error))

        if student := " ".join(ending.name.text().split()):
            name = f"{file_stem(walk.lesson.title)} - {file_stem(student)}{suffixes.ANSWERS}"
            ask_to_save(ending, "Save my answers", self.window.tool(Projects).folder / name, "Answers", write)
        else:
            ending.message.setText("Type your name first.")
            ending.name.setFocus()

    def _refresh(self) -> None:
        for action in self._while_on:
            action.setEnabled(self.walk is not None)
