from mlexplorer.learn import Clusterer, nearest, random_rows, setting


class Competitive(Clusterer):
    """In each step one row pulls its nearest center a little closer."""

    steps = 300
    k: int = setting(3, low=1, high=10)
    pull: float = setting(0.1, low=0.01, high=1, live=True)

    def start(self, x, rng):
        return {"centers": random_rows(x, self.k, rng)}

    def step(self, state, x, rng):
        row = x[rng.integers(len(x))]
        centers = state["centers"]
        winner = ((centers - row) ** 2).sum(axis=1).argmin()
        centers[winner] += self.pull * (row - centers[winner])
        return {"centers": centers}

    def predict(self, state, x):
        return nearest(x, state["centers"])[0]
