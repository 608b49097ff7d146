"""Real tables, kept under resources/datasets with their credits."""

import csv

from mlexplorer.core.resources import RESOURCES
from mlexplorer.data.builtin import Entry, Recipe
from mlexplorer.data.dataset import Column, Dataset


def _column(header: str, cells: tuple[str, ...]) -> Column:
    name, _, unit = header.removesuffix(")").partition(" (")
    try:
        return Column.of_numbers(name, [float(cell or "nan") for cell in cells], unit)
    except ValueError:
        return Column.of_labels(name, cells)


def _table(name: str, title: str, teaches: str, target: str) -> Entry:
    def load(recipe: Recipe | None) -> Dataset:
        with (RESOURCES / "datasets" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
            header, *rows = csv.reader(file)
        return Dataset(title, tuple(map(_column, header, zip(*rows, strict=True))), target=target)

    return Entry(name, title, teaches, load)


ENTRIES = (
    _table("iris", "Iris flowers", "Three species from four measurements.", "species"),
    _table("penguins", "Palmer penguins", "Numbers, categories and a few gaps.", "species"),
)
