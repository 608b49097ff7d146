"""The line, and its formula."""

from mlexplorer.core.worksheet import Formula
from mlexplorer.learners.descent.linear_model import LinearFamilyModel
from mlexplorer.learners.descent.model import DescentRegressor


class Line(LinearFamilyModel, DescentRegressor):
    def formulas(self) -> tuple[Formula, ...]:
        return (Formula(r"\hat{y} = w\,x + b" if self.task.width == 1 else r"\hat{y} = w \cdot x + b"),)
