"""The support vector machine as it is offered: its settings, limits and endings."""

from typing import Annotated, ClassVar, Self

from mlexplorer.core.learner import Outcome, Remedy
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import short
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.diagnostics import explained, shortfall
from mlexplorer.learners.kernel.defaults import KernelLearner
from mlexplorer.learners.supervised.svm import algorithm
from mlexplorer.learners.supervised.svm.explain import Machine
from mlexplorer.learners.supervised.svm.explain_margin import LinearMargin, Margin
from mlexplorer.learners.supervised.svm.explain_tube import LinearTube, Tube
from mlexplorer.numerics.duals import size_of_f
from mlexplorer.numerics.kernels import WIDE

MOST_ROWS, MOST_WIDE_ROWS, MANY_FEATURES = 20_000, 5_000, 100


class SupportVectorMachine(KernelLearner):
    name: ClassVar[str] = "svm"
    title: ClassVar[str] = "Support vector machine"
    summary: ClassVar[str] = "Finds the widest margin between classes, or the flattest tube around numbers."
    listed_under = "Margins and kernels"
    rank: ClassVar[int] = 60
    algorithm = algorithm.SupportVectorMachine
    measures_distance = True
    step_name: ClassVar[str] = "pair"
    refits: ClassVar[bool] = True
    writes_to = "beta", "slope", "pairs"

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

    def view(self, state: State, task: Samples) -> Machine:
        parts = as_algorithm(self, task), state, task
        if task.classes:
            return (LinearMargin if self.kernel == "linear" and len(task.classes) == 2 else Margin)(*parts)
        return (LinearTube if self.kernel == "linear" else Tube)(*parts)

    def outcome(self, state: State, task: Samples) -> Outcome | None:
        if not self.is_done(state, task):
            return None
        if not state["beta"].any():
            narrower = _unit(task) / 10
            remedy = Remedy(f"Narrow it to {short(narrower)}", "epsilon", narrower)
            return Outcome("converged", "The tube is so wide that a flat line keeps every point inside it.", remedy)
        solved = Outcome("converged", "No pair of weights can improve the fit any further.")
        cause = self.too_stiff("C may be too small")
        return explained(solved, self.view(state, task), task, cause, screen=len(task.classes) > 2)

    def step_limit(self, task: Samples) -> int:
        return max(20_000, 5 * task.rows * max(2, len(task.classes) - 1))

    def at_limit(self, state: State, task: Samples) -> tuple[str, Remedy | None]:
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
    return task.remember("svm unit", lambda: size_of_f(task.y, len(task.classes)))
