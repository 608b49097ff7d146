"""A model is a read-only view of one state. Views accept or decline it by the capabilities it inherits."""

import copy
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple, Self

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

    def batch_scores(self) -> Scores | None:
        """The mean scores of this epoch's training batches, each as it passed, if those have been kept."""
        return None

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


class Recorded(Model, ABC):
    """It cannot be asked anything. Its scores are read from the curves that were saved with it."""

    @abstractmethod
    def having(self, keys: set[str]) -> "Recorded":
        """With the measures that those curves have."""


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

    def claims(self, x: Matrix) -> Array:
        """Shares whose largest is the prediction, from which its regions are drawn."""
        return self.probabilities(x)


class Cutoff(NamedTuple):
    """A row is put in the positive class if that class's probability is above the value, and never otherwise."""

    positive: int
    value: float


class Classifier(Partition, ABC):
    """A partition whose groups are the task's classes."""

    threshold: Cutoff | None = None
    """With none, the likeliest class wins."""

    def with_threshold(self, threshold: Cutoff) -> Self:
        twin = copy.copy(self)
        object.__setattr__(twin, "threshold", threshold)
        return twin

    def likeliest(self, x: Matrix) -> Indices:
        return super().predict(x)

    def predict(self, x: Matrix) -> Indices:
        if self.threshold is None:
            return self.likeliest(x)
        (positive, value), chances = self.threshold, self.probabilities(x)
        others = np.where(np.arange(chances.shape[1]) == positive, -1, chances)
        return np.where(chances[:, positive] > value, positive, others.argmax(axis=1))

    def claims(self, x: Matrix) -> Array:
        """p (1 − t) is above (1 − p) t just where p is above t, so the best of the others is given that much."""
        chances = self.probabilities(x)
        if self.threshold is None:
            return chances
        positive, t = self.threshold.positive, min(max(self.threshold.value + 1e-7, 0), 1)
        p, others = chances[:, positive], np.where(np.arange(chances.shape[1]) == positive, 0, chances + 1e-300)
        shares = others / others.max(axis=1, keepdims=True) * ((1 - p) * t)[:, None]
        shares[:, positive] = p * (1 - t)
        return np.asarray(shares / (shares.sum(axis=1, keepdims=True) + 1e-300))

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

    def exact_weights(self) -> Weights:
        """Once it has converged: those of the optimum itself, of which it may be a little short."""
        return self.weights()


class ShowsStep(Model, ABC):
    @abstractmethod
    def this_step(self) -> Worksheet:
        """The formulas in use, with the numbers of the step about to be taken."""


class Explains(Model, ABC):
    @abstractmethod
    def why(self, query: Array, truth: float | None) -> Worksheet:
        """How one row of features becomes a prediction. `truth` is its target or class index, if known."""
