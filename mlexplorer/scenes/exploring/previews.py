"""What a formula would give, while it is being typed. It is tried on some of the unsealed rows."""

from dataclasses import replace

import numpy as np

from mlexplorer.core.arrays import Indices, thinned
from mlexplorer.core.errors import InputError
from mlexplorer.core.wording import counted, percent, short
from mlexplorer.core.worksheet import Table, Worksheet
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.formulas import columns_in
from mlexplorer.data.preparation import Computed, computed_from, require_values, rows_where, with_computed
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.data.rows import visible_rows
from mlexplorer.scenes.data.table import cell_text

_ROWS_TRIED, _ROWS_SHOWN, _SOURCES_SHOWN = 20_000, 4, 3


def column_preview(snapshot: Snapshot, wanted: Computed) -> Worksheet:
    """It takes the place of a computed column of the same name."""
    choice = snapshot.table.choice
    names = [each.name for each in choice.computed]
    before = with_computed(
        snapshot.dataset, choice.computed[: names.index(wanted.name)] if wanted.name in names else choice.computed
    )
    wanted.column(before.take(np.zeros(0, np.intp)))  # refuses a name that is taken
    rows = visible_rows(snapshot.table)[0]
    rows = np.sort(rows[rows < before.rows])
    rows = rows[thinned(len(rows), _ROWS_TRIED)]
    sources = _sources(before, wanted.formula, rows)
    column = wanted.column(sources)
    require_values(replace(sources, columns=(*sources.columns, column)), [column.name], np.ones(len(rows), bool))
    values = column.values[~column.missing]
    if not len(values):
        raise InputError("It has no value in any row.")
    said = f"It runs from {short(values.min())} to {short(values.max())}."
    if np.isin(values, (0, 1)).all():
        said = f"It is 1 (true) in {percent(values.mean())} of the rows, and otherwise 0."
    said += f" It has a gap in {percent(column.gaps / len(rows))} of the rows." * bool(column.gaps)
    if choice.target and {choice.target, *computed_from(before, [choice.target])}.intersection(sources.names):
        said += f" It uses the target, {choice.target}, so it cannot be a feature."
    shown = [*sources.columns[:_SOURCES_SHOWN], column]
    lines = tuple(
        (f"{rows[i] + 1:,}", *(cell_text(c, i)[:24] for c in shown)) for i in range(min(_ROWS_SHOWN, len(rows)))
    )
    return Table(("row", *(each.name for each in shown)), lines, bold=len(shown)), said


def filter_preview(snapshot: Snapshot, condition: str) -> str:
    problem, table = snapshot.table, snapshot.table.choice.extended(snapshot.dataset)
    rows = np.flatnonzero(problem.dealt[: table.rows] != Part.TEST)
    some = rows[thinned(len(rows), _ROWS_TRIED)]
    kept = rows_where(sources := _sources(table, condition, some), condition)
    if not kept.any():
        raise InputError("No row meets it.")
    tried = counted(len(some), "row") + " tried" * (len(some) < len(rows))
    said = f"It keeps {kept.sum():,} of {tried}, not counting the test rows."
    target = problem.choice.target
    if target and {target, *computed_from(table, [target])}.intersection(sources.names):
        said += f" It uses {target}, which new rows will not have, so the scores may flatter."
    return said


def _sources(table: Dataset, formula: str, rows: Indices) -> Dataset:
    columns: list[Column] = [replace(table.column(name).take(rows), formula="") for name in columns_in(formula, table)]
    if not columns:
        raise InputError("A formula needs a column in it.")
    return Dataset(table.title, tuple(columns))
