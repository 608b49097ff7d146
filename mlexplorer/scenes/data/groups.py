"""The classes or clusters that rows fall into."""

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.model import Clusterer
from mlexplorer.engine.snapshot import Snapshot


def group_names(snapshot: Snapshot) -> tuple[str, ...]:
    """The model's clusters, or else the classes."""
    model = snapshot.model
    return cluster_names(model.groups) if isinstance(model, Clusterer) else snapshot.table.classes


def cluster_names(count: int) -> tuple[str, ...]:
    return tuple(f"cluster {k}" for k in range(count))


def leading_groups(shares: Array) -> Indices:
    """For each row, the group in which it has the largest share, or -1 if it is in none."""
    return np.where(shares.any(axis=1), shares.argmax(axis=1), -1)
