"""Features fitted to the training rows. Nothing here ever sees another row before `transform`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Self, TypeVar

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Array, Indices, Mask, Matrix, Values
from mlexplorer.core.errors import InputError
from mlexplorer.core.task import Category, FeatureSpace
from mlexplorer.core.wording import counted, listed
from mlexplorer.data.dataset import GAP_LEVEL, Column, Dataset
from mlexplorer.data.features.choice import FeatureChoice
from mlexplorer.data.features.encoders import Encoder, Inputs, Numbers, OneHot
from mlexplorer.data.features.extracted import Known
from mlexplorer.data.features.images import PictureEncoder, Pixels
from mlexplorer.data.features.ladder import picture_encoder
from mlexplorer.data.features.words import Words
from mlexplorer.data.pictures import Shape, stacked
from mlexplorer.numerics.extractors import FilterStack

_LARGEST_VALUE = 1e100
_CELLS_AT_ONCE = 200_000
E = TypeVar("E", bound=Encoder)


@dataclass(frozen=True, eq=False)
class Features:
    inputs: tuple[str, ...]
    """The raw columns that it reads."""
    typical: Mapping[str, float]
    """The mean or commonest level of each number or category: what fills a gap, and where a slice holds it."""
    encoders: tuple[Encoder, ...]
    """Numbers and categories, then pictures, then words."""
    kept: Indices
    """Which of the encoders' outputs are features. Only numbers and categories ever lose any."""
    space: FeatureSpace
    notes: tuple[str, ...]

    @classmethod
    def fit(
        cls,
        training: Dataset,
        choice: FeatureChoice,
        every_level: bool = False,
        scales_levels: bool = False,
        held_out: int = 0,
        network_for: Callable[[str], FilterStack | Known | None] = lambda column: None,
    ) -> Self:
        """`held_out` is how many other rows will be encoded."""
        notes, may_drop = [], training.rows and not training.is_worked
        if constant := [name for name in choice.inputs if may_drop and _is_constant(training.column(name))]:
            notes.append(_left_out(constant))
            choice = choice.edit(
                columns=tuple(name for name in choice.columns or () if name not in constant),
                terms=tuple(term for term in choice.terms if not set(term.columns) & set(constant)),
            )
        columns = [training.column(name) for name in choice.inputs]
        cells = [column for column in columns if column.kind not in ("image", "text")]
        typical = {column.name: _typical(column) for column in cells}
        for kind, filling in (True, "mean"), (False, "commonest level"):
            if gaps := {column.name: column.gaps for column in cells if column.gaps and column.is_numeric == kind}:
                filled = counted(sum(gaps.values()), "gap")
                notes.append(f"Filled {filled} in {listed(list(gaps))} with the training rows' {filling}.")
        if leveled := [column.name for column in cells if GAP_LEVEL in column.levels]:
            notes.append(f"A gap in {listed(leveled)} is a level of its own, {GAP_LEVEL}.")

        numbers = Numbers.fit(training, choice, typical)
        categories = [OneHot.fit(c, int(typical[c.name]), every_level) for c in cells if c.kind == "category"]
        tabular = tuple(encoder for encoder in (numbers, *categories) if encoder.names)
        alone = len(columns) == 1
        pictures = [picture_encoder(c, choice, alone, network_for(c.name)) for c in columns if c.kind == "image"]
        width = sum(len(encoder.names) for encoder in (*tabular, *pictures))
        advice = "Held-out rows count too. Use fewer features or rows."
        limits.refuse_above(width * (training.rows + held_out), limits.FEATURE_CELLS, "feature values", advice)
        texts = [Words.fit(column, choice, alone) for column in columns if column.kind == "text"]
        notes += [note for words in texts for note in words.notes(training.column(words.column))]

        encoders = (*tabular, *pictures, *texts)
        names = [name for encoder in encoders for name in encoder.names]
        inputs = {column.name: column.values for column in columns}
        raw = _encode(tabular, inputs, training.rows)
        varies = _varying(raw, names) | training.is_worked
        if flat := [names[j] for j in np.flatnonzero(~varies)]:
            notes.append(_left_out(flat))
        kept = np.append(np.flatnonzero(varies), np.arange(len(varies), len(names)))
        scalings = [
            *(_scaling(raw[:, some], choice.scale) for some in _few_at_a_time(varies, training.rows)),
            *(encoder.scaling(inputs, choice.scale) for encoder in pictures),
            *((np.zeros(len(words.names)), np.ones(len(words.names))) for words in texts),
        ]
        offset, scale = map(np.concatenate, zip(*scalings, strict=True))
        scale[scale == 0] = 1
        if not scales_levels:
            is_level = (kept >= len(numbers.names)) & (kept < len(varies))
            offset[is_level], scale[is_level] = 0, 1
        shape = pictures[0].shape if alone and pictures and isinstance(pictures[0], Pixels) else None
        space = space_of(encoders, kept, offset, scale, shape)
        return cls(choice.inputs, typical, encoders, kept, space, tuple(notes))

    def transform(self, inputs: Inputs, rows: int) -> Matrix:
        """A CSR array if any feature is a word. Pictures may have any size, and one need not be in a stack."""
        texts = [encoder for encoder in self.encoders if isinstance(encoder, Words)]
        x = _encode(self.encoders[: len(self.encoders) - len(texts)], inputs, rows)
        if len(kept := self.kept[self.kept < x.shape[1]]) < x.shape[1]:
            x = x[:, kept]
        x -= self.space.offset[: len(kept)]
        x /= self.space.scale[: len(kept)]
        if not texts:
            return x

        from scipy import sparse

        return sparse.hstack([sparse.csr_array(x), *(words.encode(inputs) for words in texts)], format="csr")

    def of_table(self, table: Dataset) -> Matrix:
        return self.transform({name: table.column(name).values for name in self.inputs}, table.rows)

    def at(self, inputs: Mapping[str, Values | str]) -> Matrix:
        """Features of points that give only some inputs, or of one sentence or one picture.

        The other inputs are held at their typical values, at the mean picture, or at an empty text.
        """
        usual: dict[str, Values] = {name: np.array([value]) for name, value in self.typical.items()}
        given = {name: np.array([v], dtype=object) if isinstance(v, str) else v for name, v in inputs.items()}
        for encoder in self.encoders:
            if isinstance(encoder, Words):
                usual[encoder.column] = np.array([""], dtype=object)
            elif isinstance(encoder, PictureEncoder):
                usual[encoder.column] = stacked(encoder.mean_picture)
                if encoder.column in given:
                    given[encoder.column] = stacked(given[encoder.column])
        rows = len(next(iter(given.values()))) if given else 1
        held = {name: np.repeat(value, rows, axis=0) for name, value in usual.items() if name not in given}
        return self.transform({**held, **given}, rows)

    def blocks(self, kind: type[E]) -> list[tuple[E, slice]]:
        """Each encoder of this kind, such as `Words`, `Pixels` or `ColorHistogram`, and where its features lie."""
        places = _places(self.encoders, self.kept)
        return [(e, place) for e, place in zip(self.encoders, places, strict=True) if isinstance(e, kind)]

    def has(self, kind: type) -> bool:
        return any(isinstance(encoder, kind) for encoder in self.encoders)

    @property
    def picture(self) -> PictureEncoder:
        """The first, of features that have one."""
        return next(encoder for encoder in self.encoders if isinstance(encoder, PictureEncoder))

    def position_of(self, column: str) -> int | None:
        """Which feature is this column itself, if one is."""
        is_feature = column in self.typical and column in self.space.names  # a word may be spelled like its column
        return self.space.names.index(column) if is_feature else None


