"""What each tree of a forest says about the query."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, dense
from mlexplorer.core.capabilities.ensembles import Bagged
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.data.query import Query


@dataclass(frozen=True, eq=False)
class Votes:
    answers: Array
    """(trees, classes): each tree's vote, which a mixed leaf divides. For numbers, one column."""
    truth: float | None
    query: str


def votes_at(snapshot: Snapshot, query: Query) -> Votes:
    model, problem = snapshot.model, snapshot.table
    assert isinstance(model, Bagged)
    x, row = dense(query.features(problem)), None if query.changed else query.row_in(problem)
    answers = np.array([tree.predict(x)[0] for tree in model.trees]).reshape(-1, len(problem.classes) or 1)
    return Votes(answers, query.truth(problem), "your point" if row is None else f"row {row + 1:,}")
