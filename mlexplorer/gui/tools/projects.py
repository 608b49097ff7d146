"""File menu: saving and opening projects, and looking after unsaved work."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from mlexplorer.data.sources import DataFile
from mlexplorer.engine.race import Race
from mlexplorer.gui.dialogs import Then, ask_about_unsaved
from mlexplorer.gui.file_dialogs import ask_to_save, file_stem
from mlexplorer.gui.jobs import Job
from mlexplorer.gui.notice import Notice
from mlexplorer.gui.widgets import clipped
from mlexplorer.gui.window import MainWindow, Tool
from mlexplorer.workspace import suffixes
from mlexplorer.workspace.layout import Choices
from mlexplorer.workspace.unsaved import Work

if TYPE_CHECKING:
    from mlexplorer.workspace.project import Capture, Project

_SAVE_ELSEWHERE = "Save elsewhere…"


@dataclass(frozen=True)
class Aside:
    """The user's work, while the window shows something else that is no work of theirs, such as a lesson."""

    project: "Project"
    title: str
    """Of what is shown instead."""
    come_back: Then


class Projects(Tool):
    rank = 12

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._file: tuple[Path, str] | None = None
        """The project's path, and the title of the data that it holds."""
        self._saved: Work | None = Work.of(self.session.snapshot)
        self._seen = self._saved
        self.aside: Aside | None = None
        self.is_given_up = False
        """The window may close although there is unsaved work."""
        self._saving: Job | None = None
        self._is_capturing = False
        self._after_saving: list[Then] = []
        window.menus["File"].addSeparator()
        window.add_command("save", "File", "&Save", self.save, QKeySequence.StandardKey.Save)
        window.add_command("save-as", "File", "Save &as…", self.save_as, "Ctrl+Shift+S")
        self.session.framed.connect(self._follow)
        self._show_title()

    @property
    def path(self) -> Path | None:
        """None while other data is open, so that Save cannot put that in the project's place."""
        if not self._file or self.aside:
            return None
        path, title = self._file
        return path if title == self.session.dataset.title else None

    @property
    def folder(self) -> Path:
        """Where a dialog should start."""
        if self.path:
            return self.path.parent
        source = self.session.experiment.data
        return Path(source.path).parent.absolute() if isinstance(source, DataFile) else Path.cwd()

    @property
    def work(self) -> Work | None:
        return self._seen

    @property
    def is_modified(self) -> bool:
        return self._seen != self._saved

    def opens(self, path: Path) -> bool:
        if is_project := path.suffix.lower() == suffixes.PROJECT:
            self.open(path)
        return is_project

    def open(self, path: Path, recovered: Then | None = None) -> None:
        """It is read before anything is asked, so a refused file costs nothing. A `recovered` one counts as unsaved."""
        from mlexplorer.workspace import project

        def loaded(opened: project.Project) -> None:
            self._once_safe(partial(self._show, opened, path, recovered))

        self.session.read("Recovering" if recovered else f"Opening {path.name}", partial(project.load, path), loaded)

    def save(self, then: Then | None = None) -> None:
        if self.path:
            self._write(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then | None = None) -> None:
        suggested = self.path or self.folder / f"{file_stem(self.session.dataset.title)}{suffixes.PROJECT}"
        ask_to_save(self.window, "Save project", suggested, "Projects", partial(self._write, then=then))

    def on_screen(self, race: Race) -> "Project":
        from mlexplorer.workspace.project import Project

        return Project(race, self.window.board.current_layout(), self._kept())

    def capture(
        self, captured: Callable[["Capture", Work], object], failed: Then = lambda: None, as_shown: bool = False
    ) -> None:
        """The project as it is now. Training waits only while references to its states are gathered.

        That is the user's own work, even while it is set aside, unless `as_shown`.
        """
        from mlexplorer.workspace import project

        layout, kept = self.window.board.current_layout(), self._kept()
        aside = self.aside.project if self.aside and not as_shown else None

        def gather(race: Race) -> Then:
            try:
                whole = aside or project.Project(race, layout, kept)
                return partial(captured, project.capture(whole), Work.of(whole.race.snapshot()))
            except Exception as error:
                return partial(self._report, error, failed)

        self.session.ask(gather, lambda answer: answer())

    def may_close(self) -> bool:
        if self._is_saving or (self.is_modified and not self.is_given_up):
            self._once_safe(self._close)
            return False
        return True

    @property
    def _is_saving(self) -> bool:
        return self._is_capturing or (self._saving in self.session.jobs.running and not self._saving.cancelled)

    @property
    def _name(self) -> str:
        return self.path.name if self.path else self.session.dataset.title

    def _kept(self) -> Choices:
        return {key: value for tool in self.window.tools for key, value in tool.kept().items()}

    def _close(self) -> None:
        self.is_given_up = True
        self.is_given_up = self.window.close()  # another tool may yet say no

    def _once_safe(self, then: Then) -> None:
        """After any save under way, and after asking what to do with unsaved work."""
        if self.aside:
            self.aside.come_back()
        if self._is_saving:
            self._after_saving.append(partial(self._once_safe, then))
        elif not self.is_modified:
            then()
        else:
            self.session.pause()
            what = f"your work on '{clipped(self._name, 80)}'"
            ask_about_unsaved(self.window, "Unsaved work", what, lambda: self.save(lambda: self._once_safe(then)), then)

    def _write(self, path: Path, then: Then | None = None) -> None:
        from mlexplorer.workspace import project

        if self._is_saving:  # or an older save could finish last
            self._after_saving.append(partial(self._write, path, then))
            return

        is_copy = self.aside is not None

        def start(captured: project.Capture, work: Work) -> None:
            write = partial(project.write, path, captured)
            written = partial(self._written, path, None if is_copy else work)
            self._is_capturing = False
            self._saving = self.session.jobs.start(f"Saving {path.name}", write, written, self._not_written)

        def failed() -> None:
            self._is_capturing = False

        self._is_capturing, self._after_saving = True, [then] if then else []
        self.capture(start, failed, as_shown=True)

    def _written(self, path: Path, work: Work | None, _: None) -> None:
        """Without `work` it was a moment of a lesson, and the user's own project is still the open one."""
        if work:
            self._use(path, work)
        else:
            self.window.flash(f"Saved {path.name}")
        notice = self.window.banner.notice
        if notice and _SAVE_ELSEWHERE in dict(notice.offers):
            self.window.banner.dismiss()
        waiting, self._after_saving = self._after_saving, []
        for then in waiting:
            then()

    def _not_written(self, error: Exception) -> None:
        self.session.report(error, (_SAVE_ELSEWHERE, self.save_as))

    def _report(self, error: Exception, then: Then) -> None:
        self.session.report(error)
        then()

    def _show(self, opened: "Project", path: Path, recovered: Then | None) -> None:
        self._seen = self._saved = Work.of(opened.race.snapshot())
        self.session.adopt(opened.race)
        self.window.board.restore(opened.layout)
        if recovered:
            self._file = self._saved = None
            recovered()
        else:
            self._use(path, self._seen)
        for tool in self.window.tools:
            tool.restore(opened.kept)
        if opened.notes:
            self.session.noticed.emit(Notice(" ".join(opened.notes), is_trouble=False))

    def _use(self, path: Path, work: Work) -> None:
        self._file, self._saved = (path.absolute(), work.dataset.title), work
        self.session.file_used.emit(path)
        self._show_title()

    def _follow(self) -> None:
        if self.aside:
            self._show_title()
            return
        work = Work.of(self.session.snapshot)
        if self._saved and not self.is_modified and not self.path and work.only_opens_data_after(self._saved):
            self._saved = work
        self._seen = work
        self._show_title()

    def _show_title(self) -> None:
        name = self.aside.title if self.aside else self._name
        title = f"{name.replace('[*]', '[*][*]')}[*] – mlexplorer"
        if title != self.window.windowTitle():
            self.window.setWindowTitle(title)
        self.window.setWindowModified(self.is_modified and not self.aside)