def space_of(
    encoders: tuple[Encoder, ...], kept: Indices, offset: Array, scale: Array, shape: Shape | None
) -> FeatureSpace:
    names = [name for encoder in encoders for name in encoder.names]
    categories = tuple(
        Category(encoder.column.name, encoder.levels, np.arange(place.start, place.stop))
        for encoder, place in zip(encoders, _places(encoders, kept), strict=True)
        if isinstance(encoder, OneHot) and place.stop - place.start == len(encoder.encoded)
    )
    return FeatureSpace(tuple(names[j] for j in kept), offset, scale, shape, categories)


def _places(encoders: tuple[Encoder, ...], kept: Indices) -> list[slice]:
    ends = np.searchsorted(kept, np.cumsum([0, *(len(encoder.names) for encoder in encoders)]))
    return [slice(int(start), int(stop)) for start, stop in pairwise(ends)]


def _is_constant(column: Column) -> bool:
    if column.kind == "image":
        return not np.ptp(column.values, axis=0).any()
    if column.is_numeric:  # counting the distinct values would sort them
        return not np.fmin.reduce(column.values) < np.fmax.reduce(column.values)
    return column.distinct + (column.kind == "text" and column.gaps > 0) < 2


def _varying(raw: Array, names: list[str]) -> Mask:
    """Which columns vary. Those too large or too small to compute with are refused."""
    if not len(raw):
        return np.ones(raw.shape[1], bool)
    lowest, highest = raw.min(axis=0), raw.max(axis=0)
    if too_large := [names[j] for j in np.flatnonzero(~(np.maximum(-lowest, highest) < _LARGEST_VALUE))]:
        raise InputError(f"The values of {listed(too_large, most=3)} are too large to compute with.")
    ranges = highest - lowest
    varies: Mask = ranges > 0
    if too_small := [names[j] for j in np.flatnonzero(varies & (ranges < 1 / _LARGEST_VALUE))]:
        raise InputError(f"The values of {listed(too_small, most=3)} are too small to compute with.")
    return varies


def _left_out(names: list[str]) -> str:
    return f"Left out, for not varying among the training rows: {listed(names)}."


def _typical(column: Column) -> float:
    present = column.values[~column.missing] if column.gaps else column.values
    if not len(present):
        return 0.0
    return float(present.mean() if column.is_numeric else np.bincount(present).argmax())


def _encode(encoders: tuple[Encoder, ...], inputs: Inputs, rows: int) -> Array:
    """A new array, which the caller may write to."""
    blocks: list[Array] = [encoder.encode(inputs) for encoder in encoders] or [np.zeros((rows, 0))]
    return blocks[0] if len(blocks) == 1 else np.hstack(blocks)


def _few_at_a_time(columns: Mask, rows: int) -> list[Indices]:
    """So that the copies made in measuring them stay small. There is always one group, if an empty one."""
    chosen = np.flatnonzero(columns)
    return np.array_split(chosen, max(1, min(len(chosen), len(chosen) * rows // _CELLS_AT_ONCE)))


def _scaling(raw: Array, method: str) -> tuple[Array, Array]:
    """(offset, scale)"""
    if method == "none" or not len(raw):
        return np.zeros(raw.shape[1]), np.ones(raw.shape[1])
    if method == "minmax":
        return raw.min(axis=0), np.ptp(raw, axis=0)
    return raw.mean(axis=0), raw.std(axis=0)
