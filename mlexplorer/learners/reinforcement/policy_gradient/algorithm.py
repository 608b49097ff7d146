"""Policy gradient (REINFORCE with a baseline), mixed with imitation.

π(a | s) = softmax(network(s))      A = (G − b(s)) / σ
L = (1 − m) (−mean A ln π − c H) + m (−mean ln π of the shown moves)

G is the return after a move, and b its running mean in that cell.
σ, the size of G − b, makes m mean the same for any size of reward.
The entropy H keeps it from settling before it has looked around.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from mlexplorer.learn import (
    OPTIMIZERS,
    Array,
    PolicyLearner,
    Random,
    State,
    World,
    descend,
    grad,
    log_softmax,
    play,
    setting,
)


class PolicyGradient(PolicyLearner):
    steps = 400

    imitation: float = setting(0.5, low=0, high=1, live=True)
    hidden: tuple[int, ...] = setting((32,), low=1, high=512, label="Hidden units")
    optimizer: str = setting("adam", choices=tuple(OPTIMIZERS))
    learning_rate: float = setting(0.01, low=1e-5, high=10, live=True)
    momentum: float = setting(0.9, low=0, high=0.99, live=True)
    batch_episodes: int = setting(16, low=1, high=256, live=True)
    entropy: float = setting(0.15, low=0, high=0.5, live=True)
    move_limit: int = setting(100, low=1, high=5_000)

    def start(self, world: World, rng: Random) -> State:
        state: State = {"baseline": np.zeros(world.cells), "visits": np.zeros(world.cells, int), "step": 0}
        for layer, shape in enumerate(pairwise([world.cells, *self.hidden, 4]), 1):
            state[f"w{layer}"] = rng.normal(0, np.sqrt(2 / sum(shape)), shape)
            state[f"b{layer}"] = np.zeros(shape[1])
        state[f"w{layer}"] *= 0  # at first, every action is as likely
        return state

    def log_pi(self, p: State) -> Any:
        """For every cell. A one-hot input picks its row of the weights."""
        s = p["w1"] + p["b1"]
        for layer in range(2, len(self.hidden) + 2):
            s = np.tanh(s) @ p[f"w{layer}"] + p[f"b{layer}"]
        return log_softmax(s)

    def policy(self, state: State, world: World) -> Array:
        return np.exp(self.log_pi(state))

    def batch(self, state: State, world: World, rng: Random) -> State:
        played = play(world, self.policy(state, world), self.batch_episodes, self.move_limit, rng)
        s, a, G = played.moves
        counts = np.bincount(s, minlength=world.cells)
        means = np.bincount(s, G, world.cells) / np.maximum(counts, 1)
        b = np.where(state["visits"] > 0, state["baseline"], means)
        sigma = np.sqrt(np.mean((G - b[s]) ** 2))
        sigma *= sigma > 1e-9 * np.abs(G).max()  # rounding is no lesson
        A = (G - b[s]) / sigma if sigma else 0 * G
        rewarded = np.bincount(4 * s + a, A, 4 * world.cells).reshape(-1, 4) / len(s)
        return {"played": played, "counts": counts, "means": means, "b": b, "sigma": sigma, "rewarded": rewarded}

    def losses(self, p: State, batch: State, world: World) -> tuple[Any, Any, Any, Any]:
        """L, and its three terms. Each mean is summed by cell and action."""
        log_pi, shown = self.log_pi(p), world.demonstrated
        reward = -(batch["rewarded"] * log_pi).sum()
        H = -(batch["counts"][:, None] / batch["counts"].sum() * np.exp(log_pi) * log_pi).sum()
        copying = -(shown / max(shown.sum(), 1) * log_pi).sum()
        m, c = self.imitation * shown.any(), self.entropy
        return (1 - m) * (reward - c * H) + m * copying, reward, H, copying

    def gradient(self, state: State, batch: State, world: World) -> State:
        p = {name: state[name] for n in range(1, len(self.hidden) + 2) for name in (f"w{n}", f"b{n}")}
        return grad(lambda p: self.losses(p, batch, world)[0])(p)

    def step(self, state: State, world: World, rng: Random) -> State:
        batch = self.batch(state, world, rng)
        g = self.gradient(state, batch, world)
        state = descend(state, g, self.optimizer, self.learning_rate, self.momentum)
        b, played = batch["b"], batch["played"]
        b = np.where(batch["counts"] > 0, b + 0.3 * (batch["means"] - b), b)
        visits = state["visits"] + batch["counts"] + np.bincount(played.last, minlength=world.cells)
        return state | {"baseline": b, "visits": visits, "trail": played.first_trail, "earned": played.mean_return}
