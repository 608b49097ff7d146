"""Worksheets, ready to be drawn."""

from math import nan

from mlexplorer.core.capabilities.acting import Acts
from mlexplorer.core.model import Classifier, Explains, Regressor, ShowsStep
from mlexplorer.core.wording import short
from mlexplorer.core.worksheet import Cell, Table, Worksheet, without_answers
from mlexplorer.data.split import Part
from mlexplorer.data.worlds.driving import Drive
from mlexplorer.engine.measures import rarity_in_words
from mlexplorer.engine.problem import TRAIN, VALIDATION
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.explanations.typeset import prepared
from mlexplorer.scenes.worlds.world_picture import problem_of

_LONGEST_LABEL = 22


def this_step(snapshot: Snapshot, hides_answers: bool = False) -> Worksheet:
    assert isinstance(snapshot.model, ShowsStep)
    sheet = snapshot.model.this_step()
    return prepared(without_answers(sheet) if hides_answers else sheet)


def why(snapshot: Snapshot, query: Query) -> Worksheet:
    assert isinstance(snapshot.model, Explains)
    model, x = snapshot.model, query.features(snapshot.table)
    sheet = model.why(x, query.truth(snapshot.table))
    if isinstance(model, Classifier) and model.threshold:
        (positive, value), classes = model.threshold, snapshot.table.classes
        chance, answer = float(model.probabilities(x)[0, positive]), classes[model.predict(x)[0]]
        sheet = (
            f"The prediction is {answer}: {classes[positive]} has {short(chance, 3)}, which is "
            f"{'' if chance > value else 'not '}above the threshold of {short(value, 3)}.",
            *(
                b.replace("The prediction is", "With no threshold it would be") if isinstance(b, str) else b
                for b in sheet
            ),
        )
    return prepared(sheet)


def scores(snapshot: Snapshot) -> Worksheet:
    """Each score beside what a model that ignores the features would get."""
    columns, remarks = {}, tuple[str, ...]()
    for name, part in (TRAIN, Part.TRAIN), (VALIDATION, Part.VALIDATION):
        if name in snapshot.scores:
            columns[name] = snapshot.all_scores[name]
            if baseline := snapshot.baseline(part):
                columns[f"{name} baseline"] = baseline
                answer = snapshot.table.baseline_answer
                remarks = (f"The baseline ignores its input and always answers with the training rows' {answer}.",)
    if snapshot.threshold:
        remarks += (f"The answers are those of the threshold: {snapshot.threshold}.",)
    if isinstance(snapshot.model, Classifier) and (rarity := rarity_in_words(snapshot.table)):
        remarks = rarity, *remarks
    if isinstance(snapshot.model, Regressor) and snapshot.table.is_logged:
        remarks += (f"Only the loss is of {snapshot.table.target_name}. The rest are in the original units.",)
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (
            measure.label if len(measure.label) <= _LONGEST_LABEL or measure.is_share else measure.noun,
            *(measure.show(found.get(measure.key, nan)) for found in columns.values()),
        )
        for measure in snapshot.measures
    )
    return Table(("", *(name.split()[-1] for name in columns)), rows), *remarks


def drive_sheet(snapshot: Snapshot, drive: Drive) -> Worksheet:
    return prepared(drive.worksheet())


def backup_sheet(snapshot: Snapshot, place: tuple[int, int] | None) -> Worksheet:
    mdp = problem_of(snapshot).mdp
    assert isinstance(snapshot.model, Acts)
    if place and place[0] < mdp.shape[0] and place[1] < mdp.shape[1]:
        return prepared(snapshot.model.backup(mdp.cell_at(*place)))
    return prepared((*snapshot.model.backup(mdp.start), "This is the start. Click any cell of the world for its own."))
