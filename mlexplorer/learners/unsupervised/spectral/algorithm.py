"""Spectral clustering, after Ng, Jordan and Weiss, in three stages.

1  Link each row to its nearest neighbors: weights W, their sums D.
2  Take the k eigenvectors u of L = I − D^−½ W D^−½ with the
   smallest eigenvalues, and scale each row of them to length 1.
3  Run k-means on those rows.

Such eigenvectors barely change along strong links, so rows joined
by a chain of them land together, whatever shape the chain has.
"""

import numpy as np

from mlexplorer.learn import (
    NARROW,
    Array,
    Clusterer,
    NeighborGraph,
    Random,
    State,
    Values,
    every_row_placed,
    k_means,
    laplacian_eigenvectors,
    neighbor_graph,
    restarts,
    setting,
)


class SpectralClustering(Clusterer):
    k: int = setting(2, low=1, high=20, label="Clusters k")
    neighbors: int = setting(15, low=1, high=50)
    copies: str = setting("once", choices=("once", "each"), label="Repeated rows")

    def graph(self, x: Array) -> NeighborGraph:
        n = min(self.neighbors, x.shape[0] - 1)
        return neighbor_graph(x, n, NARROW, self.copies == "once")

    def start(self, x: Array, rng: Random) -> State:
        return {"x": x, "stage": 0, "cluster": -1}

    def step(self, state: State, x: Array, rng: Random) -> State:
        if state["stage"] == 0:
            W = self.graph(x).weights
            return state | {"stage": 1, "D": W.sum(axis=1)}
        if state["stage"] == 1:
            graph, count = self.graph(x), min(self.k + 3, x.shape[0])  # 3 more, to show the gap
            eigenvalues, u = laplacian_eigenvectors(graph, count)
            points = every_row_placed(u[:, : self.k], graph, x)
            points /= np.linalg.norm(points, axis=1, keepdims=True)
            return state | {"stage": 2, "eigenvalues": eigenvalues, "points": points}
        best = k_means(state["points"], self.k, *restarts(rng, 10))
        return state | {"stage": 3, "cluster": best.cluster}

    def done(self, state: State, x: Array) -> bool:
        return state["stage"] == 3

    def votes(self, state: State, x: Array) -> Array:
        """Only the training rows are clustered. Any other goes by its neighbors."""
        return self.graph(state["x"]).blend(np.eye(self.k)[state["cluster"]], x)

    def predict(self, state: State, x: Array) -> Values:
        if state["stage"] < 3:
            return np.zeros(x.shape[0], int)
        return self.votes(state, x).argmax(axis=1)
