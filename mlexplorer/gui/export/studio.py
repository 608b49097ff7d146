"""The views again, off screen and on a copy of the runs, so that filming never moves the user's own timeline."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame

from mlexplorer.data.sources import Builtin
from mlexplorer.engine.race import Race
from mlexplorer.engine.run import Run
from mlexplorer.engine.setups import experiment_on
from mlexplorer.gui.export.pose import posed
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.shell.board import Board
from mlexplorer.gui.shell.status import Status, status_parts
from mlexplorer.gui.widgets.basic import column
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.workspace.arrangement import Arrangement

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


class Studio(QFrame):
    """A line that gives the step and the score, above the views. Stop its session before letting it go."""

    def __init__(self, race: Race, layout: Arrangement, size: QSize) -> None:
        super().__init__()
        source = Builtin(name="wingspan")  # a session must begin with something; it is never drawn
        dataset = source.load()
        self.session = Session(experiment_on(source, dataset), dataset)
        self._layout, self._status = layout, Status()
        self._pose: ExitStack | None = None
        self._board: Board | None = None
        self._status.setFixedHeight(theme().px(24))
        self.setProperty("role", "backdrop")
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setFixedSize(size)
        self.session.adopt(race)
        self.session.framed.connect(self._follow)
        self.session.start()

    @property
    def is_settled(self) -> bool:
        return self._board is not None and self._board.is_settled

    def takes_its_pose(self) -> bool:
        """True the first time, when the views must be drawn again for the room that their controls leave."""
        if is_first := self._pose is None:
            self._pose = ExitStack()
            self._pose.enter_context(posed(self))
            self.session.stopped.connect(self._pose.close)
        return is_first

    @staticmethod
    def size_around(views: QSize) -> QSize:
        return views + QSize(2 * _MARGIN, _MARGIN + 8 + theme().px(24))

    def _follow(self) -> None:
        if not self._board:
            self._board = Board(self.session)
            self._board.begin()
            stack = column(self._status, self._board, spacing=4)
            stack.setContentsMargins(_MARGIN, 4, _MARGIN, _MARGIN)
            self.setLayout(stack)
            self.show()
            self._board.restore(self._layout)
        parts = status_parts(self.session.frame)
        self._status.show_parts([(text.removesuffix(" · paused"), bold) for text, bold in parts])
