"""A classifier whose classes are bags of words: the model of multinomial naive Bayes."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, dense, is_sparse
from mlexplorer.core.capabilities.generative import WordClasses
from mlexplorer.core.model import Explains, Linear, ShowsStep, Weights
from mlexplorer.core.randomness import generator
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import as_typed
from mlexplorer.core.wording import short
from mlexplorer.core.worksheet import ClassName, Formula, Table, Worksheet
from mlexplorer.learners.bayes.rule import (
    BAYES,
    PRIOR,
    bayes_sheet,
    class_sizes,
    contenders,
    evidence_table,
    score_weights,
)

_LONGEST_SAMPLE = 1e15


@dataclass(frozen=True, eq=False)
class WordFit:
    priors: Array
    counts: Array
    """n, shaped (classes, words)."""
    theta: Array


@dataclass(frozen=True, eq=False)
class MultinomialBayes(WordClasses, Linear, ShowsStep, Explains):
    fit: WordFit
    task: Samples
    alpha: float

    LIKELIHOOD: ClassVar[Formula] = Formula(r"p(x|y) = \prod_j \theta_{yj}^{x_j}")

    @property
    def priors(self) -> Array:
        return self.fit.priors

    def word_probabilities(self) -> Array:
        return self.fit.theta

    def _linear(self) -> tuple[Array, Array]:
        """Σ xⱼ ln θⱼ over the counts, as weights and a bias over the features, which may have been scaled."""
        space, logs = self.task.space, np.log(self.fit.theta).T
        return logs * space.scale[:, None], space.offset @ logs

    def log_likelihoods(self, x: Matrix) -> Array:
        matrix, bias = self._linear()
        return np.asarray(x @ matrix + bias)

    def weights(self) -> Weights:
        return score_weights(*self._linear(), self.priors, self.task.classes)

    def _lengths(self) -> Array:
        """The mean number of words in a text of each class."""
        return np.asarray(self.fit.counts.sum(axis=1) / np.maximum(class_sizes(self.task), 1))

    def _as_features(self, counts: Array) -> Array:
        return (counts - self.task.space.offset) / self.task.space.scale

    def sample_of(self, classes: Indices, seed: int) -> Matrix:
        from scipy.sparse import csr_array

        lengths = np.clip(self._lengths(), 1, _LONGEST_SAMPLE).round().astype(np.int64)
        counts = generator(seed, "sample/rows").multinomial(lengths[classes], self.fit.theta[classes])
        rows = self._as_features(counts.astype(float))
        return csr_array(rows) if is_sparse(self.task.x) else rows

    def this_step(self) -> Worksheet:
        fit, task, sizes = self.fit, self.task, class_sizes(self.task)
        seen = np.flatnonzero(sizes)
        # A word marks a class if it is both common there and rarer elsewhere.
        telling = (fit.theta * (np.log(fit.theta) - np.log(fit.theta[seen].mean(axis=0)))).argmax(axis=1)
        rows = tuple(
            (
                ClassName(task.classes[k], int(k)),
                int(sizes[k]),
                float(fit.priors[k]),
                short(fit.counts[k].sum(), 7),
                task.space.names[telling[k]],
                short(fit.counts[k, telling[k]], 7),
                float(fit.theta[k, telling[k]]),
            )
            for k in seen
        )
        return (
            self.LIKELIHOOD,
            Formula(r"\theta_{yj} = \frac{n_{yj} + \alpha}{\sum_i n_{yi} + \alpha V}"),
            PRIOR,
            BAYES,
            Table(("", "rows", "p(y)", "Σ n", "most telling", "n", "θ"), rows, bold=6),
            f"N = {task.rows:,}, V = {task.width:,}, α = {short(self.alpha)}.",
        )

    def why(self, query: Array, truth: float | None) -> Worksheet:
        counts, pair = as_typed(dense(query)[0], self.task), contenders(self, query)
        theta = self.fit.theta[list(pair)]
        names = self.task.space.names
        table = evidence_table(
            self.task, pair, names, lambda j: short(counts[j], 6), theta, counts * np.log(theta), "θ in"
        )
        evidence = table if counts.any() else "Every count is 0, so the priors alone decide."
        return self.LIKELIHOOD, evidence, *self.bayes_rule(query, truth)

    def bayes_rule(self, query: Matrix, truth: float | None) -> Worksheet:
        return bayes_sheet(self, self.task, query, truth)

    def report(self) -> dict[str, object]:
        return {"priors": dict(zip(self.task.classes, self.priors.tolist(), strict=True))}
