"""k-means, by Lloyd's two steps in turn.

assign   clusterᵢ ← argminⱼ ‖xᵢ − centerⱼ‖²
move     centerⱼ ← the mean of the rows in cluster j
"""

from typing import Any

import numpy as np

from mlexplorer.learn import (
    Array,
    Clusterer,
    Random,
    State,
    is_at_rest,
    nearest,
    per_cluster,
    random_rows,
    setting,
    spread_rows,
)


class KMeans(Clusterer):
    k: int = setting(3, low=1, high=20, label="Clusters k")
    start_from: str = setting("k-means++", choices=("k-means++", "random"), label="Start")

    def start(self, x: Array, rng: Random) -> State:
        choose = random_rows if self.start_from == "random" else spread_rows
        return {"centers": choose(x, self.k, rng), "cluster": -1, "next": "assign"}

    def step(self, state: State, x: Array, rng: Random) -> State:
        if state["next"] == "assign":
            cluster, squared = nearest(x, state["centers"])
            changed = np.count_nonzero(cluster != state["cluster"])
            state["inertia"], state["changed"] = squared.sum(), changed
            return state | {"cluster": cluster, "next": "move"}
        centers = per_cluster(np.mean, x, state["cluster"], self.k)
        shift = ((centers - state["centers"]) ** 2).sum()
        return state | {"centers": centers, "shift": shift, "next": "assign"}

    def done(self, state: State, x: Array) -> bool:
        has_rested = is_at_rest(x, state.get("shift", np.inf))
        return state["next"] == "move" and (state["changed"] == 0 or has_rested)

    def steps_per_epoch(self, rows: int) -> int:
        return 2

    def predict(self, state: State, x: Array) -> Any:
        return nearest(x, state["centers"])[0]
