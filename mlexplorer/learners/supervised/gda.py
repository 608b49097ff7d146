"""Gaussian discriminant analysis: each class is a Gaussian, and Bayes' rule turns p(x|y) into p(y|x).

    p(y) = n_y / N            μ_y = mean of the class's rows            Σ = mean of (x − μ_y)(x − μ_y)ᵀ

These are the maximum-likelihood estimates. With one Σ for all classes the x² terms cancel and the boundary is a line,
with w_y = Σ⁻¹ μ_y: the same form as logistic regression. With a Σ for each class it is a quadratic curve.
"""

from dataclasses import replace
from functools import cached_property
from typing import Annotated, ClassVar, Literal, Self

import numpy as np

from mlexplorer.core.arrays import Array, Indices, dense
from mlexplorer.core.errors import TooManyRowsError
from mlexplorer.core.model import Linear, Weights
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import listed
from mlexplorer.core.worksheet import Cell, Formula, Table, Worksheet
from mlexplorer.learners.bayes import gaussian_classes
from mlexplorer.learners.bayes.gaussian_classes import GaussianClassifier, GaussianFit, moments_of
from mlexplorer.learners.bayes.rule import BayesLearner, class_sizes, contenders, score_weights
from mlexplorer.numerics.gaussians import Covariance

_MOST_SIDE = 2_500
"""Of the matrix whose eigenvectors are needed: the number of rows or of features, whichever is less."""
_MOST_PRODUCTS = 2e11
_MOST_MATRICES = 3


class Quadratic(GaussianClassifier):
    def formulas(self) -> tuple[Formula, ...]:
        sigma, rows = (r"\Sigma", "N") if len(self.fit.covariances) == 1 else (r"\Sigma_y", "n_y")
        return (
            Formula(rf"p(x|y) = \frac{{e^{{-D^2/2}}}}{{\sqrt{{|2\pi {sigma}|}}}}"),
            Formula(rf"D^2 = (x - \mu_y)^T {sigma}^{{-1}} (x - \mu_y)"),
            Formula(r"\mu_y = \frac{1}{n_y} \sum x"),
            Formula(rf"{sigma} = \frac{{1}}{{{rows}}} \sum (x - \mu_y)(x - \mu_y)^T"),
        )

    def spread_table(self, features: Indices, classes: list[int]) -> Table:
        names, is_shared = [self.task.space.names[j] for j in features], len(self.fit.covariances) == 1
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
            covariance = self.fit.covariance(k)
            squared = float(covariance.squared_distances((point - self.fit.means[k])[None])[0])
            volume = float(covariance.log_determinant + to_original)
            rows.append((self.class_name(k), squared, volume, -(squared + volume) / 2))
        return self.formulas()[1], Table(("", "D²", "ln |2πΣ|", "ln p(x|y)"), tuple(rows), bold=3)


class Straight(Quadratic, Linear):
    @cached_property
    def _about_center(self) -> tuple[Array, Array, Array]:
        """The mean of all rows, and from there each class's Σ⁻¹μ and −½ μᵀΣ⁻¹μ."""
        center = self.priors @ self.fit.means
        w = self.fit.covariances[0].solve(self.fit.means - center)
        return center, w, -(w * (self.fit.means - center)).sum(axis=1) / 2

    def log_densities(self, x: Array) -> Array:
        """The costly quadratic term is the same for every class."""
        center, w, b = self._about_center
        return np.asarray(self.fit.covariances[0].log_density(x - center)[:, None] + (x - center) @ w.T + b)

    def weights(self) -> Weights:
        center, w, b = self._about_center
        return score_weights(w.T, b - w @ center, self.priors, self.task.classes)


class DiscriminantAnalysis(BayesLearner[GaussianFit]):
    name: ClassVar[str] = "gda"
    title: ClassVar[str] = "Gaussian discriminant analysis"
    summary: ClassVar[str] = "Fits a Gaussian to each class, and asks which one more likely made the point."
    rank: ClassVar[int] = 80

    covariance: Annotated[
        Literal["shared", "separate"],
        Control(
            "Covariance",
            "One shape for all classes gives straight boundaries; a shape for each gives curved ones.",
            choices={"shared": "Shared", "separate": "One for each class"},
        ),
    ] = "shared"
    ridge: Annotated[
        float | None,
        Control(
            "Added variance",
            "A share of the data's variance, added in every direction. Automatic is 0 unless a covariance is singular.",
            low=0,
            high=100,
            span=(0, 1),
            rare=True,
        ),
    ] = None

    def check(self, task: Samples) -> None:
        gaussian_classes.refuse_too_many_cells(task)
        matrices, width = 1 if self.covariance == "shared" else len(task.classes), task.width
        # Scoring takes each row through every axis, and there are at most as many axes as rows.
        most = int(max(_MOST_PRODUCTS / (matrices * width**2), (_MOST_PRODUCTS / width) ** 0.5))
        if width > _MOST_SIDE:
            most = min(most, int(_MOST_SIDE * task.rows / (task.rows if matrices == 1 else class_sizes(task).max())))
        if task.rows > most:
            message = f"A covariance of {width:,} features takes too long past {most:,} training rows"
            raise TooManyRowsError(f"{message}, and there are {task.rows:,}. Naive Bayes needs no covariance.", most)

    def estimates(self, task: Samples) -> tuple[Covariance, ...]:
        """With no ridge yet. A class with no row gets a ball, which its prior of 0 makes harmless."""

        def compute() -> tuple[Covariance, ...]:
            moments = moments_of(task)
            deviations = dense(task.x) - moments.means[task.y]
            if self.covariance == "shared":
                return (Covariance.of_deviations(deviations, moments.units),)
            return tuple(
                Covariance.of_deviations(deviations[task.y == k], moments.units)
                if size
                else Covariance.diagonal(moments.units**2)
                for k, size in enumerate(class_sizes(task))
            )

        return task.remember(("covariances", self.covariance), compute)

    def singular(self, task: Samples) -> list[int]:
        return [k for k, estimate in enumerate(self.estimates(task)) if estimate.flat_directions and not estimate.ridge]

    def settled(self, task: Samples) -> Self:
        if self.ridge is not None:
            return self
        return self.edit(ridge=gaussian_classes.usual_ridge(task) if self.singular(task) else 0.0)

    def ridge_used(self, task: Samples) -> float:
        return max(given(self.ridge), gaussian_classes.LEAST_RIDGE if self.singular(task) else 0.0)

    def start(self, task: Samples, seed: int) -> GaussianFit:
        ridge = self.ridge_used(task)
        covariances = tuple(replace(estimate, ridge=estimate.ridge + ridge) for estimate in self.estimates(task))
        return GaussianFit(class_sizes(task) / task.rows, moments_of(task).means, covariances)

    def view(self, state: GaussianFit, task: Samples) -> Quadratic:
        return (Straight if self.covariance == "shared" else Quadratic)(state, task, self.ridge_used(task))

    def notes(self, task: Samples) -> tuple[str, ...]:
        if not (singular := self.singular(task)):
            return super().notes(task)
        if self.covariance == "shared":
            whose, too_few = "The shared covariance", task.rows - np.count_nonzero(class_sizes(task)) < task.width
        else:
            whose = f"The covariance of {listed([task.classes[k] for k in singular])}"
            too_few = class_sizes(task)[singular].max() <= task.width
        if too_few:
            cause = f"there are too few rows for {task.width:,} features"
        else:
            cause = "within a class, some feature is constant or follows from the others"
        remedy = gaussian_classes.ridge_sentence(self.ridge_used(task), task)
        return *super().notes(task), f"{whose} is singular: {cause}. {remedy}"
