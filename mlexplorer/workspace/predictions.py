"""A table with a model's answers beside each row."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from mlexplorer.core.arrays import Array, Mask, Matrix, spread_over
from mlexplorer.core.capabilities.embedding import Encodes, Places
from mlexplorer.core.errors import InputError
from mlexplorer.core.model import Classifier, Model, Partition, Regressor
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.scores import Scores
from mlexplorer.core.settings import given
from mlexplorer.core.wording import counted, listed
from mlexplorer.data.conform import conform
from mlexplorer.data.dataset import GAP_LEVEL, NO_LEVEL, Column, Dataset
from mlexplorer.data.features.encoders import OneHot
from mlexplorer.data.formulas import columns_in
from mlexplorer.data.preparation import Computed, rows_where, sources_of, with_computed
from mlexplorer.data.split import Part
from mlexplorer.data.tables.assembly import distinct_names
from mlexplorer.engine.measures import baseline_scores, measures_of, scores_of
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem

PREDICTION = "prediction"
_CELLS_AT_ONCE, _ROWS_AT_ONCE = 5_000_000, 2_000
_PARTS = {Part.UNUSED: "unused", Part.TRAIN: "train", Part.VALIDATION: "validation", Part.TEST: "test (sealed)"}


@dataclass(frozen=True, eq=False)
class NewRows(Dataset):
    is_read: Mask = field(kw_only=True)
    """For each row under the file's header, whether it is here. The others were empty, or were left out."""


@dataclass(frozen=True, eq=False)
class Predicted(Dataset):
    answers: int = 0
    """How many of the last columns were added."""
    verdict: str = ""
    """How they score, if the rows hold the truth."""


def objection(snapshot: Snapshot) -> str | None:
    """Why this model has no answers for rows."""
    if not isinstance(snapshot.problem, TableProblem):
        return f"{snapshot.learner.title} acts in a world, so it makes no predictions for rows."
    if snapshot.stage.obstacle:
        return f"There is no model yet. {snapshot.stage.obstacle}"
    if isinstance(snapshot.model, Places):
        return f"{snapshot.learner.title} places only the rows that it was given. Their coordinates can be exported."
    if snapshot.learner.paradigm == "language":
        return f"{snapshot.learner.title} writes text, and makes no predictions for rows: use generate."
    if snapshot.learner.makes_rows:
        return f"{snapshot.learner.title} makes new rows, and no predictions: use generate."
    if not isinstance(snapshot.model, Regressor | Partition | Encodes):
        return f"{snapshot.learner.title} makes no predictions at this {snapshot.learner.step_name}."
    return None


def require_predictor(snapshot: Snapshot) -> None:
    if reason := objection(snapshot):
        raise InputError(reason)


def columns_read(snapshot: Snapshot, names: Sequence[str] | None = None) -> tuple[str, ...]:
    """What new rows must hold, for the model's inputs or for these columns to be had."""
    problem = snapshot.table
    sources = sources_of(problem.table, problem.features.inputs if names is None else names)
    return tuple(name for name in sources if not problem.table.column(name).formula)


def _prepared(snapshot: Snapshot, new: Dataset, names: Sequence[str]) -> Dataset:
    """With those of these columns that are computed. Any column that the file has under such a name gives way."""
    trained = snapshot.table.choice.extended(snapshot.dataset)
    needed = sources_of(trained, names)
    if not (computed := [column for column in trained.computed if column.name in needed]):
        return new
    read = conform(new, trained, columns_read(snapshot, names))
    table = with_computed(read, [Computed(name=column.name, formula=column.formula) for column in computed])
    return replace(table, notes=(*new.notes, *read.notes))


def _within_filter(snapshot: Snapshot, new: Dataset) -> Mask:
    """All rows, if they lack the filter's columns."""
    problem = snapshot.table
    if problem.choice.where:
        with suppress(InputError):
            names = columns_in(problem.choice.where, problem.table)
            table = conform(_prepared(snapshot, new, names), problem.choice.extended(snapshot.dataset), names)
            return rows_where(table, problem.choice.where)
    return np.ones(new.rows, bool)


def inputs_for(snapshot: Snapshot, new: Dataset) -> Dataset:
    """The columns that the model reads. Its notes are all that a user of the answers should know."""
    problem = snapshot.table
    prepared = _prepared(snapshot, new, problem.features.inputs)
    inputs = conform(prepared, problem.table, problem.features.inputs)
    notes = [*prepared.notes, *inputs.notes, *_notes_on_gaps(problem, inputs), *notes_on_training(snapshot)]
    if outside := int(np.count_nonzero(~_within_filter(snapshot, new))):
        notes.append(f"The model has seen no rows like {outside:,} of these, which its filter leaves out.")
    if isinstance(new, NewRows) and (unread := int(np.count_nonzero(~new.is_read))):
        notes.append(f"There is no prediction for {counted(unread, 'row')} that held no data.")
    return replace(inputs, notes=tuple(notes))


