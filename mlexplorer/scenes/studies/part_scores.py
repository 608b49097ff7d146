"""The open model's score on each part of the split, beside the baseline."""

from math import nan

from mlexplorer.core.worksheet import Cell
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.folds import measure_of


def score_row(snapshot: Snapshot, part: Part) -> tuple[Cell, ...]:
    """The part, its rows, the score and the baseline. Asking for the test part is a look at it."""
    problem, name = snapshot.table, part.name.lower()
    measure, samples = measure_of(problem), problem.samples(part)
    scores = problem.score_on(part, snapshot.model) if part == Part.TEST else snapshot.scores.get(name, {})
    values = (found.get(measure.key, nan) for found in (scores, problem.baseline(part)))
    return name, samples.rows, *map(measure.show, values)


def score_rows(snapshot: Snapshot) -> tuple[tuple[Cell, ...], ...]:
    """Of the parts that are not sealed."""
    return tuple(score_row(snapshot, part) for part in (Part.TRAIN, Part.VALIDATION) if len(snapshot.table.rows(part)))
