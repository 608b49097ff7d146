"""Two features as the model sees them, and their variance along any direction."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, thinned
from mlexplorer.engine.snapshot import Snapshot

_MOST_DOTS = 400


@dataclass(frozen=True, eq=False)
class Cloud2D:
    features: tuple[int, int]
    points: Array
    """Some of the rows, measured from the mean."""
    covariance: Array
    """Of all of them."""

    def variance(self, degrees: Array | float) -> Array:
        along = direction(degrees)
        return np.asarray((along @ self.covariance * along).sum(axis=-1))

    @property
    def best_angle(self) -> float:
        (xx, xy), (_, yy) = self.covariance
        return float(np.degrees(np.arctan2(2 * xy, xx - yy) / 2) % 180)


def direction(degrees: Array | float) -> Array:
    return np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], axis=-1)


def two_features(snapshot: Snapshot, features: tuple[int, int]) -> Cloud2D:
    x = snapshot.table.task.x[:, list(features)]
    x = x - x.mean(axis=0)
    return Cloud2D(features, x[thinned(len(x), _MOST_DOTS)], x.T @ x / len(x))
