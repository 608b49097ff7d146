"""A model that only gives each training row a point. It cannot place any other row."""

from abc import abstractmethod

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.embedding import TRUSTWORTHINESS, Embedding, Places
from mlexplorer.core.scores import Scores
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import subscript
from mlexplorer.numerics.fast.neighbor_maps import MOST_ROWS, TRUSTED_NEIGHBORS, trustworthiness
from mlexplorer.numerics.fast.reuse import Reusing


class Placing(Places):
    task: Samples

    @property
    @abstractmethod
    def points(self) -> Array: ...

    def embedding(self) -> Embedding:
        return Embedding(self.points, tuple(f"y{subscript(j + 1)}" for j in range(self.points.shape[1])))

    def trust(self) -> Scores:
        if not (2 * TRUSTED_NEIGHBORS < self.task.rows <= MOST_ROWS and np.isfinite(self.points).all()):
            return {}
        with Reusing(self.task):
            return {TRUSTWORTHINESS.key: trustworthiness(self.task.x, self.points)}

    def report(self) -> dict[str, object]:
        return {"coordinates": self.points.tolist()}
