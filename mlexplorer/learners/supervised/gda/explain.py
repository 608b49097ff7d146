"""The Gaussians of discriminant analysis, and the straight boundary that a shared covariance gives."""

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.model import Linear, Weights
from mlexplorer.core.worksheet import Cell, Formula, Table, Worksheet
from mlexplorer.learners.bayes.gaussian_classes import GaussianClassifier
from mlexplorer.learners.bayes.rule import contenders, score_weights
from mlexplorer.numerics.gaussians import Covariance

_MOST_MATRICES = 3


class Quadratic(GaussianClassifier):
    @property
    def covariances(self) -> tuple[Covariance, ...]:
        """One for each class, or one for all."""
        return tuple(self.state["covariances"])

    def covariance(self, k: int) -> Covariance:
        return self.covariances[k % len(self.covariances)]

    def formulas(self) -> tuple[Formula, ...]:
        sigma, rows = (r"\Sigma", "N") if len(self.covariances) == 1 else (r"\Sigma_y", "n_y")
        return (
            Formula(rf"p(x|y) = \frac{{e^{{-D^2/2}}}}{{\sqrt{{|2\pi {sigma}|}}}}"),
            Formula(rf"D^2 = (x - \mu_y)^T {sigma}^{{-1}} (x - \mu_y)"),
            Formula(r"\mu_y = \frac{1}{n_y} \sum x"),
            Formula(rf"{sigma} = \frac{{1}}{{{rows}}} \sum (x - \mu_y)(x - \mu_y)^T"),
        )

    def spread_table(self, features: Indices, classes: list[int]) -> Table:
        names, is_shared = [self.task.space.names[j] for j in features], len(self.covariances) == 1
        matrices = self.marginals(tuple(features))[1]
        rows: tuple[tuple[Cell, ...], ...] = tuple(
            ("" if i else "all classes" if is_shared else self.class_name(k), name, *matrices[k, i].tolist())
            for k in classes[: 1 if is_shared else _MOST_MATRICES]
            for i, name in enumerate(names)
        )
        return Table(("Σ", "", *names), rows)

    def evidence(self, point: Array) -> Worksheet:
        to_original = np.log(2 * np.pi * self.task.space.scale**2).sum()
        rows = []
        for k in sorted(contenders(self, point[None])):
            covariance = self.covariance(k)
            squared = float(covariance.squared_distances((point - self.means[k])[None])[0])
            volume = float(covariance.log_determinant + to_original)
            rows.append((self.class_name(k), squared, volume, -(squared + volume) / 2))
        return self.formulas()[1], Table(("", "D²", "ln |2πΣ|", "ln p(x|y)"), tuple(rows), bold=3)


class Straight(Quadratic, Linear):
    def weights(self) -> Weights:
        """From the mean of all rows, each class has w = Σ⁻¹μ and b = −½ μᵀΣ⁻¹μ."""
        center = self.priors @ self.means
        w = self.covariances[0].solve(self.means - center)
        b = -(w * (self.means - center)).sum(axis=1) / 2
        return score_weights(w.T, b - w @ center, self.priors, self.task.classes)
