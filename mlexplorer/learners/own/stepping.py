"""Runs an algorithm that takes its own steps. The seeding and the copying that a rewind needs are done here."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlexplorer.core.arrays import Array, dense, thinned
from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.learner import Learner, Outcome, Remedy, TargetKind
from mlexplorer.core.randomness import generator
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import number
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.own.guard import bad_result, called, muted
from mlexplorer.learners.own.stepped import Stepped, are_same, copied, locked, next_state, numbers_from, read_only
from mlexplorer.learners.own.stepped_models import SteppedClassifier, SteppedClusterer, SteppedRegressor
from mlexplorer.learners.unsupervised import clusters
from mlexplorer.numerics.autodiff import worst_slope

NOT_REPEATABLE = "gave two different results from the same start, so it could not be rewound: draw all chance from rng"
_MOST_CELLS, _ROWS_CHECKED, _SLOPE_TOLERANCE = 50_000_000, 200, 1e-4


def check_size(task: Samples) -> None:
    if task.rows > (most := _MOST_CELLS // task.width):
        message = f"With {task.width:,} features this model takes up to {most:,} training rows, not {task.rows:,}."
        raise TooManyRowsError(message, most)
    task.check_held_out(task.width, "features")


class Stepping(Learner[Samples, Stepped]):
    every_level = True

    def data(self, task: Samples) -> tuple[Any, ...]:
        """x, and y if it may see that."""
        x = task.remember("read-only x", lambda: read_only(dense(task.x)))
        return (x,) if self.paradigm == "unsupervised" else (x, read_only(task.y))

    def check(self, task: Samples) -> None:
        check_size(task)

    def start(self, task: Samples, seed: int) -> Stepped:
        start = as_algorithm(self).start
        values = next_state(start, lambda: (*self.data(task), generator(seed, "start")))
        state = self.noted(Stepped(copied(values), seed), task)
        if self.source is not None:
            self._try_out(state, task)
        return state

    def _try_out(self, state: Stepped, task: Samples) -> None:
        """So that most mistakes show at once, while the last good run is still open."""
        algorithm = as_algorithm(self)
        with muted():
            again = next_state(algorithm.start, lambda: (*self.data(task), generator(state.seed, "start")))
            if not are_same(state.values, again):
                raise bad_result(algorithm.start, NOT_REPEATABLE)
            first, second = (self.advance(state, task, 2) for _ in range(2))
            if not are_same(first.values, second.values):
                raise bad_result(algorithm.step, NOT_REPEATABLE)
            self.view(first, task).scores(task.take(thinned(task.rows, _ROWS_CHECKED)))

    def advance(self, state: Stepped, task: Samples, steps: int) -> Stepped:
        algorithm, data = as_algorithm(self), self.data(task)

        def arguments() -> tuple[Any, ...]:
            return copied(state.values), *data, generator(state.seed, "step", state.step)

        for _ in range(steps):
            if self._is_done(algorithm, state, task):
                break
            values = next_state(algorithm.step, arguments)
            state = self.noted(replace(state, values=values, step=state.step + 1), task)
        return state

    def noted(self, state: Stepped, task: Samples) -> Stepped:
        """With whatever the pictures need to remember of it."""
        return state

    def _is_done(self, algorithm: Any, state: Stepped, task: Samples) -> bool:
        with muted():
            return bool(numbers_from(algorithm.done, [()], locked(state.values), *self.data(task)))

    def outcome(self, state: Stepped, task: Samples) -> Outcome | None:
        is_done = self._is_done(as_algorithm(self), state, task)
        return Outcome("converged", "The algorithm says that it is done.") if is_done else None

    def rehearse(self, state: Stepped, task: Samples, seed: int) -> None:
        if state.step == 0 and self.outcome(state, task):
            called(as_algorithm(self).start, *self.data(task), generator(seed, "start"))
        else:
            self.advance(state, task, 1)

    def notes(self, task: Samples) -> tuple[str, ...]:
        algorithm = as_algorithm(self)
        if not (hasattr(algorithm, "gradient") and hasattr(algorithm, "loss")):
            return ()
        try:
            with muted():
                return (self._gradient_check(algorithm, task.take(thinned(task.rows, _ROWS_CHECKED))),)
        except InputError as error:
            return (f"Its gradient could not be checked. {error}",)

    def _gradient_check(self, algorithm: Any, task: Samples) -> str:
        """A little away from the start, where zeros would hide most mistakes."""
        data, rng = self.data(task), generator(0, "check")
        state = next_state(algorithm.start, lambda: (*data, generator(0, "start")))
        floats = {name: value for name, value in state.items() if np.asarray(value).dtype.kind == "f"}
        state |= {name: value + rng.normal(0, 0.1, np.shape(value)) for name, value in floats.items()}
        claimed = next_state(algorithm.gradient, lambda: (copied(state), *data))
        if not claimed or any(
            name not in floats or np.shape(claimed[name]) != np.shape(state[name]) for name in claimed
        ):
            raise bad_result(algorithm.gradient, "must return the names and the shapes that the state has")
        worst = worst_slope(lambda nudged: numbers_from(algorithm.loss, [()], nudged, *data), claimed, state)
        if worst.error < _SLOPE_TOLERANCE:
            return "Its gradient agrees with finite differences of its loss."
        place = worst.name + (str(list(worst.place)) if worst.place else "")
        claim, slope = number(worst.claimed), number(worst.measured)
        return f"Its gradient is wrong: for {place} it gives {claim}, and finite differences of its loss give {slope}."

    def steps_per_epoch(self, task: Samples) -> int:
        return max(1, int(numbers_from(as_algorithm(self).steps_per_epoch, [()], task.rows)))

    def step_limit(self, task: Samples) -> int:
        return max(1, int(self.algorithm.steps))

    def pace(self, task: Samples) -> float:
        return 15.0

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "code", "curves", "step"


class SteppingClassifier(Stepping):
    def predicts(self) -> tuple[TargetKind, ...]:
        return ("classes",)

    def check(self, task: Samples) -> None:
        if self.algorithm.two_classes and len(task.classes) > 2:
            raise InputError(f"{self.title} takes two classes, and '{task.target}' has {len(task.classes)}.")
        super().check(task)

    def at_limit(self, state: Stepped, task: Samples) -> tuple[str, Remedy | None]:
        return self.view(state, task).misreading(), None

    def outcome(self, state: Stepped, task: Samples) -> Outcome | None:
        done = super().outcome(state, task)
        return done and replace(done, message=f"{done.message} {self.view(state, task).misreading()}".strip())

    def view(self, state: Stepped, task: Samples) -> SteppedClassifier:
        return SteppedClassifier(self, state, task)


class SteppingRegressor(Stepping):
    def predicts(self) -> tuple[TargetKind, ...]:
        return ("numbers",)

    def view(self, state: Stepped, task: Samples) -> SteppedRegressor:
        return SteppedRegressor(self, state, task)


class SteppingClusterer(Stepping):
    paradigm = "unsupervised"
    holds_out = False
    refits = True

    def noted(self, state: Stepped, task: Samples) -> Stepped:
        centers, trail = np.asarray(state.values.get("centers")), state.kept.get("trail")
        kept: State = {}
        if centers.shape[1:] == (task.width,) and 0 < len(centers) <= clusters.MOST_CLUSTERS:
            if trail is None or len(trail) != len(centers):
                trail = centers[:, None].astype(float)
            kept["trail"] = trail if np.array_equal(trail[:, -1], centers) else clusters.extended(trail, centers)
        return replace(state, kept=kept)

    def moved(self, state: Stepped, task: Samples, handle: str, values: Array) -> Stepped:
        """It starts afresh from the dragged centers, or it would go on believing that it was done."""
        with muted():
            fresh = next_state(as_algorithm(self).start, lambda: (*self.data(task), generator(state.seed, "start")))
        centers = clusters.dragged(np.asarray(state.values.get("centers")), values)
        return self.noted(Stepped(fresh | {"centers": centers}, state.seed, state.step), task)

    def view(self, state: Stepped, task: Samples) -> SteppedClusterer:
        return SteppedClusterer(self, state, task)

    def pace(self, task: Samples) -> float:
        return 2.0 if task.rows <= 500 else 8.0
