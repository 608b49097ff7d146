import numpy as np

from mlexplorer.learn import Classifier, setting


class CreepingMeans(Classifier):
    """Each class has a center that creeps towards its mean. The nearest center wins."""

    steps = 100
    rate: float = setting(0.1, low=0.01, high=1, live=True)

    def start(self, x, y, rng):
        return {"centers": rng.normal(size=(y.max() + 1, x.shape[1]))}

    def step(self, state, x, y, rng):
        centers = state["centers"]
        for c in np.unique(y):
            centers[c] += self.rate * (x[y == c].mean(axis=0) - centers[c])
        return {"centers": centers}

    def scores(self, state, x):
        return np.column_stack([-((x - c) ** 2).sum(axis=1) for c in state["centers"]])
