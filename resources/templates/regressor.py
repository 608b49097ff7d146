import numpy as np

from mlexplorer.learn import Regressor, setting


class ByHand(Regressor):
    """A line, by gradient descent with a gradient that is written by hand."""

    steps = 200
    rate: float = setting(0.05, low=0.001, high=1, live=True)

    def start(self, x, y, rng):
        return {"w": np.zeros(x.shape[1]), "b": 0.0}

    def predict(self, state, x):
        return x @ state["w"] + state["b"]

    def loss(self, state, x, y):
        return np.mean((self.predict(state, x) - y) ** 2)

    def gradient(self, state, x, y):
        error = self.predict(state, x) - y
        return {"w": 2 * error @ x / len(y), "b": 2 * error.mean()}

    def step(self, state, x, y, rng):
        g = self.gradient(state, x, y)
        return {name: state[name] - self.rate * g[name] for name in state}
