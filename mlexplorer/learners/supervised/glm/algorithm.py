"""Generalized linear models: a weighted sum sets the distribution of y.

s = x·w + b      p(y | x) = h(y, φ) exp((η y − A(η)) / φ)      μ = A′(η)

The loss is −ln p(y | x). With η = s its gradient is (μ − y) x in every
family, so linear, logistic and Poisson regression are one algorithm.
The gamma family has s = ln μ instead.
"""

from mlexplorer.learn import FAMILIES, Array, Family, Network, Random, State, setting, starting_line


class GeneralizedLinearModel(Network):
    weighted_sum = True

    family: str = setting("gaussian", choices=("gaussian", "poisson", "gamma"))
    start_from: str = setting("usual", choices=("usual", "random", "flat", "zeros"), label="Start")

    def exponential_family(self) -> Family:
        if self.classes:
            return FAMILIES["bernoulli" if self.classes == 2 else "multinomial"]
        return FAMILIES[self.family]

    def start(self, x: Array, y: Array, rng: Random) -> State:
        is_log = self.exponential_family().log_link
        return starting_line(x, y, self.start_from, rng, classes=self.classes > 0, log_link=is_log)

    def forward(self, p: State, x: Array) -> Array:
        w, b = p["w"], p["b"]
        return x @ w + b