def predicted(snapshot: Snapshot, new: Dataset, progress: Progress = unwatched) -> Predicted:
    """The columns of `new`, and then the answers: one row for each of its file's, so that they can be pasted back."""
    require_predictor(snapshot)
    inputs = inputs_for(snapshot, new)
    answers = _answers(snapshot, inputs, np.zeros(new.rows, bool), progress)
    notes = *inputs.notes, *notes_on_answers(answers[0].missing)
    table = replace(_beside(Dataset(new.title, new.columns, notes), answers), verdict=_verdict(snapshot, new, answers))
    if not isinstance(new, NewRows):
        return table
    return replace(table, columns=tuple(column.spread_over(new.is_read) for column in table.columns))


def scored(snapshot: Snapshot, new: Dataset, answers: list[Column] | None = None) -> tuple[Scores, Scores, int]:
    """The model's scores and the baseline's, on so many rows: those with a truth that the filter would keep."""
    problem = snapshot.table
    if not isinstance(snapshot.model, Classifier | Regressor) or not problem.choice.target:
        raise InputError(f"{snapshot.learner.title} predicts no target to be scored by.")
    name, trained = problem.choice.target, problem.choice.extended(snapshot.dataset)
    truth = conform(_prepared(snapshot, new, [name]), problem.table, [name]).columns[0]
    if (
        new.rows == trained.rows
        and np.array_equal(truth.values, problem.unedited.table.column(name).values, True)
        and all(
            column.kind != "number" or np.array_equal(column.values, trained.column(column.name).values, True)
            for column in inputs_for(snapshot, new).columns
        )
    ):
        raise InputError("These are the rows that the model was made from, so a score on them would flatter it.")
    first, *shares = answers or _answers(snapshot, inputs_for(snapshot, new), np.zeros(new.rows, bool), unwatched)
    rows = ~truth.missing & ~first.missing & _within_filter(snapshot, new)
    y, answer = truth.values[rows], first.values[rows]
    if not len(y):
        raise InputError(f"No row has a value for '{name}' to be scored by.")
    if problem.classes and y.max() >= len(problem.classes):
        raise InputError(f"'{name}' is '{truth.levels[y.max()]}' in some rows, a class that the model does not know.")
    if problem.is_logged:
        if y.min() <= 0:
            raise InputError(f"'{name}' is 0 or less in some rows, which a model of its logarithm cannot be.")
        y, answer = np.log(y), np.log(answer)
    chances = np.column_stack([column.values[rows] for column in shares]) if shares else None
    return scores_of(problem, answer, y, chances), baseline_scores(problem, y), len(y)


def _verdict(snapshot: Snapshot, new: Dataset, answers: list[Column]) -> str:
    problem = snapshot.table
    if problem.paradigm == "unsupervised" or not problem.choice.target:
        return ""
    names = {name.strip().casefold() for name in new.names}
    if not {name.strip().casefold() for name in columns_read(snapshot, [problem.choice.target])} <= names:
        return ""
    try:
        scores, baseline, rows = scored(snapshot, new, answers)
    except InputError as error:
        return f"The predictions are not scored. {error}"
    each = (
        f"{m.label} {m.show(scores[m.key])} ({m.show(baseline[m.key])})"
        for m in measures_of(problem)
        if m.key in scores
    )
    where = f"{counted(rows, 'row')} with a known '{problem.choice.target}'"
    return f"Scored on {where}, with the baseline in brackets: {', '.join(each)}."


def notes_on_answers(is_lost: Mask) -> list[str]:
    lost = int(np.count_nonzero(is_lost))
    return [f"In {counted(lost, 'row')} the answer is too large to compute, and is left empty."] if lost else []


def predicted_on_own_rows(snapshot: Snapshot, progress: Progress = unwatched) -> Predicted:
    """The experiment's rows, hand edits included, each with its part. Sealed test rows get no answer."""
    if not isinstance(snapshot.model, Places):
        require_predictor(snapshot)
    problem = snapshot.table
    part = Column("part", "category", problem.dealt.astype(np.intp) - Part.UNUSED, tuple(_PARTS.values()))
    if isinstance(snapshot.model, Places):
        points = spread_over(given(snapshot.model.embedding()).points, problem.parts == Part.TRAIN, np.nan)
        answers = [Column.of_numbers(f"coordinate {index}", values) for index, values in enumerate(points.T, 1)]
    else:
        answers = _answers(snapshot, problem.table, problem.dealt == Part.TEST, progress)
    categories = (problem.table.column(name) for name in problem.choice.inputs)
    as_typed = (c.recoded(c.levels[:-1]) for c in categories if c.levels[-1:] == (GAP_LEVEL,))
    return _beside(replace(problem.table.with_columns(*as_typed), notes=()), [part, *answers])


