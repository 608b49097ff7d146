"""Kernel ridge regression as it is offered: its settings, limits and endings."""

from typing import Annotated, ClassVar

from mlexplorer.core.learner import Outcome, TargetKind
from mlexplorer.core.settings import Control
from mlexplorer.core.task import Samples
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.diagnostics import explained
from mlexplorer.learners.kernel.defaults import KernelLearner
from mlexplorer.learners.supervised.kernel_ridge import algorithm
from mlexplorer.learners.supervised.kernel_ridge.explain import RidgeFit
from mlexplorer.numerics.kernels import is_lost_beside

MOST_ROWS, MOST_ROWS_UNPENALIZED = 4_000, 1_500
_SINGULAR = (
    "The kernel matrix is singular, as duplicate points or a smooth kernel make it, and the penalty is too "
    "weak to mend that. Of the weights that fit equally well, these are the smallest."
)


class KernelRidge(KernelLearner):
    name: ClassVar[str] = "kernel-ridge"
    title: ClassVar[str] = "Kernel ridge regression"
    summary: ClassVar[str] = "Predicts a number from its similarity to every training row, solved in one go."
    listed_under = "Margins and kernels"
    rank: ClassVar[int] = 75
    algorithm = algorithm.KernelRidge
    measures_distance = True
    refits: ClassVar[bool] = True

    strength: Annotated[
        float,
        Control(
            "Strength",
            "The weight λ of the L2 penalty, beside the mean loss on the data: more gives a smoother fit.",
            low=0,
            high=1e12,
            span=(1e-8, 10),
            log=True,
        ),
    ] = 0.001

    def predicts(self) -> tuple[TargetKind, ...]:
        return ("numbers",)

    def check(self, task: Samples) -> None:
        self.refuse_above(task, MOST_ROWS)
        super().check(task)
        if is_lost_beside(task.rows * self.strength, self.kernel_for(task).diagonal(task.x)):
            self.refuse_above(task, MOST_ROWS_UNPENALIZED, " with so weak a penalty")

    def view(self, state: State, task: Samples) -> RidgeFit:
        return RidgeFit(as_algorithm(self, task), state, task)

    def outcome(self, state: State, task: Samples) -> Outcome:
        solved = Outcome("converged", _SINGULAR if state["singular"] else "Solved exactly, with no steps to take.")
        return explained(solved, self.view(state, task), task, self.too_stiff("The penalty may be too strong"))

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "why", "step", "predicted", "lift"
