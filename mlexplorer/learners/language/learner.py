"""Runs a language model, ours or a student's: it brings the batches, and keeps what the model writes on the way."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import Outcome, TargetKind
from mlexplorer.core.text import Text
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.language.batches import batch_at, batches_in
from mlexplorer.learners.language.counting import CountingFit, holds_counts
from mlexplorer.learners.language.model import MILESTONES, LanguageFit
from mlexplorer.learners.own.guard import bad_result
from mlexplorer.learners.own.stepped import Stepped
from mlexplorer.learners.own.stepping import Stepping
from mlexplorer.numerics.fast.memory import keep_freed_memory

_SECONDS_TO_WATCH, _QUICK_TO_SCORE = 10, 3_000
_POINTS_ON_A_CURVE = 20
_SEES_THE_FUTURE = (
    "lets a position see later tokens, so its loss would be false. To watch that happen, add the line "
    "may_see_the_future = True beside the settings"
)


class SteppingOnText(Stepping):
    paradigm = "language"

    def predicts(self) -> tuple[TargetKind, ...]:
        return ()

    def check(self, task: Text) -> None:
        algorithm = as_algorithm(self, task)
        for name in "steps", "batch_size", *["context"] * (algorithm.context is not None):
            if not isinstance(value := getattr(algorithm, name), int) or value < 1:
                raise InputError(f"The {name} of {self.title} must be a whole number above 0, not {value!r}.")
        keep_freed_memory()

    def data(self, task: Text, seed: int) -> tuple[Any, ...]:
        return (len(task.alphabet),)

    def batch(self, algorithm: Any, state: Stepped, task: Text) -> tuple[Any, ...]:
        return batch_at(task, algorithm, state.seed, state.step)

    def is_done(self, algorithm: Any, state: Stepped, task: Text) -> bool:
        return bool(algorithm.one_pass) and state.step >= batches_in(task, algorithm)

    def outcome(self, state: Stepped, task: Text) -> Outcome | None:
        return super().outcome(state, task) and Outcome("converged", "It has been through all of the training text.")

    def try_answers(self, state: Stepped, task: Text) -> None:
        if self.view(state, task).sees_the_future() and not self.algorithm.may_see_the_future:
            raise bad_result(self.algorithm.scores, _SEES_THE_FUTURE)

    def noted(self, state: Stepped, task: Text) -> Stepped:
        if state.step not in MILESTONES:
            return state
        model = self.view(state, task)
        samples = np.array([*model.earlier_samples().values(), model.samples(1.0)])
        return replace(state, kept={"samples": samples, "probes": " ".join(model.sound_probes())})

    def view(self, state: Stepped, task: Text) -> LanguageFit:
        return (CountingFit if holds_counts(state.values, self, len(task.alphabet)) else LanguageFit)(self, state, task)

    def steps_per_epoch(self, task: Text) -> int:
        return batches_in(task, as_algorithm(self, task))

    def step_limit(self, task: Text) -> int:
        algorithm = as_algorithm(self, task)
        return self.steps_per_epoch(task) if algorithm.one_pass else int(algorithm.steps)

    def curve_stride(self, task: Text) -> int:
        longest = self.step_limit(task) / _POINTS_ON_A_CURVE / (1 if self.is_slow_to_score(task) else 8)
        return max(stride for stride in (1, 2, 5, 10, 25, 50, 100) if stride <= max(longest, 1))

    def early_points(self, task: Text) -> tuple[int, ...]:
        return tuple(step for step in (3, 8, 20, 45) if step < self.curve_stride(task))

    def notes(self, task: Text) -> tuple[str, ...]:
        return ("It may see the future, so its loss says nothing about how it writes.",) * bool(
            self.algorithm.may_see_the_future
        )

    def is_slow_to_score(self, task: Text) -> bool:
        return task.size > _QUICK_TO_SCORE

    def stops_early(self, task: Text) -> bool:
        return not self.algorithm.one_pass

    def pace(self, task: Text) -> float:
        return max(2.0, self.step_limit(task) / _SECONDS_TO_WATCH)

    def companions(self, task: Text) -> tuple[str, ...]:
        return ("code", "writes", "curves") if self.source else ("next", "writes", "curves")
