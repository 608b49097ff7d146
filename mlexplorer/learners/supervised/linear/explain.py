"""The line, and its formula."""

from mlexplorer.core.wording import number
from mlexplorer.core.worksheet import Formula
from mlexplorer.learners.descent.by_hand import ByHand
from mlexplorer.learners.descent.linear_model import LinearFamilyModel
from mlexplorer.learners.descent.model import DescentRegressor


class Line(LinearFamilyModel, DescentRegressor, ByHand):
    def formulas(self) -> tuple[Formula, ...]:
        return (Formula(r"\hat{y} = w\,x + b" if self.task.width == 1 else r"\hat{y} = w \cdot x + b"),)

    def remarks(self) -> tuple[str, ...]:
        """Or the picture and the worksheet would seem to give one line two slopes."""
        space = self.task.space
        if self.task.width > 1 or not space.is_scaled:
            return super().remarks()
        w, scale = self.parameters[0], space.scale[0]
        link = f"So the slope in the picture is w / {number(scale)} = {number(w / scale)}."
        return *super().remarks(), link
