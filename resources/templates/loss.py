import numpy as np

from mlexplorer.learn import Network, setting


class Quantile(Network):
    """A line that leaves a chosen share of the rows below it."""

    predicts = ("numbers",)
    share: float = setting(0.9, low=0.05, high=0.95, live=True)

    def parameters(self, inputs, outputs, rng):
        return {"w": np.zeros((inputs, outputs)), "b": np.zeros(outputs)}

    def forward(self, p, x):
        return x @ p["w"] + p["b"]

    def loss(self, s, y):
        miss = y - s
        return np.maximum(self.share * miss, (self.share - 1) * miss)
