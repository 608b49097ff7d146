"""Points painted, moved, relabeled or erased by hand. The data they are laid over is never changed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from mlexplorer.core.arrays import Values
from mlexplorer.core.errors import InputError
from mlexplorer.core.settings import Settings
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.preparation import computed_from, recomputed
from mlexplorer.data.split import Part


class PointEdit(Settings):
    row: Annotated[int, Field(ge=0)]
    """The row after the last makes a new point. Rows keep their numbers, erased ones too."""
    cells: tuple[tuple[str, float | str], ...] = ()
    """(column, a number or the name of a level)"""
    part: Part | None = None
    """UNUSED erases the point. A new point trains unless told otherwise."""


def apply_edits(table: Dataset, parts: Values, edits: Sequence[PointEdit]) -> tuple[Dataset, Values]:
    """The edited table and the part of each of its rows. No other row changes its part."""
    if not edits:
        return table, parts
    added = len({edit.row for edit in edits if edit.row >= table.rows})
    if max(edit.row for edit in edits) >= table.rows + added:
        raise InputError("An edit names a row that the data does not have.")
    parts = np.append(parts, np.full(added, Part.TRAIN, dtype=parts.dtype))
    is_old = np.arange(len(parts)) < table.rows
    values = {column.name: column.spread_over(is_old).values.copy() for column in table.columns}
    for edit in edits:
        if edit.part is not None:
            parts[edit.row] = edit.part
        for name, cell in edit.cells:
            column = table.column(name)
            values[column.name][edit.row] = _stored(column, cell)
    edited = replace(table, columns=tuple(replace(c, values=values[c.name]) for c in table.columns))
    for column in edited.computed:
        follows = np.zeros(len(parts), bool)  # unless it was itself the last to be put by hand
        for edit in edits:
            if names := {name for name, _ in edit.cells}:
                follows[edit.row] = column.name not in names and (
                    follows[edit.row] or column.name in computed_from(table, names)
                )
        fresh = np.where(follows, recomputed(edited, column).values, column.values)
        edited = edited.with_columns(replace(column, values=fresh))
    return edited, parts


def _stored(column: Column, cell: float | str) -> float:
    """A column of codes can be numbers for one model and classes for the next; its edits hold for both."""
    try:
        if column.kind != "category":
            return float(cell)
        return column.levels.index(cell if isinstance(cell, str) else f"{cell:.15g}")
    except ValueError:
        raise InputError(f"An edited point has {column.name} = {cell}, which is not one of its values.") from None
