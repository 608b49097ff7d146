"""A model that is a weighted sum of kernel values, and the arithmetic that shows it."""

from abc import ABC
from functools import partial

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, dense, thinned
from mlexplorer.core.capabilities.lift import Comparison, FeatureMap, Height, Lifts
from mlexplorer.core.exhibits import Highlight, Overlay
from mlexplorer.core.model import Explains, Regressor, ShowsStep
from mlexplorer.core.verdicts import number_answer, scaling_remark
from mlexplorer.core.wording import counted, number, short
from mlexplorer.core.worksheet import Bar, Cell, ClassName, Formula, Table, Worksheet
from mlexplorer.learners.algorithms import Fit
from mlexplorer.numerics.fast.reuse import Reusing, reused
from mlexplorer.numerics.feature_maps import dimension, feature_map
from mlexplorer.numerics.kernels import Kernel, squared_lengths

MOST_TERMS = 8


def size_of_map(kernel: Kernel, width: int) -> str:
    size = dimension(kernel, width)
    return "infinitely many coordinates" if size is None else counted(size, "coordinate")


def largest(values: Array) -> Indices:
    return np.argsort(-np.abs(values), kind="stable")[:MOST_TERMS]


class KernelModel(Fit, Lifts, ShowsStep, Explains, ABC):
    @property
    def kernel(self) -> Kernel:
        kernel: Kernel = self.algorithm.K
        return kernel

    def constants(self, *more: str) -> str:
        kernel, parts = self.kernel, list(more)
        if kernel.name != "linear":
            parts.append(f"γ = {short(kernel.gamma)}")
        if kernel.name == "poly":
            parts += [f"r = {short(kernel.offset)}", f"d = {kernel.power}"]
        sentences = [", ".join(parts) + "."] if parts else []
        return " ".join([*sentences, *scaling_remark(self.task)])

    def row_name(self, row: int) -> str:
        """By its place in the user's units, where that is short enough to find it by."""
        if self.task.width > 2:
            return f"training row {row + 1:,}"
        place = ", ".join(map(short, self.task.space.to_original(dense(self.task.x[row : row + 1])[0])))
        return f"({place})" if self.task.width == 2 else place

    def label(self, row: int) -> Cell:
        y = self.task.y[row]
        return ClassName(self.task.classes[y], int(y)) if self.task.classes else float(y)

    def similarities(self, query: Matrix, rows: Indices) -> Array:
        return self.kernel.against(self.task.x[rows])(query).ravel()

    def terms(self, query: Matrix, rows: Indices, weights: Array, symbols: tuple[str, str, str], bias: float) -> Table:
        """The sum term by term. `symbols` name a weight, the bias and the total."""
        similar = self.similarities(query, rows)
        shares = weights * similar
        shown, top = largest(shares), float(np.abs(shares).max(initial=0)) or 1.0
        lines: list[tuple[Cell, ...]] = [
            (self.row_name(row), self.label(row), weight, value, share, Bar(share / top))
            for row, weight, value, share in zip(
                *(a[shown].tolist() for a in (rows, weights, similar, shares)), strict=True
            )
        ]
        sums = {}
        if len(rows) > len(shown):
            sums[counted(len(rows) - len(shown), "other")] = np.delete(shares, shown).sum()
        sums |= {symbols[1]: bias, symbols[2]: shares.sum() + bias}
        lines += [(name, "", "", "", float(amount), "") for name, amount in sums.items()]
        return Table(("xᵢ", "yᵢ", symbols[0], "K(xᵢ, x)", "product", ""), tuple(lines), bold=4)

    def feature_map(self) -> FeatureMap | None:
        with Reusing(self.task):
            named = partial(feature_map, self.kernel, self.task.space.names)
            return reused((self.task.x,), "feature map", self.kernel, named)

    def heights(self) -> tuple[Height, ...]:
        """A polynomial kernel's φ holds the square of each feature, so their sum is a direction in its space."""
        kernel = self.kernel
        if kernel.name == "rbf":
            return (
                Height("exp(−γ|x|²), the first coordinate of φ", lambda x: np.exp(-kernel.gamma * squared_lengths(x))),
            )
        squares = kernel.name == "poly" and (kernel.power == 2 or (kernel.power > 2 and kernel.offset > 0))
        return (Height("|x|², the sum of the squared features", squared_lengths),) if squares else ()

    def compare(self, first: Matrix, second: Matrix) -> Comparison:
        value, phi = float(self.kernel.against(second)(first)[0, 0]), self.feature_map()
        short_way, size = Formula(self.kernel.latex, f"= {number(value)}"), size_of_map(self.kernel, self.task.width)
        if phi is None:
            remark = f"φ has {size}, too many to write out. The kernel gives their dot product all the same."
            return Comparison(value, None, (short_way, remark, self.constants()))
        at_x, at_z = phi.function(np.vstack([dense(first), dense(second)]))
        products = at_x * at_z
        shown = np.arange(len(products)) if len(products) <= MOST_TERMS + 2 else np.sort(largest(products))
        lines: list[tuple[Cell, ...]] = [
            (phi.names[k], at_x[k].item(), at_z[k].item(), products[k].item()) for k in shown
        ]
        if len(shown) < len(products):
            lines.append(
                (counted(len(products) - len(shown), "other"), "", "", float(np.delete(products, shown).sum()))
            )
        total = float(products.sum())
        remark = f"φ has {size}."
        if not phi.complete:
            remark += (
                f" These are the first {len(products):,}, with g = exp(−γ|x|²); "
                f"the rest add {short(round(value - total, 10))}."
            )
        table = Table(("coordinate", "φ(x)", "φ(z)", "product"), (*lines, ("sum", "", "", total)), bold=3)
        long_way = Formula(r"\phi(x) \cdot \phi(z)", f"{'=' if phi.complete else '≈'} {number(total)}")
        return Comparison(value, total, (long_way, short_way, table, remark, self.constants()), phi.complete)


class KernelRegressor(KernelModel, Regressor, ABC):
    """ŷ = ȳ + Σ βᵢ K(xᵢ, x), with a weight for every training row."""

    formula = Formula(r"\hat{y} = \bar{y} + \sum_i \beta_i K(x_i, x)")

    @property
    def beta(self) -> Array:
        return np.asarray(self.state["beta"])

    @property
    def mean(self) -> float:
        return float(self.task.y.mean())

    @property
    def sample(self) -> Indices:
        """The same few training rows at every step, so that they can be followed."""
        return thinned(self.task.rows, MOST_TERMS)

    def predict(self, x: Matrix) -> Array:
        return np.asarray(self.ask(self.algorithm.predict, x))

    def heights(self) -> tuple[Height, ...]:
        return Height("prediction, a flat function of φ(x)", self.predict), *super().heights()

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        if query is None or not self.beta.any():
            return ()
        return (Highlight("largest terms", largest(self.beta * self.similarities(query, np.arange(self.task.rows)))),)

    def why(self, query: Array, truth: float | None) -> Worksheet:
        return (
            self.formula,
            Formula(self.kernel.latex),
            self.terms(query, np.arange(self.task.rows), self.beta, ("βᵢ", "mean ȳ", "prediction ŷ"), self.mean),
            number_answer(self.task, float(self.predict(query)[0]), truth),
            self.constants(),
        )
