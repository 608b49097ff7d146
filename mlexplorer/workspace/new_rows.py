"""Reading a file for a trained model: its columns are read as they were in training, and the rest as they stand."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.wording import listed
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.folders import is_media
from mlexplorer.data.sources import DataFile, Given
from mlexplorer.data.tables.doubts import doubts_among
from mlexplorer.data.tables.options import AUTOMATIC, NO_HEADER, ReadOptions
from mlexplorer.data.tables.preview import Preview
from mlexplorer.data.tables.previewer import preview_table
from mlexplorer.data.tables.reader import read_with_gaps
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.workspace.predictions import NewRows, columns_read
from mlexplorer.workspace.project import is_project

_MEANINGS = "missing_markers", "date_order"
"""The options that say what the data's values mean, and so hold for any more rows of the same kind."""
_SPELLINGS = "encoding", "separator", "decimal", "header_row", "sheet"


def read_for(snapshot: Snapshot, source: DataFile, progress: Progress = unwatched) -> Dataset:
    """A few rows are poor evidence of a column's kind: the level "01" on its own looks like a number."""
    path = Path(source.path)
    if is_project(path):
        raise InputError(f"'{path.name}' is a project. Choose a table or a folder of new rows.")
    if is_media(path):
        return source.load(progress)
    options, top, names = _way_to_read(snapshot, path, source.options)
    if top is None:
        return source.edit(options=options).load(progress)

    # Levels are taken as typed, and matched with the model's own spellings later.
    inputs = [snapshot.dataset.column(name) for name in columns_read(snapshot)]
    trained = {_plain(column.name): "text" if column.kind == "category" else column.kind for column in inputs}
    target = snapshot.table.choice.target
    truths = [snapshot.dataset.column(name) for name in columns_read(snapshot, [target] if target else [])]
    to_score_by = {(_plain(column.name), column.kind) for column in truths if column.is_numeric}
    kinds: dict[str, str] = {}
    for column in top.columns:
        name = names.get(column.name, column.name)
        is_left = _is_best_left_as_typed(column) and (_plain(name), column.kind) not in to_score_by
        kind = trained.get(_plain(name)) or ("text" if is_left else None)
        if kind and kind != "image" and _plain(column.name) not in (_plain(name) for name, _ in options.kinds):
            kinds[column.name] = kind
    new, is_read = read_with_gaps(path, options.edit(kinds=[*options.kinds, *kinds.items()]), progress)
    for column in top.columns:
        if kinds.get(column.name) in ("number", "date") and not column.missing.all():
            _require_some_value(new, column, names.get(column.name, column.name))
    # So that a model with one text can still tell which column is meant, when none has its name.
    aside = [new.column(c.name) for c in top.columns if kinds.get(c.name) == "text" and c.kind != "text"]
    new = new.with_columns(*(replace(column, is_identifier=True) for column in aside))
    columns, notes = tuple(replace(c, name=names.get(c.name, c.name)) for c in new.columns), new.notes
    if any(old != name for old, name in names.items()):
        notes += (f"The file has no header, so its columns are taken to be {listed(list(names.values()), 20)}.",)
    return NewRows(new.title, columns, notes, is_read=is_read)


def _way_to_read(
    snapshot: Snapshot, path: Path, asked: ReadOptions
) -> tuple[ReadOptions, Dataset | None, dict[str, str]]:
    """The options, the first rows under them, and names for the columns if the file has none.

    The file speaks for itself first. Where it cannot, it is read as the training file was.
    """
    source, inputs = snapshot.experiment.data, {_plain(name) for name in columns_read(snapshot)}
    saved = source.options if isinstance(source, DataFile | Given) else AUTOMATIC

    def filled(options: ReadOptions, keys: tuple[str, ...]) -> ReadOptions:
        return options.edit(**{key: getattr(saved, key) for key in keys if getattr(options, key) is None})

    def has_the_inputs(preview: Preview) -> bool:
        return bool(preview.dataset and inputs <= set(map(_plain, preview.dataset.names)))

    options = filled(asked, _MEANINGS).edit(missing_codes="keep")  # the training table's own are applied later
    levels = {level for name in columns_read(snapshot) for level in snapshot.dataset.column(name).levels}
    if levels.intersection(options.markers):
        options = options.edit(missing_markers=[marker for marker in options.markers if marker not in levels])
    preview = preview_table(path, options)
    doubts = doubts_among([preview.problem, *(preview.dataset.notes if preview.dataset else ())])
    for keys in tuple(doubt.option for doubt in doubts), () if has_the_inputs(preview) else _SPELLINGS:
        other = filled(options, keys)
        if other != options and has_the_inputs(second := preview_table(path, other)):
            options, preview = other, second

    known = set(map(_plain, snapshot.dataset.names))
    first_row = next((row for row in preview.cells if any(row)), ())
    if preview.options.header_row == NO_HEADER or (
        asked.header_row is None and _could_be_data(first_row, known, snapshot)
    ):
        bare = options.edit(header_row=NO_HEADER)
        if (top := preview_table(path, bare).dataset) and (names := _columns_in_order(snapshot, len(top.columns))):
            return bare, top, dict(zip(top.names, names, strict=True))
    return options, preview.dataset, {}


def _could_be_data(row: tuple[str, ...], known: set[str], snapshot: Snapshot) -> bool:
    """Whether a first row that passed for a header names no column, and holds a level of one."""
    cells = set(map(_plain, row))
    levels = {_plain(level) for name in columns_read(snapshot) for level in snapshot.dataset.column(name).levels}
    return not cells & known and bool(cells & levels)


def _columns_in_order(snapshot: Snapshot, count: int) -> tuple[str, ...]:
    """The training table's, with or without its target; or else only those that the model uses."""
    every, choice = snapshot.dataset.names, snapshot.table.choice
    used = columns_read(snapshot, choice.inputs)
    orders = every, [name for name in every if name != choice.target], [name for name in every if name in used]
    return next((tuple(order) for order in orders if len(order) == count), ())


def _plain(name: str) -> str:
    return name.strip().casefold()


def _is_best_left_as_typed(column: Column) -> bool:
    """Whole numbers may be codes, with leading zeros or with more digits than a number keeps."""
    if column.kind != "number":
        return not column.is_identifier or column.kind != "text"
    present = column.values[~column.missing]
    return len(present) > 0 and not np.any((present < 0) | (present % 1 != 0))


def _require_some_value(new: Dataset, typed: Column, name: str) -> None:
    read = new.column(typed.name)
    if read.kind == "text":
        raise InputError(f"The dates in '{name}' could have the day or the month first: write them as 2024-12-31.")
    if read.missing.all():
        example = typed.text_of(typed.values[~typed.missing][0])
        raise InputError(f"The model needs {read.kind}s in '{name}', but that column holds '{example:.40}'.")
