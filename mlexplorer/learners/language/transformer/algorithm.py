"""A transformer lets each position look back at all the earlier ones.

    h = embeddings[x] + positions
    in each layer:
        q, k, v = norm(h) query, norm(h) key, norm(h) value
        z = softmax(q·k / √d) v     in each head, with the future hidden
        h ← h + z mix
        h ← h + relu(norm(h) up) down
    scores = norm(h) out

d is the width of one head: the width divided by their number.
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
    layer_norm,
    probe,
    relu,
    setting,
    softmax,
)


class Transformer(LanguageModel):
    width: int = setting(32, low=1, high=256)
    layers: int = setting(2, low=1, high=6)
    heads: int = setting(4, low=1, high=8)
    context: int = setting(32, low=1, high=128)
    optimizer: str = setting("adam", choices=tuple(OPTIMIZERS))
    learning_rate: float = setting(0.01, low=1e-5, high=10, live=True)
    batch_size: int = setting(32, low=1, high=256)
    steps: int = setting(3_000, low=1, high=1_000_000)  # type: ignore[misc]

    def start(self, tokens: int, rng: Random) -> State:
        def matrix(rows: int, columns: int, size: float) -> Values:
            return rng.normal(0, size, (rows, columns)).astype(np.float32)

        w, small = self.width, 0.5 / self.width**0.5
        state: State = {"embeddings": matrix(tokens, w, 0.3), "positions": matrix(self.context, w, 0.3)}
        shared = w // self.heads * self.heads
        for n in range(self.layers):
            state |= {f"{name}{n}": matrix(w, shared, small) for name in ("query", "key", "value")}
            state[f"mix{n}"] = matrix(shared, w, small)
            state |= {f"up{n}": matrix(w, 4 * w, small), f"down{n}": matrix(4 * w, w, small / 2)}
        return state | {"out": matrix(w, tokens, 0.02), "step": 0}

    def attention(self, state: State, n: int, h: Any) -> Any:
        rows, length, width = h.shape
        d = width // self.heads

        def in_heads(name: str) -> Any:
            """(rows, heads, positions, d)"""
            return probe(name, (h @ state[f"{name}{n}"]).reshape(rows, length, self.heads, d).swapaxes(1, 2))

        q, k, v = in_heads("query"), in_heads("key"), in_heads("value")
        future = np.where(np.tri(length), 0, -np.inf).astype(np.float32)
        weights = probe("attention", softmax(q @ k.swapaxes(2, 3) / d**0.5 + future))
        z = weights @ v
        return z.swapaxes(1, 2).reshape(rows, length, -1) @ state[f"mix{n}"]

    def scores(self, state: State, x: Values) -> Any:
        h = state["embeddings"][x] + probe("positions", state["positions"][: x.shape[1]])
        for n in range(self.layers):
            h = h + self.attention(state, n, layer_norm(h))
            h = h + relu(layer_norm(h) @ state[f"up{n}"]) @ state[f"down{n}"]
        return layer_norm(h) @ state["out"]

    def step(self, state: State, x: Values, y: Values, rng: Random) -> State:
        weights = {name: state[name] for name in state if name not in ("memory", "step")}
        gradient = grad(lambda weights: cross_entropy(self.scores(weights, x), y))(weights)
        rate = self.learning_rate * max(1 - state["step"] / self.steps, 0.05)
        return descend(state, gradient, self.optimizer, rate, 0.9)
