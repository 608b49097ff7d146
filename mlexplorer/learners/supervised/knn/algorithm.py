"""k nearest neighbors: ask the k training rows closest to the query.

classes   p(c) = Σ wᵢ [yᵢ = c] / Σ wᵢ
numbers   ŷ = Σ wᵢ yᵢ / Σ wᵢ           wᵢ = 1, or 1 / dᵢ

Nothing is trained. Each step asks one more neighbor, up to k.
Before the first, every row has the same say.
"""

from typing import Any

import numpy as np

from mlexplorer.learn import Array, Classifier, Random, Regressor, State, Values, class_shares, nearest_rows, setting


class NearestNeighbors(Classifier, Regressor):
    scores_are_probabilities = True
    steps = 10_000

    k: int = setting(15, low=1, high=500, label="Neighbors k")
    metric: Any = setting("l2", choices=("l2", "l1", "cosine"))
    weights: str = setting("equal", choices=("equal", "distance"))

    def start(self, x: Array, y: Values, rng: Random) -> State:
        return {"x": x, "y": y, "k": 0}

    def step(self, state: State, x: Array, y: Values, rng: Random) -> State:
        return state | {"k": state["k"] + 1}

    def done(self, state: State, x: Array, y: Values) -> bool:
        return state["k"] >= min(self.k, len(y))

    def neighbors(self, state: State, x: Array) -> tuple[Array, Values]:
        most = min(self.k, len(state["y"]))
        d, rows = nearest_rows(state["x"], x, most, self.metric)
        return d[:, : state["k"]], rows[:, : state["k"]]

    def weigh(self, d: Array) -> Array:
        if self.weights == "equal":
            return np.ones(d.shape)
        exact = d == 0  # 1/0 outweighs all else
        return np.where(exact[:, :1], exact, 1 / np.where(exact, 1, d))

    def scores(self, state: State, x: Array) -> Array:
        y = state["y"]
        if state["k"] == 0:
            p = np.bincount(y, minlength=self.classes) / len(y)
            return np.tile(p, (x.shape[0], 1))
        d, rows = self.neighbors(state, x)
        w = self.weigh(d)
        return class_shares(y[rows], w, self.classes)

    def predict(self, state: State, x: Array) -> Array:
        y = state["y"]
        if state["k"] == 0:
            return np.full(x.shape[0], y.mean())
        d, rows = self.neighbors(state, x)
        w = self.weigh(d)
        return (w * y[rows]).sum(axis=1) / w.sum(axis=1)
