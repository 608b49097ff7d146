"""The open model's scores on each part of the split, beside the baseline."""

from math import nan

from mlexplorer.core.model import Classifier
from mlexplorer.core.scores import Scores
from mlexplorer.core.worksheet import Cell, Table, Worksheet
from mlexplorer.data.split import Part
from mlexplorer.engine.measures import baseline_on, further_scores, measure_of, measures_of
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.sealed import model_key
from mlexplorer.scenes.scores.predictions import confusion

_MOST_CLASSES = 10


def key_of(snapshot: Snapshot) -> str:
    return model_key(snapshot.experiment, snapshot.dataset, snapshot.step)


def score_row(snapshot: Snapshot, part: Part) -> tuple[Cell, ...]:
    """The part, its rows, the score and the baseline. Asking for the test part is a look at it."""
    problem, measure = snapshot.table, measure_of(snapshot.table)
    values = (found.get(measure.key, nan) for found in (_scores(snapshot, part), baseline_on(problem, part)))
    return part.name.lower(), problem.samples(part).rows, *map(measure.show, values)


def part_scores(snapshot: Snapshot, revealed: str | None) -> Worksheet:
    """`revealed` is the key of a model whose look has been counted. Training may have gone on since."""
    problem, is_open = snapshot.table, revealed is not None and revealed == key_of(snapshot)
    parts = [part for part in (Part.TRAIN, Part.VALIDATION, Part.TEST) if len(problem.rows(part))]
    sealed = "test", len(problem.rows(Part.TEST)), "sealed", "sealed"
    rows = tuple(sealed if part == Part.TEST and not is_open else score_row(snapshot, part) for part in parts)
    headline = Table(("", "rows", measure_of(problem).label, "baseline"), rows, bold=2)
    if not is_open or len(measures_of(problem)) == 1:
        return (headline,)
    columns = [*(_scores(snapshot, part) for part in parts), baseline_on(problem, Part.TEST)]
    every = tuple((m.label, *(m.show(found.get(m.key, nan)) for found in columns)) for m in measures_of(problem))
    sheet: Worksheet = headline, Table(("", *(part.name.lower() for part in parts), "baseline"), every, bold=len(parts))
    if isinstance(snapshot.model, Classifier) and len(problem.classes) <= _MOST_CLASSES:
        counts = zip(problem.classes, confusion(snapshot, Part.TEST).tolist(), strict=True)
        called = (f"called {name}" if len(problem.classes) <= 3 else name for name in problem.classes)
        sheet += (Table(("test rows", *called), tuple((f"truly {name}", *row) for name, row in counts)),)
    return sheet


def _scores(snapshot: Snapshot, part: Part) -> Scores:
    problem = snapshot.table
    if part != Part.TEST:
        return snapshot.all_scores.get(part.name.lower(), {})

    def score() -> Scores:
        return further_scores(problem, snapshot.model, part) | problem.score_on(part, snapshot.model)

    return problem.samples(part).remember((snapshot.stage, snapshot.step, snapshot.threshold), score)
