"""How well new points pass for real ones, by their distances from the nearest of those."""

from typing import NamedTuple

import numpy as np

from mlexplorer.core.arrays import Array, thinned

_NEIGHBORS, _MOST_ROWS = 3, 5_000


class Likeness(NamedTuple):
    near_data: float
    """The share of new points that are no farther from some row than that row's third nearest is."""
    distance_ratio: float
    """Their median distance from the nearest row, over the rows' from each other. Copies give 0, and real rows 1."""


def likeness(new: Array, real: Array) -> Likeness | None:
    """None with too few different rows. Of very many, an even sample is taken."""
    from scipy.spatial import KDTree
    from scipy.spatial.distance import cdist

    rows = np.unique(real[thinned(len(real), _MOST_ROWS)], axis=0)
    if len(rows) <= _NEIGHBORS:
        return None
    spacing, distances = KDTree(rows).query(rows, [2, _NEIGHBORS + 1])[0], cdist(new, rows)
    near = (distances <= spacing[:, 1]).any(axis=1)
    return Likeness(float(near.mean()), float(np.median(distances.min(axis=1)) / np.median(spacing[:, 0])))
