"""The perceptron. With y = ±1, a row is a mistake if y (x·w + b) ≤ 0, and then w ← w + α y x and b ← b + α y."""

import numpy as np

from mlexplorer.learn import Array, Classifier, Random, State, Values, setting


class Perceptron(Classifier):
    two_classes = True
    every_level = False

    rate: float = setting(1.0, low=0.001, high=10, label="Learning rate", live=True)

    def start(self, x: Array, y: Values, rng: Random) -> State:
        return {"w": np.zeros(x.shape[1]), "b": 0.0}

    def step(self, state: State, x: Array, y: Values, rng: Random) -> State:
        i = rng.choice(self.mistakes(state, x, y))
        sign = 2 * y[i] - 1
        w = state["w"] + self.rate * sign * x[i]
        b = state["b"] + self.rate * sign
        return {"w": w, "b": b, "row": i}

    def mistakes(self, state: State, x: Array, y: Values) -> Values:
        return np.flatnonzero((2 * y - 1) * self.scores(state, x) <= 0)

    def done(self, state: State, x: Array, y: Values) -> bool:
        return len(self.mistakes(state, x, y)) == 0

    def scores(self, state: State, x: Array) -> Values:
        return x @ state["w"] + state["b"]
