"""Principal component analysis. Nothing iterates.

C = Σ (x − μ)(x − μ)ᵀ / N      C v = λ v
z = v·(x − μ)                  x̂ = μ + Σ z v

v₁ is the direction in which the rows vary most, and λ₁ is that
variance. Each later one is at right angles to those before.
No other k directions rebuild the rows with a smaller squared error.
"""

from mlexplorer.learn import Array, Encoder, Random, State, covariance_eigenvectors, setting


class PrincipalComponents(Encoder):
    k: int = setting(2, low=1, high=64, label="Components k")

    def start(self, x: Array, rng: Random) -> State:
        count = min(*x.shape, max(self.k, 64))  # to show what more would gain
        C = covariance_eigenvectors(x, count)
        mu, v, lambdas = C.mean, C.directions, C.variances
        return {"mean": mu, "directions": v, "variances": lambdas, "total_variance": C.total_variance}

    def encode(self, state: State, x: Array) -> Array:
        mu, v = state["mean"], state["directions"][: self.k]
        return x @ v.T - mu @ v.T

    def decode(self, state: State, z: Array) -> Array:
        mu, v = state["mean"], state["directions"][: self.k]
        return mu + z @ v
