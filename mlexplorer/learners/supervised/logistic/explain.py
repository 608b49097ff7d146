"""The classes' scores, and their formulas."""

from mlexplorer.core.worksheet import Formula
from mlexplorer.learners.descent.by_hand import ByHand
from mlexplorer.learners.descent.linear_model import LinearFamilyModel
from mlexplorer.learners.descent.model import DescentClassifier


class LinearClassifier(LinearFamilyModel, DescentClassifier, ByHand):
    def formulas(self) -> tuple[Formula, ...]:
        score = r"s_k = w_k \cdot x + b_k" if len(self.task.classes) > 2 else r"s = w \cdot x + b"
        return Formula(score), *self.squashing()
