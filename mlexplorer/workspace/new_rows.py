"""Reading a file for a trained model: its columns are read as they were in training, and the rest as they stand."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.folders import is_media
from mlexplorer.data.sources import DataFile
from mlexplorer.data.tables.previewer import preview_table
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.workspace.project import is_project
from mlexplorer.workspace.project.experiments import conventions_of


def read_for(snapshot: Snapshot, source: DataFile, progress: Progress = unwatched) -> Dataset:
    """A few rows are poor evidence of a column's kind: the level "01" on its own looks like a number."""
    path, options = Path(source.path), source.options
    if is_project(path):
        raise InputError(f"'{path.name}' is a project. Choose a table or a folder of new rows.")
    usual = conventions_of(snapshot.experiment.data)
    options = options.edit(**{key: value for key, value in usual.items() if getattr(options, key) is None})
    top = None if is_media(path) else preview_table(path, options).dataset
    if top is None:
        return source.edit(options=options).load(progress)

    trained = {_plain(name): snapshot.dataset.column(name).kind for name in snapshot.table.features.inputs}
    kinds: dict[str, str] = {}
    for column in top.columns:
        kind = trained.get(_plain(column.name)) or ("text" if _is_best_left_as_typed(column) else None)
        if kind and kind != "image" and _plain(column.name) not in (_plain(name) for name, _ in options.kinds):
            kinds[column.name] = kind
    new = source.edit(options=options.edit(kinds=[*options.kinds, *kinds.items()])).load(progress)
    for column in top.columns:
        if kinds.get(column.name) in ("number", "date") and not column.missing.all():
            _require_some_value(new, column)
    # So that a model with one text can still tell which column is meant, when none has its name.
    aside = [new.column(c.name) for c in top.columns if kinds.get(c.name) == "text" and c.kind != "text"]
    return new.with_columns(*(replace(column, is_identifier=True) for column in aside))


def _plain(name: str) -> str:
    return name.strip().casefold()


def _is_best_left_as_typed(column: Column) -> bool:
    """Whole numbers may be codes, with leading zeros or with more digits than a number keeps."""
    if column.kind != "number":
        return not column.is_identifier or column.kind != "text"
    present = column.values[~column.missing]
    return len(present) > 0 and not np.any((present < 0) | (present % 1 != 0))


def _require_some_value(new: Dataset, typed: Column) -> None:
    read = new.column(typed.name)
    if read.kind == "text":
        raise InputError(f"The dates in '{read.name}' could have the day or the month first: write them as 2024-12-31.")
    if read.missing.all():
        example = typed.text_of(typed.values[~typed.missing][0])
        raise InputError(f"The model needs {read.kind}s in '{read.name}', but that column holds '{example:.40}'.")
