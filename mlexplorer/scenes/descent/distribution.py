"""The distribution that a model predicts at the query."""

from mlexplorer.core.capabilities.distribution import Distribution, PredictsDistribution
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.explanations.typeset import prepared


def at_query(snapshot: Snapshot, query: Query) -> tuple[Distribution, float | None]:
    """With the query's true target, if it has one."""
    assert isinstance(snapshot.model, PredictsDistribution)
    distribution = snapshot.model.distribution(query.features(snapshot.table))
    prepared(distribution.sheet)
    return distribution, query.truth(snapshot.table)
