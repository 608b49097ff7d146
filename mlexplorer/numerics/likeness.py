"""How well new points pass for real ones, by their distances from the nearest of those."""

from typing import NamedTuple, Self

import numpy as np

from mlexplorer.core.arrays import Array, thinned

_NEIGHBORS, _MOST_ROWS = 3, 2_000


class Spacing(NamedTuple):
    rows: Array
    usual: float
    """The median distance from a row to the nearest other."""
    reach: Array
    """From each row to its third nearest."""

    @classmethod
    def of(cls, x: Array) -> Self | None:
        """None with too few different rows. Of very many, an even sample is taken."""
        from scipy.spatial import KDTree

        rows = np.unique(x[thinned(len(x), _MOST_ROWS)], axis=0)
        if len(rows) <= _NEIGHBORS:
            return None
        nearest, reach = KDTree(rows).query(rows, [2, _NEIGHBORS + 1])[0].T
        return cls(rows, float(np.median(nearest)), reach)

    def likeness(self, new: Array) -> tuple[float, float]:
        """The share within reach of some row; and their median distance from the nearest, over the usual one."""
        from scipy.spatial.distance import cdist

        distances = cdist(new, self.rows)
        return float((distances <= self.reach).any(axis=1).mean()), float(np.median(distances.min(axis=1)) / self.usual)
