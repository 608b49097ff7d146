"""The support vector machine, trained by sequential minimal optimization.

    f(x) = w·φ(x) + b = Σ βᵢ K(xᵢ, x) + b            minimize ½ |w|² + C Σ ξᵢ

For two classes y = ±1, the slack is ξ = max(0, 1 − y f), βᵢ = αᵢ yᵢ with 0 ≤ αᵢ ≤ C, and the margin is 2 / |w| wide.
With more classes, every two have a machine of their own, and these vote. For a number, the slack is the distance
outside a tube: ξ = max(0, |y − f| − ε). Rows with β ≠ 0 are the support vectors; no other row matters.

One step moves one pair of weights. The pair is chosen and moved in `numerics/smo.py`.
"""

from typing import Annotated, ClassVar, Self

import numpy as np

from mlexplorer.core.learner import Outcome, Remedy
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import short
from mlexplorer.learners.diagnostics import explained, shortfall
from mlexplorer.learners.kernel.duals import Dual, SmoState, class_duals, next_unsolved, tube_dual
from mlexplorer.learners.kernel.learner import KernelLearner, nearest_power
from mlexplorer.learners.kernel.machine import Machine
from mlexplorer.learners.kernel.margin import LinearMargin, Margin
from mlexplorer.learners.kernel.tube import LinearTube, Tube
from mlexplorer.numerics.kernels import WIDE
from mlexplorer.numerics.smo import Solver

MOST_ROWS, MOST_WIDE_ROWS, MANY_FEATURES = 20_000, 5_000, 100
TOLERANCE = 1e-3


class SupportVectorMachine(KernelLearner[SmoState]):
    name: ClassVar[str] = "svm"
    title: ClassVar[str] = "Support vector machine"
    summary: ClassVar[str] = "Finds the widest margin between classes, or the flattest tube around numbers."
    rank: ClassVar[int] = 60
    step_name: ClassVar[str] = "pair"
    refits: ClassVar[bool] = True

    c: Annotated[
        float | None,
        Control(
            "C",
            "The cost of slack: a small C tolerates points inside the margin, a large one bends to avoid them.",
            low=1e-100,
            high=1e100,
            span=(0.01, 1_000),
            log=True,
        ),
    ] = None
    epsilon: Annotated[
        float | None,
        Control(
            "Tube ε",
            "Misses smaller than this, in the target's units, cost nothing.",
            low=0,
            high=1e100,
            span=(0.001, 1_000),
            log=True,
            when=lambda learner: learner.epsilon is not None,
        ),
    ] = None

    def check(self, task: Samples) -> None:
        if task.width > MANY_FEATURES:
            self.refuse_above(task, MOST_WIDE_ROWS, f" with more than {MANY_FEATURES} features")
        self.refuse_above(task, MOST_ROWS)
        super().check(task)

    def settled(self, task: Samples) -> Self:
        epsilon = _unit(task) / 10 if self.epsilon is None else self.epsilon
        return super().settled(task).edit(c=self.c or _unit(task), epsilon=None if task.classes else epsilon)

    def spans(self, task: Samples) -> dict[str, tuple[float, float]]:
        unit = _unit(task)
        return {"c": (unit / 100, 1_000 * unit), "epsilon": (unit / 1_000, 3 * unit)}

    def duals(self, task: Samples) -> tuple[Dual, ...]:
        if task.classes:
            return task.remember("duals", lambda: class_duals(task))
        return task.remember(("duals", self.epsilon), lambda: (tube_dual(task, given(self.epsilon)),))

    def start(self, task: Samples, seed: int) -> SmoState:
        duals = self.duals(task)
        slope = np.concatenate([dual.targets for dual in duals])
        gaps = [dual.targets[dual.signs > 0].max() - dual.targets[dual.signs < 0].min() for dual in duals]
        return SmoState(np.zeros(len(slope)), slope, np.array(gaps) > TOLERANCE * _unit(task))

    def advance(self, state: SmoState, task: Samples, steps: int) -> SmoState:
        beta, slope, unsolved, turn = state.beta.copy(), state.slope.copy(), state.unsolved.copy(), state.turn
        duals, kernel, tolerance = self.duals(task), self.kernel_for(task), TOLERANCE * _unit(task)
        solvers: dict[int, Solver] = {}
        for _ in range(steps):
            index = next_unsolved(unsolved, turn)
            if index is None:
                break
            if index not in solvers:
                solvers[index] = duals[index].solver(beta, slope, given(self.c), kernel, task)
            solvers[index].step()
            unsolved[index] = solvers[index].gap > tolerance
            turn = (index + 1) % len(duals)
        return SmoState(beta, slope, unsolved, turn)

    def view(self, state: SmoState, task: Samples) -> Machine:
        parts = self.kernel_for(task), task, self.duals(task), state, given(self.c)
        if task.classes:
            return (LinearMargin if self.kernel == "linear" and len(task.classes) == 2 else Margin)(*parts)
        return (LinearTube if self.kernel == "linear" else Tube)(*parts, given(self.epsilon))

    def outcome(self, state: SmoState, task: Samples) -> Outcome | None:
        if state.unsolved.any():
            return None
        if not state.beta.any():
            narrower = _unit(task) / 10
            remedy = Remedy(f"Narrow it to {short(narrower)}", "epsilon", narrower)
            return Outcome("converged", "The tube is so wide that a flat line keeps every point inside it.", remedy)
        solved = Outcome("converged", "No pair of weights can improve the fit any further.")
        cause = self.too_stiff("C may be too small")
        return explained(solved, self.view(state, task), task, cause, screen=len(task.classes) > 2)

    def step_limit(self, task: Samples) -> int:
        return max(20_000, 5 * task.rows * max(2, len(task.classes) - 1))

    def at_limit(self, state: SmoState, task: Samples) -> tuple[str, Remedy | None]:
        reason = "SMO is slow where C or the kernel's values are large and some points must have slack."
        reason = f"{shortfall(self.view(state, task), task)} {reason}".strip()
        if not task.space.is_scaled:
            reason += " Scaling the features may help."
        lower = min(given(self.c) / 10, _unit(task))
        return reason, Remedy(f"Lower C to {short(lower)}", "c", lower) if given(self.c) > 1e-99 else None

    def curve_stride(self, task: Samples) -> int:
        """Scoring compares every row with every support vector, and a step compares them with just two."""
        if task.rows <= 300 and task.width <= WIDE and len(task.classes) <= 4:
            return 1
        return max(task.rows // 8, 1) * max(1, len(task.classes) - 1)

    def pace(self, task: Samples) -> float:
        return max(4.0, task.rows * max(1, len(task.classes) - 1) / 10) * (1 if task.classes else 4)

    def companions(self, task: Samples) -> tuple[str, ...]:
        if not task.classes:
            return "step", "curves", "why", "predicted", "lift"
        if self.kernel != "linear" and task.width <= 2:
            return "lift", "curves", "step", "why", "confusion"
        return "step", "curves", "confusion", "why", "coefficients"


def _unit(task: Samples) -> float:
    """The size of f: 1 for classes, and for numbers the power of ten nearest to their standard deviation."""
    return 1.0 if task.classes else task.remember("svm unit", lambda: nearest_power(float(task.y.std()), 10))
