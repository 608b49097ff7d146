"""The views again, off screen and on a copy of the runs, so that filming never moves the user's own timeline."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame

from mlexplorer.data.sources import Builtin
from mlexplorer.engine.race import Race
from mlexplorer.engine.run import Run
from mlexplorer.engine.setups import experiment_on
from mlexplorer.gui.board import Board
from mlexplorer.gui.playback import Playback
from mlexplorer.gui.session import Session
from mlexplorer.gui.theme import theme
from mlexplorer.gui.trainer import Frame, Trainer
from mlexplorer.gui.transport import Status, status_parts
from mlexplorer.gui.widgets import column
from mlexplorer.workspace.history import Document, History
from mlexplorer.workspace.layout import Layout

_MARGIN = 10


def copier_of(race: Race) -> Callable[[], Race]:
    """Quick, for the training thread. What it returns does the slow part, and shares no cache with the original."""
    pins = [replace(pin) for pin in race.shown_pins]
    pasts = [(run.experiment, run.dataset, run.past()) for run in (race.run, *(pin.run for pin in pins))]

    def copy() -> Race:
        run, *pinned = (Run(*past) for past in pasts)
        twin = Race(run, [replace(pin, run=own) for pin, own in zip(pins, pinned, strict=True)])
        twin.snapshot()  # scored here, and not on the window's thread
        return twin

    return copy


class _StudioSession(Session):
    """A session makes its own run, so this one starts on a tiny one and exchanges it before anything is drawn."""

    def __init__(self, race: Race) -> None:
        source = Builtin(name="wingspan")
        dataset = source.load()
        super().__init__(experiment_on(source, dataset), dataset)
        snapshot = race.snapshot()
        self.history = History(Document(race.run.experiment, race.run.dataset))
        self.frame = Frame(snapshot, (0, type(snapshot.model)), {}, False, True, 0)
        self.trainer = Trainer(Playback(race))
        self.trainer.failed.connect(self.report)
        self.trainer.answered.connect(self._call)


class Studio(QFrame):
    """A line that gives the step and the score, above the views. Stop its session before letting it go."""

    def __init__(self, race: Race, layout: Layout, size: QSize) -> None:
        super().__init__()
        self.session = _StudioSession(race)
        self.board, self._status = Board(self.session), Status()
        self._status.setFixedHeight(theme().px(24))
        self.setProperty("role", "backdrop")
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        stack = column(self._status, self.board, spacing=4)
        stack.setContentsMargins(_MARGIN, 4, _MARGIN, _MARGIN)
        self.setLayout(stack)
        self.setFixedSize(size)
        self.show()
        self.board.restore(layout)
        self.session.framed.connect(self._follow)
        self.session.start()

    @staticmethod
    def size_around(views: QSize) -> QSize:
        return views + QSize(2 * _MARGIN, _MARGIN + 8 + theme().px(24))

    def _follow(self) -> None:
        parts = status_parts(self.session.frame)
        self._status.show_parts([(text.removesuffix(" · paused"), bold) for text, bold in parts])
