"""A mixture of Gaussians, p(x) = Σ π N(x; μ, Σ), fitted by EM.

E   rᵢ ← π N(xᵢ; μ, Σ) / p(xᵢ)    n = Σ rᵢ
M   π ← n / N    μ ← Σ rᵢ xᵢ / n    Σ ← Σ rᵢ (xᵢ − μ)(xᵢ − μ)ᵀ / n

A component that shrank onto one point would have an infinite
likelihood, so no variance may fall below a floor.
"""

import numpy as np

from mlexplorer.learn import (
    Array,
    Clusterer,
    Covariance,
    Random,
    State,
    Values,
    floored,
    k_means,
    nearest,
    posterior,
    random_rows,
    scatter,
    setting,
    variance_floors,
)


class GaussianMixture(Clusterer):
    k: int = setting(3, low=1, high=20, label="Clusters k")
    covariance: str = setting("separate", choices=("separate", "shared", "diagonal", "spherical"))
    start_from: str = setting("k-means", choices=("k-means", "random"), label="Start")
    floor: float = setting(1e-6, low=1e-9, high=1, label="Variance floor")
    tolerance: float = setting(1e-4, low=1e-12, high=1, live=True)

    def start(self, x: Array, rng: Random) -> State:
        """Equal clouds, as wide as the rows lie from their nearest mean."""
        is_random = self.start_from == "random"
        mu = random_rows(x, self.k, rng) if is_random else k_means(x, self.k, rng).centers
        misses = x - mu[nearest(x, mu)[0]]
        variances = np.maximum((misses**2).mean(axis=0), variance_floors(x, self.floor, self.space))
        if self.covariance == "spherical":
            variances[:] = variances.mean()
        pi, sigmas = np.full(self.k, 1 / self.k), (Covariance.diagonal(variances),) * self.k
        state = {"weights": pi, "centers": mu, "covariances": sigmas, "floored": np.zeros(self.k, bool)}
        return state | {"gain": np.inf, "next": "E"}

    def step(self, state: State, x: Array, rng: Random) -> State:
        if state["next"] == "E":
            r, _ = self.responsibilities(state, x)
            return state | {"r": r, "next": "M"}
        r = state["r"]
        n = r.sum(axis=1)
        pi = n / len(x)
        mu = np.where(n[:, None] > 1e-100, r @ x / n[:, None], state["centers"])
        fitted = state | {"weights": pi, "centers": mu} | self.shapes(state, x, mu, n)
        gain = self.loss(state, x) - self.loss(fitted, x)
        return fitted | {"gain": gain, "next": "E"}

    def shapes(self, state: State, x: Array, mu: Array, n: Array) -> State:
        floors = variance_floors(x, self.floor, self.space)
        sums = scatter(x, state["r"], mu, full=self.covariance in ("separate", "shared"))
        if self.covariance == "spherical":
            sums[:], floors[:] = sums.mean(axis=1, keepdims=True), floors.mean()
        if self.covariance == "shared":
            fits = [floored(sums.sum(axis=0) / len(x), floors)] * self.k
        else:
            fits = [floored(sums[j] / n[j], floors) for j in range(self.k)]
            for j in np.flatnonzero(n <= 1e-100):  # one with no rows stays as it was
                fits[j] = state["covariances"][j], fits[j][1]
        sigmas, are_floored = zip(*fits, strict=True)
        return {"covariances": sigmas, "floored": np.array(are_floored)}

    def responsibilities(self, state: State, x: Array) -> tuple[Array, Array]:
        """r, with a row for each component, and ln p(x)."""
        return posterior(x, state["weights"], state["centers"], state["covariances"])

    def loss(self, state: State, x: Array) -> float:
        return -float(self.responsibilities(state, x)[1].mean())

    def done(self, state: State, x: Array) -> bool:
        return state["next"] == "M" and abs(state["gain"]) < self.tolerance

    def steps_per_epoch(self, rows: int) -> int:
        return 2

    def predict(self, state: State, x: Array) -> Values:
        return self.responsibilities(state, x)[0].argmax(axis=0)
