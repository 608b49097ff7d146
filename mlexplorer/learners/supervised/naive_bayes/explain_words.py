"""A classifier whose classes are bags of words: the model of multinomial naive Bayes."""

from typing import ClassVar

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, dense, is_sparse
from mlexplorer.core.capabilities.generative import WordClasses
from mlexplorer.core.model import Explains, Linear, ShowsStep, Weights
from mlexplorer.core.randomness import generator
from mlexplorer.core.wording import short
from mlexplorer.core.worksheet import ClassName, Formula, Table, Worksheet
from mlexplorer.learners.algorithms import Fit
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


class MultinomialBayes(Fit, WordClasses, Linear, ShowsStep, Explains):
    LIKELIHOOD: ClassVar[Formula] = Formula(r"p(x|y) = \prod_j \theta_{yj}^{x_j}")

    @property
    def priors(self) -> Array:
        return np.asarray(self.state["priors"])

    def word_probabilities(self) -> Array:
        return np.asarray(self.state["theta"])

    def log_likelihoods(self, x: Matrix) -> Array:
        return np.asarray(self.ask(self.algorithm.log_likelihoods, x))

    def weights(self) -> Weights:
        """Σ xⱼ ln θⱼ is over the counts, and the features may have been scaled."""
        space, logs = self.task.space, np.log(self.word_probabilities()).T
        return score_weights(logs * space.scale[:, None], space.offset @ logs, self.priors, self.task.classes)

    def _lengths(self) -> Array:
        """The mean number of words in a text of each class."""
        return np.asarray(self.state["counts"].sum(axis=1) / np.maximum(class_sizes(self.task), 1))

    def _as_features(self, counts: Array) -> Array:
        return (counts - self.task.space.offset) / self.task.space.scale

    def sample_of(self, classes: Indices, seed: int) -> Matrix:
        from scipy.sparse import csr_array

        lengths = np.clip(self._lengths(), 1, _LONGEST_SAMPLE).round().astype(np.int64)
        counts = generator(seed, "sample/rows").multinomial(lengths[classes], self.state["theta"][classes])
        rows = self._as_features(counts.astype(float))
        return csr_array(rows) if is_sparse(self.task.x) else rows

    def this_step(self) -> Worksheet:
        theta, counts, task, sizes = self.state["theta"], self.state["counts"], self.task, class_sizes(self.task)
        seen = np.flatnonzero(sizes)
        # A word marks a class if it is both common there and rarer elsewhere.
        telling = (theta * (np.log(theta) - np.log(theta[seen].mean(axis=0)))).argmax(axis=1)
        rows = tuple(
            (
                ClassName(task.classes[k], int(k)),
                int(sizes[k]),
                float(self.priors[k]),
                short(counts[k].sum(), 7),
                task.space.names[telling[k]],
                short(counts[k, telling[k]], 7),
                float(theta[k, telling[k]]),
            )
            for k in seen
        )
        return (
            self.LIKELIHOOD,
            Formula(r"\theta_{yj} = \frac{n_{yj} + \alpha}{\sum_i n_{yi} + \alpha V}"),
            PRIOR,
            BAYES,
            Table(("", "rows", "p(y)", "Σ n", "most telling", "n", "θ"), rows, bold=6),
            f"N = {task.rows:,}, V = {task.width:,}, α = {short(self.algorithm.alpha)}.",
        )

    def why(self, query: Array, truth: float | None) -> Worksheet:
        counts, pair = self.task.space.as_typed(dense(query)[0]), contenders(self, query)
        theta = self.state["theta"][list(pair)]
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
