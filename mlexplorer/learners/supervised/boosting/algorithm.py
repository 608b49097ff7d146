"""Boosting. Each step adds one small tree h, fitted to what is still wrong: F ← F + η h.

Gradient boosting fits h to the residuals r = y − F. For classes F is in log-odds, and r = y − p.
AdaBoost fits h to rows of weights w. Its error ε gives it the say α, and the rows that it gets wrong gain weight.
"""

import numpy as np

from mlexplorer.learn import (
    Array,
    Classifier,
    Random,
    Regressor,
    State,
    Tree,
    Values,
    fit_tree,
    node_means,
    setting,
    sigmoid,
    softmax,
    summed,
)

LONGEST_STEP = 20  # where p is almost 0 or 1, Newton's step is almost endless


class Boosting(Classifier, Regressor):
    scores_are_log_odds = True

    trees: int = setting(100, low=1, high=1_000)
    method: str = setting("gradient", choices=("gradient", "adaboost"))
    learning_rate: float = setting(0.1, low=0.001, high=1, label="Rate η")
    max_depth: int = setting(3, low=1, high=12, label="Depth limit")
    min_leaf: int = setting(1, low=1, high=100_000, label="Smallest leaf")
    class_weight: str = setting("none", choices=("none", "balanced"), label="Class weights")

    def start(self, x: Array, y: Values, rng: Random) -> State:
        """F₀ is the best constant: the mean, or the log-odds of the classes."""
        F0 = self.class_weights(y) @ self.targets(y)
        if self.classes:
            F0 = np.log(np.maximum(F0 / (1 - F0) if self.classes == 2 else F0, 1e-9))
        return {"trees": (), "F0": np.zeros(self.classes) if self.reweights() else F0}

    def step(self, state: State, x: Array, y: Values, rng: Random) -> State:
        F = self.scores(state, x)
        h = self.tree_for_weights(F, x, y) if self.reweights() else self.tree_for_residuals(F, x, y)
        return state | {"trees": (*state["trees"], h)}

    def done(self, state: State, x: Array, y: Values) -> bool:
        """After a tree with no mistakes, AdaBoost's weights would stay as they are."""
        trees = state["trees"]
        return len(trees) >= self.trees or bool(self.reweights() and trees and not self.wrong(trees[-1], x, y).any())

    def tree_for_residuals(self, F: Array, x: Array, y: Values) -> Tree:
        p, w = self.expected(F), self.class_weights(y)
        r = self.targets(y) - p
        h = fit_tree(x, r, w, self.max_depth, self.min_leaf)  # each leaf holds its mean residual
        if not self.classes:
            return h
        newton = h.values / np.maximum(node_means(h, x, p * (1 - p), w), 1e-150)  # from probability to log-odds
        shared = 1 if self.classes == 2 else 1 - 1 / self.classes
        return h.with_values(np.clip(shared * newton, -LONGEST_STEP, LONGEST_STEP))

    def tree_for_weights(self, F: Array, x: Array, y: Values) -> Tree:
        w, one_hot = self.weights(F, y), np.eye(self.classes)
        h = fit_tree(x, one_hot[y], w, self.max_depth, self.min_leaf)
        epsilon = max(w[self.wrong(h, x, y)].sum(), 1e-10)
        alpha = max(np.log((1 - epsilon) / epsilon) + np.log(self.classes - 1), 1e-10)
        return h.with_values(alpha * one_hot[h.values.argmax(axis=1)])  # each leaf votes for its heaviest class

    def weights(self, F: Array, y: Values) -> Array:
        """Every tree that got a row wrong has multiplied its weight by exp(η α)."""
        against = F.sum(axis=1) - F[np.arange(len(y)), y]
        w = self.class_weights(y) * np.exp(against - against.max())
        return w / w.sum()

    def wrong(self, h: Tree, x: Array, y: Values) -> Values:
        return h.predict(x).argmax(axis=1) != y

    def class_weights(self, y: Values) -> Array:
        """Of each row. Balanced, every class weighs the same in all."""
        w = 1 / np.bincount(y)[y] if self.classes and self.class_weight == "balanced" else np.ones(len(y))
        return w / w.sum()

    def reweights(self) -> bool:
        return self.method == "adaboost" and self.classes > 0

    def targets(self, y: Values) -> Array:
        """Two classes need one column, of 0 or 1."""
        return np.eye(self.classes)[y] if self.classes > 2 else y[:, None]

    def expected(self, F: Array) -> Array:
        return softmax(F) if self.classes > 2 else sigmoid(F) if self.classes else F

    def scores(self, state: State, x: Array) -> Array:
        return state["F0"] + self.learning_rate * summed(state["trees"], x)

    def predict(self, state: State, x: Array) -> Array:
        return self.scores(state, x)[:, 0]
