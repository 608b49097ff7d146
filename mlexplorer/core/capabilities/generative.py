"""Models of how the data arose. They can be asked for new rows."""

from abc import ABC, abstractmethod

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.model import Classifier, Model
from mlexplorer.core.randomness import generator
from mlexplorer.core.scores import Measure
from mlexplorer.core.worksheet import Worksheet

NEAR_DATA = Measure("near_data", "Near the data", "near the data", higher_is_better=True, is_share=True)
DISTANCE_RATIO = Measure("distance_ratio", "Distance ratio", "distance ratio")


class Generative(Model, ABC):
    @abstractmethod
    def sample(self, count: int, seed: int) -> tuple[Matrix, Indices]:
        """New rows in feature space, and the class or component that each was drawn from."""


class Denoises(Generative, ABC):
    """It turns standard normal noise into rows. The noise level runs from 0, for a row, to 1."""

    @abstractmethod
    def noisy(self, x: Array, noise: Array, level: float) -> Array: ...

    @abstractmethod
    def way_back(self, z: Array, level: float) -> Array:
        """How each point moves as its level falls."""

    @abstractmethod
    def paths(self, count: int, seed: int) -> tuple[Array, Array]:
        """The levels, falling from 1 to 0, and where each new row is at them: (levels, count, features)."""

    def sample(self, count: int, seed: int) -> tuple[Matrix, Indices]:
        return self.paths(count, seed)[1][-1], np.zeros(count, np.intp)


class ClassConditional(Classifier, Generative, ABC):
    """A classifier made of p(y) and p(x|y), joined by Bayes' rule."""

    @property
    @abstractmethod
    def priors(self) -> Array:
        """p(y). It is 0 for a class with no training row."""

    @abstractmethod
    def log_likelihoods(self, x: Matrix) -> Array:
        """ln p(x|y), one column for each class. A density is per unit of the features in the user's units."""

    @abstractmethod
    def sample_of(self, classes: Indices, seed: int) -> Matrix:
        """One new row in feature space for each of `classes`."""

    @abstractmethod
    def bayes_rule(self, query: Matrix, truth: float | None) -> Worksheet:
        """The priors and p(x|y) at one row of features, and how they give p(y|x)."""

    def probabilities(self, x: Matrix) -> Array:
        with np.errstate(divide="ignore"):
            joint = self.log_likelihoods(x) + np.log(self.priors)
        shares = np.exp(joint - joint.max(axis=1, keepdims=True))
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def sample(self, count: int, seed: int) -> tuple[Matrix, Indices]:
        classes = generator(seed, "sample/classes").choice(len(self.priors), count, p=self.priors)
        return self.sample_of(classes, seed), classes


class GaussianClasses(ClassConditional, ABC):
    """Each p(x|y) is a Gaussian, so any few features have a Gaussian of their own."""

    @abstractmethod
    def marginals(self, features: tuple[int, ...]) -> tuple[Array, Array]:
        """Means (classes, features) and covariances (classes, features, features), in the user's units."""


class WordClasses(ClassConditional, ABC):
    """Each class is a bag from which words are drawn. A sampled row holds their counts."""

    @abstractmethod
    def word_probabilities(self) -> Array:
        """p(word|y), shaped (classes, features). Each row sums to 1."""
