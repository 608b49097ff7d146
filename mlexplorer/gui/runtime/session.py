"""The open experiment, as the window sees it. Panels, views and menus act only through this."""

import logging
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal

from mlexplorer.core.arrays import Array
from mlexplorer.core.errors import TooManyRowsError
from mlexplorer.core.progress import Progress, watched_by
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.edits import PointEdit
from mlexplorer.data.sources import Source
from mlexplorer.engine import own_code, right_of_way
from mlexplorer.engine.changes import DataChange, Move
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.playback import Opening, Playback
from mlexplorer.engine.problem import Problem
from mlexplorer.engine.race import Race
from mlexplorer.engine.run import Run
from mlexplorer.engine.setups import experiment_on, prepare
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.focus import Focus
from mlexplorer.gui.runtime.jobs import Job, Jobs
from mlexplorer.gui.runtime.notice import Notice, Offer, notice_of
from mlexplorer.gui.runtime.trainer import Frame, Trainer
from mlexplorer.workspace import revisions
from mlexplorer.workspace.history import Document, History, Subject

T = TypeVar("T")
_FRAME_MS = 16


class _TakesLong(Exception):
    """The training thread can show no progress and hear no Cancel."""


def _leave_it_to_a_job(share: float) -> None:
    raise _TakesLong


def _prepared(document: Document, progress: Progress) -> Problem:
    with watched_by(progress):
        return prepare(document.experiment, document.dataset)


def _nothing(**_: object) -> None:
    pass


