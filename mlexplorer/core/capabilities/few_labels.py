"""The capability of models that learn from a few labels, which the user can pick by hand."""

from abc import ABC, abstractmethod

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.capabilities.clustering import AssignsRows
from mlexplorer.core.model import Classifier
from mlexplorer.core.scores import Measure

RIVAL_ACCURACY = Measure(
    "line_accuracy", "Accuracy of the line", "accuracy of the supervised line", higher_is_better=True, is_share=True
)


class FewLabels(Classifier, AssignsRows, ABC):
    @abstractmethod
    def labeled_rows(self) -> Indices:
        """The task rows whose labels it sees, rising."""

    @abstractmethod
    def arrived(self, x: Matrix) -> Array:
        """For each point, how much label has reached it, from 0 to 1. Its shares may rest on the merest trickle."""

    @abstractmethod
    def rival(self) -> Classifier | None:
        """A supervised line that had only those rows. None while they hold fewer than two classes."""

    @abstractmethod
    def showing(self, row: int, shown: bool | None) -> dict[str, object]:
        """The learner's settings that show this task row's label, or hide it. None keeps it as it is when dragged."""

    @abstractmethod
    def keeping(self, per_class: int) -> dict[str, object]:
        """The learner's settings that keep so many labels of each class, and none picked by hand."""
