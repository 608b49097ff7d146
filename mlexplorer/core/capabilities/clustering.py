"""The capabilities of models that group rows without, or almost without, labels."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from mlexplorer.core.arrays import Array
from mlexplorer.core.model import Model
from mlexplorer.core.scores import Measure

AGREEMENT = Measure("ari", "Agreement with classes", "adjusted Rand index", higher_is_better=True)
SILHOUETTE = Measure("silhouette", "Silhouette", "silhouette", higher_is_better=True)


class AssignsRows(Model, ABC):
    """Between two steps, a training row's own group can differ from the prediction at its place."""

    @abstractmethod
    def memberships(self) -> Array:
        """(training rows, groups): the shares in which to blend each row's color. All 0 while it has no group."""


class InPhases(Model, ABC):
    """Its steps are of different kinds."""

    @abstractmethod
    def phase(self) -> str:
        """In a few words, what the last step did and what the next will do."""


class HasCenters(Model, ABC):
    @abstractmethod
    def centers(self) -> Array:
        """(clusters, features)"""


@dataclass(frozen=True)
class Trial:
    """A finished fit to the training rows, with k clusters."""

    k: int
    cost: float
    """In `ChoosesK.cost_measure`. Lower is better."""
    silhouette: float | None
    """None with one cluster, or with one for each row."""


class ChoosesK(Model, ABC):
    k_setting = "k"
    """The learner's field that holds the number of clusters."""

    @abstractmethod
    def cost_measure(self) -> Measure: ...

    def silhouette_measure(self) -> Measure:
        return SILHOUETTE

    @abstractmethod
    def candidates(self) -> tuple[int, ...]:
        """The values of k that are worth trying, rising. The current one is among them."""

    @abstractmethod
    def trial(self, k: int) -> Trial:
        """Slow the first time, then remembered. It does not depend on the step."""
