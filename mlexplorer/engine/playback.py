"""Moves a race through time: at a chosen speed, or as fast as possible towards a goal. Used by the trainer alone."""

import math
import time
from dataclasses import dataclass, replace

from mlexplorer.data.dataset import Dataset
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.problem import Problem
from mlexplorer.engine.race import Race
from mlexplorer.engine.reopening import Change, Motion, motion_after
from mlexplorer.engine.snapshot import Snapshot

_SLICE = 0.0015
_UNSEEN_CATCH_UP = 0.25


@dataclass(frozen=True)
class Opening:
    experiment: Experiment
    dataset: Dataset
    revision: int
    afresh: bool = False
    fork: bool = False
    step: int | None = None
    """Where to go once it is open."""
    prepared: Problem | None = None


class Playback:
    def __init__(self, race: Race) -> None:
        self.race = race
        self.revision = 0
        self.playing = False
        self.speed = 8.0
        self.goal: float | None = None
        """A step to reach at once; infinity for the end."""
        self._played_to_end = self._is_catching_up = False
        self._goal_since = self._due = 0.0
        self._slice_steps = 1
        self._snapshot: Snapshot | None = None

    @property
    def is_moving(self) -> bool:
        return self.playing or self.goal is not None

    @property
    def is_flat_out(self) -> bool:
        return self.playing and math.isinf(self.speed)

    @property
    def is_presentable(self) -> bool:
        """A short catch-up is not shown, or every refit would flash its first steps."""
        return self.goal is None or time.perf_counter() > self._goal_since + _UNSEEN_CATCH_UP

    def snapshot(self) -> Snapshot:
        """The same object for as long as nothing has changed, so that scenes are not built again."""
        new, old = self.race.snapshot(in_passing=self.is_moving), self._snapshot
        if old is None or old.model is not new.model or (old.ghosts, old.set_aside) != (new.ghosts, new.set_aside):
            self._snapshot = old = new
        return old

    def play(self) -> None:
        """At the end, go on if there is more to do, and otherwise play it again from the start."""
        if self.race.has_ended:
            for runner in self.race.runners:
                runner.resume()
        if self.race.has_ended:
            self.race.seek(0)
        self.resume()

    def resume(self) -> None:
        self.playing, self._due = True, time.perf_counter()

    def pause(self) -> None:
        self.playing = self._played_to_end = False
        self.goal = None

    def set_speed(self, speed: float) -> None:
        self.speed, self._due = speed, min(self._due, time.perf_counter() + 1 / speed)

    def step(self) -> None:
        self.pause()
        if self.race.has_ended:
            for runner in self.race.runners:
                runner.resume()
        self.race.advance(1)

    def seek(self, step: int) -> None:
        self.pause()
        self.race.seek(step)
        if not self.race.catch_up(0):  # in a race, the timeline reaches as far as the furthest runner has been
            self.go_to(step)
            self._is_catching_up = True

    def go_to(self, step: float) -> None:
        self.goal, self._goal_since, self._is_catching_up = step, time.perf_counter(), False

    def open(self, opening: Opening) -> None:
        """Raises an InputError, and keeps the open run, if the new one is refused."""
        old, new, outcome = self.race.run, opening.experiment, self.race.run.outcome
        had_ended = outcome is not None and outcome.is_end
        change = Change(old.experiment, new, opening.afresh, had_ended, bool(old.stage.obstacle))
        self.revision = opening.revision
        self.race.open(new, opening.dataset, opening.afresh, opening.fork, opening.prepared)
        change = replace(change, step_kept=self.race.run.step, step_asked=opening.step)
        before = Motion(self.playing, self.goal, self._played_to_end)
        if (after := motion_after(change, before)) is not before:
            self.playing, self.goal, self._played_to_end, self._slice_steps = (
                after.playing,
                None,
                after.played_to_end,
                1,
            )
            if after.goal is not None:
                self.go_to(after.goal)

    def adopt(self, race: Race, revision: int) -> None:
        self.pause()
        self.race, self.revision, self._slice_steps = race, revision, 1

    def seconds_until_work(self) -> float:
        if self.goal is not None:
            return 0.0
        if not self.playing or self.race.run.stage.obstacle:
            return math.inf
        return max(0.0, self._due - time.perf_counter())

    def work(self) -> bool:
        """Train for a few milliseconds at most, if it is time to. Says whether anything happened."""
        if self.seconds_until_work() > 0:
            return False
        started, steps = time.perf_counter(), self._slice_steps
        if self.goal == math.inf:
            self.race.advance(steps)
            self.goal = None if self.race.has_ended else self.goal
        elif self.goal is not None and self._is_catching_up:
            self.goal = None if self.race.catch_up(steps) else self.goal
        elif self.goal is not None:
            arrived = [runner.reach(int(self.goal), steps) for runner in self.race.runners]
            self.goal = None if all(arrived) else self.goal
        else:
            if math.isfinite(self.speed):
                self._due = max(self._due, started - 0.05)  # time lost to a slow step is not made up in a rush
                steps = min(steps, 1 + int((started - self._due) * self.speed))
                self._due += steps / self.speed
            self.race.advance(steps)
        elapsed = max(time.perf_counter() - started, 1e-6)
        self._slice_steps = max(1, min(2 * self._slice_steps, int(steps * _SLICE / elapsed)))
        outcome = self.race.run.outcome
        if self.playing and self.race.has_ended and outcome and outcome.is_end:
            self.playing, self._played_to_end = False, outcome.status != "diverged"
        return True
