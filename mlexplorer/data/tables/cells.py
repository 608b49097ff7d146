"""Cells as every format hands them over, before anything is known about their kind."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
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

    def among(self, known: Set[str]) -> Mask:
        """Which texts are among the known ones."""
        if known.isdisjoint(self.texts):
            return np.zeros(len(self.texts), bool)
        return np.fromiter(map(known.__contains__, self.texts), bool, len(self.texts))

    def rows_with(self, chosen: Mask) -> Indices:
        """The rows whose text is among the chosen ones."""
        return self.worded[chosen[self.codes[self.worded]]]

    def spread(self, per_text: Array, in_place: bool = False) -> Array:
        """The column as numbers, given the number for each text. In place, it uses up these cells."""
        values = self.numbers if in_place else self.numbers.copy()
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

    def __init__(self, expected_rows: int = 0) -> None:
        self._numbers = np.empty(expected_rows)
        self._coded: list[tuple[slice, Indices, list[str]]] = []
        self._rows = 0

    def add_numbers(self, numbers: Any) -> None:
        part = self._next(len(numbers))
        self._numbers[part] = numbers

    def add_coded(self, codes: Any, texts: Sequence[str], numbers: Any = np.nan) -> None:
        """Indices into the block's own texts, with -1 for a number or an empty cell."""
        whole = "".join(texts)
        tidied = list(map(str.strip if whole.isascii() and whole.isprintable() else tidy, texts))
        part = self._next(len(codes))
        self._numbers[part] = numbers
        self._coded.append((part, codes, tidied))

    def add_cells(self, cells: Row) -> None:
        texts: dict[str, int] = {}
        codes = [texts.setdefault(cell, len(texts)) if isinstance(cell, str) else NO_TEXT for cell in cells]
        numbers = [np.nan if isinstance(cell, str) else cell for cell in cells] if NO_TEXT in codes else np.nan
        self.add_coded(np.array(codes, np.intp), list(texts), numbers)

    def finish(self, tick: Tick) -> Cells:
        blocks, self._coded = self._coded, []
        texts = list(chain.from_iterable(block_texts for _, _, block_texts in blocks))
        if len(texts) > 10_000 and _all_differ(texts, tick):  # ids or timestamps, for which a dict is slow
            known = np.arange(len(texts))
        else:
            index = {"": NO_TEXT}
            known = np.array([index.setdefault(text, len(index) - 1) for text in watched(texts, tick)], np.intp)
            texts = list(index)[1:]
        codes, start = np.full(self._rows, NO_TEXT, np.min_scalar_type(-len(texts) - 1)), 0
        for part, block_codes, block_texts in blocks:
            codes[part] = np.append(known[start : start + len(block_texts)], NO_TEXT)[block_codes]
            start += len(block_texts)
        return Cells(self._numbers[: self._rows], codes, texts)

    def _next(self, count: int) -> slice:
        part = slice(self._rows, self._rows + count)
        if part.stop > len(self._numbers):
            self._numbers = np.concatenate([self._numbers[: self._rows], np.empty(max(count, self._rows))])
        self._rows = part.stop
        return part


def _all_differ(texts: list[str], tick: Tick) -> bool:
    """From each other, and from the empty text."""
    hashes = [np.array([hash("")])]
    for start in range(0, len(texts), 50_000):
        tick()
        hashes.append(np.fromiter(map(hash, texts[start : start + 50_000]), np.int64))
    return bool(np.diff(np.sort(np.concatenate(hashes))).all())
