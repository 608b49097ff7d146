"""Naive Bayes: within a class the features are taken to be independent, so p(x|y) is a product of simple factors.

    Gaussian        p(x|y) = Π N(xⱼ; μ_yj, σ²_yj)
    a category      p(xⱼ = v | y) = (n_yv + α) / (n_y + α L), for each of its L levels
    multinomial     p(x|y) = Π θ_yj ^ xⱼ            θ_yj = (n_yj + α) / (Σ n_yj + α V)

n_yj counts word j in the texts of class y, and V is the size of the vocabulary. α keeps one unseen word from ruling a
class out. The multinomial p(x|y) is that of the words in the order written, given how many there are.
"""

from typing import Annotated, ClassVar, Literal, Self

import numpy as np

from mlexplorer.core.arrays import Indices, dense, is_sparse
from mlexplorer.core.errors import InputError
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import as_typed
from mlexplorer.core.wording import counted, listed
from mlexplorer.learners.bayes import gaussian_classes
from mlexplorer.learners.bayes.gaussian_classes import GaussianFit, moments_of
from mlexplorer.learners.bayes.mixed_classes import MixedBayes, measured
from mlexplorer.learners.bayes.naive_gaussians import GaussianBayes
from mlexplorer.learners.bayes.rule import (
    BayesLearner,
    class_sizes,
)
from mlexplorer.learners.bayes.word_classes import MultinomialBayes, WordFit
from mlexplorer.numerics.gaussians import Covariance

_NO_VARIANCE = 1e-10


def _negative_features(task: Samples) -> list[str]:
    return [task.space.names[j] for j in np.flatnonzero(as_typed(dense(task.x.min(axis=0)).ravel(), task) < 0)]


class NaiveBayes(BayesLearner[GaussianFit | WordFit]):
    name: ClassVar[str] = "naive-bayes"
    title: ClassVar[str] = "Naive Bayes"
    summary: ClassVar[str] = "Treats each feature or word as separate evidence, and multiplies it all together."
    rank: ClassVar[int] = 85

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
            gaussian_classes.refuse_too_many_cells(task)
        elif negative := _negative_features(task):
            raise InputError(
                f"Counts cannot be negative, and {listed(negative, most=3)} can. Choose Gaussian features."
            )

    def constant(self, task: Samples) -> Indices:
        """The features that do not vary within some class."""
        moments = moments_of(task)
        constant = np.flatnonzero((moments.variances <= _NO_VARIANCE * moments.units**2).any(axis=0))
        return np.intersect1d(constant, measured(task)) if self.counts_levels(task) else constant

    def settled(self, task: Samples) -> Self:
        if self.counts_words(task):
            return self.edit(distribution="multinomial")
        usual = gaussian_classes.usual_ridge(task) if len(self.constant(task)) else 0.0
        distribution = self.distribution or ("mixed" if self.counts_levels(task) else "gaussian")
        return self.edit(distribution=distribution, ridge=usual if self.ridge is None else self.ridge)

    def ridge_used(self, task: Samples) -> float:
        return max(given(self.ridge), gaussian_classes.LEAST_RIDGE if len(self.constant(task)) else 0.0)

    def start(self, task: Samples, seed: int) -> GaussianFit | WordFit:
        sizes = class_sizes(task)
        if self.distribution != "multinomial":
            moments = moments_of(task)
            variances = moments.variances + self.ridge_used(task) * moments.units**2
            return GaussianFit(sizes / task.rows, moments.means, tuple(map(Covariance.diagonal, variances)))
        sums = np.array([task.x[task.y == k].sum(axis=0) for k in range(len(sizes))])
        counts = sizes[:, None] * as_typed(sums / np.maximum(sizes, 1)[:, None], task)
        theta = (counts + self.alpha) / (counts.sum(axis=1, keepdims=True) + self.alpha * task.width)
        return WordFit(sizes / task.rows, counts, theta)

    def view(self, state: GaussianFit | WordFit, task: Samples) -> GaussianBayes | MultinomialBayes:
        if isinstance(state, WordFit):
            return MultinomialBayes(state, task, self.alpha)
        if self.counts_levels(task):
            return MixedBayes(state, task, self.ridge_used(task), self.alpha)
        return GaussianBayes(state, task, self.ridge_used(task))

    def notes(self, task: Samples) -> tuple[str, ...]:
        notes = super().notes(task)
        if self.distribution == "multinomial":
            mixed = is_sparse(task.x) and task.space.is_scaled
            return (*notes, "The other columns are read as counts too, as if they were words.") if mixed else notes
        if not len(constant := self.constant(task)):
            return notes
        names = [task.space.names[j] for j in constant]
        which = listed(names) if len(names) <= 4 else counted(len(names), "feature")
        remedy = gaussian_classes.ridge_sentence(self.ridge_used(task), task)
        return *notes, f"Within some class there is no variance in {which}, and a bell curve needs some. {remedy}"

    def companions(self, task: Samples) -> tuple[str, ...]:
        if self.distribution == "multinomial" and is_sparse(task.x):
            return "words", "why", "samples", "confusion", "step"
        return super().companions(task)
