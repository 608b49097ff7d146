"""Autosaves the experiment, the lesson being made and the code being typed, and offers them back after a crash."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mlexplorer.core.progress import Progress
from mlexplorer.core.wording import listed
from mlexplorer.data.dataset import Dataset
from mlexplorer.gui.runtime.autosave import Autosave, Write
from mlexplorer.gui.runtime.notice import Notice
from mlexplorer.gui.shell.dialogs import Then
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.tools.authoring import Authoring
from mlexplorer.gui.tools.code import OwnCode
from mlexplorer.gui.tools.projects import Projects
from mlexplorer.workspace import suffixes
from mlexplorer.workspace.atomic import replacing_text
from mlexplorer.workspace.unsaved import Work

if TYPE_CHECKING:
    from mlexplorer.workspace.lessons.lesson import Lesson


class _ProjectAutosave(Autosave):
    noun, suffix = "work", suffixes.PROJECT

    def unsaved(self) -> Work | None:
        projects = self.window.tool(Projects)
        return projects.work if projects.is_modified else None

    def is_given_up(self) -> bool:
        return self.window.tool(Projects).is_given_up

    def capture(self) -> None:
        from mlexplorer.workspace import project

        def store(captured: project.Capture, work: Work) -> None:
            self.store(work, lambda path, progress: project.write(path, captured, progress, private=True))

        self.window.tool(Projects).capture(store, failed=self.timer.start)

    def last_write(self) -> Write:
        from mlexplorer.workspace import project

        projects = self.window.tool(Projects)
        whole = projects.aside.project if projects.aside else projects.on_screen(self.session.trainer.race)
        return lambda path, progress: project.write(path, project.capture(whole), progress, private=True)

    def open(self, path: Path, opened: Then) -> None:
        self.window.tool(Projects).open(path, recovered=opened)


class _LessonAutosave(Autosave):
    noun, suffix = "lesson", suffixes.LESSON_DRAFT

    def unsaved(self) -> "Lesson | None":
        editor = self.window.tool(Authoring).editor
        return editor.lesson if editor and editor.is_modified else None

    def capture(self) -> None:
        self.store(self.unsaved(), self.last_write())

    def last_write(self) -> Write:
        from mlexplorer.workspace.lessons import draft_file

        lesson = self.unsaved()
        assert lesson
        return lambda path, progress: draft_file.save(path, lesson, progress)

    def open(self, path: Path, opened: Then) -> None:
        from mlexplorer.workspace.lessons import draft_file

        edit = partial(self.window.tool(Authoring).edit, recovered=opened)
        self.session.jobs.start("Recovering the lesson", partial(draft_file.load, path), edit)


class _CodeAutosave(Autosave):
    noun, suffix = "code", ".pydraft"

    def unsaved(self) -> str | None:
        editor = self.window.tool(OwnCode).editor
        return editor.text.toPlainText() if editor and editor.is_modified else None

    def capture(self) -> None:
        self.store(self.unsaved(), self.last_write())

    def last_write(self) -> Write:
        source = self.unsaved() or ""

        def write(path: Path, _: Progress) -> None:
            with replacing_text(path, private=True) as file:
                file.write(source)

        return write

    def open(self, path: Path, opened: Then) -> None:
        recover = partial(self.window.tool(OwnCode).recover, then=opened)
        self.session.jobs.start("Recovering the code", lambda _: path.read_text("utf-8-sig"), recover)


class Recovery(Tool):
    rank = 13  # before Authoring, so that the editor is still there to ask when the session stops

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.autosaves = _ProjectAutosave(window), _LessonAutosave(window), _CodeAutosave(window)
        self._notice: Notice | None = None
        self._first_dataset: Dataset | None = self.session.dataset
        """None once the experiment has changed."""
        self._action = window.add_command("recover", "File", "Recover &unsaved work", self._recover)
        for autosave in self.autosaves:
            autosave.recovered.connect(self._offer)
        window.tool(Projects).earlier.reopened.connect(self.autosaves[0].adopt)
        self.session.changed.connect(self._renew_offer)
        self._offer()

    def _offer(self) -> None:
        banner, offers = self.window.banner, [autosave.offer for autosave in self.autosaves if autosave.offer]
        if self._notice and banner.notice is self._notice:
            banner.dismiss()
        self._action.setVisible(bool(offers))
        if offers and not banner.notice:
            text = f"mlexplorer ended unexpectedly. Your unsaved {listed(offers)} can be recovered."
            self._notice = Notice(text, (("Recover", self._recover), ("Discard", self._discard)), is_trouble=False)
            self.session.noticed.emit(self._notice)

    def _renew_offer(self) -> None:
        """Data named on the command line must not sweep the offer away. After any work, the menu has it."""
        first, self._first_dataset = self._first_dataset, None
        if first and first is not self.session.dataset and not self.window.tool(Projects).is_modified:
            self._offer()

    def _recover(self) -> None:
        for autosave in self.autosaves:
            autosave.recover()

    def _discard(self) -> None:
        for autosave in self.autosaves:
            autosave.discard()
        self._offer()
