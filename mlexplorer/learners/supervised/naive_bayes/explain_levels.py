"""Naive Bayes on a table with categories: a bell curve for each number, and a share for each level."""

from functools import cached_property

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.randomness import generator
from mlexplorer.core.wording import short
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learners.supervised.naive_bayes.explain import GaussianBayes

_SHARE = Formula(r"p(x_j = v|y) = \frac{n_{yv} + \alpha}{n_y + \alpha L}")
_MOST_LEVELS_LISTED = 6


class MixedBayes(GaussianBayes):
    @cached_property
    def bells(self) -> Indices:
        return self.task.space.measured

    @cached_property
    def shares(self) -> list[Array]:
        """For each category, (classes, levels)."""
        return [self.ask(self.algorithm.shares, category) for category in self.task.space.categories]

    def _levels(self, x: Array) -> list[Indices]:
        return [self.task.space.one_hot(x, category).argmax(axis=1) for category in self.task.space.categories]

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
        return (
            *super().estimates(),
            _SHARE,
            table,
            f"α = {short(self.algorithm.alpha)}, and L counts a category's levels.{more}",
        )
