"""The real window, set up as the application sets it up, with a stopwatch on its event loop."""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer

from mlexplorer.data.sources import source_named
from mlexplorer.engine.experiment import StopRule
from mlexplorer.engine.setups import experiment_on
from mlexplorer.gui.app import application, first_window, share_the_process
from mlexplorer.gui.tools.importing import Importing
from mlexplorer.learners import learner_named

FOREVER = StopRule(epochs=10**8)
_TICK_MS = 5


class Stage:
    def __init__(self) -> None:
        self._home = tempfile.TemporaryDirectory()
        os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = self._home.name
        self.app, self.window = application(), first_window()
        self.session, self.board = self.window.session, self.window.board
        self.window.resize(1600, 900)
        self.window.show()
        share_the_process(self.app)
        self.settle()

    def __enter__(self) -> "Stage":
        return self

    def __exit__(self, *_: object) -> None:
        self.session.stop()

    def watch(self, seconds: float, until: Callable[[], object] = lambda: False) -> np.ndarray:
        """Run the event loop. Gives how many milliseconds late each tick of a 5 ms timer came."""
        loop, timer, ticks = (
            QEventLoop(),
            QTimer(interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer),
            [time.perf_counter()],
        )

        def tick() -> None:
            ticks.append(time.perf_counter())
            if ticks[-1] - ticks[0] > seconds or until():
                loop.quit()

        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        timer.stop()
        return np.maximum(1000 * np.diff(ticks) - _TICK_MS, 0)

    def settle(self) -> np.ndarray:
        return np.concatenate([self.watch(0.03), self.watch(300, lambda: self.window.is_settled)])

    def open(self, data: str, model: str, stop: StopRule | None = None, **settings: object) -> np.ndarray:
        source = source_named(data)

        def loaded(dataset) -> None:
            experiment = experiment_on(source, dataset).edit(learner=learner_named(model).create(**settings))
            self.session.apply(experiment.edit(stop=stop or StopRule()), "benchmark", dataset)

        self.session.pause()
        self.session.load(source, "Loading", loaded)
        return self.settle()

    def open_file(self, path: Path) -> np.ndarray:
        """Through the import preview, as a user does."""
        self.window.open_source(source_named(str(path)))
        previewing = self.settle()
        self.window.tool(Importing).dialog.open_button.click()
        return np.concatenate([previewing, self.settle(), self.settle()])

    def frames_while(self, work: Callable[[], np.ndarray]) -> tuple[float, np.ndarray]:
        """How many times a second the main view drew something new."""
        drawn, started = set(), time.perf_counter()

        def count() -> None:
            drawn.add(self.board.panes[0].drawn.finished_at)

        self.session.framed.connect(count)
        lags = work()
        self.session.framed.disconnect(count)
        return len(drawn) / (time.perf_counter() - started), lags
