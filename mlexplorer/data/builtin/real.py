"""Real data, kept under resources/datasets with its credits."""

import csv
from dataclasses import replace

import numpy as np

from mlexplorer.core.resources import RESOURCES
from mlexplorer.data.builtin import Entry, Recipe
from mlexplorer.data.dataset import Column, Dataset

_FOLDER = RESOURCES / "datasets"
_PICTURES_AND_TEXT = "Images and text"


def _column(header: str, cells: tuple[str, ...]) -> Column:
    name, _, unit = header.removesuffix(")").partition(" (")
    if name in ("text", "name"):
        return Column(name, "text", np.array(cells, dtype=object), is_identifier=name == "name")
    try:
        return Column.of_numbers(name, [float(cell or "nan") for cell in cells], unit)
    except ValueError:
        return Column.of_labels(name, cells)


def _table(name: str, title: str, teaches: str, target: str | None) -> Entry:
    def load(recipe: Recipe | None) -> Dataset:
        with (_FOLDER / f"{name}.csv").open(encoding="utf-8", newline="") as file:
            header, *rows = csv.reader(file)
        return Dataset(title, tuple(map(_column, header, zip(*rows, strict=True))), target=target)

    return Entry(name, title, teaches, load)


def _pictures(name: str, title: str, teaches: str, target: str) -> Entry:
    def load(recipe: Recipe | None) -> Dataset:
        with np.load(_FOLDER / f"{name}.npz") as file:
            columns = Column("image", "image", file["pictures"]), Column.of_labels(target, file["labels"].tolist())
        return Dataset(title, columns, target=target)

    return Entry(name, title, teaches, load, section=_PICTURES_AND_TEXT)


ENTRIES = (
    _table("iris", "Iris flowers", "Three species from four measurements.", "species"),
    _table("wine", "Wine", "Thirteen measurements on very different scales: see why scaling matters.", "cultivar"),
    _table("breast-cancer", "Breast cancer", "Two classes, where one kind of mistake costs far more.", "diagnosis"),
    _table("diabetes", "Diabetes", "Correlated features and a noisy target: try ridge and lasso.", "progression"),
    _table("penguins", "Palmer penguins", "Numbers, categories and a few gaps.", "species"),
    _table("auto-mpg", "Auto MPG", "Mileage falls with horsepower along a curve: raise the degree.", "mpg"),
    _table("bikes", "Bike hires", "Hourly counts, for which a straight line predicts less than zero.", "hires"),
    _table("galton", "Galton's heights", "The data that gave regression to the mean its name.", "height"),
    _table("faithful", "Old Faithful", "Two kinds of eruption and no labels: let clustering find them.", None),
    _table("ames", "Ames house prices", "A skewed target, many categories and a few outliers.", "price"),
    _pictures("digits", "Handwritten digits", "8×8 pixels: each digit's weights form a picture.", "digit"),
    _pictures("mnist", "MNIST digits", "28×28 pixels: shift one or draw your own, and see which model copes.", "digit"),
    _pictures(
        "fashion", "Fashion-MNIST", "Shirts pass for T-shirts and pullovers: read the confusion matrix.", "garment"
    ),
    _pictures("tiles", "Photo tiles", "A color histogram tells the photos apart better than pixels do.", "photo"),
    replace(
        _table(
            "reviews", "Product reviews", "Word counts carry sentiment, but lose what 'not' applies to.", "sentiment"
        ),
        section=_PICTURES_AND_TEXT,
    ),
)
