"""A multilayer network: h ← f(h W + b) for each hidden layer, from h = x, and then s = h W + b."""

from itertools import pairwise
from typing import Any

import numpy as np

from mlexplorer.learn import Array, Network, Random, State, relu, setting, sigmoid

ACTIVATIONS: dict[str, Any] = {"tanh": np.tanh, "relu": relu, "sigmoid": sigmoid, "linear": lambda h: h}


class NeuralNetwork(Network):
    every_level = False

    hidden: tuple[int, ...] = setting((8, 8), low=1, high=4_096, label="Layers")
    activation: str = setting("tanh", choices=tuple(ACTIVATIONS))

    def parameters(self, inputs: int, outputs: int, rng: Random) -> State:
        p = {}
        for layer, (before, units) in enumerate(pairwise([inputs, *self.hidden, outputs]), 1):
            # Sized so that signals neither grow nor fade from layer to layer.
            variance = 2 / before if self.activation == "relu" else 2 / (before + units)
            p[f"w{layer}"] = rng.normal(0, np.sqrt(variance), (before, units))
            p[f"b{layer}"] = np.zeros(units)
        return p

    def forward(self, p: State, x: Array) -> Array:
        f, last = ACTIVATIONS[self.activation], len(p) // 2
        h = x
        for layer in range(1, last):
            h = f(h @ p[f"w{layer}"] + p[f"b{layer}"])
        return h @ p[f"w{last}"] + p[f"b{last}"]
