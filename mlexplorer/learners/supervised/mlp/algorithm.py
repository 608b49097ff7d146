"""A multilayer network: h ← f(h W + b) for each hidden layer, from h = x, and then s = h W + b.

Batch normalization standardizes h W, and gives it a learned gain g.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from mlexplorer.learn import STARTS, Array, Network, Random, State, setting, starting_weights

from mlexplorer.learn import batch_norm, dropout, relu, sigmoid  # isort: skip

ACTIVATIONS: dict[str, Any] = {"tanh": np.tanh, "relu": relu, "sigmoid": sigmoid, "linear": lambda h: h}


class NeuralNetwork(Network):
    every_level = False

    hidden: tuple[int, ...] = setting((8, 8), low=1, high=4_096, label="Hidden units")
    activation: str = setting("tanh", choices=tuple(ACTIVATIONS))
    init: str = setting("usual", choices=("usual", *STARTS), label="Initialization")
    dropout: float = setting(0.0, low=0, high=0.9, live=True)
    batch_norm: bool = setting(False)

    def parameters(self, inputs: int, outputs: int, rng: Random) -> State:
        p, usual = {}, "he" if self.activation == "relu" else "xavier"
        for layer, shape in enumerate(pairwise([inputs, *self.hidden, outputs]), 1):
            p[f"w{layer}"] = starting_weights(shape, usual if self.init == "usual" else self.init, rng)
            p[f"b{layer}"] = np.zeros(shape[1])
            if self.batch_norm and layer <= len(self.hidden):
                p[f"g{layer}"] = np.ones(shape[1])
        return p

    def forward(self, p: State, x: Array) -> Array:
        f, last = ACTIVATIONS[self.activation], len(self.hidden) + 1
        h = x
        for layer in range(1, last):
            z = h @ p[f"w{layer}"]
            if self.batch_norm:
                z = batch_norm(z) * p[f"g{layer}"]
            h = dropout(f(z + p[f"b{layer}"]), self.dropout)
        return h @ p[f"w{last}"] + p[f"b{last}"]
