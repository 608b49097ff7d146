"""A decision tree. Each step splits the leaf whose question gains most.

gain = n I − n_yes I_yes − n_no I_no, where n counts rows, and I is
Gini Σ p (1 − p), entropy Σ p log₂(1 / p), or the variance of y.
"""

from typing import Any

import numpy as np

from mlexplorer.learn import Array, Classifier, Random, Regressor, State, Values, halfway, setting


class DecisionTree(Classifier, Regressor):
    scores_are_probabilities = True
    steps = 1_000_000

    max_depth: int = setting(1_000, low=1, high=1_000, label="Depth limit")
    criterion: str = setting("gini", choices=("gini", "entropy"))
    min_leaf: int = setting(1, low=1, high=1_000, label="Smallest leaf")

    def start(self, x: Array, y: Values, rng: Random) -> State:
        root = self.leaf(x, y, parent=-1, depth=0, place=1.0)
        return {name: np.array([root[name]]) for name in root} | {"node": np.zeros(len(y), int)}

    def step(self, state: State, x: Array, y: Values, rng: Random) -> State:
        best = np.lexsort((state["place"], -state["gain"]))[0]  # of equals, the first from the top
        j, t, child = state["feature"][best], state["threshold"][best], len(state["yes"])
        node = np.where(state["node"] == best, child + (x[:, j] > t), state["node"])
        state["yes"][best], state["gain"][best] = child, -1
        depth, place = state["depth"][best] + 1, 2 * state["place"][best]
        yes = self.leaf(x[node == child], y[node == child], best, depth, place)
        no = self.leaf(x[node > child], y[node > child], best, depth, place + 1)
        tree = {name: np.concatenate([state[name], [yes[name], no[name]]]) for name in yes}
        return tree | {"node": node}

    def done(self, state: State, x: Array, y: Values) -> bool:
        return state["gain"].max() < 0

    def leaf(self, x: Array, y: Values, parent: Any, depth: int, place: float) -> State:
        """`place` numbers a full tree row by row: below 1 are 2 and 3."""
        terms = np.eye(self.classes)[y] if self.classes else (y - y[0])[:, None] ** [1, 2]
        means = terms.sum(axis=0) / len(y)
        leaf = {"parent": parent, "yes": -1, "depth": depth, "place": place, "rows": len(y)}
        leaf |= {"values": means if self.classes else y[0] + means[:1], "impurity": self.impurity(means)}
        leaf |= {"feature": -1, "threshold": 0.0, "gap": 0.0, "gain": -1.0}
        if leaf["impurity"] > 0 and depth < self.max_depth:
            leaf |= self.best_question(x, terms, len(y) * leaf["impurity"])
        return leaf

    def impurity(self, p: Array) -> Any:
        """Of the class shares; or of the means of y and y²."""
        if not self.classes:
            return np.maximum(p[..., 1] - p[..., 0] ** 2, 0)
        if self.criterion == "gini":
            return (p * (1 - p)).sum(axis=-1)
        return (p * np.log2(1 / np.where(p > 0, p, 1))).sum(axis=-1)

    def best_question(self, x: Array, terms: Array, before: float) -> State:
        """Tries a cut after each row, in the order of each feature."""
        values, sums = np.sort(x, axis=0), terms[x.argsort(axis=0)].cumsum(axis=0)
        n_yes = np.arange(1, len(x))[:, None]
        n_no = len(x) - n_yes
        I_yes = self.impurity(sums[:-1] / n_yes[..., None])
        I_no = self.impurity((sums[-1] - sums[:-1]) / n_no[..., None])
        gain = before - n_yes * I_yes - n_no * I_no
        allowed = (values[:-1] < values[1:]) & (np.minimum(n_yes, n_no) >= self.min_leaf)
        if not allowed.any():
            return {}
        is_best = allowed & (gain >= gain[allowed].max() - 1e-10 * before)  # but for rounding
        j, i = np.argwhere(is_best.T)[0]
        low, high = values[i : i + 2, j]
        gained = gain[i, j] if gain[i, j] > 1e-12 * before else 0.0
        return {"feature": j, "threshold": halfway(low, high), "gap": high - low, "gain": gained}

    def scores(self, state: State, x: Array) -> Array:
        node, rows = np.zeros(len(x), int), np.arange(len(x))
        while (goes_on := state["yes"][node] > 0).any():
            is_no = x[rows, state["feature"][node]] > state["threshold"][node]
            node = np.where(goes_on, state["yes"][node] + is_no, node)
        return state["values"][node]

    def predict(self, state: State, x: Array) -> Array:
        return self.scores(state, x)[:, 0]
