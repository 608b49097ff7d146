"""Columns that name or number the rows. A model could only learn them by heart."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from mlexplorer.core.wording import listed
from mlexplorer.data.dataset import Column

_ID = re.compile(r"(?i:(.*[ _.-])?(id|uuid)|id[ _.-].*|row[ _.]?(names?|num(ber)?|no|id)|unnamed: \d+)|.*[a-z](Id|ID)")
_COUNTER = re.compile(r"(?i)#|index|idx|row|obs|case|subject|serial|(.*[ _.])?(no|nr|number)\.?")
_AXIS = re.compile(r"(?i)[a-z]\d*|.*(time|day|week|month|quarter|year|hour|minute|second|period|step|age|dose|size).*")


def is_identifier_name(name: str) -> bool:
    return bool(_ID.fullmatch(name) or _COUNTER.fullmatch(name))


def numbers_rows(column: Column) -> bool:
    """Whether it could be row numbers, also after rows were filtered or shuffled. Years could not."""
    values = column.values
    if column.kind != "number" or not len(values) or not _is_whole(column) or values.min() < 0:
        return False
    are_years = values.min() >= 1500 and values.max() <= 2200
    return not are_years and (bool((np.diff(values) > 0).all()) or column.distinct == len(values))


def mark_identifiers(columns: Sequence[Column], settled: Collection[str]) -> tuple[list[Column], list[str]]:
    """The columns with identifiers marked, but for the `settled` ones, and a note that names them."""
    found = {c.name for position, c in enumerate(columns) if c.name not in settled and _identifies(c, position)}
    usable = [c for c in columns if c.name not in found and c.kind in ("number", "category") and not c.is_identifier]
    if len(usable) < 2:  # with only a target left, a count is the feature
        found -= {column.name for column in columns if column.kind == "number"}
    marked = [replace(column, is_identifier=True) if column.name in found else column for column in columns]
    names = [f"'{column.name}'" for column in columns if column.name in found]
    verb = "seems to name or number the rows, so it is not a feature"
    if len(names) > 1:
        verb = "seem to name or number the rows, so they are not features"
    return marked, [f"{listed(names)} {verb} unless chosen."] if names else []


def _identifies(column: Column, position: int) -> bool:
    rows = len(column.values)
    if column.kind == "category":
        present, levels = rows - column.gaps, len(column.levels)
        is_unique = levels == present and (present >= 5 or is_identifier_name(column.name))
        return present > 1 and (is_unique or levels > max(50, present / 2))
    if column.kind != "number" or rows < 2:
        return False
    if _ID.fullmatch(column.name):
        return not np.any(column.values[~column.missing] % 1) and column.distinct > min(rows / 2, 20)
    if _COUNTER.fullmatch(column.name):
        return _counts_up(column) or (position == 0 and numbers_rows(column))
    return rows >= 10 and _counts_up(column) and numbers_rows(column) and not _AXIS.fullmatch(column.name)


def _is_whole(column: Column) -> bool:
    return bool((column.values == np.floor(column.values)).all())


def _counts_up(column: Column) -> bool:
    return column.values[0] % 1 == 0 and all((np.diff(column.values[:end]) == 1).all() for end in (10, None))
