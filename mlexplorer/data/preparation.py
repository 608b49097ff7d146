"""Computed columns and the filter. Each works on one row at a time, so nothing passes between the parts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Self

import numpy as np
from pydantic import model_validator

from mlexplorer.core.arrays import Mask
from mlexplorer.core.errors import InputError
from mlexplorer.core.settings import Settings
from mlexplorer.core.wording import counted
from mlexplorer.data import formulas
from mlexplorer.data.dataset import Column, Dataset

MOST_COMPUTED = 50


class Computed(Settings):
    name: str
    formula: str

    @model_validator(mode="after")
    def _has_a_name(self) -> Self:
        if not self.name.strip():
            raise ValueError("A computed column needs a name.")
        return self

    @classmethod
    def typed(cls, text: str) -> Self:
        name, equals, formula = text.partition("=")
        if not equals or formula.startswith("=") or name.endswith(("<", ">", "!")):
            raise InputError(f"Write a computed column as NAME=FORMULA, such as ratio=a/b, not '{text}'.")
        return cls.create(name=name.strip(), formula=formula.strip())

    @classmethod
    def logarithm(cls, name: str) -> Self:
        return cls(name=f"log({name})", formula=f"log({formulas.as_written(name)})")

    def column(self, table: Dataset) -> Column:
        if self.name.strip().casefold() in (name.strip().casefold() for name in table.names):
            raise InputError(f"There is already a column named '{self.name}'.")
        return Column(self.name, "number", formulas.evaluate(self.formula, table), formula=self.formula)


def with_computed(dataset: Dataset, wanted: Sequence[Computed]) -> Dataset:
    """With these computed columns and no others. Those that it has already are kept, with any hand edits."""
    own = dataset.computed
    same = 0
    while same < min(len(own), len(wanted)) and (own[same].name, own[same].formula) == (*dict(wanted[same]).values(),):
        same += 1

    def extended() -> Dataset:
        table = replace(dataset, columns=tuple(column for column in dataset.columns if column not in own[same:]))
        for each in wanted[same:]:
            table = replace(table, columns=(*table.columns, each.column(table)))
        object.__setattr__(table, "saved_splits", dataset.saved_splits)  # its rows are the same ones
        return table

    return dataset if same == len(own) == len(wanted) else dataset.remember(("computed", *wanted), extended)


def sources_of(table: Dataset, names: Iterable[str]) -> tuple[str, ...]:
    """These columns, each after all that it is computed from."""
    found: dict[str, None] = {}

    def add(column: Column) -> None:
        if column.name not in found:
            for source in _read_by(table, column) if column.formula else ():
                add(table.column(source))
            found[column.name] = None

    for name in names:
        add(table.column(name))
    return tuple(found)


def computed_from(table: Dataset, names: Iterable[str]) -> set[str]:
    sources, found = set(names), set[str]()
    for column in table.computed:
        if any(name in sources or name in found for name in _read_by(table, column)):
            found.add(column.name)
    return found


def recomputed(table: Dataset, column: Column) -> Column:
    """From the table as it now is, and in the form that the column has there."""
    fresh = replace(column, kind="number", values=formulas.evaluate(column.formula, _before(table, column)), levels=())
    return fresh.as_category().recoded(column.levels) if column.kind == "category" else fresh


def rows_where(table: Dataset, condition: str) -> Mask:
    """A row for which it cannot be told is left out."""
    if not formulas.is_condition(condition, table):
        raise InputError(f"A filter must be true or false for each row, such as age > 18, and '{condition}' is not.")
    return np.asarray(formulas.evaluate(condition, table) == 1)


def count_undefined(table: Dataset, column: Column, rows: Mask) -> int:
    """Rows that have all that the formula reads, and yet no value."""
    before = _before(table, column)
    if formulas.allows_gaps(column.formula, before):
        return 0
    gaps = [table.column(name).missing for name in _read_by(table, column)]
    return int(np.count_nonzero(rows & np.isnan(formulas.evaluate(column.formula, before)) & ~np.any(gaps, axis=0)))


def require_values(table: Dataset, names: Iterable[str], rows: Mask) -> None:
    """As a gap, the logarithm of 0 would be filled with the mean: the smallest value would become a usual one."""
    for column in map(table.column, sources_of(table, names) if table.computed else ()):
        if column.formula and column.gaps and (count := count_undefined(table, column, rows)):
            raise InputError(
                f"{column.formula} has no value in {counted(count, 'row')}, as when it takes the logarithm of 0 or "
                "divides by 0. Filter those rows out, or say what they get: log(1 + x), or if(b > 0, a / b, gap)."
            )


def _read_by(table: Dataset, column: Column) -> tuple[str, ...]:
    return table.remember(("read by", column.name), lambda: formulas.columns_in(column.formula, _before(table, column)))


def _before(table: Dataset, column: Column) -> Dataset:
    """A later column's name must not change how its formula is read."""
    return replace(table, columns=table.columns[: table.names.index(column.name)])
