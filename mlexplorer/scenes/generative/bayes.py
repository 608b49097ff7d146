"""How likely each class is to have made the query."""

from dataclasses import dataclass, field

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.generative import ClassConditional
from mlexplorer.core.worksheet import Worksheet
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.explanations.typeset import prepared

_CURVE_POINTS, _MOST_CURVES, _LARGEST_EXPONENT = 241, 12, 50


@dataclass(frozen=True, eq=False)
class AtQuery:
    sheet: Worksheet
    curves: dict[int, Array] = field(default_factory=dict)
    """For each class, p(x|y) as one input varies and the others stay as the query has them."""
    marks: dict[int, Array] = field(default_factory=dict)
    """Where each curve passes the query."""
    priors: Array = field(default_factory=lambda: np.zeros(0))
    is_relative: bool = False
    """The densities are too small or large to read, so they are given as shares of the highest."""


def bayes(snapshot: Snapshot, query: Query, along: str | None, ends: tuple[float, float]) -> AtQuery:
    model, problem = snapshot.model, snapshot.table
    assert isinstance(model, ClassConditional)
    sheet = prepared(model.bayes_rule(query.features(problem), query.truth(problem)))
    if along is None:
        return AtQuery(sheet)
    xs = np.append(np.linspace(*ends, _CURVE_POINTS), query.value(problem, along))
    held = {name: values.repeat(len(xs)) for name, values in query.inputs(problem).items()}
    logs, seen = model.log_likelihoods(problem.features.at(held | {along: xs})), np.flatnonzero(model.priors)
    seen = seen[np.argsort(-logs[-1, seen], kind="stable")[:_MOST_CURVES]]
    highest = logs[:, seen].max()
    is_relative = bool(abs(highest) >= _LARGEST_EXPONENT)
    lines = {int(k): np.column_stack([xs, np.exp(logs[:, k] - (highest if is_relative else 0))]) for k in seen}
    return AtQuery(
        sheet,
        {k: xy[:-1] for k, xy in lines.items()},
        {k: xy[-1] for k, xy in lines.items()},
        model.priors,
        is_relative,
    )
