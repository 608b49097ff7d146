"""Cells as every format hands them over, before anything is known about their kind."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Mask
from mlexplorer.core.wording import listed

Cell: TypeAlias = str | float
Row: TypeAlias = Sequence[Cell]
Tick: TypeAlias = Callable[[], None]
"""Reports progress, so that a load can be cancelled in the middle of a column."""
T = TypeVar("T")

NO_TEXT = -1
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff]")


def tidy(text: str) -> str:
    """Without stray spaces and invisible characters, and with each accent spelled one way."""
    if text.isascii() and text.isprintable():
        return text.strip()
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).strip()


def as_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else repr(float(cell) + 0.0).removesuffix(".0")


def quoted(text: str) -> str:
    """A cell as a note shows it."""
    line = " ".join(text[:200].split())
    return f"'{line if len(line) <= 40 else line[:39] + '…'}'"


def rows_named(rows: Sequence[int] | Indices) -> str:
    """'row 4', or 'rows 4, 9, 12 and 30 more'."""
    shown = [str(row) for row in rows[:5]]
    more = [f"{len(rows) - 5:,} more"] if len(rows) > 5 else []
    return f"row{'s' if len(rows) > 1 else ''} {listed(shown + more)}"


def watched(items: Sequence[T], tick: Tick) -> Iterator[T]:
    for start in range(0, len(items), 5_000):
        tick()
        yield from items[start : start + 5_000]


@dataclass(frozen=True, eq=False)
class Cells:
    """One column. Each distinct text is kept, and later parsed, only once."""

    numbers: Array
    """Cells that came as numbers; NaN elsewhere."""
    codes: Indices
    """Indices into `texts`; NO_TEXT for a number or an empty cell."""
    texts: list[str]

    @cached_property
    def worded(self) -> Indices:
        """The rows that hold a text."""
        return np.flatnonzero(self.codes != NO_TEXT) if self.texts else np.empty(0, np.intp)

    @cached_property
    def counts(self) -> Indices:
        """How many cells hold each text."""
        return np.bincount(self.codes[self.worded], minlength=len(self.texts))

    @property
    def filled(self) -> Mask:
        filled: Mask = ~np.isnan(self.numbers)
        filled[self.worded] = True
        return filled

    def rows_with(self, chosen: Mask) -> Indices:
        """The rows whose text is among the chosen ones."""
        return self.worded[chosen[self.codes[self.worded]]]

    def spread(self, per_text: Array) -> Array:
        """The column as numbers, given the number for each text."""
        values = self.numbers.copy()
        values[self.worded] = per_text[self.codes[self.worded]]
        return values

    def text_at(self, row: int) -> str:
        if self.codes[row] != NO_TEXT:
            return self.texts[int(self.codes[row])]
        return "" if np.isnan(self.numbers[row]) else as_text(self.numbers[row])

    def take(self, rows: Mask) -> Self:
        return replace(self, numbers=self.numbers[rows], codes=self.codes[rows])


class Collector:
    """Gathers one column, a block of rows at a time."""

    def __init__(self) -> None:
        self._index = {"": NO_TEXT}
        self._blocks: list[Array | Indices] = []
        self._mixed: dict[int, Array] = {}  # the numbers of blocks that also hold texts

    def add_numbers(self, numbers: Array) -> None:
        self._blocks.append(numbers)

    def add_coded(self, codes: Any, texts: Sequence[str]) -> None:
        """Indices into the block's own texts, with -1 for an empty cell."""
        index = self._index
        known = [index.setdefault(tidy(text), len(index) - 1) for text in texts]
        self._blocks.append(np.array([*known, NO_TEXT], np.int32)[codes])

    def add_cells(self, cells: Row) -> None:
        texts: dict[str, int] = {}
        codes = [texts.setdefault(cell, len(texts)) if isinstance(cell, str) else NO_TEXT for cell in cells]
        if NO_TEXT in codes:
            self._mixed[len(self._blocks)] = np.array([np.nan if isinstance(c, str) else c for c in cells], float)
        self.add_coded(np.array(codes, np.intp), list(texts))

    def finish(self) -> Cells:
        rows = sum(map(len, self._blocks))
        numbers, start = np.empty(rows), 0
        codes = np.full(rows, NO_TEXT, np.min_scalar_type(-len(self._index)))
        for position, block in enumerate(self._blocks):
            part = slice(start, start := start + len(block))
            if block.dtype.kind == "f":
                numbers[part] = block
            else:
                numbers[part], codes[part] = self._mixed.get(position, np.nan), block
        self._blocks.clear()
        return Cells(numbers, codes, list(self._index)[1:])
