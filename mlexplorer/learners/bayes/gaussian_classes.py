"""A classifier whose classes are Gaussians, whatever shape their covariances are allowed."""

from abc import abstractmethod
from dataclasses import replace
from functools import cached_property

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, dense, is_sparse
from mlexplorer.core.capabilities.generative import GaussianClasses
from mlexplorer.core.exhibits import Gaussians, Markers, Overlay
from mlexplorer.core.model import Explains, ShowsStep
from mlexplorer.core.randomness import generator
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import short
from mlexplorer.core.worksheet import Cell, ClassName, Formula, Table, Worksheet
from mlexplorer.learners.algorithms import Fit
from mlexplorer.learners.bayes.rule import BAYES, PRIOR, bayes_sheet, class_sizes
from mlexplorer.numerics.fast.classes import are_alike, per_class, typical_sizes
from mlexplorer.numerics.fast.reuse import Reusing
from mlexplorer.numerics.gaussians import Covariance

_CELLS_AT_ONCE = 1 << 18
_MOST_LISTED_FEATURES, _MOST_LISTED_CLASSES = 4, 12


def moments_of(task: Samples) -> tuple[Array, Array]:
    """Each class's variances, and each feature's typical size."""
    x, y, classes = task.x, task.y, len(task.classes)
    with Reusing(task):
        return per_class(np.var, x, y, classes), typical_sizes(x, y, classes, task.space)


def ridge_sentence(ridge: float, task: Samples) -> str:
    base = "the features' mean variance" if are_alike(task.x, task.space) else "that feature's variance over all rows"
    return f"Each variance is raised by {short(ridge)} times {base}."


class GaussianClassifier(Fit, GaussianClasses, ShowsStep, Explains):
    @abstractmethod
    def covariance(self, k: int) -> Covariance: ...

    @abstractmethod
    def formulas(self) -> tuple[Formula, ...]:
        """p(x|y) first, and last how the means and then the spreads are estimated."""

    @abstractmethod
    def spread_table(self, features: Indices, classes: list[int]) -> Table: ...

    @abstractmethod
    def evidence(self, point: Array) -> Worksheet:
        """How p(x|y) comes about at one point."""

    @property
    def priors(self) -> Array:
        return np.asarray(self.state["priors"])

    @property
    def means(self) -> Array:
        return np.asarray(self.state["means"])

    @cached_property
    def bells(self) -> Indices:
        """The features that are Gaussian."""
        return np.arange(self.task.width)

    def log_likelihoods(self, x: Matrix) -> Array:
        step = max(64, _CELLS_AT_ONCE // self.task.width)
        parts = [
            self.ask(self.algorithm.log_likelihoods, dense(x[first : first + step]))
            for first in range(0, x.shape[0] or 1, step)
        ]
        return np.asarray(np.vstack(parts) - np.log(self.task.space.scale[self.bells]).sum())

    def marginals(self, features: tuple[int, ...]) -> tuple[Array, Array]:
        chosen, space = np.array(features), self.task.space
        blocks = np.array([self.covariance(k).block(chosen) for k in range(len(self.priors))])
        return space.to_original(self.means)[:, chosen], blocks * np.outer(space.scale[chosen], space.scale[chosen])

    def sample_of(self, classes: Indices, seed: int) -> Matrix:
        """Without the ridge, which is there to allow dividing and would only add static."""
        rows, random = self.means[classes], generator(seed, "sample/rows")
        for k in np.unique(classes):
            rows[classes == k] += self.unridged(int(k)).draw(int((classes == k).sum()), random)
        return rows

    def unridged(self, k: int) -> Covariance:
        return replace(self.covariance(k), ridge=0.0)

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        seen = np.flatnonzero(self.priors)
        if is_sparse(self.task.x):
            return ()
        means = Markers("means", self.means[seen], seen)
        return (means,) if len(seen) > _MOST_LISTED_CLASSES else (means, Gaussians(self.marginals, seen, self.priors))

    def bayes_rule(self, query: Matrix, truth: float | None) -> Worksheet:
        return bayes_sheet(self, self.task, query, truth)

    def class_name(self, k: int) -> ClassName:
        return ClassName(self.task.classes[k], k)

    def listed(self) -> tuple[Indices, list[int]]:
        """The features whose class means lie furthest apart, and the classes that have rows."""
        seen = np.flatnonzero(self.priors)
        apart = (self.means[seen].std(axis=0) / moments_of(self.task)[1])[self.bells]
        features = self.bells[np.sort(np.argsort(-apart, kind="stable")[:_MOST_LISTED_FEATURES])]
        return features, seen[:_MOST_LISTED_CLASSES].tolist()

    def _mean_table(self) -> Table:
        (features, classes), space, sizes = self.listed(), self.task.space, class_sizes(self.task)
        means = self.task.space.as_typed(self.means)[:, features]
        rows: tuple[tuple[Cell, ...], ...] = tuple(
            (self.class_name(k), int(sizes[k]), float(self.priors[k]), *means[k].tolist()) for k in classes
        )
        return Table(("", "rows", "p(y)", *(f"μ {space.names[j]}" for j in features)), rows)

    def this_step(self) -> Worksheet:
        (features, classes), width = self.listed(), len(self.bells)
        remarks = [f"N = {self.task.rows:,}. Numbers are in the data's own units."]
        if self.algorithm.ridge:
            remarks.append(ridge_sentence(self.algorithm.ridge, self.task))
        if len(features) < width:
            remarks.append(f"The tables show the {len(features)} of {width:,} features whose means differ most.")
        if len(classes) < np.count_nonzero(self.priors):
            remarks.append(f"Only the first {len(classes)} classes are listed.")
        return *self.estimates(), *self.formulas()[:-2], BAYES, " ".join(remarks)

    def estimates(self) -> Worksheet:
        (features, classes), (*_, mean, spread) = self.listed(), self.formulas()
        if not len(features):
            return PRIOR, self._mean_table()
        return PRIOR, mean, self._mean_table(), spread, self.spread_table(features, classes)

    def why(self, query: Array, truth: float | None) -> Worksheet:
        return self.formulas()[0], *self.evidence(dense(query)[0]), *self.bayes_rule(query, truth)

    def report(self) -> dict[str, object]:
        return {"priors": dict(zip(self.task.classes, self.priors.tolist(), strict=True))}

    def summary(self) -> tuple[Table, ...]:
        table = self._mean_table()
        return (replace(table, rows=tuple((getattr(first, "name", first), *rest) for first, *rest in table.rows)),)
