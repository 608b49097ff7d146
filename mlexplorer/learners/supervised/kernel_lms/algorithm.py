"""Least mean squares with a feature map φ, and with its kernel K.

ŷ = ȳ + θ·φ(x)           θ  ← θ  + (α/N) Σ (yᵢ − ŷᵢ) φ(xᵢ)
ŷ = ȳ + Σ βᵢ K(xᵢ, x)    βᵢ ← βᵢ + (α/N) (yᵢ − ŷᵢ)

From zero, θ = Σ βᵢ φ(xᵢ) at every step, so they predict alike.
Each learns from its own errors, so that this can be seen.
Only the second works when φ is too long to write out.
"""

from functools import cached_property

import numpy as np

from mlexplorer.learn import Array, Kernel, Random, Regressor, State, Values, lifted, setting


class KernelLms(Regressor):
    steps = 5_000

    kernel: str = setting("poly", choices=("linear", "poly", "rbf"))
    gamma: float = setting(0.5, low=1e-5, high=1_000)
    power: int = setting(3, low=1, high=10)
    offset: float = setting(1.0, low=0, high=5)
    learning_rate: float = setting(0.02, low=1e-6, high=100, live=True)

    @cached_property
    def K(self) -> Kernel:
        return Kernel(self.kernel, self.gamma, self.power, self.offset)

    def start(self, x: Array, y: Values, rng: Random) -> State:
        theta, beta = np.zeros(lifted(self.K, x).shape[1]), np.zeros(len(y))
        return {"x": x, "mean": y.mean(), "theta": theta, "beta": beta, "errors": y - y.mean()}

    def step(self, state: State, x: Array, y: Values, rng: Random) -> State:
        rate, centered = self.learning_rate / len(y), y - state["mean"]
        phi, theta = lifted(self.K, x), state["theta"]
        theta = theta + rate * ((centered - phi @ theta) @ phi)
        beta = state["beta"] + rate * state["errors"]
        errors = centered - self.K.matrix(x) @ beta
        return state | {"theta": theta, "beta": beta, "errors": errors}

    def predict(self, state: State, x: Array) -> Array:
        total = self.K.weighted_sum(x, state["x"], state["beta"])
        return state["mean"] + total
