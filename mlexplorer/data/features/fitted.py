"""Features fitted to the training rows. Nothing here ever sees another row before `transform`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.errors import InputError
from mlexplorer.core.task import FeatureSpace
from mlexplorer.core.wording import counted, listed
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.features.choice import FeatureChoice
from mlexplorer.data.features.encoders import Encoder, Inputs, Numbers, OneHot

_LARGEST_VALUE = 1e100


@dataclass(frozen=True, eq=False)
class Features:
    inputs: tuple[str, ...]
    """The raw columns that it reads."""
    typical: Mapping[str, float]
    """Each input's mean or commonest level: what fills a gap, and where a slice holds the other inputs."""
    encoders: tuple[Encoder, ...]
    kept: Indices
    space: FeatureSpace
    notes: tuple[str, ...]

    @classmethod
    def fit(cls, training: Dataset, choice: FeatureChoice, every_level: bool = False) -> Self:
        notes = []
        if constant := [name for name in choice.inputs if training.rows and training.column(name).distinct < 2]:
            notes.append(f"Left out, for not varying among the training rows: {listed(constant)}.")
            choice = choice.edit(
                columns=tuple(name for name in choice.columns or () if name not in constant),
                terms=tuple(term for term in choice.terms if not set(term.columns) & set(constant)),
            )
        columns = [training.column(name) for name in choice.inputs]
        typical = {column.name: _typical(column) for column in columns}
        if gaps := {column.name: int(column.missing.sum()) for column in columns if column.missing.any()}:
            notes.append(
                f"Filled {counted(sum(gaps.values()), 'gap')} in {listed(list(gaps))} "
                "with the training rows' mean or commonest level."
            )

        numbers = Numbers.fit(training, choice, typical)
        categories = [OneHot.fit(c, int(typical[c.name]), every_level) for c in columns if c.kind == "category"]
        encoders = tuple(encoder for encoder in (numbers, *categories) if encoder.names)
        names = [name for encoder in encoders for name in encoder.names]
        limits.refuse_above(
            len(names) * training.rows, limits.FEATURE_CELLS, "feature values", "Use fewer features or rows."
        )
        raw = _encode(encoders, {column.name: column.values for column in columns}, training.rows)
        if too_large := [names[j] for j in np.flatnonzero(~(np.abs(raw) < _LARGEST_VALUE).all(axis=0))]:
            raise InputError(f"The values of {listed(too_large, most=3)} are too large to compute with.")
        kept = np.flatnonzero(np.ptp(raw, axis=0) > 0) if training.rows else np.arange(len(names))
        if flat := [name for j, name in enumerate(names) if j not in kept]:
            notes.append(f"Left out, for not varying among the training rows: {listed(flat)}.")
        space = FeatureSpace(tuple(names[j] for j in kept), *_scaling(raw[:, kept], choice.scale))
        return cls(choice.inputs, typical, encoders, kept, space, tuple(notes))

    def transform(self, inputs: Inputs, rows: int) -> Matrix:
        raw = _encode(self.encoders, inputs, rows)
        if len(self.kept) < raw.shape[1]:
            raw = raw[:, self.kept]
        return (raw - self.space.offset) / self.space.scale

    def of_table(self, table: Dataset) -> Matrix:
        return self.transform({name: table.column(name).values for name in self.inputs}, table.rows)

    def at(self, inputs: Inputs) -> Matrix:
        """Features of points that give only some inputs; the others are held at their typical values."""
        rows = len(next(iter(inputs.values()))) if inputs else 1
        held = {name: np.full(rows, value) for name, value in self.typical.items() if name not in inputs}
        return self.transform({**held, **inputs}, rows)

    def position_of(self, column: str) -> int | None:
        """Which feature is this column itself, if one is."""
        return self.space.names.index(column) if column in self.space.names else None


def _typical(column: Column) -> float:
    present = column.values[~column.missing]
    if not column.is_numeric and column.kind != "category":
        raise InputError(f"'{column.name}' holds {column.kind}, which cannot be a feature.")
    if not len(present):
        return 0.0
    return float(present.mean() if column.is_numeric else np.bincount(present).argmax())


def _encode(encoders: tuple[Encoder, ...], inputs: Inputs, rows: int) -> Array:
    return np.hstack([encoder.encode(inputs) for encoder in encoders]) if encoders else np.zeros((rows, 0))


def _scaling(raw: Array, method: str) -> tuple[Array, Array]:
    """(offset, scale)"""
    if method == "none" or not len(raw):
        return np.zeros(raw.shape[1]), np.ones(raw.shape[1])
    if method == "minmax":
        return raw.min(axis=0), np.ptp(raw, axis=0)
    return raw.mean(axis=0), raw.std(axis=0)
