"""A recurrent network carries a state h along the text.

    h ← tanh(embeddings[x] + h W + b)     for each token x in turn
    scores = h out

All that it remembers of earlier tokens has to pass through W, once
for each token since. So has the gradient, on its way back.
"""

from typing import Any

import numpy as np

from mlexplorer.learn import (
    OPTIMIZERS,
    LanguageModel,
    Random,
    State,
    Values,
    cross_entropy,
    descend,
    grad,
    probe,
    setting,
)


class Recurrent(LanguageModel):
    units: int = setting(128, low=1, high=512)
    context: int = setting(32, low=1, high=128)
    optimizer: str = setting("adam", choices=tuple(OPTIMIZERS))
    learning_rate: float = setting(0.005, low=1e-5, high=10, live=True)
    batch_size: int = setting(32, low=1, high=256)
    steps: int = setting(3_000, low=1, high=1_000_000)  # type: ignore[misc]

    def start(self, tokens: int, rng: Random) -> State:
        weights = {
            "embeddings": rng.normal(0, 0.3, (tokens, self.units)),
            "W": rng.normal(0, 0.5 / self.units**0.5, (self.units, self.units)),
            "b": np.zeros(self.units),
            "out": rng.normal(0, 0.01, (self.units, tokens)),
        }
        return {name: each.astype(np.float32) for name, each in weights.items()} | {"step": 0}

    def scores(self, state: State, x: Values) -> Any:
        h, states = np.zeros((len(x), self.units), np.float32), []
        for tokens in x.T:
            h = probe("state", np.tanh(state["embeddings"][tokens] + h @ state["W"] + state["b"]))
            states.append(h)
        return np.stack(states, axis=1) @ state["out"]

    def step(self, state: State, x: Values, y: Values, rng: Random) -> State:
        weights = {name: state[name] for name in state if name not in ("memory", "step")}
        gradient = grad(lambda weights: cross_entropy(self.scores(weights, x), y))(weights)
        length = sum(float(np.vdot(g, g)) for g in gradient.values()) ** 0.5
        gradient = {name: g / max(length, 1) for name, g in gradient.items()}  # it can also explode
        rate = self.learning_rate * max(1 - state["step"] / self.steps, 0.05)
        return descend(state, gradient, self.optimizer, rate, 0.9)
