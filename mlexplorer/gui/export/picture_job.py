"""A job that takes pictures in a studio. Widgets are drawn on the window's thread; the rest is the job's."""

import queue
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSize, QTimer
from PySide6.QtWidgets import QWidget

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress
from mlexplorer.engine.race import Race
from mlexplorer.gui.export import stills
from mlexplorer.gui.export.gif import save_gif, steps_to_film
from mlexplorer.gui.export.pose import posed
from mlexplorer.gui.export.studio import Studio
from mlexplorer.gui.runtime.notice import Notice
from mlexplorer.workspace.arrangement import Arrangement

T = TypeVar("T")
_POLL_MS = 8
_LARGEST_FILM = QSize(1_920, 1_200)


class PictureJob(QObject):
    """Make it on the window's thread, and give `save` to a job. It deletes itself afterwards."""

    def __init__(self, path: Path, race: Callable[[], Race], layout: Arrangement, size: QSize, parent: QObject) -> None:
        super().__init__(parent)
        self._path, self._copy_race, self._layout, self._size = path, race, layout, size
        self._race: Race | None = None
        self._studio: Studio | None = None
        self._asked: queue.SimpleQueue[tuple[int | None, Callable[[QWidget], Any]]] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._take: Callable[[QWidget], Any] | None = None
        self._was_settled = self._is_over = self._is_closed = False
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._serve)
        self._timer.start()

    def save(self, progress: Progress) -> None:
        """A GIF of the timeline, or a PNG, SVG or PDF of the step that the race is at, by the ending of the path."""
        try:
            self._race = self._copy_race()
            ending, snapshot = self._path.suffix.lower(), self._race.snapshot()
            if ending == ".gif":
                self._film(steps_to_film(snapshot.horizon), progress)
            else:
                take = partial(stills.still_of, ending=ending, title=snapshot.dataset.title)
                self._picture(None, take, lambda: progress(0))(self._path)
        finally:
            self._is_over = True

    def close(self) -> None:
        """Once the job has ended. Its timer sees to this, unless the application is ending too."""
        if self._is_closed:
            return  # and Qt may have deleted it since
        self._is_closed = True
        self._timer.stop()
        if self._studio:
            self._studio.session.stop()
            self._studio.deleteLater()
        self._studio = self._race = None
        self.deleteLater()

    def _film(self, steps: list[int], progress: Progress) -> None:
        fit = min(1, _LARGEST_FILM.width() / self._size.width(), _LARGEST_FILM.height() / self._size.height())
        done = [0.0]

        def report(share: float) -> None:
            done[0] = share
            progress(share)

        take = partial(stills.image_of, sharpness=fit)
        save_gif(
            self._path,
            steps,
            lambda step: stills.as_pillow(self._picture(step, take, lambda: progress(done[0]))),
            report,
        )

    def _picture(self, step: int | None, take: Callable[[QWidget], T], waiting: Callable[[], None]) -> T:
        self._asked.put((step, take))
        while True:
            waiting()  # raises on Cancel
            try:
                answer: T | Exception = self._answers.get(timeout=0.05)
            except queue.Empty:
                continue
            if isinstance(answer, Exception):
                raise answer
            return answer

    def _serve(self) -> None:
        try:
            if self._is_over:
                self.close()
            elif not self._asked.empty():
                self._begin(*self._asked.get())
            elif self._take and self._studio:
                # Twice in a row, since a view that has just drawn may ask for a finer scene.
                was_settled, self._was_settled = self._was_settled, self._studio.is_settled
                if was_settled and self._was_settled and self._studio.takes_its_pose():
                    self._was_settled = False
                elif was_settled and self._was_settled:
                    take, self._take = self._take, None
                    with posed(self._studio, keeps_layout=True):  # what has come back since
                        self._answers.put(take(self._studio))
        except Exception as error:  # the job would wait for ever
            self._answers.put(error)

    def _begin(self, step: int | None, take: Callable[[QWidget], Any]) -> None:
        if not self._studio:
            assert self._race
            self._studio = Studio(self._race, self._layout, self._size)
            self._studio.session.noticed.connect(self._give_up)
        if step is not None:
            self._studio.session.seek(step)
        self._take, self._was_settled = take, False

    def _give_up(self, notice: Notice) -> None:
        if notice.is_trouble:
            self._answers.put(RuntimeError(notice.details) if notice.details else InputError(notice.text))
