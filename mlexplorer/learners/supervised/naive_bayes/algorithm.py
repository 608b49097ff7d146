"""Naive Bayes: within a class, p(x|y) is a product over the features.

a measurement   p(xⱼ|y) = N(xⱼ; μ, σ²)
a category      p(level|y) = (count + α) / (n + α L), of L levels
words           p(x|y) = Π θⱼ^xⱼ, θ = (count + α) / (Σ count + α V)

α keeps one unseen word, of V, from ruling a class out.
"""

from typing import Any

import numpy as np

from mlexplorer.learn import Array, Classifier, Random, State, Values, per_class, setting, typical_sizes


class NaiveBayes(Classifier):
    scores_are_log_odds = True
    every_level = False

    distribution: str = setting("mixed", choices=("gaussian", "mixed", "multinomial"))
    alpha: float = setting(1.0, low=0.001, high=100, label="Smoothing α")
    ridge: float = setting(0.0, low=0, high=1, label="Added variance")

    def start(self, x: Array, y: Values, rng: Random) -> State:
        n = np.bincount(y, minlength=self.classes)[:, None]
        state = {"n": n, "priors": n[:, 0] / len(y)}
        if self.distribution == "multinomial":
            sums = per_class(np.sum, x, y, self.classes)
            counts = n * self.space.as_typed(sums / np.maximum(n, 1))
            total, V = counts.sum(axis=1, keepdims=True), x.shape[1]
            theta = (counts + self.alpha) / (total + self.alpha * V)
            return state | {"counts": counts, "theta": theta}
        means = per_class(np.mean, x, y, self.classes)
        variances = per_class(np.var, x, y, self.classes)
        typical = typical_sizes(x, y, self.classes, self.space) ** 2
        variances = np.maximum(variances + self.ridge * typical, 1e-10 * typical)
        return state | {"means": means, "variances": variances}

    def shares(self, state: State, category: Any) -> Array:
        """The mean of a one-hot feature is the share of rows that have it."""
        n, L = state["n"], len(category.levels)
        counts = n * self.space.one_hot(state["means"], category)
        return (counts + self.alpha) / (n + self.alpha * L)

    def log_likelihoods(self, state: State, x: Array) -> Array:
        space = self.space
        if self.distribution == "multinomial":
            logs = np.log(state["theta"]).T  # x is scaled, and the counts were not
            return x @ (logs * space.scale[:, None]) + space.offset @ logs
        j = space.measured if self.distribution == "mixed" else slice(None)
        total = np.zeros((len(x), self.classes))
        for c in range(self.classes):
            mu, variance = state["means"][c, j], state["variances"][c, j]
            squares = (x[:, j] - mu) ** 2 @ (1 / variance)
            total[:, c] = -(squares + np.log(2 * np.pi * variance).sum()) / 2
        for category in space.categories if self.distribution == "mixed" else ():
            level = space.one_hot(x, category).argmax(axis=1)
            total += np.log(self.shares(state, category)).T[level]
        return total

    def scores(self, state: State, x: Array) -> Array:
        with np.errstate(divide="ignore"):  # a class with no rows
            return self.log_likelihoods(state, x) + np.log(state["priors"])
