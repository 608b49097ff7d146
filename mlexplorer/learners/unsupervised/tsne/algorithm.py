"""t-SNE moves a point y for each row, until rows that are near each other have points that are.

    pᵢⱼ   how likely rows i and j are to pick each other as neighbors
    wᵢⱼ = 1 / (1 + ‖yᵢ − yⱼ‖²)      qᵢⱼ = wᵢⱼ / Σ w
    L = Σ p ln(p / q)               ∂L/∂yᵢ = 4 Σⱼ (pᵢⱼ − qᵢⱼ) wᵢⱼ (yᵢ − yⱼ)

So p pulls neighbors together, and q pushes all points apart. The
perplexity is about how many neighbors each row has.
"""

import numpy as np

from mlexplorer.learn import Array, Embedder, Random, State, attraction, neighbor_chances, repulsion, setting

EARLY_STEPS, EXAGGERATION = 100, 12


class StochasticNeighbors(Embedder):
    steps = 600

    perplexity: float = setting(30.0, low=2, high=100)

    def start(self, x: Array, rng: Random) -> State:
        y = rng.normal(0, 0.01, (x.shape[0], 2))
        return {"points": y, "velocity": np.zeros_like(y), "gains": np.ones_like(y), "step": 0}

    def forces(self, state: State, x: Array) -> tuple[Array, Array]:
        """At first the pull is exaggerated, so that groups form while they can still pass through each other."""
        y, p = state["points"], neighbor_chances(x, self.perplexity)
        pull = attraction(p, y)  # Σⱼ pᵢⱼ wᵢⱼ (yᵢ − yⱼ)
        push, total = repulsion(y)  # Σⱼ wᵢⱼ² (yᵢ − yⱼ), and Σ w
        return pull * (EXAGGERATION if state["step"] < EARLY_STEPS else 1), push / total

    def step(self, state: State, x: Array, rng: Random) -> State:
        pull, push = self.forces(state, x)
        gradient = 4 * (pull - push)
        # A coordinate that keeps its direction gains speed.
        keeps_going = gradient * state["velocity"] < 0
        gains = np.where(keeps_going, state["gains"] + 0.2, np.maximum(0.8 * state["gains"], 0.01))
        is_early = state["step"] < EARLY_STEPS
        rate, momentum = (len(gains) / EXAGGERATION / 4, 0.5) if is_early else (len(gains) / 4, 0.8)
        velocity = momentum * state["velocity"] - rate * gains * gradient
        return {"points": state["points"] + velocity, "velocity": velocity, "gains": gains, "step": state["step"] + 1}

    def loss(self, state: State, x: Array) -> float:
        y, p = state["points"], neighbor_chances(x, self.perplexity).tocoo()
        q = 1 / (1 + ((y[p.row] - y[p.col]) ** 2).sum(axis=1)) / repulsion(y)[1]
        return float(p.data @ np.log(p.data / q))
