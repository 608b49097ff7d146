"""The capabilities of models that describe a row by a few numbers of their own."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.model import Model
from mlexplorer.core.scores import Measure, Scores, share_explained

RECONSTRUCTION = Measure("loss", "Reconstruction error", "reconstruction error")
EXPLAINED = Measure("explained", "Variance explained", "variance explained", higher_is_better=True, is_share=True)
TRUSTWORTHINESS = Measure("trustworthiness", "Trustworthiness", "trustworthiness", higher_is_better=True)


def reconstruction_scores(missed: float, spread: float) -> Scores:
    """Both are mean squared distances: to the reconstruction, and to the mean of the training rows."""
    return {RECONSTRUCTION.key: missed} | ({EXPLAINED.key: share_explained(missed, spread)} if spread > 0 else {})


@dataclass(frozen=True)
class Embedding:
    points: Array
    """(training rows, axes). There may be only one axis, or more than two."""
    axes: tuple[str, ...]
    groups: Indices | None = None
    """Each row's cluster, where the model has found clusters."""
    radius: float | None = None
    """Set where every point lies this far from the origin."""
    telling: tuple[int, int] = (0, 1)
    """The two axes to show first."""


class Embeds(Model, ABC):
    @abstractmethod
    def embedding(self) -> Embedding | None:
        """The training rows in the model's own space. None until the step that makes it."""


class Places(Embeds, ABC):
    """Its embedding is all that it learns: a map of the training rows, on which only nearness means anything."""


class Encodes(Embeds, ABC):
    """Squeezes any row into a code, and rebuilds the row from it."""

    @abstractmethod
    def encode(self, x: Matrix) -> Array: ...

    @abstractmethod
    def decode(self, codes: Array) -> Array:
        """Rows of features. `FeatureSpace.to_original` gives them in the user's units."""

    def reconstruct(self, x: Matrix) -> Array:
        return self.decode(self.encode(x))


@dataclass(frozen=True)
class Components:
    """The leading ones, by falling variance. There are often more than the model keeps."""

    mean: Array
    directions: Array
    """(components, features), each of length 1."""
    variances: Array
    total_variance: float
    """Of all the features, so it counts components that are not listed too."""

    @property
    def shares(self) -> Array:
        return self.variances / self.total_variance

    def encode(self, x: Matrix, count: int) -> Array:
        directions = self.directions[:count].T
        return np.asarray(x @ directions - self.mean @ directions)

    def decode(self, codes: Array) -> Array:
        return self.mean + codes @ self.directions[: codes.shape[1]]

    def reconstruct(self, x: Matrix, count: int) -> Array:
        """From the first `count` components. With none, that is the mean."""
        return self.decode(self.encode(x, count))


class Decomposes(Encodes, ABC):
    k_setting = "k"
    """The learner's field that holds the number of components kept."""

    @property
    @abstractmethod
    def kept(self) -> int: ...

    @abstractmethod
    def components(self) -> Components: ...

    @abstractmethod
    def errors(self, x: Matrix) -> Array:
        """The reconstruction error of these rows with 0, 1, 2, ... of the listed components."""
