"""Naive Bayes as it is offered: its settings, limits and notes."""

from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np

from mlexplorer.core.arrays import Indices, dense, is_sparse
from mlexplorer.core.errors import InputError
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import counted, listed
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.bayes.defaults import BayesLearner, refuse_too_many_cells, usual_ridge
from mlexplorer.learners.bayes.gaussian_classes import moments_of, ridge_sentence
from mlexplorer.learners.supervised.naive_bayes import algorithm
from mlexplorer.learners.supervised.naive_bayes.explain import GaussianBayes
from mlexplorer.learners.supervised.naive_bayes.explain_levels import MixedBayes
from mlexplorer.learners.supervised.naive_bayes.explain_words import MultinomialBayes
from mlexplorer.numerics.gaussians import LEAST_RIDGE

_NO_VARIANCE = 1e-10


def _negative_features(task: Samples) -> list[str]:
    return [task.space.names[j] for j in np.flatnonzero(task.space.as_typed(dense(task.x.min(axis=0)).ravel()) < 0)]


class NaiveBayes(BayesLearner):
    name: ClassVar[str] = "naive-bayes"
    title: ClassVar[str] = "Naive Bayes"
    summary: ClassVar[str] = "Treats each feature or word as separate evidence, and multiplies it all together."
    listed_under = "A model of each class"
    rank: ClassVar[int] = 85
    algorithm = algorithm.NaiveBayes

    distribution: Annotated[
        Literal["gaussian", "mixed", "multinomial"] | None,
        Control(
            "Features are",
            "Measurements, each with a bell curve in each class; those and categories, whose levels are counted; or "
            "counts of words drawn from the class's bag.",
            choices={"gaussian": "Gaussian", "mixed": "Gaussian or levels", "multinomial": "Counts (multinomial)"},
        ),
    ] = None
    alpha: Annotated[
        float,
        Control(
            "Smoothing α",
            "Added to every count, so that one word or level unseen in a class cannot rule that class out.",
            low=1e-10,
            high=1e6,
            span=(0.001, 100),
            log=True,
            when=lambda bayes: bayes.distribution != "gaussian",
        ),
    ] = 1.0
    ridge: Annotated[
        float | None,
        Control(
            "Added variance",
            "A share of the data's variance, added to each class's. Automatic is 0 unless one of those is 0.",
            low=0,
            high=100,
            span=(0, 1),
            rare=True,
            when=lambda bayes: bayes.distribution != "multinomial",
        ),
    ] = None

    def counts_words(self, task: Samples) -> bool:
        if self.distribution is None:
            return is_sparse(task.x) and not _negative_features(task)
        return self.distribution == "multinomial"

    def counts_levels(self, task: Samples) -> bool:
        return bool(task.space.categories) and self.distribution in (None, "mixed")

    def check(self, task: Samples) -> None:
        if not self.counts_words(task):
            refuse_too_many_cells(task)
        elif negative := _negative_features(task):
            raise InputError(
                f"Counts cannot be negative, and {listed(negative, most=3)} can. Choose Gaussian features."
            )

    def constant(self, task: Samples) -> Indices:
        """The features that do not vary within some class."""
        variances, units = moments_of(task)
        constant = np.flatnonzero((variances <= _NO_VARIANCE * units**2).any(axis=0))
        return np.intersect1d(constant, task.space.measured) if self.counts_levels(task) else constant

    def settled(self, task: Samples) -> Self:
        if self.counts_words(task):
            return self.edit(distribution="multinomial")
        usual = usual_ridge(task) if len(self.constant(task)) else 0.0
        distribution = self.distribution or ("mixed" if self.counts_levels(task) else "gaussian")
        return self.edit(distribution=distribution, ridge=usual if self.ridge is None else self.ridge)

    def ridge_used(self, task: Samples) -> float:
        return max(given(self.ridge), LEAST_RIDGE if len(self.constant(task)) else 0.0)

    def for_algorithm(self, task: Samples) -> dict[str, Any]:
        return {} if self.distribution == "multinomial" else {"ridge": self.ridge_used(task)}

    def view(self, state: State, task: Samples) -> GaussianBayes | MultinomialBayes:
        gaussian = MixedBayes if self.counts_levels(task) else GaussianBayes
        kind = MultinomialBayes if self.distribution == "multinomial" else gaussian
        return kind(as_algorithm(self, task), state, task)

    def notes(self, task: Samples) -> tuple[str, ...]:
        notes = super().notes(task)
        if self.distribution == "multinomial":
            mixed = is_sparse(task.x) and task.space.is_scaled
            return (*notes, "The other columns are read as counts too, as if they were words.") if mixed else notes
        if not len(constant := self.constant(task)):
            return notes
        names = [task.space.names[j] for j in constant]
        which = listed(names) if len(names) <= 4 else counted(len(names), "feature")
        remedy = ridge_sentence(self.ridge_used(task), task)
        return *notes, f"Within some class there is no variance in {which}, and a bell curve needs some. {remedy}"

    def companions(self, task: Samples) -> tuple[str, ...]:
        if self.distribution == "multinomial" and is_sparse(task.x):
            return "words", "why", "samples", "confusion", "step"
        return super().companions(task)
