"""Each encoder turns some raw columns into a block of features."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb
from typing import Self, TypeAlias

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Array, Indices, Matrix, Values
from mlexplorer.core.errors import InputError
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.features.choice import FeatureChoice, Term

Inputs: TypeAlias = Mapping[str, Values]
"""Raw values by column name, as `Column.values` holds them."""


class Encoder(ABC):
    @property
    @abstractmethod
    def names(self) -> tuple[str, ...]: ...

    @abstractmethod
    def encode(self, inputs: Inputs) -> Matrix: ...


@dataclass(frozen=True)
class Numbers(Encoder):
    """Number columns, and the terms derived from them after their gaps are filled."""

    terms: tuple[Term, ...]
    fill: Mapping[str, float]

    @classmethod
    def fit(cls, training: Dataset, choice: FeatureChoice, typical: Mapping[str, float]) -> Self:
        for name in (name for term in choice.terms for name in term.columns):
            if not training.column(name).is_numeric:
                raise InputError(f"Squares, products and sines need numbers, and '{name}' does not hold numbers.")
        plain = [name for name in choice.columns or () if training.column(name).is_numeric]
        if choice.degree > 1:
            count = comb(len(plain) + choice.degree, choice.degree) - 1
            limits.refuse_above(
                count, limits.DERIVED_TERMS, "polynomial terms", "Lower the degree or use fewer columns."
            )
        products = [
            Term(columns=columns)
            for degree in range(1, choice.degree + 1)
            for columns in combinations_with_replacement(plain, degree)
        ]
        unique: dict[tuple[str, ...], Term] = {}
        for term in (*products, *choice.terms):
            unique.setdefault((term.kind, *sorted(term.columns)), term)
        return cls(tuple(unique.values()), {name: typical[name] for term in unique.values() for name in term.columns})

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(term.name for term in self.terms)

    def encode(self, inputs: Inputs) -> Array:
        filled = {name: _filled(inputs[name], fill) for name, fill in self.fill.items()}
        block = np.empty((len(self.terms), len(next(iter(filled.values())))))
        with np.errstate(over="ignore", invalid="ignore"):
            for feature, term in zip(block, self.terms, strict=True):
                first = filled[term.columns[0]]
                feature[:] = np.sin(first) if term.kind == "sine" else first
                for name in term.columns[1:]:
                    feature *= filled[name]
        return block.T


def _filled(values: Values, fill: float) -> Values:
    gaps = np.isnan(values)
    return np.where(gaps, fill, values) if gaps.any() else values


@dataclass(frozen=True)
class OneHot(Encoder):
    """One 0-or-1 feature for each level seen in training, except the first: the reference."""

    column: Column
    seen: Indices
    encoded: Indices
    commonest: int

    @classmethod
    def fit(cls, column: Column, commonest: int, every_level: bool) -> Self:
        seen = np.unique(column.values[~column.missing])
        limits.refuse_above(len(seen), limits.CATEGORY_LEVELS, f"categories of '{column.name}'", "Leave it out.")
        return cls(column, seen, seen if every_level else seen[1:], commonest)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(f"{self.column.name}={self.column.levels[code]}" for code in self.encoded)

    @property
    def levels(self) -> tuple[str, ...]:
        return tuple(self.column.levels[code] for code in self.seen)

    def encode(self, inputs: Inputs) -> Array:
        """A level that training never saw counts as the commonest."""
        codes = inputs[self.column.name]
        known = np.where(np.isin(codes, self.seen), codes, self.commonest)
        return np.asarray(known[:, None] == self.encoded, dtype=float)
