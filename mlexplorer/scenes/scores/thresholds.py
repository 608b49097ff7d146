"""A classifier's scores for one class against the rest."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.model import Classifier
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.thresholds import Thresholds

BINS = np.linspace(0, 1, 21)


@dataclass(frozen=True, eq=False)
class Ranking:
    thresholds: Thresholds
    counts: tuple[Array, Array]
    """How many positive rows, and how many others, fall in each of the BINS."""


def ranking(snapshot: Snapshot, part: Part, positive: int) -> Ranking | str:
    """Or why there is none."""
    assert isinstance(snapshot.model, Classifier)
    samples, name = snapshot.table.samples(part), snapshot.table.classes[positive]
    is_positive = samples.y[samples.labeled] == positive
    if is_positive.all() or not is_positive.any():
        return f"These curves need {part.name.lower()} rows both of {name} and of another class."
    scores = snapshot.model.probabilities(samples.x)[samples.labeled, positive]
    if not np.isfinite(scores).all():
        return "The model's scores are too large to rank."
    hit, other = (np.histogram(scores[rows].clip(0, 1), BINS)[0].astype(float) for rows in (is_positive, ~is_positive))
    return Ranking(Thresholds.of(scores, is_positive), (hit, other))
