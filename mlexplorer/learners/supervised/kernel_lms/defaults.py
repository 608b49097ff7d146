"""Kernel LMS as it is offered: its settings, limits and endings."""

from dataclasses import replace
from typing import Annotated, ClassVar, Self

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.learner import Outcome, Remedy, TargetKind
from mlexplorer.core.randomness import generator
from mlexplorer.core.settings import given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import rounded
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.descent.settings import RATE
from mlexplorer.learners.diagnostics import explained, rate_too_high, rate_too_low, shortfall
from mlexplorer.learners.kernel.defaults import KernelChoice, KernelLearner
from mlexplorer.learners.supervised.kernel_lms import algorithm
from mlexplorer.learners.supervised.kernel_lms.explain import LmsFit
from mlexplorer.numerics.fast.reuse import Reusing

MOST_ROWS = 3_000
TOLERANCE = 1e-6
_POWER_ITERATIONS = 20
_UNTELLING = "The features may be too weak"


class KernelLms(KernelLearner):
    name: ClassVar[str] = "kernel-lms"
    title: ClassVar[str] = "Kernel LMS"
    summary: ClassVar[str] = "Fits a curve by gradient descent twice over: with a feature map, and with its kernel."
    listed_under = "Margins and kernels"
    rank: ClassVar[int] = 70
    algorithm = algorithm.KernelLms
    measures_distance = True

    kernel: KernelChoice = "poly"
    learning_rate: Annotated[
        float | None,
        replace(RATE, help="The size α of each step, in both forms: too small crawls, too large overshoots."),
    ] = None

    def predicts(self) -> tuple[TargetKind, ...]:
        return ("numbers",)

    def check(self, task: Samples) -> None:
        self.refuse_above(task, MOST_ROWS)
        super().check(task)

    def settled(self, task: Samples) -> Self:
        return super().settled(task).edit(learning_rate=self.learning_rate or self._usual_rate(task))

    def view(self, state: State, task: Samples) -> LmsFit:
        return LmsFit(as_algorithm(self, task), state, task)

    def outcome(self, state: State, task: Samples) -> Outcome | None:
        """The squared length of θ's gradient is eᵀK e / N², so this needs no φ either."""
        squared_gradient = state["errors"] @ self._matrix(task) @ state["errors"] / task.rows**2
        if squared_gradient <= TOLERANCE**2 * self._curvature(task) * task.remember("variance", task.y.var):
            arrived = Outcome("converged", "The gradient has all but vanished.")
            return explained(arrived, self.view(state, task), task, self.too_stiff(_UNTELLING))
        return None

    def step_limit(self, task: Samples) -> int:
        return 5_000 if task.rows <= 1_000 else 1_000

    def at_limit(self, state: State, task: Samples) -> tuple[str, Remedy | None]:
        symptom = shortfall(self.view(state, task), task)
        rate, usual = given(self.learning_rate), self._usual_rate(task)
        if symptom and rate * self._curvature(task) >= 2:
            return f"{symptom} The learning rate is too high, so the steps overshoot.", self.after_blow_up(task)[1]
        if rate < usual / 100 or (symptom and rate < usual / 10):
            cause, remedy = rate_too_low(usual)
            return f"{symptom} {cause}".strip(), remedy
        if symptom:
            return f"{symptom} {self.too_stiff(_UNTELLING)}", None
        return "LMS learns the broad shape first and finer detail ever more slowly; kernel ridge solves at once.", None

    def after_blow_up(self, task: Samples) -> tuple[str, Remedy | None]:
        lower = min(given(self.learning_rate) / 2, self._usual_rate(task))
        return rate_too_high(lower)

    def curve_stride(self, task: Samples) -> int:
        return 1 if task.rows**2 * task.width < 200_000 else 25

    def stops_early(self, task: Samples) -> bool:
        """With more than a few features, φ soon has about as many coordinates as there are rows."""
        return task.width > 2

    def pace(self, task: Samples) -> float:
        return 60.0

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "lift", "forms", "curves", "why", "predicted"

    def _matrix(self, task: Samples) -> Array:
        with Reusing(task):
            return self.kernel_for(task).matrix(task.x)

    def _curvature(self, task: Samples) -> float:
        """The largest eigenvalue of K / N. Rates above 2 over it diverge."""

        def measure() -> float:
            direction, size = generator(0, "power").normal(size=task.rows), 1.0
            for _ in range(_POWER_ITERATIONS):
                direction = self._matrix(task) @ direction / size
                size = float(np.linalg.norm(direction)) or 1.0
            return size / task.rows

        return task.remember(("curvature", self.kernel_for(task)), measure)

    def _usual_rate(self, task: Samples) -> float:
        # A linear kernel's bowl can be round, and the full rate would arrive in one step with nothing to watch.
        return rounded((0.2 if self.kernel == "linear" else 1.0) / self._curvature(task), 2)
