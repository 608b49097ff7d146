"""The capability of models that learn from a few labels, which the user can pick by hand."""

from abc import ABC, abstractmethod

from mlexplorer.core.arrays import Indices
from mlexplorer.core.model import Classifier
from mlexplorer.core.scores import Measure

LABELED_ROWS = "labeled rows"
"""The handle by which `Learner.moved` is given all the task rows whose labels may be seen."""

RIVAL_ACCURACY = Measure(
    "line_accuracy", "Accuracy of the line", "accuracy of the supervised line", higher_is_better=True, is_share=True
)


class FewLabels(Classifier, ABC):
    @abstractmethod
    def labeled_rows(self) -> Indices:
        """The task rows whose labels it sees, rising."""

    @abstractmethod
    def rival(self) -> Classifier | None:
        """A supervised line that had only those rows. None while they hold fewer than two classes."""

    def toggled(self, row: int) -> tuple[float, ...]:
        """The values of the move that shows this row's label, or hides it. A row that has no label stays hidden."""
        return tuple(map(float, sorted(set(self.labeled_rows().tolist()) ^ {row})))
