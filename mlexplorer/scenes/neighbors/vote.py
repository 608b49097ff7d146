"""The training rows that decide the query's prediction, and their vote."""

from dataclasses import dataclass, replace

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Values
from mlexplorer.core.capabilities.neighbors import AsksNeighbors
from mlexplorer.core.model import Classifier, Regressor
from mlexplorer.core.wording import counted, number
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.pictures import examples
from mlexplorer.scenes.pictures.examples import Example

_MOST_EXAMPLES = 60


@dataclass(frozen=True, eq=False)
class Vote:
    rows: Indices
    """Of the table, nearest first: all that the run will come to ask."""
    asked: int
    """How many of them are asked at this step."""
    distances: Array
    targets: Values
    answer: Array
    """Each class's share, or one predicted number."""
    verdict: str
    examples: list[Example]
    """For pictures and texts: the query, and then its neighbors."""


def vote(snapshot: Snapshot, query: Query) -> Vote:
    model, problem = snapshot.model, snapshot.table
    assert isinstance(model, AsksNeighbors)
    point, truth = query.features(problem), query.truth(problem)
    near, asked = model.last_neighborhood(point), len(model.neighborhood(point).rows)
    rows, targets = problem.rows(Part.TRAIN)[near.rows], problem.task.y[near.rows]

    def named(value: float) -> str:
        return problem.classes[int(value)] if problem.classes else number(value)

    assert isinstance(model, Classifier | Regressor)
    predicted = model.predict(point)
    answer = model.probabilities(point)[0] if isinstance(model, Classifier) else np.asarray(predicted, dtype=float)
    who = counted(asked, "neighbor") if asked else f"all {problem.task.rows:,} rows"
    tie = ", on a tie" if np.count_nonzero(answer == answer.max()) > 1 else ""
    verdict = f"{'Vote' if problem.classes else 'Mean'} of {who}: {named(predicted[0])}{tie}."
    if truth is not None:
        verdict += f" The truth is {named(truth)}."
    shown = []
    if examples.has_pictures_or_texts(problem):
        captions = [
            f"{named(y)} · {number(d, 3)}" for y, d in zip(targets[:_MOST_EXAMPLES], near.distances, strict=False)
        ]
        captions[asked:] = ["not yet"] * len(captions[asked:])
        own = replace(examples.of_query(problem, query), caption="query")
        shown = [own, *examples.of_rows(problem, rows[:_MOST_EXAMPLES], captions)]
    return Vote(rows, asked, near.distances, targets, answer, verdict, shown)
