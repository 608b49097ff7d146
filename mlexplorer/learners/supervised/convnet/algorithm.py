"""A convolutional network. Each layer slides small filters W over h:

    z[i, j] = Σ W[a, c] h[i + a, j + c]      h ← pool(ReLU(z + b))

from h = the picture, and then s = h W + b. A filter has the same
weights at every place, so what it learns in one it finds in all.
"""

from typing import Any

import numpy as np

from mlexplorer.learn import STARTS, Array, Network, Random, State, setting, starting_weights

from mlexplorer.learn import batch_norm, convolve, dropout, max_pool, mean_pool, relu  # isort: skip

POOLS: dict[str, Any] = {"max": max_pool, "mean": mean_pool, "none": lambda h: h}


class ConvolutionalNetwork(Network):
    predicts = ("classes",)
    reads_pictures = True

    filters: tuple[int, ...] = setting((8, 16), low=1, high=256)
    pooling: str = setting("max", choices=tuple(POOLS))
    head: str = setting("dense", choices=("dense", "global"))
    init: str = setting("he", choices=STARTS, label="Initialization")
    dropout: float = setting(0.0, low=0, high=0.9, live=True)
    batch_norm: bool = setting(False)

    def parameters(self, inputs: int, outputs: int, rng: Random) -> State:
        p, (height, width, channels) = {}, self.picture_shape
        for layer, filters in enumerate(self.filters, 1):
            p[f"w{layer}"] = starting_weights((3, 3, channels, filters), self.init, rng)
            p[f"b{layer}"] = np.zeros(filters)
            if self.batch_norm:
                p[f"g{layer}"] = np.ones(filters)
            if self.pooling != "none":
                height, width = max(height // 2, 1), max(width // 2, 1)
            channels = filters
        units = channels if self.head == "global" else height * width * channels
        return p | {"w": starting_weights((units, outputs), self.init, rng), "b": np.zeros(outputs)}

    def forward(self, p: State, x: Array) -> Array:
        h: Any = x.reshape(-1, *self.picture_shape)
        for layer in range(1, len(self.filters) + 1):
            z = convolve(h, p[f"w{layer}"])
            if self.batch_norm:
                z = batch_norm(z) * p[f"g{layer}"]
            h = POOLS[self.pooling](relu(z + p[f"b{layer}"]))
        # A global head keeps each map's strongest value, wherever it is.
        h = h.max(axis=(1, 2)) if self.head == "global" else h.reshape(-1, len(p["w"]))
        return dropout(h, self.dropout) @ p["w"] + p["b"]
