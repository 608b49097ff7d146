"""One state of SMO, seen as a model: what the machines for classes and for numbers share."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.exhibits import Highlight, Overlay
from mlexplorer.core.model import Linear, Weights
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import counted, number, short
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learners.kernel.explain import KernelModel
from mlexplorer.learners.supervised.svm.algorithm import SupportVectorMachine
from mlexplorer.numerics.duals import Dual
from mlexplorer.numerics.fast.reuse import Reusing

DUAL = Measure("dual", "Dual objective", "dual objective W", higher_is_better=True)
SUPPORT = Measure("support", "Support vectors", "share of rows that are support vectors", is_share=True)
SCORE = Formula(r"f(x) = \sum_i \beta_i K(x_i, x) + b")


class Machine(KernelModel, ABC):
    algorithm: SupportVectorMachine

    @cached_property
    def duals(self) -> tuple[Dual, ...]:
        with Reusing(self.task):
            return self.algorithm.problems(self.task.x, self.task.y)

    @abstractmethod
    def problem(self, index: int) -> Worksheet:
        """What one dual maximizes, and where it stands."""

    @cached_property
    def biases(self) -> Array:
        beta, slope = self.state["beta"], self.state["slope"]
        return np.array([dual.intercept(beta[dual.span], slope[dual.span]) for dual in self.duals])

    @cached_property
    def support(self) -> Indices:
        return np.unique(np.concatenate([dual.rows[self.state["beta"][dual.span] != 0] for dual in self.duals]))

    def expansion(self, index: int = 0) -> tuple[Indices, Array]:
        """One dual's support vectors, and their weights β."""
        return self.duals[index].support(self.state["beta"][self.duals[index].span])

    def score(self, x: Matrix, index: int = 0) -> Array:
        """f(x)"""
        if x is self.task.x and len(self.task.classes) <= 2:  # the solver has kept these up to date
            return np.asarray((self.duals[0].t - self.state["slope"])[: self.task.rows] + self.biases[0])
        return self.ask(self.algorithm.predict, x, index)

    def slack(self, index: int = 0) -> Array:
        """ξ for each of a dual's weights."""
        dual = self.duals[index]
        return np.asarray(np.maximum(0.0, dual.signs * (self.state["slope"][dual.span] - self.biases[index])))

    def with_slack(self, index: int = 0) -> Indices:
        """A row on the margin misses it by the solver's tolerance. At the end, real slack needs a weight of C."""
        missing, full = self.slack(index) > 0, np.abs(self.state["beta"][self.duals[index].span]) == self.algorithm.c
        return np.flatnonzero(missing if self.state["pairs"][index, 0] >= 0 else missing & full)

    def squared_norm(self, index: int) -> float:
        """|w|² = Σ Σ βᵢ βⱼ Kᵢⱼ"""
        dual = self.duals[index]
        return max(0.0, float(self.state["beta"][dual.span] @ (dual.t - self.state["slope"][dual.span])))

    def objective(self, index: int) -> float:
        dual = self.duals[index]
        return float(self.state["beta"][dual.span] @ dual.t) - self.squared_norm(index) / 2

    def progress(self, samples: Samples) -> Scores:
        if samples.x is not self.task.x:
            return {}
        return {
            DUAL.key: sum(map(self.objective, range(len(self.duals)))),
            SUPPORT.key: len(self.support) / samples.rows,
        }

    @property
    def coming(self) -> tuple[int, list[int]] | None:
        """The dual whose turn it is, and its weights that will rise and fall."""
        pair = self.state["pairs"][self.state["turn"]].tolist()
        return (self.state["turn"], pair) if pair[0] >= 0 else None

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        rings = Highlight(counted(len(self.support), "support vector"), self.support)
        if not self.coming:
            return (rings,)
        index, pair = self.coming
        return rings, Highlight("next pair", self.duals[index].rows[pair])

    def this_step(self) -> Worksheet:
        index = self.coming[0] if self.coming else 0
        constants = self.constants(f"C = {short(self.algorithm.c)}", f"b = {number(self.biases[index])}")
        step = self._pair_sheet(*self.coming) if self.coming else ("No pair is left to move.",)
        formulas, totals = (SCORE, Formula(self.kernel.latex), *self.problem(index)), self.summary()
        return (*step, *formulas, *totals, constants) if self.coming else (*formulas, *step, *totals, constants)

    def _pair_sheet(self, index: int, pair: list[int]) -> Worksheet:
        dual, (i, j) = self.duals[index], pair
        beta, slope = self.state["beta"][dual.span], self.state["slope"][dual.span]
        after, curvature = self.after()["beta"][dual.span], float(dual.curvature(i, j))
        free, amount = float(slope[i] - slope[j]) / curvature, float(after[i] - beta[i])
        lines = tuple(
            (
                name,
                self.row_name(dual.rows[k]),
                self.label(dual.rows[k]),
                *(float(each[k]) for each in (slope, beta, after)),
            )
            for name, k in zip("ij", pair, strict=True)
        )
        is_cut = after[i] == dual.high[i] or after[j] == dual.low[j]
        stopped = (
            f"A weight meets its bound first, so δ is cut to {number(amount)}. " if is_cut and amount < free else ""
        )
        return (
            Formula(r"g_i = \partial W / \partial \beta_i"),
            Formula(r"\eta = K_{ii} + K_{jj} - 2 K_{ij}", f"= {number(curvature)}"),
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
