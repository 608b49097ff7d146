"""Making a lesson. It stands at the right of the main window, in which each step is set up and then captured."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QListWidget, QPlainTextEdit, QStackedWidget, QWidget

from mlexplorer.core.errors import InputError
from mlexplorer.core.settings import given
from mlexplorer.gui.lessons.forms import line_field, tick_box
from mlexplorer.gui.lessons.guide import Guide
from mlexplorer.gui.lessons.step_forms import StepForms
from mlexplorer.gui.lessons.walk import Walk
from mlexplorer.gui.runtime.jobs import Job
from mlexplorer.gui.shell.dialogs import ACCEPT, DESTROY, Then, ask, ask_about_unsaved
from mlexplorer.gui.shell.file_dialogs import ask_to_save, file_stem, unless_changed
from mlexplorer.gui.tools.projects import Projects
from mlexplorer.gui.widgets.basic import button, clipped, column, label, row, toggle, tooltip
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.workspace import suffixes
from mlexplorer.workspace.atomic import stamp_of
from mlexplorer.workspace.lessons import drafts, file
from mlexplorer.workspace.lessons.lesson import MOST_STEPS, Lesson, Step

_WIDTH = 410
_HOW = "Set up the main window as the pupil should find it, then capture it as a step."


class Editor(QFrame):
    came_or_went = Signal()

    def __init__(self, guide: Guide) -> None:
        super().__init__(guide.window)
        self.guide, self.main, self.session = guide, guide.window, guide.session
        self.lesson = self._saved = Lesson("")
        self.path: Path | None = None
        self.is_in_use = False
        self._walk: Walk | None = None
        self._saving: Job | None = None
        self.heading = label("", "heading")
        self.title = line_field("Lesson title", "The lesson's name.")
        self.summary = line_field("One line on what it teaches", "A line that describes the lesson.")
        self.steps, self.forms, self.message = QListWidget(), StepForms(self.session), label("", wrap=True)
        self.steps.setAccessibleName("Steps")
        self.steps.setToolTip(tooltip("Choose the step to work on."))
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        capture = button("Capture the window as a step", self._capture, _HOW, "primary")
        show = button("Show in window", self._show_bare, "Open this step with every control, to change and replace it.")
        recapture = button("Replace", self._replace, "Capture the window in this step's place, keeping its words.")
        up = button("Up", partial(self._shift, -1), "Move this step earlier.")
        down = button("Down", partial(self._shift, 1), "Move this step later.")
        delete = button("Delete", self._delete, "Remove this step.")
        try_it = button("Try it", self._try, "Play the lesson from this step, as a pupil would.")
        self._for_a_step = show, recapture, up, down, delete, try_it
        self.recap = QPlainTextEdit(
            placeholderText="Recap: what to remember. It is shown at the end of a practice lesson."
        )
        self.recap.setAccessibleName("Recap")
        self.recap.setToolTip(tooltip("Written like a step's text. The students' copy of an assignment leaves it out."))
        self.is_assignment = tick_box("An assignment, to hand in", "Nothing is said of an answer until you grade it.")
        self.own_seeds = tick_box("Each student has their own seed", "It follows from their name, and splits the rows.")
        self.handout = button("Students' copy…", self._save_handout, "Save it without the answers, to give out.")
        about, work, self.sides = QWidget(), QWidget(), QStackedWidget()
        about.setLayout(column(self.summary, self.is_assignment, self.own_seeds, self.recap))
        for each in show, recapture, up, down, delete:
            each.setProperty("role", "quiet")
        self.steps.setFixedHeight(theme().px(88))
        work.setLayout(
            column(self.steps, capture, row(show, recapture, None, up, down, delete, spacing=0), self.forms, spacing=4)
        )
        self.sides.addWidget(work)
        self.sides.addWidget(about)
        self.about = toggle("Recap and homework", tip="Its summary and recap, and whether it is an assignment.")
        self.about.toggled.connect(self.sides.setCurrentIndex)
        save = button("Save", self.save, "Save the lesson as one file, with its data and its answers.")
        save_as = button("Save as…", self.save_as, "Save the lesson under another name.")
        top = row(
            self.heading, None, self.about, button("Close", self.close, "Stop making this lesson.", "quiet"), spacing=0
        )
        layout = column(
            top,
            self.title,
            self.sides,
            self.message,
            row(try_it, None, save, save_as, self.handout, spacing=4),
            spacing=5,
        )
        layout.setStretchFactor(self.sides, 1)
        layout.setContentsMargins(10, 6, 10, 8)
        self.setLayout(layout)
        self.setProperty("role", "sidebar")
        self.setFixedWidth(theme().px(_WIDTH))
        self.main.columns.addWidget(self)
        self.main.theme_changed.connect(self._follow_theme)
        self.recap.textChanged.connect(lambda: self._change(recap=self.recap.toPlainText()))
        self.is_assignment.clicked.connect(lambda is_on: self._change(is_assignment=is_on))
        self.own_seeds.clicked.connect(lambda is_on: self._change(own_seeds=is_on))
        self.title.textEdited.connect(lambda text: self._change(title=text))
        self.summary.textEdited.connect(lambda text: self._change(summary=text))
        self.steps.currentRowChanged.connect(self._select)
        self.forms.edited.connect(self._put)
        guide.moved.connect(self._follow_guide)

    @property
    def is_modified(self) -> bool:
        return self.lesson != self._saved

    @property
    def index(self) -> int:
        return self.steps.currentRow()

    def edit(self, lesson: Lesson, path: Path | None = None, is_unsaved: bool = False) -> None:
        self.lesson, self._saved = lesson, Lesson("") if is_unsaved else lesson
        self.path, self._stamp = path, stamp_of(path) if path else None
        self.title.setText(lesson.title)
        self.summary.setText(lesson.summary)
        self.summary.setCursorPosition(0)
        self.recap.setPlainText(lesson.recap)
        self.is_assignment.setChecked(lesson.is_assignment)
        self.own_seeds.setChecked(lesson.own_seeds)
        self._arrange(list(lesson.steps), 0)
        self.come_forward()

    def come_forward(self) -> None:
        self.show()
        self.is_in_use = True
        self.came_or_went.emit()

    def once_safe(self, then: Then) -> None:
        if not self.is_modified:
            then()
            return

        def give_up() -> None:
            self.edit(Lesson(""))
            then()

        self.come_forward()
        what = f"the lesson '{clipped(_or_untitled(self.lesson.title), 80)}'"
        ask_about_unsaved(self, "Unsaved lesson", what, lambda: self.save(lambda: self.once_safe(then)), give_up)

    def save(self, then: Then | None = None) -> None:
        if not self.path:
            self.save_as(then)
        elif self._is_complete():
            write, elsewhere = partial(self._write, self.path, then), partial(self.save_as, then)
            unless_changed(self, self.path, self._stamp, write, elsewhere)

    def save_as(self, then: Then | None = None) -> None:
        if self._is_complete():
            name = f"{file_stem(self.lesson.title)}{' (with answers)' * self.lesson.is_assignment}{suffixes.LESSON}"
            suggested = self.path or self.main.tool(Projects).folder / name
            ask_to_save(self, "Save lesson", suggested, "Lessons", partial(self._write, then=then))

    def event(self, event: QEvent) -> bool:
        """While the keyboard is here, Save means the lesson rather than the project."""
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Save):
            if event.type() == QEvent.Type.KeyPress:
                self.save()
            event.accept()
            return True
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(not self.is_modified)
        if self.is_modified:
            self.once_safe(self.close)
            return
        walk, self._walk, self.is_in_use = self._walk, None, False
        self.came_or_went.emit()
        if walk and self.guide.walk is walk:
            self.guide.leave()

    def _write(self, path: Path, then: Then | None = None) -> None:
        lesson = self.lesson

        def written(_: None) -> None:
            self._saved, self.path, self._stamp = lesson, path, stamp_of(path)
            self._change()
            self.message.setText(f"Saved {path.name}, with all the data that its steps use.")
            self.session.file_used.emit(path)
            if then:
                then()

        if self._saving in self.session.jobs.running and not self._saving.cancelled:  # or the older could finish last
            self.message.setText("Still saving. Try again in a moment.")
            return
        self._saving = self.session.jobs.write(path, partial(file.save, path, lesson), written, self._fail)

    def _save_handout(self) -> None:
        def write(path: Path) -> None:
            self.session.jobs.write(
                path, partial(file.save_handout, path, self.lesson), partial(written, path), self._fail
            )

        def written(path: Path, _: None) -> None:
            self.message.setText(f"Give your students {path.name}. Keep {given(self.path).name}: you grade with it.")

        if self.is_modified or not self.path:  # or there might be nothing to grade with
            self.save(self._save_handout)
        else:
            suggested = self.path.with_name(f"{file_stem(self.lesson.title)} (for students){suffixes.LESSON}")
            ask_to_save(self, "Save the students' copy", suggested, "Lessons", write)

    def _follow_theme(self) -> None:
        self.setFixedWidth(theme().px(_WIDTH))

    def _fail(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self.message.setText(str(error))
        else:
            self.session.report(error)

    def _is_complete(self, lesson: Lesson | None = None) -> bool:
        try:
            drafts.check_complete(lesson or self.lesson)
        except InputError as error:
            if isinstance(error, drafts.Incomplete) and error.index is not None:
                self.steps.setCurrentRow(error.index)
            self.message.setText(str(error))
            return False
        return True

    def _change(self, **changes: Any) -> None:
        self.lesson = replace(self.lesson, **changes)
        self.heading.setText("Your lesson" + " *" * self.is_modified)
        self.own_seeds.setEnabled(self.lesson.is_assignment)
        self.handout.setVisible(self.lesson.is_assignment)
        self.message.setText("" if self.lesson.steps else _HOW)

    def _put(self, step: Step) -> None:
        self._change(steps=tuple(step if i == self.index else old for i, old in enumerate(self.lesson.steps)))
        self.steps.item(self.index).setText(_entry(self.index, step))

    def _arrange(self, steps: list[Step], index: int) -> None:
        self._change(steps=tuple(steps))
        with QSignalBlocker(self.steps):
            self.steps.clear()
            self.steps.addItems([_entry(*pair) for pair in enumerate(steps)])
            self.steps.setCurrentRow(min(index, len(steps) - 1))
        self._select()

    def _select(self) -> None:
        self.forms.show_step(self.lesson.steps[self.index] if self.index >= 0 else None)
        for widget in self._for_a_step:
            widget.setEnabled(self.index >= 0)

    def _captured(self, then: Callable[[Step], None]) -> None:
        layout, speed = self.main.board.current_layout(), self.main.transport.steps_per_second
        self.session.ask(lambda race: drafts.captured(race, layout, speed), then)

    def _capture(self) -> None:
        def insert(new: Step) -> None:
            steps, index = self.lesson.steps, self.index + 1
            self._arrange([*steps[:index], new, *steps[index:]], index)
            self.forms.setCurrentIndex(0)
            self.forms.text.title.setFocus()

        if len(self.lesson.steps) >= MOST_STEPS:
            self.message.setText(f"A lesson has room for {MOST_STEPS} steps.")
        else:
            self._captured(insert)

    def _replace(self) -> None:
        def put(new: Step) -> None:
            self._put(drafts.with_words_of(self.lesson.steps[self.index], new))
            self._select()

        answer = "Replace", ACCEPT, "Its words are kept.", partial(self._captured, put)
        ask(self, "Replace step", f"Replace the runs and views of step {self.index + 1} with the window's?", answer)

    def _delete(self) -> None:
        def delete() -> None:
            self._arrange([step for i, step in enumerate(self.lesson.steps) if i != self.index], self.index)

        ask(self, "Delete step", f"Delete step {self.index + 1}?", ("Delete", DESTROY, "Lose it.", delete))

    def _shift(self, way: int) -> None:
        steps = list(self.lesson.steps)
        if 0 <= self.index + way < len(steps):
            steps.insert(self.index + way, steps.pop(self.index))
            self._arrange(steps, self.index + way)

    def _try(self) -> None:
        lesson = replace(self.lesson, title=_or_untitled(self.lesson.title))
        if self._is_complete(lesson):
            self._walk = self.guide.start(lesson, index=self.index)

    def _show_bare(self) -> None:
        lesson = replace(self.lesson, title=f"Step {self.index + 1}")
        self._walk = self.guide.start(lesson, index=self.index, is_bare=True)
        self.message.setText("Change the step in the main window, then press Replace. Your own work is set aside.")

    def _follow_guide(self) -> None:
        """A lesson that is being tried needs the room, so it steps back until that is left."""
        walk = self._walk
        if not walk:
            return
        if self.guide.walk is not walk:
            self._walk = None
            if not walk.is_bare:
                self.come_forward()
        elif not walk.is_bare:
            self.hide()
            self.came_or_went.emit()


def _entry(index: int, step: Step) -> str:
    return f"{index + 1}. {_or_untitled(step.script.title)}"


def _or_untitled(title: str) -> str:
    return title.strip() or "Untitled"
