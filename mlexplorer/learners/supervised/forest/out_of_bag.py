"""Each training row, predicted by just the trees that never saw it."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.ensembles import OUT_OF_BAG_ACCURACY, OUT_OF_BAG_R2, Bagged
from mlexplorer.core.scores import Scores, share_explained
from mlexplorer.core.task import Samples
from mlexplorer.numerics.fast.tree_sums import RunningSum


@dataclass(frozen=True)
class OutOfBag:
    rows: int
    """Those that some tree has left out. No others are scored."""
    missed: float
    """Their mistakes, or the sum of their squared errors."""
    spread: float
    """For numbers, the sum of their squared distances from their own mean."""

    def scores(self, task: Samples) -> Scores:
        if task.classes:
            return {OUT_OF_BAG_ACCURACY.key: (self.rows - self.missed) / self.rows} if self.rows else {}
        return {OUT_OF_BAG_R2.key: share_explained(self.missed, self.spread)} if self.spread else {}


def no_votes(task: Samples) -> RunningSum:
    """For each row, the answers of those trees added up, and last how many they are."""
    return RunningSum(np.zeros((task.rows, max(len(task.classes), 1) + 1)))


def out_of_bag(forest: Bagged, task: Samples, votes: RunningSum) -> OutOfBag:
    def votes_of(index: int) -> Array:
        rows = np.flatnonzero(forest.times_drawn(index) == 0)
        answers = forest.member(index).predict(task.x[rows])
        cast = np.zeros((task.rows, answers.shape[1] + 1))
        cast[rows, :-1], cast[rows, -1] = answers, 1
        return cast

    sums = votes.upto(len(forest.trees), votes_of)
    y, sums = task.y[sums[:, -1] > 0], sums[sums[:, -1] > 0]
    if task.classes:
        return OutOfBag(len(y), int(np.count_nonzero(sums[:, :-1].argmax(axis=1) != y)), 0.0)
    spread = float(np.square(y - y.mean()).sum()) if len(y) and y.min() < y.max() else 0.0
    return OutOfBag(len(y), float(np.square(sums[:, 0] / sums[:, 1] - y).sum()), spread)
