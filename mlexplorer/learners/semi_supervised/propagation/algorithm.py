"""Label propagation, after Zhu and Ghahramani.

Each row holds an amount f of each class, at first none.

fᵢ ← Σⱼ Wᵢⱼ fⱼ / Σⱼ Wᵢⱼ      a labeled row keeps 1 of its own class

f is the chance that a random walk on the neighbor graph W has met
a label of each class first. Only the shares are scaled to add up
to 1. If f were, a trickle across a gap would arrive as a flood.
"""

import numpy as np

from mlexplorer.learn import BROAD, Array, Classifier, NeighborGraph, Random, State, Values, neighbor_graph, setting


class LabelPropagation(Classifier):
    few_labels = True
    scores_are_probabilities = True
    steps = 5_000

    neighbors: int = setting(15, low=1, high=50)
    copies: str = setting("once", choices=("once", "each"), label="Repeated rows")
    tolerance: float = setting(1e-3, low=1e-12, high=0.1, live=True)

    def graph(self, x: Array) -> NeighborGraph:
        n = min(self.neighbors, x.shape[0] - 1)
        return neighbor_graph(x, n, BROAD, self.copies == "once")

    def start(self, x: Array, y: Values, rng: Random) -> State:
        f = (y[:, None] == np.arange(self.classes)).astype(float)
        return {"x": x, "y": y, "amounts": f, "shares": f, "change": 1.0}

    def step(self, state: State, x: Array, y: Values, rng: Random) -> State:
        graph, labeled = self.graph(x), np.flatnonzero(y >= 0)
        W, f = graph.weights, state["amounts"]
        f = W @ f / graph.degrees[:, None]
        f[labeled] = state["amounts"][labeled]
        total = f.sum(axis=1)
        shares = f / np.where(total > 0, total, 1)[:, None]
        on_the_way = np.isin(graph.pieces[total == 0], graph.pieces[labeled]).any()
        change = 1.0 if on_the_way else np.abs(shares - state["shares"]).max()
        return state | {"amounts": f, "shares": shares, "change": change}

    def done(self, state: State, x: Array, y: Values) -> bool:
        return state["change"] < self.tolerance

    def scores(self, state: State, x: Array) -> Array:
        """A new row blends its neighbors' shares. With none, the classes tie."""
        shares = self.graph(state["x"]).blend(state["shares"], x)
        shares[~shares.any(axis=1)] = 1
        return shares / shares.sum(axis=1, keepdims=True)