class Session(QObject):
    changed = Signal()
    """The experiment is another one, or a change to it was refused."""
    framed = Signal()
    noticed = Signal(object)
    file_used = Signal(object)
    """A project was opened from this path, or saved to it."""
    leaving = Signal(object)
    """This Subject is about to give way to other data. A question asked now still reaches its runs."""
    stopped = Signal()
    code_wanted = Signal()
    """The user wants to change the open learner's code."""
    own_learner_wanted = Signal()
    code_given = Signal(str)
    """A lesson has this text for the user to begin a learner from."""

    def __init__(self, experiment: Experiment, dataset: Dataset) -> None:
        super().__init__()
        run = Run(experiment, dataset)
        self.history = History(Document(experiment, dataset))
        self.focus, self.jobs = Focus(), Jobs()
        self.trainer = Trainer(Playback(Race(run)))
        self.frame = Frame(run.snapshot(), (0, type(run.snapshot().model)), {}, False, True, 0)
        self._revision = self._last_opening = self._last_seek = self._last_change_step = 0
        self._second_try: tuple[int, Experiment] | None = None
        self._loading: Job | None = None
        self._preparing: Job | None = None
        self.try_again: Callable[..., object] = _nothing
        """Asks again for the experiment that was just refused, if one was."""
        self.may_train: Callable[[], bool] = lambda: True
        """Asked when the user presses Play or Step. A lesson may want a prediction first."""
        self.advisers: list[Callable[[BaseException], tuple[Offer, ...]]] = []
        """Each hears of every error that is reported, and may add buttons to its notice."""
        self._timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._collect)
        self.trainer.failed.connect(self.report)
        self.trainer.answered.connect(self._call)
        self.jobs.failed.connect(self.report)

    def start(self) -> None:
        self.trainer.start()
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        own_code.stop_all()
        self.jobs.stop()
        self.trainer.stop()
        self.stopped.emit()

    @property
    def experiment(self) -> Experiment:
        """The newest one asked for. The snapshot's may be a frame behind."""
        return self.history.current.experiment

    @property
    def dataset(self) -> Dataset:
        return self.history.current.dataset

    @property
    def subject(self) -> Subject:
        return self.history.current.subject

    @property
    def snapshot(self) -> Snapshot:
        return self.frame.snapshot

    @property
    def is_current(self) -> bool:
        """The frame shows the experiment as it now is."""
        return self.frame.orders_done >= self._last_opening

    @property
    def is_settled(self) -> bool:
        """Nothing asked for is still on its way."""
        return self.frame.orders_done == self.trainer.orders_sent and not self.frame.busy and not self.jobs.running

    @property
    def step(self) -> int:
        """Where a change made now belongs: at the step on screen, but never before the last change."""
        if self.frame.binding[0] != self._revision:
            return self._last_change_step
        return self.snapshot.step if self.is_current else max(self.snapshot.step, self._last_change_step)

    def play(self) -> None:
        self.trainer.send(Playback.play)

    def resume(self) -> None:
        """Play, unless there is nothing left to do."""
        self.trainer.send(Playback.resume)

    def pause(self) -> None:
        self.trainer.send(Playback.pause)

    def toggle(self) -> None:
        if self.frame.playing or self.may_train():
            self.trainer.send(lambda playback: playback.pause() if playback.playing else playback.play())

    def step_forward(self) -> None:
        if self.may_train():
            self.trainer.send(Playback.step)

    def train_to_the_end(self) -> None:
        self.pause()
        self.trainer.send(lambda playback: playback.go_to(math.inf))

    def step_back(self) -> None:
        self.trainer.send(lambda playback: playback.seek(playback.race.clock - 1))

    def seek(self, step: int) -> None:
        order = self.trainer.orders_sent + 1
        self._last_seek = order
        self.trainer.send(lambda playback: playback.seek(step) if self._last_seek == order else None)

    def set_speed(self, steps_per_second: float) -> None:
        self.trainer.send(lambda playback: playback.set_speed(steps_per_second))

    def ask(self, question: Callable[[Race], T], answer: Callable[[T], object] | None = None) -> None:
        """Call `question` on the training thread, and then `answer` with its result on this one."""

        def order(playback: Playback) -> None:
            result = question(playback.race)
            if answer:
                self.trainer.answered.emit(partial(answer, result))

        self.trainer.send(order)

    def apply(
        self,
        experiment: Experiment,
        label: str,
        dataset: Dataset | None = None,
        *,
        gesture: object = None,
        afresh: bool = False,
        step: int | None = None,
        prepared: Problem | None = None,
        is_same_data: bool = False,
    ) -> None:
        """Open another experiment, as one step to undo. If it is refused, the banner says why and nothing changes.

        History that still holds is kept, unless `afresh`. With `step`, it trains or rewinds to there.
        Another `dataset` begins other work, unless it `is_same_data`, drawn again.
        """
        before = self.history.current
        subject = before.subject if is_same_data or dataset in (None, before.dataset) else Subject()
        document = Document(experiment, dataset or before.dataset, label, subject=subject)
        if experiment != before.experiment or document.dataset is not before.dataset:
            self.history.push(document, self.step, gesture)
        elif not afresh:
            return
        self._open(before, afresh=afresh, fork=step is None, step=step, prepared=prepared)

    def apply_beside_the_old(self, experiment: Experiment, label: str, name: str) -> None:
        """The run that it replaces is pinned under this name, and plays in step with it."""
        old: list[Run] = []

        def pin(race: Race) -> None:
            if race.run.experiment == experiment and name not in (pin.name for pin in race.shown_pins):
                old[0].seek(0)
                race.pin(old[0], name, racing=True)

        self.ask(lambda race: old.append(race.run.branch()))
        self.apply(experiment, label)
        self.ask(pin)

    def go_to(self, step: float, if_open: Experiment) -> None:
        """Train at once to a step, or with infinity to the end, unless that experiment was refused."""
        self.trainer.send(lambda playback: playback.go_to(step) if playback.race.run.experiment == if_open else None)

    def set_setting(self, key: str, value: Any, gesture: object = None) -> None:
        if key not in self.experiment.learner.controls():
            return  # a field or slider of the model before has spoken late
        label = self.experiment.learner.controls()[key].label.lower()
        changed = revisions.with_setting(self.experiment, key, value, self.step)
        if key in ("loss", "reduction") and self.dataset.is_worked and self.is_current:
            changed = revisions.with_the_rate_of(changed, self.snapshot.learner)
        if key == "penalty" and self.is_current and not self.snapshot.stage.obstacle:
            changed = revisions.with_a_strength_that_matters(changed, self.snapshot.problem.task, self.step)
        self.apply(changed, label, gesture=gesture)

    def move(self, handle: str, values: Array, gesture: object = None) -> None:
        change = Move(step=self.step, handle=handle, values=tuple(values.tolist()))
        self.apply(self.experiment.with_change(change), "move", gesture=gesture)

    def edit_points(self, edits: list[PointEdit], label: str, gesture: object = None) -> None:
        experiment = self.experiment
        for edit in edits:
            experiment = experiment.with_change(DataChange(step=self.step, point=edit))
        self.apply(experiment, label, gesture=gesture)

    def reset(self, seed: int | None = None) -> None:
        """Back to the start and forget the timeline, keeping the settings and points as they now are."""
        experiment = self.experiment.restarted(self.step)
        if self.dataset.is_worked:  # typed weights are part of the example
            experiment = experiment.with_start_of(self.experiment)
        self.pause()
        if seed is None:
            self.apply(experiment, "reset", afresh=True, step=0)
        else:
            self.apply(revisions.with_seed(self.experiment, seed, self.step), "new seed", step=0)

    def open_data(self, source: Source, dataset: Dataset) -> None:
        """With the model in use if that will take it, and otherwise with the usual one for such data."""
        self.apply(experiment_on(source, dataset, self.experiment), "choice of data", dataset)
        self._second_try = self._last_opening, experiment_on(source, dataset)

    def load(self, source: Source, label: str, done: Callable[[Dataset], object] | None = None) -> None:
        """Read data in the background and open it."""
        self.read(label, source.load, done or partial(self.open_data, source))

    def read(self, label: str, work: Callable[[Progress], T], done: Callable[[T], object]) -> Job:
        """Read something that will take the open experiment's place. A newer one cancels an older one."""
        if self._loading:
            self._loading.cancel()
        self._loading = self.jobs.start(label, work, done)
        return self._loading

    def adopt(self, race: Race, history: History | None = None) -> None:
        """Show runs that were made elsewhere, as in a project. The trainer takes them over, with their history."""
        shown, self.try_again = Document(race.run.experiment, race.run.dataset), _nothing
        self.history = history or History(shown)
        self._revision += 1
        self._last_change_step, self._last_opening = race.run.step, self.trainer.orders_sent + 1
        self.trainer.send(partial(Playback.adopt, race=race, revision=self._revision))
        self.changed.emit()
        if self.experiment != shown.experiment or self.dataset is not shown.dataset:
            self._open(shown)  # the last change before these runs were set aside never reached them

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    def report(self, error: BaseException, *offers: Offer) -> None:
        notice, advice = notice_of(error), [offer for adviser in self.advisers for offer in adviser(error)]
        if notice.details:
            logging.getLogger("mlexplorer").error(notice.details)
        self.noticed.emit(replace(notice, offers=(*notice.offers, *offers, *advice)))

    def _travel(self, move: Callable[[int], None]) -> None:
        before = self.history.current
        move(self.step)
        if self.history.current is not before:
            self._open(before, step=self.history.current.step)

    def _open(
        self,
        before: Document,
        afresh: bool = False,
        fork: bool = False,
        step: int | None = None,
        prepared: Problem | None = None,
    ) -> None:
        document = self.history.current
        experiment, self.try_again = document.experiment, _nothing
        if self._preparing:
            self._preparing.cancel()
        if document.subject is not before.subject:
            self.leaving.emit(before.subject)
        if document.dataset is not before.dataset or not experiment.same_setup(before.experiment):
            self._revision += 1
        last_change = experiment.changes[-1].step if experiment.changes else 0
        self._last_change_step = last_change if step is None else step
        opening = Opening(experiment, document.dataset, self._revision, afresh, fork, step, prepared)
        number = self._last_opening = self.trainer.orders_sent + 1

        def order(playback: Playback) -> None:
            if number != self._last_opening and not afresh and step is None:
                return  # a newer one waits in the queue, as when a slider is dragged
            try:
                with watched_by(_leave_it_to_a_job):
                    playback.open(opening)
            except Exception as error:
                run = playback.race.run
                self.trainer.answered.emit(
                    partial(self._refused, number, document, step, error, run.experiment, run.dataset)
                )

        self.trainer.send(order)
        self.changed.emit()

    def _refused(
        self, number: int, refused: Document, step: int | None, error: Exception, still: Experiment, dataset: Dataset
    ) -> None:
        if number != self._last_opening:
            return
        self.history.retract(still, dataset)
        self.changed.emit()
        self.try_again = partial(self.apply, refused.experiment, refused.label, refused.dataset, step=step)
        if isinstance(error, _TakesLong):
            self._preparing = self.jobs.start(
                "Finding the pictures' features",
                partial(_prepared, refused),
                lambda made: self.try_again(prepared=made),
            )
            return
        if self._second_try and self._second_try[0] == number and self._second_try[1] != refused.experiment:
            self.apply(self._second_try[1], refused.label, refused.dataset)
            return
        if not isinstance(error, TooManyRowsError):
            self.report(error)
            return
        sampled = refused.experiment.edit(split=refused.experiment.split.edit(sample=error.most))
        offer = f"Use a sample of {error.most:,}", lambda: self.apply(sampled, refused.label, refused.dataset)
        self.noticed.emit(Notice(str(error), (offer,)))

    def _call(self, function: Callable[[], object]) -> None:
        function()

    def _collect(self) -> None:
        right_of_way.beat()
        self.jobs.collect()
        frame = self.trainer.take()
        QCoreApplication.sendPostedEvents(self)  # a refusal that came before this frame must be known before it shows
        if frame and frame.binding[0] == self._revision:
            self.frame = frame
            with right_of_way.taken():
                self.framed.emit()
