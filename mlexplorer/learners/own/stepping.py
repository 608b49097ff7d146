"""Runs an algorithm that takes its own steps. The seeding and the copying that a rewind needs are done here."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar, TypeVar

import numpy as np

from mlexplorer import learn
from mlexplorer.core.arrays import Array, dense, thinned
from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.learner import Learner, Outcome, Remedy, TargetKind
from mlexplorer.core.randomness import generator
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import number
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.own.guard import bad_result, muted
from mlexplorer.learners.own.stepped import (
    Stepped,
    are_same,
    are_trees,
    as_data,
    copied,
    locked,
    next_state,
    numbers_from,
)
from mlexplorer.learners.own.stepped_models import (
    SteppedClassEnsemble,
    SteppedClassifier,
    SteppedClassTree,
    SteppedClusterer,
    SteppedDenoiser,
    SteppedEncoder,
    SteppedMap,
    SteppedModel,
    SteppedNumberEnsemble,
    SteppedNumberTree,
    SteppedRegressor,
    holds_a_tree,
)
from mlexplorer.learners.semi_supervised.hiding import HidesLabels
from mlexplorer.learners.unsupervised import clusters
from mlexplorer.numerics.autodiff import worst_slope
from mlexplorer.numerics.fast.reuse import Reusing

NOT_REPEATABLE = "gave two different results from the same start, so it could not be rewound: draw all chance from rng"
ModelT = TypeVar("ModelT", bound=SteppedModel)
_MOST_CELLS, _ROWS_CHECKED, _SLOPE_TOLERANCE = 50_000_000, 200, 1e-4


def check_size(task: Samples) -> None:
    if task.rows > (most := _MOST_CELLS // task.width):
        message = f"With {task.width:,} features this model takes up to {most:,} training rows, not {task.rows:,}."
        raise TooManyRowsError(message, most)
    task.check_held_out(task.width, "features")


class Stepping(Learner[Any, Stepped]):
    random_stream: ClassVar[str] = "step"

    @abstractmethod
    def data(self, task: Any, seed: Any) -> tuple[Any, ...]:
        """What the algorithm is shown."""

    @abstractmethod
    def try_answers(self, state: Stepped, task: Any) -> None: ...

    def first_values(self, task: Any, seed: int) -> State:
        with Reusing(task, *(data := self.data(task, seed))):
            return next_state(as_algorithm(self, task).start, lambda: (*data, generator(seed, "start")))

    def start(self, task: Any, seed: int) -> Stepped:
        state = self.noted(Stepped(copied(self.first_values(task, seed)), seed), task)
        if self.source is not None:
            self._try_out(state, task)
        return state

    def _try_out(self, state: Stepped, task: Any) -> None:
        """So that most mistakes show at once, while the last good run is still open."""
        with muted():
            if not are_same(state.values, self.first_values(task, state.seed)):
                raise bad_result(self.algorithm.start, NOT_REPEATABLE)
            first, second = (self.advance(state, task, 2) for _ in range(2))
            if not are_same(first.values, second.values):
                raise bad_result(self.algorithm.step, NOT_REPEATABLE)
            self.try_answers(first, task)

    def advance(self, state: Stepped, task: Any, steps: int) -> Stepped:
        algorithm = as_algorithm(self, task)

        def arguments() -> tuple[Any, ...]:
            return copied(state.values), *data, generator(state.seed, self.random_stream, state.step)

        for _ in range(steps):
            if self.is_done(algorithm, state, task):
                break
            with Reusing(task, *(data := self.batch(algorithm, state, task))):
                values = next_state(algorithm.step, arguments)
            state = self.noted(replace(state, values=values, step=state.step + 1), task)
        return state

    def batch(self, algorithm: Any, state: Stepped, task: Any) -> tuple[Any, ...]:
        """What the coming step is shown."""
        return self.data(task, state.seed)

    def noted(self, state: Stepped, task: Any) -> Stepped:
        """With whatever the pictures need to remember of it."""
        return state

    def is_done(self, algorithm: Any, state: Stepped, task: Any) -> bool:
        with muted(), Reusing(task, *(data := self.data(task, state.seed))):
            return bool(numbers_from(algorithm.done, [()], locked(state.values), *data))

    def outcome(self, state: Stepped, task: Any) -> Outcome | None:
        is_done = self.is_done(as_algorithm(self, task), state, task)
        return Outcome("converged", "The algorithm says that it is done.") if is_done else None

    def rehearsal(self, state: Stepped, task: Any, seed: int) -> Callable[[], object]:
        if state.step == 0 and self.outcome(state, task):
            return lambda: self.first_values(task, seed)
        return super().rehearsal(state, task, seed)

    def step_limit(self, task: Any) -> int:
        return max(1, int(self.algorithm.steps))

    def pace(self, task: Any) -> float:
        return 15.0


class SteppingOnRows(Stepping):
    def data(self, task: Samples, seed: int) -> tuple[Any, ...]:
        """x, and y if it may see that."""
        x, y = task.remember("read-only", lambda: (as_data(dense(task.x)), as_data(task.y)))
        return (x,) if self.paradigm == "unsupervised" else (x, y)

    def check(self, task: Samples) -> None:
        check_size(task)
        self.steps_per_epoch(task)  # every snapshot asks, so a mistake in it would leave nothing to show

    def try_answers(self, state: Stepped, task: Samples) -> None:
        self.view(state, task).scores(task.take(thinned(task.rows, _ROWS_CHECKED)))

    def viewed(self, kind: type[ModelT], state: Stepped, task: Samples) -> ModelT:
        return kind(self, state, task, self.data(task, state.seed))

    def notes(self, task: Samples) -> tuple[str, ...]:
        algorithm = as_algorithm(self, task)
        if not (hasattr(algorithm, "gradient") and hasattr(algorithm, "loss")):
            return super().notes(task)
        try:
            with muted():
                return (self._gradient_check(algorithm, task.take(thinned(task.rows, _ROWS_CHECKED))),)
        except InputError as error:
            return (f"Its gradient could not be checked. {error}",)

    def _gradient_check(self, algorithm: Any, task: Samples) -> str:
        """A little away from the start, where zeros would hide most mistakes."""
        data, rng = self.data(task, 0), generator(0, "check")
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

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "code", "curves", "tree", "embedding", "step"


class SteppingPredictor(SteppingOnRows):
    def predicts(self) -> tuple[TargetKind, ...]:
        kinds: dict[TargetKind, type] = {"numbers": learn.Regressor, "classes": learn.Classifier}
        return tuple(kind for kind, base in kinds.items() if issubclass(self.algorithm, base))

    def check(self, task: Samples) -> None:
        if len(task.classes) > 2 and self.algorithm.two_classes:
            raise InputError(f"{self.title} takes two classes, and '{task.target}' has {len(task.classes)}.")
        super().check(task)

    def at_limit(self, state: Stepped, task: Samples) -> tuple[str, Remedy | None]:
        model = self.view(state, task)
        return model.misreading() if isinstance(model, SteppedClassifier) else "", None

    def outcome(self, state: Stepped, task: Samples) -> Outcome | None:
        done = super().outcome(state, task)
        return done and replace(
            done, message=f"{done.message} {SteppingPredictor.at_limit(self, state, task)[0]}".strip()
        )

    def view(self, state: Stepped, task: Samples) -> SteppedModel:
        if holds_a_tree(state.values, task):
            return self.viewed(SteppedClassTree if task.classes else SteppedNumberTree, state, task)
        if are_trees(state.values.get("trees")):
            return self.viewed(SteppedClassEnsemble if task.classes else SteppedNumberEnsemble, state, task)
        return self.viewed(SteppedClassifier if task.classes else SteppedRegressor, state, task)


class SteppingFromFewLabels(SteppingPredictor, HidesLabels):
    def data(self, task: Samples, seed: int) -> tuple[Any, ...]:
        shown = task.remember(("shown labels", self, seed), lambda: as_data(self.shown_labels(task, seed)))
        return super().data(task, seed)[0], shown


class SteppingEncoder(SteppingOnRows):
    paradigm = "unsupervised"
    holds_out = False
    refits = True

    def view(self, state: Stepped, task: Samples) -> SteppedEncoder:
        return self.viewed(SteppedEncoder, state, task)


class SteppingEmbedder(SteppingOnRows):
    paradigm = "unsupervised"
    holds_out = False

    def view(self, state: Stepped, task: Samples) -> SteppedMap:
        return self.viewed(SteppedMap, state, task)

    def noted(self, state: Stepped, task: Samples) -> Stepped:
        points = np.asarray(state.values.get("points"))
        if points.dtype.kind not in "iuf" or points.ndim != 2 or len(points) != task.rows or not points.size:
            method = self.algorithm.step if state.step else self.algorithm.start
            raise bad_result(method, 'must return "points", with a row of numbers for each row of x')
        return state

    def curve_stride(self, task: Samples) -> int:
        return 10 if self.is_slow_to_score(task) else 1

    def is_slow_to_score(self, task: Samples) -> bool:
        return task.rows > _ROWS_CHECKED

    def pace(self, task: Samples) -> float:
        return 60.0


class SteppingDenoiser(SteppingOnRows):
    paradigm = "unsupervised"
    makes_rows = True

    def check(self, task: Samples) -> None:
        if task.width < 2:
            raise InputError(f"{self.title} needs at least two number columns that vary.")
        super().check(task)

    def view(self, state: Stepped, task: Samples) -> SteppedDenoiser:
        return self.viewed(SteppedDenoiser, state, task)

    def try_answers(self, state: Stepped, task: Samples) -> None:
        super().try_answers(state, task)
        model, x = self.view(state, task), dense(task.x[:2])
        model.way_back(model.noisy(x, model.paths(len(x), 0)[1][0], 0.5), 0.5)

    def curve_stride(self, task: Samples) -> int:
        return 50

    def is_slow_to_score(self, task: Samples) -> bool:
        return True

    def pace(self, task: Samples) -> float:
        return 300.0

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "noise", "code", "samples", "curves"


class SteppingClusterer(SteppingOnRows):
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
            fresh = self.first_values(task, state.seed)
        centers = clusters.dragged(np.asarray(state.values.get("centers")), values)
        return self.noted(Stepped(fresh | {"centers": centers}, state.seed, state.step), task)

    def view(self, state: Stepped, task: Samples) -> SteppedClusterer:
        return self.viewed(SteppedClusterer, state, task)

    def pace(self, task: Samples) -> float:
        return 2.0 if task.rows <= 500 else 8.0
