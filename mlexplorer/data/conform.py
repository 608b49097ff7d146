"""New rows, made to look like the columns that a model was trained on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.core.wording import counted, listed
from mlexplorer.data.dataset import Column, Dataset


def conform(new: Dataset, trained: Dataset, names: Sequence[str]) -> Dataset:
    """The named columns of `new`, matched by name. Its notes say which values the model has never seen."""
    columns, notes = [], []
    for name in names:
        like, found = trained.column(name), new.column(name)
        column = replace(_like(found, like), name=like.name)
        if unseen := sorted({found.text_of(value) for value in found.values[column.missing & ~found.missing]}):
            rows = counted(int((column.missing & ~found.missing).sum()), "row")
            notes.append(
                f"In {rows}, '{name}' has a value not seen in training ({listed(unseen)}); it counts as missing."
            )
        columns.append(column)
    return Dataset(new.title, tuple(columns), tuple(notes))


def _like(found: Column, like: Column) -> Column:
    if like.kind == "category":
        category = found.as_category()
        spelling = {level.casefold(): level for level in like.levels}
        levels = tuple(
            level if level in like.levels else spelling.get(level.casefold(), level) for level in category.levels
        )
        return replace(category, levels=levels).recoded(like.levels)
    if like.kind == "text" and found.kind != "image":
        return Column(like.name, "text", np.array([found.text_of(value) for value in found.values], dtype=object))
    if like.is_numeric and found.missing.all():
        return replace(like, values=np.full(len(found.values), np.nan))
    if found.kind != like.kind:
        raise InputError(f"The model needs {like.kind} values in '{like.name}', but that column holds {found.kind}.")
    return found
