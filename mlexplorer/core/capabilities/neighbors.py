"""Models that answer by pointing at training rows."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.model import Model


@dataclass(frozen=True)
class Neighborhood:
    """The rows that decide one prediction, nearest first."""

    rows: Indices
    """Positions in the task, which holds the training rows in the table's order."""
    distances: Array
    """In feature space."""
    shares: Array
    """Each one's part of the vote. They sum to 1."""


class AsksNeighbors(Model, ABC):
    @abstractmethod
    def neighborhood(self, query: Matrix) -> Neighborhood:
        """For one row of features. It is empty before the first step."""

    @abstractmethod
    def last_neighborhood(self, query: Matrix) -> Neighborhood:
        """As it will be after the last step. It begins with the rows that are asked now."""
