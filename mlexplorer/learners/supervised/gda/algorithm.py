"""Gaussian discriminant analysis: each class is a Gaussian.

p(y) = n / N     μ = the class's mean     Σ = mean of (x − μ)(x − μ)ᵀ
p(y|x) ∝ N(x; μ, Σ) p(y)

With one Σ for all classes the x² terms cancel, and the boundary
is straight, as in logistic regression. With one each, it curves.
"""

import numpy as np

from mlexplorer.learn import (
    Array,
    Classifier,
    Covariance,
    Random,
    State,
    Values,
    log_densities,
    per_class,
    setting,
    typical_sizes,
)


class DiscriminantAnalysis(Classifier):
    scores_are_log_odds = True
    every_level = False

    covariance: str = setting("shared", choices=("shared", "separate"))
    ridge: float = setting(0.0, low=0, high=1, label="Added variance")

    def start(self, x: Array, y: Values, rng: Random) -> State:
        return self.widened(self.estimates(x, y))

    def estimates(self, x: Array, y: Values) -> State:
        priors = np.bincount(y, minlength=self.classes) / len(y)
        means = per_class(np.mean, x, y, self.classes)
        groups = [x - means[y]]
        if self.covariance == "separate":
            groups = [groups[0][y == c] for c in range(self.classes)]
        units = typical_sizes(x, y, self.classes, self.space)
        sigmas = tuple(Covariance.of_deviations(group, units) for group in groups)
        return {"priors": priors, "means": means, "covariances": sigmas}

    def widened(self, state: State) -> State:
        """A singular Σ needs some variance added in every direction."""
        sigmas = tuple(sigma.widened(self.ridge) for sigma in state["covariances"])
        return state | {"covariances": sigmas}

    def log_likelihoods(self, state: State, x: Array) -> Array:
        return log_densities(x, state["means"], state["covariances"])

    def scores(self, state: State, x: Array) -> Array:
        with np.errstate(divide="ignore"):  # a class with no rows
            return self.log_likelihoods(state, x) + np.log(state["priors"])
