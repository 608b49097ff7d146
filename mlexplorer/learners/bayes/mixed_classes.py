"""Naive Bayes on a table with categories: a bell curve for each number, and a share for each level.

    p(xⱼ = v | y) = (n_yv + α) / (n_y + α L)

n_yv counts the rows of class y that have level v, of the category's L levels.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.randomness import generator
from mlexplorer.core.task import Category, Samples
from mlexplorer.core.wording import short
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learners.bayes.naive_gaussians import GaussianBayes
from mlexplorer.learners.bayes.rule import class_sizes

_SHARE = Formula(r"p(x_j = v|y) = \frac{n_{yv} + \alpha}{n_y + \alpha L}")
_MOST_LEVELS_LISTED = 6


def measured(task: Samples) -> Indices:
    """The features that are no level of a category."""
    levels = [j for category in task.space.categories for j in category.features]
    return np.setdiff1d(np.arange(task.width), levels)


@dataclass(frozen=True, eq=False)
class MixedBayes(GaussianBayes):
    alpha: float

    @cached_property
    def bells(self) -> Indices:
        return measured(self.task)

    @cached_property
    def shares(self) -> list[Array]:
        """For each category, (classes, levels). The mean of a one-hot feature is the share of rows that have it."""
        sizes, found = class_sizes(self.task)[:, None], []
        for category in self.task.space.categories:
            counts = sizes * self._one_hot(self.fit.means, category)
            found.append((counts + self.alpha) / (sizes + self.alpha * len(category.levels)))
        return found

    def _one_hot(self, x: Array, category: Category) -> Array:
        """With a column for the reference level too."""
        space, own = self.task.space, category.features
        flags = (x[:, own] * space.scale[own] + space.offset[own]).clip(0, 1)
        return flags if len(own) == len(category.levels) else np.column_stack([(1 - flags.sum(axis=1)).clip(0), flags])

    def _levels(self, x: Array) -> list[Indices]:
        return [self._one_hot(x, category).argmax(axis=1) for category in self.task.space.categories]

    def log_densities(self, x: Array) -> Array:
        logs = super().log_densities(x)
        for shares, levels in zip(self.shares, self._levels(x), strict=True):
            logs += np.log(shares).T[levels]
        return logs

    def sample_of(self, classes: Indices, seed: int) -> Matrix:
        rows, space, random = super().sample_of(classes, seed), self.task.space, generator(seed, "sample/levels")
        for category, shares in zip(space.categories, self.shares, strict=True):
            own = category.features
            flags = random.multinomial(1, shares[classes])[:, -len(own) :]
            rows[:, own] = (flags - space.offset[own]) / space.scale[own]
        return rows

    def formulas(self) -> tuple[Formula, ...]:
        density, *estimates = super().formulas()
        bell = [Formula(density.latex.replace(r"x|y) = \prod_j", "x_j|y) ="))] if len(self.bells) else []
        return Formula(r"p(x|y) = \prod_j p(x_j|y)"), *bell, *estimates

    def factors(self, point: Array, pair: tuple[int, int]) -> tuple[list[str], list[str], Array]:
        names, values, logs = super().factors(point, pair)
        for category, shares, (level,) in zip(
            self.task.space.categories, self.shares, self._levels(point[None]), strict=True
        ):
            names, values = [*names, category.name], [*values, category.levels[level]]
            logs = np.column_stack([logs, np.log(shares[list(pair), level])])
        return names, values, logs

    def estimates(self) -> Worksheet:
        (_, classes), categories = self.listed(), self.task.space.categories
        levels = [
            (f"{category.name}={level}", column[classes])
            for category, shares in zip(categories, self.shares, strict=True)
            for level, column in zip(category.levels, shares.T, strict=True)
        ]
        telling = sorted(levels, key=lambda level: -level[1].std())[:_MOST_LEVELS_LISTED]
        rows = tuple((name, *column.tolist()) for name, column in telling)
        table = Table(("p(level|y)", *(self.task.classes[k] for k in classes)), rows)
        more = (
            f" These are the {len(telling)} of {len(levels):,} levels that differ most."
            if len(levels) > len(telling)
            else ""
        )
        return *super().estimates(), _SHARE, table, f"α = {short(self.alpha)}, and L counts a category's levels.{more}"
