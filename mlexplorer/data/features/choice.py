"""The user's choice of target and features, before anything is fitted."""

from typing import Annotated, Literal, Self

from pydantic import model_validator

from mlexplorer.core import limits
from mlexplorer.core.errors import InputError
from mlexplorer.core.settings import Control, Settings
from mlexplorer.data.dataset import Column, Dataset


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
    columns: tuple[str, ...] | None = None
    """None takes every usable column but the target."""
    categorical: tuple[str, ...] = ()
    """Number columns whose values are only codes."""
    terms: tuple[Term, ...] = ()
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
    missing: Annotated[
        Literal["impute", "drop"],
        Control(
            "Missing",
            "Fill a gap with the training rows' mean or commonest level, or leave out the row.",
            choices={"impute": "Fill in", "drop": "Drop the row"},
        ),
    ] = "impute"

    @property
    def inputs(self) -> tuple[str, ...]:
        """Every column that some feature is made from."""
        return tuple(dict.fromkeys([*(self.columns or ()), *(name for term in self.terms for name in term.columns)]))

    def spelled_out(self, dataset: Dataset) -> Self:
        """The same choice with defaults filled in, and every name as the dataset spells it."""

        def spelled(names: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(dataset.column(name).name for name in names)

        wanted = self.target if self.target is not None else dataset.target
        target = None if wanted is None else dataset.column(wanted).name
        columns = self.columns
        if columns is None:
            columns = dataset.features if target == dataset.target else None
        if columns is None:
            columns = tuple(c.name for c in dataset.columns if c.name != target and usable_as_feature(c))
        choice = self.edit(
            target=target,
            columns=tuple(dict.fromkeys(spelled(columns))),
            categorical=spelled(self.categorical),
            terms=tuple(term.edit(columns=spelled(term.columns)) for term in self.terms),
        )
        if target in choice.inputs:
            raise InputError(f"'{target}' is the target, so it cannot also be a feature.")
        return choice


def usable_as_feature(column: Column) -> bool:
    """Whether a column is a feature when none are named."""
    if column.is_identifier or column.kind in ("date", "text") or (column.missing.size and column.missing.all()):
        return False
    return len(column.levels) <= limits.CATEGORY_LEVELS
