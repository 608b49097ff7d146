"""Logistic regression: s = x·w + b, and the chance of class 1 is 1 / (1 + e⁻ˢ).

With more classes each has its own w and b, and a chance of exp(sₖ) / Σ exp(sⱼ).
"""

from mlexplorer.learn import Array, Network, Random, State, setting, starting_line


class LogisticRegression(Network):
    predicts = ("classes",)
    weighted_sum = True
    start_from: str = setting("usual", choices=("usual", "random", "flat", "zeros"), label="Start")

    def start(self, x: Array, y: Array, rng: Random) -> State:
        return starting_line(x, y, self.start_from, rng, classes=True)

    def forward(self, p: State, x: Array) -> Array:
        w, b = p["w"], p["b"]
        return x @ w + b
