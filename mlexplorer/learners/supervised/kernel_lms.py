"""Least mean squares with a feature map, and the same thing with a kernel. With errors eᵢ = yᵢ − ŷᵢ:

    ŷ = ȳ + θ·φ(x)                 θ  ← θ  + (α/N) Σ eᵢ φ(xᵢ)
    ŷ = ȳ + Σ βᵢ K(xᵢ, x)          βᵢ ← βᵢ + (α/N) eᵢ

Both start at zero, so θ = Σ βᵢ φ(xᵢ) at every step and they predict alike. Each is trained on its own errors, so
that this can be seen rather than assumed. Only the second still works when φ is too long to write out.
"""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Self

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.lift import FeatureMap
from mlexplorer.core.learner import Outcome, Remedy, TargetKind
from mlexplorer.core.randomness import generator
from mlexplorer.core.settings import given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import rounded
from mlexplorer.learners.descent.settings import RATE
from mlexplorer.learners.diagnostics import explained, rate_too_high, rate_too_low, shortfall
from mlexplorer.learners.kernel.learner import KernelChoice, KernelLearner, newest
from mlexplorer.learners.kernel.model import explicit_map
from mlexplorer.learners.kernel.two_forms import LmsFit

MOST_ROWS = 3_000
TOLERANCE = 1e-6
_POWER_ITERATIONS = 20
_UNTELLING = "The features may be too weak"


@dataclass(frozen=True)
class BothForms:
    theta: Array
    """Empty where φ cannot be written out."""
    beta: Array
    errors: Array
    """Of the kernel form."""


class KernelLms(KernelLearner[BothForms]):
    name: ClassVar[str] = "kernel-lms"
    title: ClassVar[str] = "Kernel LMS"
    summary: ClassVar[str] = "Fits a curve by gradient descent twice over: with a feature map, and with its kernel."
    rank: ClassVar[int] = 70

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

    def phi(self, task: Samples) -> FeatureMap | None:
        return None if self.kernel == "rbf" else explicit_map(self.kernel_for(task), task)

    def start(self, task: Samples, seed: int) -> BothForms:
        return BothForms(np.zeros(self.lifted(task).shape[1]), np.zeros(task.rows), task.y - task.y.mean())

    def advance(self, state: BothForms, task: Samples, steps: int) -> BothForms:
        theta, beta, errors = state.theta, state.beta, state.errors
        lifted, matrix, centered = self.lifted(task), self._matrix(task), task.y - task.y.mean()
        rate = given(self.learning_rate) / task.rows
        for _ in range(steps):
            theta = theta + rate * ((centered - lifted @ theta) @ lifted)
            beta = beta + rate * errors
            errors = centered - matrix @ beta
        return BothForms(theta, beta, errors)

    def view(self, state: BothForms, task: Samples) -> LmsFit:
        return LmsFit(self.kernel_for(task), task, state.beta, self, state)

    def outcome(self, state: BothForms, task: Samples) -> Outcome | None:
        """The squared length of θ's gradient is eᵀK e / N², so this needs no φ either."""
        squared_gradient = state.errors @ self._matrix(task) @ state.errors / task.rows**2
        if squared_gradient <= TOLERANCE**2 * self._curvature(task) * task.y.var():
            arrived = Outcome("converged", "The gradient has all but vanished.")
            return explained(arrived, self.view(state, task), task, self.too_stiff(_UNTELLING))
        return None

    def step_limit(self, task: Samples) -> int:
        return 5_000 if task.rows <= 1_000 else 1_000

    def at_limit(self, state: BothForms, task: Samples) -> tuple[str, Remedy | None]:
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

    def lifted(self, task: Samples) -> Array:
        """φ of each training row."""
        phi = self.phi(task)
        if phi is None:
            return np.zeros((task.rows, 0))
        return newest(task, "lifted", self.kernel_for(task), lambda: phi.function(task.x))

    def _matrix(self, task: Samples) -> Array:
        kernel = self.kernel_for(task)
        return newest(task, "kernel matrix", kernel, lambda: kernel.matrix(task.x))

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
