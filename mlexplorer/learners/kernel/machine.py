"""One state of SMO, seen as a model: what the machines for classes and for numbers share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.exhibits import Highlight, Overlay
from mlexplorer.core.model import Linear, Weights
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import counted, number, short
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learners.kernel.duals import Dual, SmoState
from mlexplorer.learners.kernel.model import KernelModel
from mlexplorer.numerics.smo import Pair, intercept

DUAL = Measure("dual", "Dual objective", "dual objective W", higher_is_better=True)
SUPPORT = Measure("support", "Support vectors", "share of rows that are support vectors", is_share=True)
SCORE = Formula(r"f(x) = \sum_i \beta_i K(x_i, x) + b")


@dataclass(frozen=True, eq=False)
class Machine(KernelModel, ABC):
    duals: tuple[Dual, ...]
    state: SmoState
    c: float

    @abstractmethod
    def problem(self, index: int) -> Worksheet:
        """What one dual maximizes, and where it stands."""

    @cached_property
    def biases(self) -> Array:
        beta, slope = self.state.beta, self.state.slope
        return np.array([intercept(beta[dual.span], slope[dual.span], *dual.bounds(self.c)) for dual in self.duals])

    @cached_property
    def support(self) -> Indices:
        return np.unique(np.concatenate([dual.rows[self.state.beta[dual.span] != 0] for dual in self.duals]))

    def expansion(self, index: int = 0) -> tuple[Indices, Array]:
        """One dual's support vectors, and their weights β."""
        dual = self.duals[index]
        weights = np.bincount(dual.rows, self.state.beta[dual.span], self.task.rows)
        return np.flatnonzero(weights), weights[weights != 0]

    def score(self, x: Matrix, index: int = 0) -> Array:
        """f(x)"""
        if x is self.task.x and len(self.task.classes) <= 2:  # the solver has kept these up to date
            return np.asarray((self.duals[0].targets - self.state.slope)[: self.task.rows] + self.biases[0])
        rows, weights = self.expansion(index)
        return np.asarray(self.kernel.weighted_sum(x, self.task.x[rows], weights) + self.biases[index])

    def slack(self, index: int = 0) -> Array:
        """ξ for each of a dual's weights."""
        dual = self.duals[index]
        return np.asarray(np.maximum(0.0, dual.signs * (self.state.slope[dual.span] - self.biases[index])))

    def with_slack(self, index: int = 0) -> Indices:
        """A row on the margin misses it by the solver's tolerance. At the end, real slack needs a weight of C."""
        missing, full = self.slack(index) > 0, np.abs(self.state.beta[self.duals[index].span]) == self.c
        return np.flatnonzero(missing if self.state.unsolved[index] else missing & full)

    def squared_norm(self, index: int) -> float:
        """|w|² = Σ Σ βᵢ βⱼ Kᵢⱼ"""
        dual = self.duals[index]
        return max(0.0, float(self.state.beta[dual.span] @ (dual.targets - self.state.slope[dual.span])))

    def objective(self, index: int) -> float:
        dual = self.duals[index]
        return float(self.state.beta[dual.span] @ dual.targets) - self.squared_norm(index) / 2

    def progress(self, samples: Samples) -> Scores:
        if samples.x is not self.task.x:
            return {}
        return {
            DUAL.key: sum(map(self.objective, range(len(self.duals)))),
            SUPPORT.key: len(self.support) / samples.rows,
        }

    @cached_property
    def coming(self) -> tuple[int, Pair] | None:
        index, state = self.state.next_dual, self.state
        if index is None:
            return None
        return index, self.duals[index].solver(state.beta, state.slope, self.c, self.kernel, self.task).choose()

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        rings = Highlight(counted(len(self.support), "support vector"), self.support)
        if not self.coming:
            return (rings,)
        index, pair = self.coming
        return rings, Highlight("next pair", self.duals[index].rows[[pair.rises, pair.falls]])

    def this_step(self) -> Worksheet:
        index = self.coming[0] if self.coming else 0
        constants = self.constants(f"C = {short(self.c)}", f"b = {number(self.biases[index])}")
        step = self._pair_sheet(*self.coming) if self.coming else ("No pair is left to move.",)
        formulas, totals = (SCORE, Formula(self.kernel.latex), *self.problem(index)), self.summary()
        return (*step, *formulas, *totals, constants) if self.coming else (*formulas, *step, *totals, constants)

    def _pair_sheet(self, index: int, pair: Pair) -> Worksheet:
        dual = self.duals[index]
        beta, slope = self.state.beta[dual.span], self.state.slope[dual.span]
        free = float(slope[pair.rises] - slope[pair.falls]) / pair.curvature
        lines = tuple(
            (name, self.row_name(dual.rows[k]), self.label(dual.rows[k]), float(slope[k]), float(beta[k]), float(after))
            for name, k, after in (
                ("i", pair.rises, beta[pair.rises] + pair.amount),
                ("j", pair.falls, beta[pair.falls] - pair.amount),
            )
        )
        stopped = (
            f"A weight meets its bound first, so δ is cut to {number(pair.amount)}. " if pair.amount < free else ""
        )
        return (
            Formula(r"g_i = \partial W / \partial \beta_i"),
            Formula(r"\eta = K_{ii} + K_{jj} - 2 K_{ij}", f"= {number(pair.curvature)}"),
            Formula(r"\delta = (g_i - g_j) / \eta", f"= {number(free)}"),
            Table(("", "x", "y", "slope g", "β", "next β"), lines, bold=5),
            f"{stopped}βᵢ rises by δ and βⱼ falls by δ, so the weights still sum to 0.",
        )

    def report(self) -> dict[str, object]:
        return {"support_vectors": len(self.support)}


class LinearMachine(Machine, Linear, ABC):
    """With the linear kernel, w = Σ βᵢ xᵢ can be written out."""

    def weights(self) -> Weights:
        rows, beta = self.expansion()
        outputs = self.task.classes[1:] or (self.task.target,)
        return Weights(np.asarray(self.task.x[rows].T @ beta)[:, None], self.biases, outputs)
