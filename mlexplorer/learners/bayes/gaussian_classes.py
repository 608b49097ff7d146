"""A classifier whose classes are Gaussians, whatever shape their covariances are allowed."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, dense, is_sparse
from mlexplorer.core.capabilities.generative import GaussianClasses
from mlexplorer.core.errors import TooManyRowsError
from mlexplorer.core.exhibits import Gaussians, Markers, Overlay
from mlexplorer.core.model import Explains, ShowsStep
from mlexplorer.core.randomness import generator
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import as_typed
from mlexplorer.core.wording import short
from mlexplorer.core.worksheet import Cell, ClassName, Formula, Table, Worksheet
from mlexplorer.learners.bayes.rule import BAYES, PRIOR, bayes_sheet, class_sizes
from mlexplorer.numerics.gaussians import Covariance

LEAST_RIDGE = 1e-6
"""What a singular covariance gets even if the user asks for none."""
_CELLS_AT_ONCE = 1 << 18
_MOST_CELLS = 60_000_000
_MOST_LISTED_FEATURES, _MOST_LISTED_CLASSES = 4, 12


@dataclass(frozen=True, eq=False)
class GaussianFit:
    priors: Array
    means: Array
    covariances: tuple[Covariance, ...]
    """One for each class, or one for all."""

    def covariance(self, k: int) -> Covariance:
        return self.covariances[k % len(self.covariances)]


@dataclass(frozen=True, eq=False)
class Moments:
    means: Array
    variances: Array
    """Both are (classes, features). A class with no row has those of all rows."""
    units: Array
    """Each feature's standard deviation over all rows. Pixels or words share one, as many of them hardly vary."""


def features_are_alike(task: Samples) -> bool:
    return is_sparse(task.x) or task.space.image_shape is not None


def moments_of(task: Samples) -> Moments:
    def compute() -> Moments:
        sizes = class_sizes(task)
        means, variances = np.zeros((2, len(sizes), task.width))
        for k in np.flatnonzero(sizes):
            rows = dense(task.x[task.y == k])
            moved = rows - rows[0]  # so that a constant has a variance of exactly 0
            means[k], variances[k] = rows[0] + moved.mean(axis=0), moved.var(axis=0)
        center = sizes @ means / task.rows
        overall = sizes @ (variances + np.square(means - center)) / task.rows
        means[sizes == 0], variances[sizes == 0] = center, overall
        typical = np.full(task.width, overall.mean()) if features_are_alike(task) else overall
        return Moments(means, variances, np.sqrt(np.where(typical > 0, typical, 1)))

    return task.remember("class moments", compute)


def usual_ridge(task: Samples) -> float:
    """For a singular covariance. Pixels, words and other wide data need much more than a table does."""
    return 0.3 if features_are_alike(task) or task.width >= task.rows else 0.01


def ridge_sentence(ridge: float, task: Samples) -> str:
    base = "the features' mean variance" if features_are_alike(task) else "that feature's variance over all rows"
    return f"Each variance is raised by {short(ridge)} times {base}."


def refuse_too_many_cells(task: Samples) -> None:
    task.check_held_out(task.width, "values")
    if task.rows > (most := max(2, _MOST_CELLS // task.width)):
        message = f"Gaussians over {task.width:,} features can be fitted to at most {most:,} training rows"
        raise TooManyRowsError(f"{message}, and there are {task.rows:,}.", most)


@dataclass(frozen=True, eq=False)
class GaussianClassifier(GaussianClasses, ShowsStep, Explains):
    fit: GaussianFit
    task: Samples
    ridge: float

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
        return self.fit.priors

    @cached_property
    def bells(self) -> Indices:
        """The features that are Gaussian."""
        return np.arange(self.task.width)

    def log_densities(self, x: Array) -> Array:
        """In feature space."""
        return np.column_stack([self.fit.covariance(k).log_density(x - mean) for k, mean in enumerate(self.fit.means)])

    def log_likelihoods(self, x: Matrix) -> Array:
        step = max(64, _CELLS_AT_ONCE // self.task.width)
        parts = [self.log_densities(dense(x[first : first + step])) for first in range(0, x.shape[0] or 1, step)]
        return np.asarray(np.vstack(parts) - np.log(self.task.space.scale[self.bells]).sum())

    def marginals(self, features: tuple[int, ...]) -> tuple[Array, Array]:
        chosen, space = np.array(features), self.task.space
        blocks = np.array([self.fit.covariance(k).block(chosen) for k in range(len(self.priors))])
        return space.to_original(self.fit.means)[:, chosen], blocks * np.outer(space.scale[chosen], space.scale[chosen])

    def sample_of(self, classes: Indices, seed: int) -> Matrix:
        """Without the ridge, which is there to allow dividing and would only add static."""
        rows, random = self.fit.means[classes], generator(seed, "sample/rows")
        for k in np.unique(classes):
            rows[classes == k] += self.unridged(int(k)).draw(int((classes == k).sum()), random)
        return rows

    def unridged(self, k: int) -> Covariance:
        return replace(self.fit.covariance(k), ridge=0.0)

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        fit, seen = self.fit, np.flatnonzero(self.priors)
        if is_sparse(self.task.x):
            return ()
        means = Markers("means", fit.means[seen], seen)
        return (means,) if len(seen) > _MOST_LISTED_CLASSES else (means, Gaussians(self.marginals, seen))

    def bayes_rule(self, query: Matrix, truth: float | None) -> Worksheet:
        return bayes_sheet(self, self.task, query, truth)

    def class_name(self, k: int) -> ClassName:
        return ClassName(self.task.classes[k], k)

    def listed(self) -> tuple[Indices, list[int]]:
        """The features whose class means lie furthest apart, and the classes that have rows."""
        seen = np.flatnonzero(self.priors)
        apart = (self.fit.means[seen].std(axis=0) / moments_of(self.task).units)[self.bells]
        features = self.bells[np.sort(np.argsort(-apart, kind="stable")[:_MOST_LISTED_FEATURES])]
        return features, seen[:_MOST_LISTED_CLASSES].tolist()

    def _mean_table(self) -> Table:
        (features, classes), space, sizes = self.listed(), self.task.space, class_sizes(self.task)
        means = as_typed(self.fit.means, self.task)[:, features]
        rows: tuple[tuple[Cell, ...], ...] = tuple(
            (self.class_name(k), int(sizes[k]), float(self.priors[k]), *means[k].tolist()) for k in classes
        )
        return Table(("", "rows", "p(y)", *(f"μ {space.names[j]}" for j in features)), rows)

    def this_step(self) -> Worksheet:
        (features, classes), width = self.listed(), len(self.bells)
        remarks = [f"N = {self.task.rows:,}. Numbers are in the data's own units."]
        if self.ridge:
            remarks.append(ridge_sentence(self.ridge, self.task))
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
