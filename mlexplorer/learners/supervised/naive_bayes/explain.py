"""The model of Gaussian naive Bayes: in each class, a bell curve for each feature."""

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.wording import short
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learners.bayes.gaussian_classes import GaussianClassifier, moments_of
from mlexplorer.learners.bayes.rule import contenders, evidence_table
from mlexplorer.numerics.gaussians import Covariance


class GaussianBayes(GaussianClassifier):
    def formulas(self) -> tuple[Formula, ...]:
        return (
            Formula(r"p(x|y) = \prod_j \frac{e^{-(x_j - \mu_{yj})^2 / 2\sigma_{yj}^2}}{\sqrt{2\pi} \, \sigma_{yj}}"),
            Formula(r"\mu_{yj} = \frac{1}{n_y} \sum x_j"),
            Formula(r"\sigma_{yj}^2 = \frac{1}{n_y} \sum (x_j - \mu_{yj})^2"),
        )

    def unridged(self, k: int) -> Covariance:
        return Covariance.diagonal(moments_of(self.task)[0][k])

    def covariance(self, k: int) -> Covariance:
        return Covariance.diagonal(self.state["variances"][k])

    def _sigma(self, k: int) -> Array:
        return self.covariance(k).units * self.task.space.scale

    def spread_table(self, features: Indices, classes: list[int]) -> Table:
        rows = tuple((self.class_name(k), *self._sigma(k)[features].tolist()) for k in classes)
        return Table(("", *(f"σ {self.task.space.names[j]}" for j in features)), rows)

    def factors(self, point: Array, pair: tuple[int, int]) -> tuple[list[str], list[str], Array]:
        """The name and the value of each factor of p(x|y), and its logarithm in each of the two classes."""
        space, own = self.task.space, self.bells
        sigma = np.array([self._sigma(k)[own] for k in pair])
        logs = -np.square((point - self.means[list(pair)])[:, own] * space.scale[own] / sigma) / 2
        values = [short(value, 6) for value in self.task.space.as_typed(point)[own]]
        return [space.names[j] for j in own], values, logs - np.log(np.sqrt(2 * np.pi) * sigma)

    def evidence(self, point: Array) -> Worksheet:
        pair = contenders(self, point[None])
        names, values, logs = self.factors(point, pair)
        symbol = "density in" if len(self.bells) == self.task.width else "p(xⱼ|y) in"
        return (evidence_table(self.task, pair, names, values.__getitem__, np.exp(logs), logs, symbol),)
