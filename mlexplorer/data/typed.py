"""A worked example's table as cells of text, which can be changed one at a time and read again."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.core.wording import with_decimal_point
from mlexplorer.data.dataset import Column, Dataset

HANDFUL, MOST_ROWS, MOST_COLUMNS = 10, 100, 20
_LARGEST = 1e15


def as_worked_if_tiny(dataset: Dataset) -> Dataset:
    """Of a handful of rows, none can be spared for validation, and whoever brings them means to check the numbers."""
    is_plain = all(column.kind in ("number", "category") for column in dataset.columns)
    if not (is_plain and 1 < dataset.rows <= HANDFUL and len(dataset.columns) <= MOST_COLUMNS):
        return dataset
    note = "With so few rows, this is taken as a worked example: all of them train, unscaled."
    return replace(dataset, is_worked=True, notes=(*dataset.notes, note))


def number_in(text: str) -> float | None:
    """None for a word, and NaN for an empty cell."""
    plain = with_decimal_point(text.strip())
    try:
        value = float(plain)
    except ValueError:
        return None if plain else np.nan
    if not abs(value) < _LARGEST:
        raise InputError(f"'{text}' is not a number that can be used.")
    return value


@dataclass(frozen=True)
class TypedTable:
    cells: dict[str, list[str]]
    """By column."""

    @classmethod
    def of(cls, table: Dataset) -> Self:
        return cls({column.name: [column.text_of(value) for value in column.values] for column in table.columns})

    def with_cell(self, name: str, row: int, text: str) -> Self:
        return type(self)(self.cells | {name: [*self.cells[name][:row], text.strip(), *self.cells[name][row + 1 :]]})

    def with_row(self) -> Self:
        """A copy of the last, to be typed over."""
        if len(next(iter(self.cells.values()))) >= MOST_ROWS:
            raise InputError(f"A typed table has up to {MOST_ROWS} rows. Open a longer one from a file.")
        return type(self)({name: [*cells, cells[-1]] for name, cells in self.cells.items()})

    def without_row(self, row: int) -> Self:
        return type(self)({name: cells[:row] + cells[row + 1 :] for name, cells in self.cells.items()})

    def with_column(self, name: str) -> Self:
        if len(self.cells) >= MOST_COLUMNS:
            raise InputError(f"A typed table has up to {MOST_COLUMNS} columns. Open a wider one from a file.")
        return type(self)(self.cells | {name: ["0"] * len(next(iter(self.cells.values())))})

    def without_column(self, name: str) -> Self:
        return type(self)({other: cells for other, cells in self.cells.items() if other != name})

    def renamed(self, old: str, new: str) -> Self:
        if not new or new.casefold() in (name.casefold() for name in self.cells if name != old):
            raise InputError(f"There is already a column named '{new}'." if new else "A column needs a name.")
        return type(self)({new if name == old else name: cells for name, cells in self.cells.items()})

    def dataset(self, title: str, target: str | None) -> Dataset:
        """A column with a word in it is a category."""
        columns = []
        for name, cells in self.cells.items():
            numbers = [number for cell in cells if (number := number_in(cell)) is not None]
            columns.append(
                Column.of_numbers(name, numbers) if len(numbers) == len(cells) else Column.of_labels(name, cells)
            )
        return Dataset(title, tuple(columns), target=target, is_worked=True)
