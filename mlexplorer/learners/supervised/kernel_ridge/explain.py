"""The one system of equations of kernel ridge regression, with a way to check it."""

from mlexplorer.core.wording import short
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learners.kernel.explain import KernelRegressor


class RidgeFit(KernelRegressor):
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
            + (" To check one: N λ βᵢ = yᵢ − ŷᵢ." if self.algorithm.strength > 0 else ""),
            self.constants(
                f"N = {self.task.rows:,}", f"λ = {short(self.algorithm.strength)}", f"ȳ = {short(self.mean)}"
            ),
        )
