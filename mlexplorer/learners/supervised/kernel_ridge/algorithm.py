"""Kernel ridge regression: minimize (1/N) Σ (ŷ − y)² + λ |w|².

The best w is a weighted sum of the training rows' φ(xᵢ),
so φ is needed only through the kernel K:

β = (K + N λ I)⁻¹ (y − ȳ)      ŷ = ȳ + Σ βᵢ K(xᵢ, x)
"""

from functools import cached_property

from mlexplorer.learn import Array, Kernel, Random, Regressor, State, Values, setting, solve_ridge


class KernelRidge(Regressor):
    kernel: str = setting("rbf", choices=("linear", "poly", "rbf"))
    gamma: float = setting(0.5, low=1e-5, high=1_000)
    power: int = setting(3, low=1, high=10)
    offset: float = setting(1.0, low=0, high=5)
    strength: float = setting(0.001, low=1e-9, high=100, label="Strength λ")

    @cached_property
    def K(self) -> Kernel:
        return Kernel(self.kernel, self.gamma, self.power, self.offset)

    def start(self, x: Array, y: Values, rng: Random) -> State:
        N, K = len(y), self.K.matrix(x)
        beta, singular = solve_ridge(K, N * self.strength, y - y.mean())
        return {"x": x, "y": y, "beta": beta, "singular": singular}

    def predict(self, state: State, x: Array) -> Array:
        total = self.K.weighted_sum(x, state["x"], state["beta"])
        return state["y"].mean() + total
