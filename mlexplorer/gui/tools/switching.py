"""The moment between asking for other data or another model, and seeing it."""

from PySide6.QtCore import QTimer

from mlexplorer.data.dataset import Dataset
from mlexplorer.engine.experiment import Experiment
from mlexplorer.gui.shell.window import MainWindow, Tool

_NOTICEABLE_MS = 250


class Switching(Tool):
    """The controls on screen still belong to the old experiment, so they take no input until it is gone."""

    rank = 5

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._slow = QTimer(self, singleShot=True, interval=_NOTICEABLE_MS)
        self._slow.timeout.connect(self._say_so)
        self._soon = QTimer(self, singleShot=True, interval=0)  # the control that asked is still handling its event
        self._soon.timeout.connect(self._follow)
        self.session.changed.connect(self._soon.start)
        self.session.changed.connect(self._slow.start)
        self.session.framed.connect(self._follow)
        window.sidebar.caught_up.connect(self._follow)

    def _follow(self) -> None:
        session, shown = self.session, self.session.snapshot
        is_shown = _subject(session.experiment, session.dataset) == _subject(shown.experiment, shown.dataset)
        sidebar, focused = self.window.sidebar, self.window.focusWidget()
        self.window.board.setEnabled(is_shown)
        if is_shown != sidebar.isEnabled() and not (is_shown and sidebar.is_behind):
            if not is_shown and focused and sidebar.isAncestorOf(focused):
                self.window.setFocus()  # or Qt would pass it on to Reset, for the next Enter to press
            sidebar.setEnabled(is_shown)

    def _say_so(self) -> None:
        if not self.session.is_current:
            self.window.transport.status.show_parts([("Preparing…", True)])


def _subject(experiment: Experiment, dataset: Dataset) -> tuple[object, ...]:
    """Not the size of simulated data, the tiles of a world or typed cells: those change while the user is at them."""
    data = experiment.data
    if dataset.is_worked:
        return experiment.learner.name, dataset.title
    return experiment.learner.name, data.kind, *(getattr(data, key, None) for key in ("name", "path"))
