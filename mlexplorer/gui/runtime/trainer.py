"""The one thread that trains. It owns the runs, takes orders from a queue, and leaves frames in a mailbox.

A signal for each frame would flood the window. The mailbox holds one frame, the window collects it on a timer,
and no other is made until then.
"""

import math
import queue
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import Signal

from mlexplorer.engine import own_code, right_of_way
from mlexplorer.engine.playback import Playback
from mlexplorer.engine.race import Race
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.worker import Worker
from mlexplorer.scenes.scene import READABLE, Scene

Order = Callable[[Playback], None]
Binding = tuple[int, type]
"""What views are set up for: a revision of the experiment, and the kind of model it has."""

_POLL, _MS_BETWEEN_STOPS = 0.003, 50
_SHARE_FOR_LOOKING = 1 / 3
_SLOWER_FLAT_OUT = 2


@dataclass(frozen=True, eq=False)
class Built:
    scene: Scene
    snapshot: Snapshot
    result: Any
    seconds: float
    finished_at: float


@dataclass(frozen=True, eq=False)
class Frame:
    snapshot: Snapshot
    binding: Binding
    scenes: Mapping[int, Built]
    playing: bool
    busy: bool
    """It is on its way to some step, or some scene is not yet of this snapshot."""
    orders_done: int
    flat_out: bool = False
    """It is playing as fast as it can, so whatever a scene costs comes out of training."""
    has_goal: bool = False
    """It is training on its way to some step, without playing."""


class Pacer:
    """For a number on screen that need not follow every frame of a fast run. Slow runs skip no step."""

    def __init__(self) -> None:
        self._due, self._step = 0.0, 0

    def is_due(self, frame: Frame) -> bool:
        now, step = time.perf_counter(), frame.snapshot.clock
        if frame.playing and now < self._due and step > self._step + 1:
            return False
        if step != self._step:
            self._due, self._step = now + READABLE, step
        return True


class Trainer(Worker):
    failed = Signal(object)
    answered = Signal(object)
    """Carries a function for the window's thread to call."""

    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self._playback = playback
        self._orders: queue.SimpleQueue[Order] = queue.SimpleQueue()
        self._mailbox: list[Frame] = []
        self._watched: tuple[Binding | None, Mapping[int, Scene]] = None, {}
        self._built: dict[int, Built] = {}
        self._snapshot: Snapshot | None = None
        self._next_look, self._clock_shown = 0.0, 0
        self._dirty = True
        self._orders_done = self.orders_sent = 0

    def send(self, order: Order) -> None:
        self.orders_sent += 1
        self._orders.put(order)

    def watch(self, binding: Binding, scenes: Mapping[int, Scene]) -> None:
        """Build these, and no others, for every frame."""

        def order(_: Playback) -> None:
            kept = scenes if binding == self._watched[0] else ()
            self._watched, self._built = (binding, scenes), {k: b for k, b in self._built.items() if k in kept}

        self.send(order)

    @property
    def race(self) -> Race:
        """Only once the thread has stopped."""
        assert not self.isRunning()
        return self._playback.race

    def take(self) -> Frame | None:
        return self._mailbox.pop() if self._mailbox else None

    def stop(self) -> None:
        self.requestInterruption()
        self._orders.put(lambda _: None)
        while not self.wait(_MS_BETWEEN_STOPS):
            own_code.stop_all()

    def run(self) -> None:
        with np.errstate(all="ignore"):
            while not self.isInterruptionRequested():
                try:
                    self._turn()
                except Exception as error:  # Qt would only print it
                    self._dirty |= self._playback.is_moving
                    self._playback.pause()
                    self.failed.emit(error)

    def _turn(self) -> None:
        wait = min(self._playback.seconds_until_work(), _POLL if self._dirty else math.inf)
        try:
            order = self._orders.get(timeout=None if math.isinf(wait) else wait)
        except queue.Empty:
            right_of_way.give_way()
            self._dirty |= self._playback.work()
            if self._dirty and not self._mailbox and self._playback.is_presentable:
                self._dirty = False  # first, so that a failure is not repeated without end
                self._publish()
        else:
            self._orders_done, self._dirty = self._orders_done + 1, True
            order(self._playback)
            self._snapshot = None

    def _publish(self) -> None:
        playback, started = self._playback, time.perf_counter()
        if playback.is_moving and self._snapshot and started < self._next_look:
            self._dirty = True
            return
        snapshot = self._snapshot = self._look()
        self._clock_shown = snapshot.clock
        self._next_look = started + (time.perf_counter() - started) / _SHARE_FOR_LOOKING
        binding = playback.revision, type(snapshot.model)
        scenes = self._watched[1] if binding == self._watched[0] else {}
        fresh = [self._refresh(slot, scene, snapshot) for slot, scene in scenes.items()]
        self._dirty = not all(fresh)
        built = {slot: self._built[slot] for slot in scenes if slot in self._built}
        has_goal = playback.goal is not None
        busy = self._dirty or has_goal
        self._mailbox.append(
            Frame(snapshot, binding, built, playback.playing, busy, self._orders_done, playback.is_flat_out, has_goal)
        )

    def _look(self) -> Snapshot:
        """A user's model may fail only at some step. The run then goes back to one that could be shown."""
        playback = self._playback
        try:
            return playback.snapshot()
        except Exception as error:
            self.failed.emit(error)
            playback.seek(self._clock_shown if self._clock_shown < playback.race.clock else 0)
            return playback.snapshot()

    def _refresh(self, slot: int, scene: Scene, snapshot: Snapshot) -> bool:
        """Says whether the scene is now up to date. While training runs, a slow one is built less often."""
        old, started = self._built.get(slot), time.perf_counter()
        if old and old.scene == scene:
            if old.snapshot is snapshot:
                return True
            period = scene.period * (_SLOWER_FLAT_OUT if self._playback.is_flat_out else 1)
            rest = max(period, old.seconds / _SHARE_FOR_LOOKING - old.seconds if old.seconds > 0.008 else 0)
            if self._playback.is_moving and started < old.finished_at + rest:
                return False
        worked = time.thread_time()  # a moment in which the machine was busy must not pass for a slow scene
        try:
            result = scene.build(snapshot)
        except Exception as error:
            self._watched = self._watched[0], {key: other for key, other in self._watched[1].items() if key != slot}
            self._built.pop(slot, None)
            self.failed.emit(error)
            return True
        finished = time.perf_counter()
        seconds = min(finished - started, time.thread_time() - worked + time.get_clock_info("thread_time").resolution)
        self._built[slot] = Built(scene, snapshot, result, seconds, finished)
        return True