def _answers(snapshot: Snapshot, inputs: Dataset, withheld: Mask, progress: Progress) -> list[Column]:
    model, problem = snapshot.model, snapshot.table
    if not inputs.rows:
        raise InputError(f"'{inputs.title}' has no rows.")
    blocks, at_once = [], max(1, min(_ROWS_AT_ONCE, _CELLS_AT_ONCE // max(1, problem.task.width)))
    with np.errstate(all="ignore"):
        for start in range(0, inputs.rows, at_once):
            progress(start / inputs.rows)
            rows = inputs.take(np.arange(start, min(start + at_once, inputs.rows)))
            blocks.append(_outputs(model, problem.features.of_table(rows)))
    outputs = np.vstack(blocks)
    outputs[withheld | ~np.isfinite(outputs).all(axis=1)] = np.nan
    if isinstance(model, Regressor):
        return [Column.of_numbers(PREDICTION, problem.in_original_units(outputs[:, 0]))]
    if not isinstance(model, Partition):
        return [Column.of_numbers(f"code {index}", values) for index, values in enumerate(outputs.T, 1)]
    first, shares = outputs[:, 0], outputs[:, 1:].T
    names, noun = problem.classes, ""
    if not isinstance(model, Classifier):
        names, noun = tuple(map(str, range(len(shares)))), "cluster "
    group = Column(PREDICTION, "category", np.nan_to_num(first, nan=NO_LEVEL).astype(np.intp), names)
    if not model.has_probabilities:
        return [group]
    return [group, *(Column.of_numbers(f"P({noun}{name})", share) for name, share in zip(names, shares, strict=True))]


def _outputs(model: Model, x: Matrix) -> Array:
    if isinstance(model, Regressor):
        return model.predict(x)[:, None].astype(float)
    if isinstance(model, Partition):
        return np.column_stack([model.predict(x), model.probabilities(x)])
    assert isinstance(model, Encodes)
    return model.encode(x)


def _beside(table: Dataset, added: list[Column]) -> Predicted:
    """The added columns keep their names, which scripts rely on. One of the table's own gives way."""
    names, _ = distinct_names([*(column.name for column in added), *table.names])
    own = [replace(column, name=name) for column, name in zip(table.columns, names[len(added) :], strict=True)]
    notes = [
        f"The column '{old}' is kept as '{column.name}'."
        for old, column in zip(table.names, own, strict=True)
        if old != column.name
    ]
    return Predicted(table.title, (*own, *added), (*table.notes, *notes), answers=len(added))


def _notes_on_gaps(problem: TableProblem, inputs: Dataset) -> list[str]:
    notes, gaps = [], {column.name: column.missing for column in inputs.columns}
    for encoder, _ in problem.features.blocks(OneHot):
        column = inputs.column(encoder.column.name)
        untrained = ~column.missing & ~np.isin(column.values, encoder.seen)
        if untrained.any():
            levels = listed([column.levels[code] for code in np.unique(column.values[untrained])])
            rows = counted(int(untrained.sum()), "row")
            said = f"In {rows}, '{column.name}' has a value not seen in training ({levels})"
            notes.append(f"{said}; it counts as the commonest, {column.levels[encoder.commonest]}.")
    for name, missing in gaps.items():
        if missing.any() and name in problem.features.typical:
            column, fill = problem.table.column(name), problem.features.typical[name]
            usual = "commonest level" if column.kind == "category" else "mean"
            shown = f"{fill:.6g}" if column.kind == "number" else column.text_of(fill)
            filled = counted(int(missing.sum()), "missing value")
            notes.append(f"Filled {filled} of '{name}' with the training rows' {usual}, {shown}.")
        elif missing.any():
            notes.append(f"In {counted(int(missing.sum()), 'row')}, '{name}' is missing and counts as no words.")
    return notes


def notes_on_training(snapshot: Snapshot) -> list[str]:
    where = f"{snapshot.learner.step_name} {snapshot.step:,}"
    if snapshot.outcome is None:
        return [f"The model is used as it is at {where}, before the end of its training."]
    if snapshot.outcome.status == "diverged":
        return [f"Training diverged, so the model at {where} is of little use."]
    return []
