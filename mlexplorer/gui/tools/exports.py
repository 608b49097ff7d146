"""File menu, and each view's own: pictures, animations and scripts."""

import io
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress
from mlexplorer.engine.race import Race
from mlexplorer.gui.export import stills
from mlexplorer.gui.export.figure_dialog import FigureDialog
from mlexplorer.gui.export.gif import steps_to_film
from mlexplorer.gui.export.picture_job import PictureJob
from mlexplorer.gui.export.pose import posed
from mlexplorer.gui.export.studio import Studio, copier_of
from mlexplorer.gui.runtime.jobs import Job
from mlexplorer.gui.runtime.notice import Notice
from mlexplorer.gui.shell.dialogs import Then
from mlexplorer.gui.shell.file_dialogs import ask_to_save, file_stem
from mlexplorer.gui.shell.pane import Pane
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.views.view import View
from mlexplorer.workspace.atomic import check_writable, replacing_text
from mlexplorer.workspace.csv_export import rows_csv
from mlexplorer.workspace.script_export import script_of

_KINDS = {"png": "PNG picture", "svg": "SVG drawing", "pdf": "PDF figure", "gif": "Animated GIF", "py": "Python script"}


class Exports(Tool):
    rank = 17

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._folder = Path()
        self._films: dict[Job, Callable[[], None]] = {}
        """Each with how to begin it again."""
        add = window.add_command
        add(
            "export-figure",
            "File",
            "Export the views as a fi&gure…",
            partial(self.ask_for_figure, window.board),
            "Ctrl+E",
        )
        add("copy-window", "File", "Cop&y a picture of the window", partial(self.copy, window), "Ctrl+Shift+C")
        add("export-gif", "File", "Export the timeline as a GI&F…", partial(self._ask_for_film, None))
        add("export-script", "File", "Export a Pyt&hon script…", partial(self._ask, "py", self.save_script))
        for pane in window.board.panes:
            pane.choosing.connect(partial(self._offer, pane))
        window.theme_changed.connect(self._restart_films)
        self.session.stopped.connect(self._close_studios)

    def copy(self, widget: QWidget) -> None:
        with nullcontext() if widget is self.window else posed(widget, keeps_layout=True):
            QGuiApplication.clipboard().setImage(stills.image_of(widget))
        self.window.flash("The picture is on the clipboard.")

    def copy_table(self, view: View) -> None:
        """With tabs between the cells, as spreadsheets paste them."""
        text = io.StringIO()
        rows_csv(view.table(), text, "\t")
        QGuiApplication.clipboard().setText(text.getvalue())
        self.window.flash("The table is on the clipboard.")

    def ask_for_figure(self, subject: QWidget) -> None:
        self.session.pause()
        FigureDialog(self.window, subject, self._ask_for_still, self.copy).open()

    def save_still(self, widget: QWidget, path: Path) -> None:
        with posed(widget, keeps_layout=True):
            write = stills.still_of(widget, path.suffix.lower(), self.session.dataset.title)
        self._save(path, lambda _: write(path))

    def save_film(self, pane: Pane | None, path: Path) -> None:
        """Of one pane, or of all."""
        board = self.window.board
        layout, size = board.current_layout(), Studio.size_around((pane or board).size())
        if pane:
            layout = layout.edit(enlarged=board.panes.index(pane))

        def begin(race: Callable[[], Race]) -> None:
            job = self._save(path, PictureJob(path, race, layout, size, self).save)
            self._films[job] = partial(begin, race)
            job.finished.connect(self._forget_films)

        self.session.ask(copier_of, begin)

    def save_script(self, path: Path) -> None:
        snapshot = self.session.snapshot

        def write(progress: Progress) -> None:
            with replacing_text(path) as file:
                file.write(script_of(snapshot, progress))
                progress(1.0)

        self._save(path, write)

    def _offer(self, pane: Pane, actions: list[tuple[str, Then]]) -> None:
        actions.append(("Copy as a picture", partial(self.copy, pane)))
        if pane.view and pane.view.has_table:
            actions.append(("Copy as a table", partial(self.copy_table, pane.view)))
        actions.append(("Export as a figure…", partial(self.ask_for_figure, pane)))
        actions.append(("Export its timeline as a GIF…", partial(self._ask_for_film, pane)))

    def _ask_for_still(self, ending: str, dialog: FigureDialog) -> None:
        def save(path: Path) -> None:
            self.save_still(dialog.subject, path)
            dialog.accept()

        self._ask(ending, save, dialog.subject, dialog)

    def _ask_for_film(self, pane: Pane | None) -> None:
        try:
            steps_to_film(self.session.snapshot.horizon)
        except InputError as error:
            offers = () if self.session.snapshot.outcome else (("Play", self._play),)
            self.session.noticed.emit(Notice(str(error), offers, is_trouble=False))
        else:
            self._ask("gif", partial(self.save_film, pane), pane)

    def _play(self) -> None:
        self.window.banner.dismiss()
        self.session.play()

    def _ask(
        self, ending: str, save: Callable[[Path], None], subject: QWidget | None = None, parent: QWidget | None = None
    ) -> None:
        self.session.pause()  # so that what is saved is what was on screen
        view = subject.view.name if isinstance(subject, Pane) and subject.view else ""
        name = f"{file_stem(self.session.dataset.title)} {self.session.snapshot.learner.name} {view}".strip()

        def chosen(path: Path) -> None:
            self._folder = path.parent
            check_writable(path)
            save(path)

        ask_to_save(parent or self.window, "Export", self._folder / f"{name}.{ending}", _KINDS[ending], chosen)

    def _save(self, path: Path, write: Callable[[Progress], None]) -> Job:
        return self.session.jobs.write(path, write, lambda _: self.window.flash(f"Saved {path}"))

    def _forget_films(self) -> None:
        self._films = {job: again for job, again in self._films.items() if job is not self.sender()}

    def _restart_films(self) -> None:
        """Or half of the frames would be in another theme."""
        for job, again in list(self._films.items()):
            if job.isRunning() and not job.cancelled:
                job.cancel()
                again()

    def _close_studios(self) -> None:
        for picture_job in self.findChildren(PictureJob):
            picture_job.close()
