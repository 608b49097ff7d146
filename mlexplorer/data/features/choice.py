"""The user's choice of target and features, before anything is fitted."""

from collections.abc import Collection
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from mlexplorer.core import limits
from mlexplorer.core.arrays import Mask
from mlexplorer.core.errors import InputError
from mlexplorer.core.settings import Control, Settings
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.giveaways import recodings_of
from mlexplorer.data.pictures import LARGEST_SIDE
from mlexplorer.data.preparation import MOST_COMPUTED, Computed, computed_from, rows_where, sources_of, with_computed


class Term(Settings):
    """A feature derived from number columns: their product (a square, if one is named twice), or a sine."""

    kind: Literal["product", "sine"] = "product"
    columns: tuple[str, ...]

    @model_validator(mode="after")
    def _has_columns(self) -> Self:
        if not self.columns or (self.kind == "sine" and len(self.columns) > 1):
            raise ValueError("A product needs columns, and a sine exactly one.")
        return self

    @property
    def name(self) -> str:
        if self.kind == "sine":
            return f"sin({self.columns[0]})"
        powers = {column: self.columns.count(column) for column in self.columns}
        return "*".join(column if power == 1 else f"{column}^{power}" for column, power in powers.items())


class FeatureChoice(Settings):
    target: str | None = None
    """None takes the dataset's own."""
    target_kind: Literal["classes", "numbers"] | None = None
    """How to read a target of numbers. None leaves it to the column."""
    columns: tuple[str, ...] | None = None
    """None takes every usable column but the target."""
    categorical: tuple[str, ...] = ()
    """Number columns whose values are only codes."""
    terms: tuple[Term, ...] = ()
    computed: Annotated[tuple[Computed, ...], Field(max_length=MOST_COMPUTED)] = ()
    where: str | None = None
    """A formula that the rows in use must meet."""
    left_out: tuple[Annotated[int, Field(ge=0)], ...] = ()
    target_scale: Annotated[
        Literal["plain", "log"],
        Control(
            "Target",
            "The model may learn the target's logarithm. Its predictions are then taken back, and scored, in the "
            "original units.",
            choices={"plain": "As it is", "log": "Its logarithm"},
            when=lambda choice: choice.target_scale == "log",
        ),
    ] = "plain"
    degree: Annotated[
        int,
        Control("Degree", "Adds every power and product of the number columns up to this degree.", 1, 20, span=(1, 15)),
    ] = 1
    scale: Annotated[
        Literal["standard", "minmax", "none"],
        Control(
            "Scaling",
            "Puts the features on a common scale, measured on the training rows, so that one rate suits them all.",
            choices={"standard": "Standardize", "minmax": "From 0 to 1", "none": "None"},
        ),
    ] = "standard"
    levels: Annotated[
        Literal["plain", "scaled"] | None,
        Control(
            "Categories",
            "Scaled, a rare level swamps every distance. Automatic scales them only for a weighted sum, where it "
            "speeds up descent.",
            choices={"plain": "0 or 1", "scaled": "Scaled too"},
            when=lambda choice: choice.levels is not None,
        ),
    ] = None
    missing: Annotated[
        Literal["impute", "commonest", "drop"],
        Control(
            "Missing",
            "A gap among numbers gets the training rows' mean. In a category it is a level of its own, or else gets "
            "the commonest level. Or leave out the row.",
            choices={"impute": "Fill in", "commonest": "Fill in levels too", "drop": "Drop the row"},
        ),
    ] = "impute"
    image_features: Annotated[
        Literal["pixels", "histogram", "gradients", "learned", "pretrained"],
        Control(
            "Picture as",
            "Every pixel; the share of each color; histograms of its edges' directions; or the last layer of a "
            "convolutional network that learns from the training rows, or that has learned from a million photos.",
            choices={
                "pixels": "Pixels",
                "histogram": "Histogram",
                "gradients": "Gradients (HOG)",
                "learned": "Learned",
                "pretrained": "Pretrained",
            },
        ),
    ] = "pixels"
    image_size: Annotated[
        int | None,
        Control(
            "Picture size",
            "Pixels along the longer side. Automatic is the pictures' own size, up to 32.",
            low=1,
            high=LARGEST_SIDE,
            span=(2, 64),
            when=lambda choice: choice.image_features in ("pixels", "gradients", "learned"),
        ),
    ] = None
    image_color: Annotated[
        Literal["color", "gray", "red", "green", "blue"],
        Control(
            "Color",
            "Red, green and blue; brightness alone; or one of the three.",
            choices={"color": "Color", "gray": "Gray", "red": "Red only", "green": "Green only", "blue": "Blue only"},
        ),
    ] = "color"
    bins: Annotated[
        int | None,
        Control(
            "Bins",
            "Steps for each of red, green and blue, so 4 makes 64 colors. Automatic is 4, or 16 for one channel.",
            low=2,
            high=16,
            when=lambda choice: choice.image_features == "histogram",
        ),
    ] = None
    vocabulary: Annotated[
        int,
        Control(
            "Vocabulary",
            "How many words are counted: those most frequent in the training rows.",
            low=1,
            high=200_000,
            span=(10, 40_000),
            log=True,
        ),
    ] = 2_000
    weighting: Annotated[
        Literal["counts", "tfidf"],
        Control(
            "Words as",
            "Plain counts, or TF-IDF, which plays down common words and gives every text the same length.",
            choices={"counts": "Counts", "tfidf": "TF-IDF"},
        ),
    ] = "counts"
    text_as: Annotated[
        Literal["items", "running"] | None,
        Control(
            "Text as",
            "For a language model: each line or cell by itself, or all of them as one text. Short ones are items.",
            choices={"items": "A list of items", "running": "Running text"},
        ),
    ] = None

    @property
    def inputs(self) -> tuple[str, ...]:
        """Every column that some feature is made from."""
        return tuple(dict.fromkeys([*(self.columns or ()), *(name for term in self.terms for name in term.columns)]))

    @property
    def is_filtered(self) -> bool:
        return bool(self.where or self.left_out)

    @property
    def is_prepared(self) -> bool:
        return bool(self.computed or self.is_filtered or self.target_scale == "log")

    def extended(self, dataset: Dataset) -> Dataset:
        """With the computed columns. The target's logarithm is one of them."""
        target = self.target or dataset.target
        if self.target_scale == "plain" or target is None:
            return with_computed(dataset, self.computed)
        column = with_computed(dataset, self.computed).column(target)
        if column.kind != "number":
            raise InputError(f"'{column.name}' does not hold numbers, so it has no logarithm.")
        return with_computed(dataset, tuple(dict.fromkeys([*self.computed, Computed.logarithm(column.name)])))

    def kept_rows(self, dataset: Dataset) -> Mask:
        table = self.extended(dataset)
        kept = rows_where(table, self.where) if self.where else np.ones(table.rows, bool)
        kept[[row for row in self.left_out if row < table.rows]] = False
        return kept

    def spelled_out(self, dataset: Dataset) -> Self:
        """The same choice with defaults filled in, and every name as the dataset spells it."""
        dataset = self.extended(dataset)

        def spelled(names: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(dataset.column(name).name for name in names)

        wanted = self.target if self.target is not None else dataset.target
        target = None if wanted is None else dataset.column(wanted).name
        columns = self.columns
        if columns is None:
            is_stated = target == dataset.target and dataset.features is not None
            added = [column.name for column in dataset.computed if column.name not in akin_to(dataset, target)]
            columns = (*(dataset.features or ()), *added) if is_stated else None
        if columns is None:
            columns = dataset.remember(("usual columns", target), lambda: _usual_columns(dataset, target))
        choice = self.edit(
            target=target,
            columns=tuple(dict.fromkeys(spelled(columns))),
            categorical=spelled(self.categorical),
            terms=tuple(term.edit(columns=spelled(term.columns)) for term in self.terms),
        )
        if target in choice.inputs:
            raise InputError(f"'{target}' is the target, so it cannot also be a feature.")
        if target and (leaks := computed_from(dataset, [target]).intersection(choice.inputs)):
            raise InputError(f"'{min(leaks)}' is computed from the target, '{target}', so it cannot be a feature.")
        return choice

    def offered(self, dataset: Dataset, fixed: Collection[str] = ()) -> dict[str, Control]:
        """The controls that make a difference to the chosen columns, but for those that the learner has `fixed`."""
        choice, dataset = self.spelled_out(dataset), self.extended(dataset)
        inputs = [dataset.column(name) for name in choice.inputs]
        kinds = {column.kind for column in inputs if column.name not in choice.categorical}
        plain = set(choice.columns or ()) - set(choice.categorical)
        applies = {
            "degree": any(column.is_numeric and column.name in plain for column in inputs),
            "scale": any(column.kind != "text" or column.name in choice.categorical for column in inputs),
            "levels": any(column.kind == "category" or column.name in choice.categorical for column in inputs),
            "missing": any(column.gaps for column in inputs),
            "image_color": any(column.kind == "image" and column.values.shape[-1] > 1 for column in inputs),
            **dict.fromkeys(("image_features", "image_size", "bins"), "image" in kinds),
            **dict.fromkeys(("vocabulary", "weighting"), "text" in kinds),
            "text_as": False,
            "target_scale": True,
        }
        return {key: control for key, control in self.applicable().items() if applies[key] and key not in fixed}


def _usual_columns(dataset: Dataset, target: str | None) -> tuple[str, ...]:
    """Text would swamp other columns with its words, so it is used only where there is nothing else. So are dates."""
    akin = akin_to(dataset, target)
    others = [column for column in dataset.columns if column.name not in akin]
    usable = [column for column in others if usable_as_feature(column)]
    for kind in "text", "date":
        if not any(column.has_more_than(1) for column in usable):
            usable += [c for c in others if c.kind == kind and not c.is_identifier and not c.missing.all()]
    copies = recodings_of(dataset, target)
    rest = [column for column in usable if column.name not in copies]
    return tuple(column.name for column in (rest if any(column.has_more_than(1) for column in rest) else usable))


def akin_to(dataset: Dataset, target: str | None) -> set[str]:
    """The target, what it is computed from, and all else that is computed from those."""
    sources = sources_of(dataset, [target] if target else [])
    return {*sources, *computed_from(dataset, sources)}


def usable_as_feature(column: Column) -> bool:
    """Whether a column is a feature when none are named."""
    if column.is_identifier or column.kind in ("date", "text") or 0 < column.gaps == len(column.values):
        return False
    return len(column.levels) <= limits.CATEGORY_LEVELS


def usual_scale(dataset: Dataset) -> str:
    return "none" if dataset.is_worked else "standard"
