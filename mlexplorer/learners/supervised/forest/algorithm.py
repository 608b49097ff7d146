"""A random forest. Each step grows one tree on a resample of the rows, and the forest answers with their mean.

prediction = (1 / T) Σ tree(x), over its T trees. For classes, a tree gives the class shares in its leaf.
Each split tries only a few features, drawn at random. If it tries all of them, this is plain bagging.
"""

import numpy as np

from mlexplorer.learn import Array, Classifier, Random, Regressor, State, Values, fit_tree, setting, summed


class Forest(Classifier, Regressor):
    scores_are_probabilities = True

    trees: int = setting(100, low=1, high=1_000)
    max_features: str = setting("usual", choices=("usual", "sqrt", "third", "all"), label="Features tried")
    max_depth: int = setting(1_000, low=1, high=1_000, label="Depth limit")
    min_leaf: int = setting(1, low=1, high=100_000, label="Smallest leaf")
    class_weight: str = setting("none", choices=("none", "balanced"), label="Class weights")

    def start(self, x: Array, y: Values, rng: Random) -> State:
        """Until it has a tree, it guesses the mean."""
        return {"trees": (), "guess": self.chances(y) @ self.targets(y)}

    def step(self, state: State, x: Array, y: Values, rng: Random) -> State:
        times_drawn = self.resample(y, rng)
        tried = self.features_tried(x.shape[1])
        tree = fit_tree(x, self.targets(y), times_drawn, self.max_depth, self.min_leaf, tried, rng)
        return state | {"trees": (*state["trees"], tree)}

    def done(self, state: State, x: Array, y: Values) -> bool:
        return len(state["trees"]) >= self.trees

    def resample(self, y: Values, rng: Random) -> Values:
        """How often each of N rows comes up in N draws. A row that never does is out of the bag."""
        N = len(y)
        return np.bincount(rng.choice(N, size=N, replace=True, p=self.chances(y)), minlength=N)

    def chances(self, y: Values) -> Array:
        """Of each row, in one draw. Balanced, every class is as likely as any other."""
        weights = 1 / np.bincount(y)[y] if self.classes and self.class_weight == "balanced" else np.ones(len(y))
        return weights / weights.sum()

    def features_tried(self, d: int) -> int:
        counts = {"sqrt": int(np.sqrt(d)), "third": max(1, d // 3), "all": d}
        return counts.get(self.max_features, counts["sqrt" if self.classes else "all"])

    def targets(self, y: Values) -> Array:
        """The mean of one-hot classes is their shares."""
        return np.eye(self.classes)[y] if self.classes else y[:, None]

    def scores(self, state: State, x: Array) -> Array:
        T = len(state["trees"])
        return summed(state["trees"], x) / T if T else np.tile(state["guess"], (len(x), 1))

    def predict(self, state: State, x: Array) -> Array:
        return self.scores(state, x)[:, 0]
