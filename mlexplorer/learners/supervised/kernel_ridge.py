"""Kernel ridge regression.

    ŷ = ȳ + w·φ(x)            minimize (1/N) Σ (ŷ − y)² + λ |w|²

The best w is a weighted sum of the training rows' φ(xᵢ), so φ is needed only through the kernel:

    ŷ = ȳ + Σ βᵢ K(xᵢ, x)            β = (K + N λ I)⁻¹ (y − ȳ)
"""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.learner import Outcome, TargetKind
from mlexplorer.core.settings import Control
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import short
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learners.diagnostics import explained
from mlexplorer.learners.kernel.learner import KernelLearner
from mlexplorer.learners.kernel.model import KernelRegressor

MOST_ROWS, MOST_ROWS_UNPENALIZED = 4_000, 1_500
_NEGLIGIBLE = 1e-12
_SINGULAR = (
    "The kernel matrix is singular, as duplicate points or a smooth kernel make it, and the penalty is too "
    "weak to mend that. Of the weights that fit equally well, these are the smallest."
)


@dataclass(frozen=True)
class Solution:
    beta: Array
    singular: bool = False


@dataclass(frozen=True, eq=False)
class RidgeFit(KernelRegressor):
    strength: float

    def this_step(self) -> Worksheet:
        rows = self.sample
        fitted = self.predict(self.task.x[rows])
        lines = tuple(
            (self.row_name(row), self.label(row), float(fit), float(self.task.y[row] - fit), float(self.beta[row]))
            for row, fit in zip(rows, fitted, strict=True)
        )
        return (
            self.formula,
            Formula(self.kernel.latex),
            Formula(r"\beta = (K + N \lambda I)^{-1} (y - \bar{y})"),
            Table(("xᵢ", "yᵢ", "ŷᵢ", "yᵢ − ŷᵢ", "βᵢ"), lines, bold=4),
            "There are no steps: one system of equations gives every weight."
            + (" To check one: N λ βᵢ = yᵢ − ŷᵢ." if self.strength > 0 else ""),
            self.constants(f"N = {self.task.rows:,}", f"λ = {short(self.strength)}", f"ȳ = {short(self.mean)}"),
        )


class KernelRidge(KernelLearner[Solution]):
    name: ClassVar[str] = "kernel-ridge"
    title: ClassVar[str] = "Kernel ridge regression"
    summary: ClassVar[str] = "Predicts a number from its similarity to every training row, solved in one go."
    rank: ClassVar[int] = 75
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
        if self._unpenalized(task):
            self.refuse_above(task, MOST_ROWS_UNPENALIZED, " with so weak a penalty")

    def start(self, task: Samples, seed: int) -> Solution:
        from scipy.linalg import cho_factor, cho_solve

        matrix, centered, ridge = (
            self.kernel_for(task).matrix(task.x),
            task.y - task.y.mean(),
            task.rows * self.strength,
        )
        if not self._unpenalized(task):
            matrix[np.diag_indices(task.rows)] += ridge
            return Solution(cho_solve(cho_factor(matrix.T, overwrite_a=True, check_finite=False), centered))
        # K may have no inverse. Leaving out the directions in which it is zero gives the smallest best β.
        sizes, axes = np.linalg.eigh(matrix)
        kept = sizes > _NEGLIGIBLE * sizes[-1]
        return Solution(axes[:, kept] @ (centered @ axes[:, kept] / (sizes[kept] + ridge)), singular=not kept.all())

    def view(self, state: Solution, task: Samples) -> RidgeFit:
        return RidgeFit(self.kernel_for(task), task, state.beta, self.strength)

    def outcome(self, state: Solution, task: Samples) -> Outcome:
        solved = Outcome("converged", _SINGULAR if state.singular else "Solved exactly, with no steps to take.")
        return explained(solved, self.view(state, task), task, self.too_stiff("The penalty may be too strong"))

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "why", "step", "predicted", "lift"

    def _unpenalized(self, task: Samples) -> bool:
        """Whether the penalty is lost in the rounding of the kernel's values."""
        return bool(self.strength <= _NEGLIGIBLE * self.kernel_for(task).diagonal(task.x).mean())
