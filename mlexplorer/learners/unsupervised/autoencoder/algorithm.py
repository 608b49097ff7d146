"""An autoencoder learns to put out its own input, through a narrow middle.

z = encode(x)      x̂ = decode(z)      L = (1/N) Σ ‖x̂ − x‖²

The code z and the output have no activation. So with no other layers
it can do no better than PCA; with them it can follow a curve.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from mlexplorer.learn import Array, Autoencoder, Random, State, relu, setting, sigmoid

ACTIVATIONS: dict[str, Any] = {"tanh": np.tanh, "relu": relu, "sigmoid": sigmoid, "linear": lambda h: h}


class MirroredLayers(Autoencoder):
    k: int = setting(1, low=1, high=64, label="Code size k")
    hidden: tuple[int, ...] = setting((12,), low=1, high=4_096, label="Encoder layers")
    activation: str = setting("tanh", choices=tuple(ACTIVATIONS))

    def start(self, x: Array, y: Array, rng: Random) -> State:
        half, p = [x.shape[1], *self.hidden], {}
        for layer, (before, units) in enumerate(pairwise([*half, self.k, *half[::-1]]), 1):
            variance = 2 / before if self.activation == "relu" else 2 / (before + units)
            p[f"w{layer}"] = rng.normal(0, np.sqrt(variance), (before, units))
            p[f"b{layer}"] = np.zeros(units)
        # Fitted to the rows' mean and size, so that unscaled features saturate no unit.
        mean, size = y.mean(axis=0), np.sqrt(y.var(axis=0).mean())
        p["w1"] /= max(size, 1)
        p[f"w{layer}"] *= size
        return p | {"b1": -mean @ p["w1"], f"b{layer}": mean}

    def encode(self, p: State, x: Array) -> Array:
        return self.layers(p, x, first=1)

    def decode(self, p: State, z: Array) -> Array:
        return self.layers(p, z, first=len(self.hidden) + 2)

    def layers(self, p: State, h: Array, first: int) -> Array:
        f, last = ACTIVATIONS[self.activation], first + len(self.hidden)
        for layer in range(first, last):
            h = f(h @ p[f"w{layer}"] + p[f"b{layer}"])
        return h @ p[f"w{last}"] + p[f"b{last}"]
