import numpy as np

from mlexplorer.learn import Network, setting


class Bumps(Network):
    """One hidden layer of bell curves."""

    units: int = setting(10, low=1, high=64)

    def parameters(self, inputs, outputs, rng):
        return {
            "w": rng.normal(size=(inputs, self.units)) / np.sqrt(inputs),
            "b": rng.normal(size=self.units),
            "v": 0.1 * rng.normal(size=(self.units, outputs)),
            "bias": np.zeros(outputs),
        }

    def forward(self, p, x):
        h = np.exp(-((x @ p["w"] + p["b"]) ** 2))
        return h @ p["v"] + p["bias"]
