"""New rows, made to look like the columns that a model was trained on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.core.wording import listed
from mlexplorer.data.dataset import GAP_LEVEL, Column, Dataset, Kind
from mlexplorer.data.pictures import reshaped
from mlexplorer.data.spelling import folded
from mlexplorer.data.units import is_same_scale


def conform(new: Dataset, trained: Dataset, names: Sequence[str]) -> Dataset:
    """The named columns of `new`, matched by name. Levels that `trained` lacks come after its own."""
    columns, notes = [], []
    kinds = [trained.column(name).kind for name in names]
    for name in names:
        like = trained.column(name)
        column = replace(_like(_counterpart(new, like, kinds), like), name=like.name)
        if like.missing_codes and (coded := np.isin(column.values, like.missing_codes)).any():
            codes = listed([column.text_of(code) for code in np.unique(column.values[coded])])
            notes.append(f"In '{name}', {codes} stands for a missing value, as it did in training.")
            column = replace(column, values=np.where(coded, np.nan, column.values))
        if like.kind == "number" and not column.missing.all():
            _check_unit(column, like)
        columns.append(column)
    return Dataset(new.title, tuple(columns), tuple(notes))


def _counterpart(new: Dataset, like: Column, kinds: list[Kind]) -> Column:
    """A folder's column is always named "image" or "text", so the only one of its kind need not match by name."""
    alike = [column for column in new.columns if column.kind == like.kind and not column.is_identifier]
    if like.kind == "image" and not alike:
        raise InputError(f"The model needs pictures, and '{new.title}' holds none.")
    named = like.name.strip().casefold() in (name.strip().casefold() for name in new.names)
    if like.kind in ("image", "text") and not named and len(alike) == kinds.count(like.kind) == 1:
        return alike[0]
    return new.column(like.name)


def _like(found: Column, like: Column) -> Column:
    if like.kind == "category":
        category = Column.of_labels(found.name, found.values) if found.kind == "text" else found.as_category()
        spelling = {folded(level): level for level in like.levels} | {level: level for level in like.levels}
        levels = tuple(spelling.get(level) or spelling.get(folded(level), level) for level in category.levels)
        category = replace(category, levels=levels).recoded(list(dict.fromkeys((*like.levels, *levels))))
        return category.with_gap_level() if GAP_LEVEL in like.levels else category
    if like.kind == "text" and found.kind != "image":
        return Column(like.name, "text", np.array([found.text_of(value) for value in found.values], dtype=object))
    if like.is_numeric and found.missing.all():
        return replace(like, values=np.full(len(found.values), np.nan))
    if found.kind != like.kind:
        raise InputError(f"The model needs {like.kind} values in '{like.name}', but that column holds {found.kind}.")
    if like.kind == "image":
        return replace(found, values=reshaped(found.values, like.values.shape[1:]))
    return found


def _check_unit(found: Column, like: Column) -> None:
    """Nothing is converted. Where the numbers may be in another unit than in training, they are refused."""
    old, new = like.unit.replace(" ", ""), found.unit.replace(" ", "")
    if old == new:
        return
    if old and new:
        raise InputError(f"'{like.name}' was in {old} in training, and is in {new} here: write it in {old}.")
    bare, marked = (np.abs(c.values[~c.missing]) for c in ((found, like) if old else (like, found)))
    is_doubtful = not is_same_scale(bare, marked, old or new)
    example = found.text_of(found.values[~found.missing][0])
    if is_doubtful and old:
        reading = f"{example}% or {float(example) * 100:.6g}%" if old == "%" else "in another unit"
        raise InputError(
            f"'{like.name}' was in {old} in training, and {example} here could be {reading}: "
            f"write each value with its {old}."
        )
    if is_doubtful:
        raise InputError(
            f"'{like.name}' is in {new} here, and had no unit in training, where it ran from {bare.min():.6g} to "
            f"{bare.max():.6g}: write it on that scale, without {new}."
        )
