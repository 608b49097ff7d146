"""A model is a read-only view of one state. Views accept or decline it by the capabilities it inherits."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.exhibits import Overlay
from mlexplorer.core.scores import ACCURACY, MSE, R2, Measure, Scores, class_scores, number_scores
from mlexplorer.core.task import Samples
from mlexplorer.core.worksheet import Table, Worksheet


class Model:
    """Made for every frame and every point of a curve, so making one must cost next to nothing."""

    def measures(self) -> tuple[Measure, ...]:
        """What `scores` may hold. The first is the main curve."""
        return ()

    def scores(self, samples: Samples) -> Scores:
        """How well it does on one part of the split. Rows may lack labels only if the learner allows that."""
        return {}

    def baseline_loss(self, samples: Samples) -> float | None:
        """Its "loss" if it answered every row with the training rows' mean, or their class shares."""
        return None

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        """What to draw over the data. `query` is the point being asked about, as one row of features."""
        return ()

    def trace(self) -> Array | None:
        """A few numbers worth keeping beside the curves, from which a path or trail is drawn."""
        return None

    def report(self) -> dict[str, object]:
        """More keys for `train --json`, as plain lists and numbers."""
        return {}

    def summary(self) -> tuple[Table, ...]:
        """The same for the readable report, as tables of text and numbers."""
        return ()


class Regressor(Model, ABC):
    @abstractmethod
    def predict(self, x: Matrix) -> Array: ...

    def measures(self) -> tuple[Measure, ...]:
        return MSE, R2

    def scores(self, samples: Samples) -> Scores:
        return number_scores(self.predict(samples.x), samples.y)


class Partition(Model, ABC):
    """Puts every point in one of a few groups, which the data view shades."""

    @abstractmethod
    def probabilities(self, x: Matrix) -> Array:
        """One column for each group; each row sums to 1."""

    @property
    def has_probabilities(self) -> bool:
        """False where those numbers only rank the groups, and must not be shown as probabilities."""
        return True

    def predict(self, x: Matrix) -> Indices:
        return np.asarray(self.probabilities(x).argmax(axis=1))


class Classifier(Partition, ABC):
    """A partition whose groups are the task's classes."""

    def measures(self) -> tuple[Measure, ...]:
        return (ACCURACY,)

    def scores(self, samples: Samples) -> Scores:
        return class_scores(self.predict(samples.x), samples.y)


class Clusterer(Partition, ABC):
    """A partition into groups of its own finding. Its rows are drawn in their group's color."""

    @property
    @abstractmethod
    def groups(self) -> int: ...


@dataclass(frozen=True)
class Weights:
    matrix: Array
    """(features, outputs)"""
    bias: Array
    outputs: tuple[str, ...]
    """What each column computes: the target, or a class's score."""


class Linear(Model, ABC):
    """Its scores are a weighted sum of the features."""

    @abstractmethod
    def weights(self) -> Weights: ...


class ShowsStep(Model, ABC):
    @abstractmethod
    def this_step(self) -> Worksheet:
        """The formulas in use, with the numbers of the step about to be taken."""


class Explains(Model, ABC):
    @abstractmethod
    def why(self, query: Array, truth: float | None) -> Worksheet:
        """How one row of features becomes a prediction. `truth` is its target or class index, if known."""
