"""Gaussian discriminant analysis as it is offered: its settings, limits and notes."""

from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np

from mlexplorer.core.errors import TooManyRowsError
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import listed
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.bayes.defaults import BayesLearner, refuse_too_many_cells, usual_ridge
from mlexplorer.learners.bayes.gaussian_classes import ridge_sentence
from mlexplorer.learners.bayes.rule import class_sizes
from mlexplorer.learners.supervised.gda import algorithm
from mlexplorer.learners.supervised.gda.explain import Quadratic, Straight
from mlexplorer.numerics.fast.reuse import Reusing
from mlexplorer.numerics.gaussians import LEAST_RIDGE

_MOST_SIDE = 2_500
"""Of the matrix whose eigenvectors are needed: the number of rows or of features, whichever is less."""
_MOST_PRODUCTS = 2e11


class DiscriminantAnalysis(BayesLearner):
    name: ClassVar[str] = "gda"
    title: ClassVar[str] = "Gaussian discriminant analysis"
    summary: ClassVar[str] = "Fits a Gaussian to each class, and asks which one more likely made the point."
    listed_under = "A model of each class"
    rank: ClassVar[int] = 80
    algorithm = algorithm.DiscriminantAnalysis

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
        refuse_too_many_cells(task)
        matrices, width = 1 if self.covariance == "shared" else len(task.classes), task.width
        # Scoring takes each row through every axis, and there are at most as many axes as rows.
        most = int(max(_MOST_PRODUCTS / (matrices * width**2), (_MOST_PRODUCTS / width) ** 0.5))
        if width > _MOST_SIDE:
            most = min(most, int(_MOST_SIDE * task.rows / (task.rows if matrices == 1 else class_sizes(task).max())))
        if task.rows > most:
            message = f"A covariance of {width:,} features takes too long past {most:,} training rows"
            raise TooManyRowsError(f"{message}, and there are {task.rows:,}. Naive Bayes needs no covariance.", most)

    def estimates(self, task: Samples) -> State:
        """With no ridge yet. They are costly, and the ridge is chosen by them."""

        def compute() -> State:
            bare = algorithm.DiscriminantAnalysis(
                covariance=self.covariance, classes=len(task.classes), space=task.space
            )
            with Reusing(task):
                return bare.estimates(task.x, task.y)

        return task.remember(("estimates", self.covariance), compute)

    def singular(self, task: Samples) -> list[int]:
        return [k for k, each in enumerate(self.estimates(task)["covariances"]) if each.is_singular]

    def settled(self, task: Samples) -> Self:
        if self.ridge is not None:
            return self
        return self.edit(ridge=usual_ridge(task) if self.singular(task) else 0.0)

    def ridge_used(self, task: Samples) -> float:
        return max(given(self.ridge), LEAST_RIDGE if self.singular(task) else 0.0)

    def for_algorithm(self, task: Samples) -> dict[str, Any]:
        return {"ridge": self.ridge_used(task)}

    def start(self, task: Samples, seed: int) -> State:
        return dict(as_algorithm(self, task).widened(self.estimates(task)))

    def view(self, state: State, task: Samples) -> Quadratic:
        return (Straight if self.covariance == "shared" else Quadratic)(as_algorithm(self, task), state, task)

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
        remedy = ridge_sentence(self.ridge_used(task), task)
        return *super().notes(task), f"{whose} is singular: {cause}. {remedy}"
