"""File menu: saving and opening projects, and looking after unsaved work."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from PySide6.QtGui import QKeySequence

from mlexplorer.core.progress import Progress
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.sources import DataFile
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.race import Race
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.earlier_work import EarlierWork
from mlexplorer.gui.runtime.jobs import Job
from mlexplorer.gui.runtime.notice import Notice
from mlexplorer.gui.shell.dialogs import Then, ask_about_unsaved
from mlexplorer.gui.shell.file_dialogs import ask_to_save, file_stem, unless_changed
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.views.studies.results import StudyResults
from mlexplorer.gui.widgets.basic import clipped
from mlexplorer.workspace import suffixes
from mlexplorer.workspace.arrangement import Choices
from mlexplorer.workspace.atomic import Stamp, stamp_of
from mlexplorer.workspace.history import Subject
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


@dataclass
class _Standing:
    """How the work on one Subject stands with the disk."""

    saved: Work | None
    """As it was opened or last saved. None if it was recovered, and is saved nowhere."""
    path: Path | None = None
    stamp: Stamp = None


class Projects(Tool):
    rank = 12

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._looks, self._write_ups = StudyResults.of(self.session).looks, StudyResults.of(self.session).write_ups
        self._subject: Subject | None = self.session.subject
        """That of the work last seen. None from when it is left until the next is on screen."""
        self._seen = self._work_of(self.session.snapshot)
        self._standings = WeakKeyDictionary({self.session.subject: _Standing(self._seen)})
        self.aside: Aside | None = None
        self._given_up: Work | None = None
        self._saving: Job | None = None
        self._captures = 0
        self._after_saving: list[Then] = []
        window.menus["File"].addSeparator()
        window.add_command("save", "File", "&Save", self.save, QKeySequence.StandardKey.Save)
        window.add_command("save-as", "File", "Save &as…", self.save_as, "Ctrl+Shift+S")
        self.earlier = EarlierWork(
            window, lambda opened, shown: self._once_safe(partial(self._show, opened, None, shown))
        )
        self.session.framed.connect(self._follow)
        self.session.leaving.connect(self._keep_what_is_left)
        StudyResults.of(self.session).looked.connect(self._follow)
        StudyResults.of(self.session).written.connect(self._follow)
        self._show_title()

    @property
    def path(self) -> Path | None:
        """None while other data is open, however it is named, so that Save cannot put that in the project's place."""
        standing = None if self.aside else self._standings.get(self.session.subject)
        return standing.path if standing else None

    @property
    def folder(self) -> Path:
        """Where a dialog should start."""
        return self.path.parent if self.path else _folder_of(self.session.experiment)

    @property
    def work(self) -> Work | None:
        return self._seen

    @property
    def is_modified(self) -> bool:
        """Whether closing now would lose something of the user's."""
        standing = self._standings.get(self._subject) if self._subject else None
        if not standing or not standing.saved:
            return standing is not None
        return self._seen != standing.saved if standing.path else self._seen.is_worth_keeping(standing.saved)

    @property
    def is_given_up(self) -> bool:
        """The user has chosen to close without the work as it now is."""
        return self._given_up == self._seen

    def opens(self, path: Path) -> bool:
        if is_project := path.suffix.lower() == suffixes.PROJECT:
            self.open(path)
        return is_project

    def open(self, path: Path, recovered: Then | None = None) -> None:
        """It is read before anything is asked, so a refused file costs nothing. A `recovered` one counts as unsaved."""
        from mlexplorer.workspace import project

        stamp = stamp_of(path)

        def loaded(opened: project.Project) -> None:
            self._once_safe(partial(self._show, opened, None if recovered else (path, stamp), recovered))

        self.session.read("Recovering" if recovered else f"Opening {path.name}", partial(project.load, path), loaded)

    def take(self, opened: "Project") -> None:
        """Work that is in no file, such as a notebook's."""
        self._show(opened, None, None)

    def open_again(self) -> None:
        """The work as it stands, now that the code of its learner may run."""
        from mlexplorer.workspace import project

        path = None if self.is_modified else self.path

        def through_a_file(captured: "Capture", progress: Progress) -> "Project":
            with tempfile.TemporaryDirectory() as folder:
                project.write(copy := Path(folder, f"copy{suffixes.PROJECT}"), captured, progress, private=True)
                return project.load(copy, progress)

        def show(opened: "Project") -> None:
            self._show(opened, (path, stamp_of(path)) if path else None, None)

        self.capture(lambda captured, _: self.session.read("Opening", partial(through_a_file, captured), show))

    def save(self, then: Then | None = None) -> None:
        if self.path:
            self._save_over(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then | None = None) -> None:
        suggested = self.path or _unused_name(self.folder, self.session.dataset.title)
        ask_to_save(self.window, "Save project", suggested, "Projects", partial(self._write, then=then))

    def on_screen(self, race: Race) -> "Project":
        from mlexplorer.workspace.project import Project

        return Project(race, self.window.board.current_layout(), self._kept(race.run.dataset))

    def capture(
        self, captured: Callable[["Capture", Work], object], failed: Then = lambda: None, as_shown: bool = False
    ) -> None:
        """The project as it is now. Training waits only while references to its states are gathered.

        That is the user's own work, even while it is set aside, unless `as_shown`.
        """
        from mlexplorer.workspace import project

        dataset = self.session.dataset if as_shown else self._seen.dataset
        layout, kept, looks = self.window.board.current_layout(), self._kept(dataset), self._looks_at(dataset)
        write_up = self._write_ups.get(dataset)
        aside = self.aside.project if self.aside and not as_shown else None

        def gather(race: Race) -> Then:
            try:
                whole = aside or project.Project(race, layout, kept)
                return partial(captured, project.capture(whole), Work.of(whole.race.snapshot(), looks, write_up))
            except Exception as error:
                return partial(self._report, error, failed)

        self.session.ask(gather, lambda answer: answer())

    def may_close(self) -> bool:
        if self._is_saving or (self.is_modified and not self.is_given_up):
            self._once_safe(self._close, is_closing=True)
            return False
        if self.earlier:
            self.earlier.ask(self.window.close)
        return not self.earlier

    @property
    def _is_saving(self) -> bool:
        return self._captures > 0 or (self._saving in self.session.jobs.running and not self._saving.cancelled)

    @property
    def _name(self) -> str:
        return self.path.name if self.path else self.session.dataset.title

    def _kept(self, dataset: Dataset) -> Choices:
        return {key: value for tool in self.window.tools for key, value in tool.kept(dataset).items()}

    def _looks_at(self, dataset: Dataset) -> int:
        return self._looks.count(dataset) if self._looks.counts else 0

    def _work_of(self, snapshot: Snapshot) -> Work:
        return Work.of(snapshot, self._looks_at(snapshot.dataset), self._write_ups.get(snapshot.dataset))

    def _close(self) -> None:
        self._given_up = self._seen
        self.window.close()

    def _close_without_any(self) -> None:
        self.earlier.give_up()
        self._close()

    def _once_safe(self, then: Then, is_closing: bool = False) -> None:
        """After any save under way, and after asking what to do with unsaved work."""
        if self.aside:
            self.aside.come_back()
        again = partial(self._once_safe, then, is_closing)
        if self._is_saving:
            self._after_saving.append(again)
        elif not self.is_modified:
            then()
        else:
            self.session.pause()
            what = f"your work on '{clipped(self._name, 80)}'"
            others = self.earlier.names() if is_closing else ""
            save = partial(self.save, again)
            ask_about_unsaved(self.window, "Unsaved work", what, save, then, others, self._close_without_any)

    def _save_over(self, path: Path, then: Then | None) -> None:
        if self._is_saving:  # its own write is no change on disk
            self._after_saving.append(partial(self.save, then))
            return
        write, elsewhere = partial(self._write, path, then), partial(self.save_as, then)
        unless_changed(self.window, path, self._standings[self.session.subject].stamp, write, elsewhere)

    def _write(self, path: Path, then: Then | None = None) -> None:
        from mlexplorer.workspace import project

        if self._is_saving:  # or an older save could finish last
            self._after_saving.append(partial(self._write, path, then))
            return

        subject = None if self.aside else self.session.subject

        def start(captured: project.Capture, work: Work) -> None:
            write = partial(project.write, path, captured)
            written = partial(self._written, path, subject, work)
            self._captures -= 1
            self._saving = self.session.jobs.start(f"Saving {path.name}", write, written, self._not_written)

        def failed() -> None:
            self._captures -= 1

        self._captures, self._after_saving = self._captures + 1, [then] if then else []
        self.capture(start, failed, as_shown=True)

    def _written(self, path: Path, subject: Subject | None, work: Work, _: None) -> None:
        """Without a `subject` it was a moment of a lesson, and the user's own project is still the open one."""
        if subject:
            self._standings[subject] = _Standing(work, path.absolute(), stamp_of(path))
            self.session.file_used.emit(path)
            self._show_title()
        else:
            self.window.flash(f"Saved {path.name}")
        notice = self.window.banner.notice
        if notice and _SAVE_ELSEWHERE in dict(notice.offers):
            self.window.banner.dismiss()
        self._go_on()

    def _go_on(self) -> None:
        waiting, self._after_saving = self._after_saving, []
        for then in waiting:
            then()

    def _not_written(self, error: Exception) -> None:
        self.session.report(error, (_SAVE_ELSEWHERE, self.save_as))

    def _report(self, error: Exception, then: Then) -> None:
        self.session.report(error)
        then()

    def _show(self, opened: "Project", file: tuple[Path, Stamp] | None, recovered: Then | None) -> None:
        snapshot = opened.race.snapshot()
        self.session.adopt(opened.race)
        self.window.board.restore(opened.layout)
        for tool in self.window.tools:
            tool.restore(opened.kept)
        self._subject, self._seen = self.session.subject, self._work_of(snapshot)
        self._standings[self._subject] = _Standing(self._seen, file[0].absolute(), file[1]) if file else _Standing(None)
        if file:
            self.session.file_used.emit(file[0])
        if recovered:
            recovered()
        self._show_title()
        if opened.notes:
            self.session.noticed.emit(Notice(" ".join(opened.notes), is_trouble=False))

    def _keep_what_is_left(self, subject: Subject) -> None:
        if self.aside or subject is not self._subject:
            return
        if self.is_modified:
            path, work = self._standings[subject].path, self._seen
            title = path.name if path else work.dataset.title
            suggested = _unused_name(path.parent if path else _folder_of(work.experiment), title)

            def keep(captured: "Capture | None" = None, _: object = None) -> None:
                self._captures -= 1
                if captured:
                    self.earlier.keep(captured, subject, title, suggested)
                if not self._is_saving:
                    self._go_on()

            self._captures += 1
            self.capture(keep, keep)
        self._subject = None

    def _follow(self) -> None:
        if not self.aside and self.session.is_current:
            self._subject, self._seen = self.session.subject, self._work_of(self.session.snapshot)
            self._standings.setdefault(self._subject, _Standing(self._seen))
            self.earlier.drop_if_shown(self._subject, self.session.snapshot)
        self._show_title()

    def _show_title(self) -> None:
        name = self.aside.title if self.aside else self._name
        title = f"{name.replace('[*]', '[*][*]')}[*] – mlexplorer"
        if title != self.window.windowTitle():
            self.window.setWindowTitle(title)
        is_marked = self.is_modified and not self.aside
        if is_marked != self.window.isWindowModified():  # or each frame sends the title to the window system
            self.window.setWindowModified(is_marked)


def _folder_of(experiment: Experiment) -> Path:
    source = experiment.data
    return Path(source.path).parent.absolute() if isinstance(source, DataFile) else Path.cwd()


def _unused_name(folder: Path, title: str) -> Path:
    """So that pressing Enter twice replaces nothing."""
    stem = file_stem(title.removesuffix(suffixes.PROJECT))
    names = (f"{stem}{f' {number}' if number > 1 else ''}{suffixes.PROJECT}" for number in count(1))
    return next(folder / name for name in names if not stamp_of(folder / name))
