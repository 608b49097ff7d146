"""Linear regression: ŷ = x·w + b, with the loss L = (1/N) Σ (ŷ − y)²."""

from mlexplorer.learn import Array, Network, Random, State, setting, starting_line


class LinearRegression(Network):
    predicts = ("numbers",)
    weighted_sum = True
    start_from: str = setting("usual", choices=("usual", "random", "flat", "zeros"), label="Start")

    def start(self, x: Array, y: Array, rng: Random) -> State:
        return starting_line(x, y, self.start_from, rng, classes=False)

    def forward(self, p: State, x: Array) -> Array:
        w, b = p["w"], p["b"]
        return x @ w + b
