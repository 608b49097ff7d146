"""A learner's code: reading it, writing one's own, and running that again whenever its file is saved."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu

from mlexplorer.core.errors import CodeError, InputError, UnrunCodeError
from mlexplorer.core.learner import AnyLearner
from mlexplorer.core.progress import Progress
from mlexplorer.core.settings import given
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.sources import Source, source_named
from mlexplorer.engine import own_code
from mlexplorer.engine.listings import copy_of
from mlexplorer.engine.setups import experiment_on, learners, objection, with_learner
from mlexplorer.gui.code.consent import Consent
from mlexplorer.gui.code.editor import Editor
from mlexplorer.gui.runtime.notice import Notice, Offer
from mlexplorer.gui.shell.file_dialogs import ask_to_open
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.tools.lessons import Lessons
from mlexplorer.gui.tools.projects import Projects

_WATCH_MS, _SUSPICIOUS_SECONDS = 400, 2.5
_STILL_RUNNING = "Your code has not come back for a few seconds. It may be in an endless loop."


class OwnCode(Tool):
    rank = 95

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        own_code.keep_prints()
        self.editor: Editor | None = None
        self._file: Path | None = None
        """The one that the user has run. Any editor may save it, and it is run again."""
        self._text_seen = ""
        self._original = ""
        """The name of the built-in model that the editor began as a copy of."""
        self._asked: set[type] = set()
        window.menus["View"].addSeparator()
        window.add_command("show-code", "View", "Show the c&ode", self._show, "Ctrl+U")
        self.menu = window.menus["File"].addMenu("Write your own &learner")
        self._fill_menu()
        self._watch = QTimer(self, interval=_WATCH_MS)
        self._watch.timeout.connect(self._look_around)
        self._watch.start()
        self.session.stopped.connect(self._watch.stop)
        self.session.code_wanted.connect(self._edit_open_learner)
        self.session.code_given.connect(lambda source: self._edit(source, self._folder / "my_learner.py"))
        self.session.own_learner_wanted.connect(lambda: self.menu.popup(QCursor.pos()))
        self.session.framed.connect(self._ask_about_new_code)
        self.session.advisers.append(self._offers_for)

    def opens(self, path: Path) -> bool:
        """In the editor. It runs only once the user presses Save and run."""
        if is_python := path.suffix.lower() == ".py":
            try:
                self._edit(own_code.read_source(path), path, is_on_disk=True)
            except InputError as error:
                self.session.report(error)
        return is_python

    def recover(self, source: str, then: Callable[[], object]) -> None:
        """Typing that a crash cut short. It runs only once the user saves it."""

        def begin() -> None:
            self._edit(source, self._folder / "recovered.py")
            given(self.editor).recover(source)
            then()

        if self.editor:
            self.editor.once_safe(begin)
        else:
            begin()

    def may_close(self) -> bool:
        if self.editor and self.editor.is_modified:
            self.editor.once_safe(self.window.close)
            return False
        return True

    def _fill_menu(self) -> None:
        for name, title in own_code.TEMPLATES.items():
            self.menu.addAction(title).triggered.connect(lambda _=False, name=name: self._begin(name))
        self.menu.addSeparator()
        copies = QMenu("A copy of", self.menu)
        self.menu.addMenu(copies)
        for kind in learners().values():
            copies.addAction(kind.title).triggered.connect(lambda _=False, kind=kind: self._copy(kind))
        self.menu.addAction("From a file…").triggered.connect(
            lambda: ask_to_open(self.window, "Open a learner", self._folder, ["Python files (*.py)"], self.opens)
        )

    @property
    def _folder(self) -> Path:
        return self._file.parent if self._file else self.window.tool(Projects).folder

    def _show(self) -> None:
        board = self.window.board
        if "code" not in board.names:
            board.show_view("code", 1)
        elif board.enlarged not in (None, board.names.index("code")):
            board.enlarge(None)

    def _begin(self, template: str) -> None:
        self._edit(own_code.template(template), self._folder / f"my_{template}.py")

    def _copy(self, kind: type[AnyLearner]) -> None:
        self._edit(copy_of(kind), self._folder / f"my_{kind.name.replace('-', '_')}.py", original=kind.name)

    def _edit_open_learner(self) -> None:
        learner = self.session.experiment.learner
        if learner.is_unrun:
            self._ask(learner.name, learner.source)
        elif learner.source is None:
            self._copy(type(learner))
        elif self.editor and self.editor.path.name == learner.name:
            self._bring_forward()
        elif self._file and self._file.name == learner.name and self._file.exists():
            self.opens(self._file)
        else:
            self._edit(learner.source, self._folder / Path(learner.name).name)

    def _edit(self, source: str, path: Path, is_on_disk: bool = False, original: str = "") -> None:
        def begin() -> None:
            if self.editor:
                self.editor.close()
            self.editor = editor = Editor(self.window, source, path, is_on_disk)
            self._original = original
            editor.saved.connect(self._run)
            editor.closed.connect(partial(self._forget, editor))
            self._bring_forward()

        if self.editor:
            self.editor.once_safe(begin)
        else:
            begin()

    def _forget(self, editor: Editor) -> None:
        self.editor = None if self.editor is editor else self.editor

    def _bring_forward(self) -> None:
        if self.editor:
            self.editor.show()
            self.editor.raise_()
            self.editor.activateWindow()
            self.editor.text.setFocus()

    def _run(self, path: Path) -> None:
        try:
            self._file, self._text_seen = path, own_code.read_source(path)
        except InputError as error:
            return self.session.report(error)
        if own_code.longest_call() > _SUSPICIOUS_SECONDS:  # the new text would wait for ever behind the old
            own_code.stop_all()
        own_code.printed.clear()
        if self.editor and self.editor.path == path:
            self.editor.follow_disk(self._text_seen)
        source = self._text_seen
        self.session.read(f"Reading {path.name}", lambda _: own_code.run_source(path.name, source), self._train)
        return None

    def _train(self, kind: type[AnyLearner]) -> None:
        session, before = self.session, self.session.experiment
        self.window.banner.dismiss()
        if self.editor:
            self.editor.show_trouble("")
        is_copy, is_edit = before.learner.name == self._original, before.learner.name == kind.name
        old = session.snapshot.learner if is_copy else before.learner.edit(**before.live_settings(session.step))
        learner = (
            own_code.like(kind, old, session.snapshot.problem.task if is_copy else None)
            if is_copy or is_edit
            else kind()
        )
        if reason := objection(learner, before, session.dataset):
            self._tell(reason, ("Open data that suits it", partial(self._open_example, learner)))
            return
        experiment, step = with_learner(before, learner), session.step
        if not is_copy:
            session.apply(experiment, "change of code")
        else:
            self.window.board.set_views(self.window.board.names, learner.name)
            session.apply_beside_the_old(experiment, "change of code", f"{old.title}, the original")
        if is_copy or is_edit:
            session.go_to(math.inf if learner.refits else step, if_open=experiment)

    def _open_example(self, learner: AnyLearner) -> None:
        own = {"reinforcement": "cliff", "language": "names"}.get(learner.paradigm)
        source = source_named(own or ("moons" if "classes" in learner.predicts() else "line"))

        def opened(source: Source, dataset: Dataset) -> None:
            self.session.apply(with_learner(experiment_on(source, dataset), learner), "choice of data", dataset)
            if self.editor:
                self.editor.show_trouble("")

        self.session.load(source, "Loading", partial(opened, source))

    def _tell(self, words: str, offer: Offer) -> None:
        """In the editor too, which may be covering the banner."""
        self.session.noticed.emit(Notice(words, (offer,)))
        if self.editor:
            self.editor.show_trouble(words, offer=offer)

    def _look_around(self) -> None:
        is_suspicious = own_code.longest_call() > _SUSPICIOUS_SECONDS
        is_said = self.window.banner.notice is not None and self.window.banner.notice.text == _STILL_RUNNING
        if is_suspicious and not is_said:
            self._tell(_STILL_RUNNING, ("Stop it", own_code.stop_all))
        elif is_said and not is_suspicious:
            self.window.banner.dismiss()
        if self.editor and not is_suspicious and self.editor.mistake.text() == _STILL_RUNNING:
            self.editor.show_trouble("")
        is_wanted = self._file and (self.editor or self.session.experiment.learner.name == self._file.name)
        if self._file and is_wanted:
            try:
                has_changed = own_code.read_source(self._file) not in (self._text_seen, "")
            except InputError:  # another editor is in the middle of saving it
                return
            if has_changed:
                self._run(self._file)

    def _offers_for(self, error: BaseException) -> tuple[Offer, ...]:
        if isinstance(error, UnrunCodeError):
            return (("Read the code…", partial(self._ask, error.file, error.source)),)
        if not isinstance(error, CodeError):
            return ()
        if self.editor and self.editor.path.name == error.file:
            self.editor.show_mistake(error)
        return (("Show the line", partial(self._show_line, error)),)

    def _show_line(self, error: CodeError) -> None:
        if self._file and self._file.name == error.file and not (self.editor and self.editor.path == self._file):
            self.opens(self._file)
        elif not self.editor:
            self._edit_open_learner()
        if self.editor and self.editor.path.name == error.file:
            self._bring_forward()
            self.editor.show_mistake(error)

    def _ask_about_new_code(self) -> None:
        snapshot = self.session.snapshot
        for learner in snapshot.learner, *(ghost.snapshot.learner for ghost in snapshot.ghosts):
            if learner.is_unrun and type(learner) not in self._asked and not self.window.findChild(Consent):
                self._asked.add(type(learner))
                self._ask(learner.name, learner.source or "")

    def _ask(self, file: str, source: str) -> None:
        def run(_: Progress) -> None:
            own_code.run_source(file, source)

        Consent(self.window, file, source, partial(self.session.read, f"Reading {file}", run, self._take_up)).open()

    def _take_up(self, _: None) -> None:
        snapshot = self.session.snapshot
        if self.window.tool(Lessons).walk:
            self.window.tool(Lessons).guide.take_up_code()
        elif any(run.learner.is_unrun for run in (snapshot, *(ghost.snapshot for ghost in snapshot.ghosts))):
            self.window.tool(Projects).open_again()
        else:
            self.session.noticed.emit(Notice("The code may now run. Open its file again.", is_trouble=False))
