"""Named numbers and arrays in a manifest. Each is checked for its kind and shape as it is read."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Mask, Values
from mlexplorer.workspace.project.archive import Reader, Writer, require

Fields: TypeAlias = dict[str, Any]
"""Arrays, numbers, words, None, and sequences and Fields of those."""
Key: TypeAlias = str | int
Side: TypeAlias = int | range
T = TypeVar("T")

ANY = range(2**53)
"""A side of an array that may have any length."""
WORD = "word:"
"""Marks text among values that may also be the names of arrays."""


def stored(archive: Writer, value: Any) -> Any:
    """As JSON, with its arrays in the archive."""
    if isinstance(value, np.ndarray):
        return archive.add(value)
    if isinstance(value, dict):
        return {key: stored(archive, item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [stored(archive, item) for item in value]
    plain = value.item() if isinstance(value, np.generic) else value
    return str(plain) if isinstance(plain, float) and not math.isfinite(plain) else plain


class Record:
    """What `stored` made of Fields or of a sequence. `misfit` says what is wrong if a value is not as asked."""

    def __init__(self, archive: Reader, content: Any, misfit: str) -> None:
        require(isinstance(content, dict | list), misfit)
        self._archive, self._misfit = archive, misfit
        self._values = content if isinstance(content, dict) else dict(enumerate(content))

    def __len__(self) -> int:
        return len(self._values)

    def has(self, key: Key) -> bool:
        return self._values.get(key) is not None

    def simple(self, read_list: Callable[[str], Any]) -> Fields:
        """All its values, each an array, a number, a marked word, None, or a list."""

        def read(key: Key, value: Any) -> Any:
            require(not isinstance(value, dict), self._misfit)
            if isinstance(value, list):
                return read_list(str(key))
            if not isinstance(value, str):
                return value
            if value.startswith(WORD):
                return value.removeprefix(WORD)
            return self._archive.array(value) if value.startswith("arrays/") else self.number(key)

        return {str(key): read(key, value) for key, value in self._values.items()}

    def record(self, key: Key) -> "Record":
        return Record(self._archive, self._values.get(key), self._misfit)

    def items(self, key: Key, *counts: int) -> "Record":
        """A sequence, which has one of these lengths if any are given."""
        items = self.record(key)
        require(not counts or len(items) in counts, self._misfit)
        return items

    def whole(self, key: Key, below: int = ANY.stop) -> int:
        value = self._values.get(key)
        require(type(value) is int and 0 <= value < below, self._misfit)
        return int(self._values[key])

    def number(self, key: Key) -> float:
        value = self._values.get(key)
        require(type(value) in (int, float) or value in ("inf", "-inf", "nan"), self._misfit)
        return float(self._values[key])

    def one_of(self, key: Key, *options: T) -> T:
        require(self._values.get(key) in options, self._misfit)
        return options[options.index(self._values[key])]

    def floats(self, key: Key, *shape: Side) -> Array:
        return self._array(key, "f", shape).astype(float, copy=False)

    def flags(self, key: Key, *shape: Side) -> Mask:
        return self._array(key, "b", shape)

    def indices(self, key: Key, *shape: Side, below: int | tuple[int, ...] = ANY.stop) -> Indices:
        """`below` may give a limit for each column."""
        values = self._array(key, "iu", shape).astype(np.intp, copy=False)
        require(((values >= 0) & (values < np.array(below))).all(), self._misfit)
        return values

    def _array(self, key: Key, kinds: str, shape: tuple[Side, ...]) -> Values:
        require(isinstance(self._values.get(key), str), self._misfit)
        array = self._archive.array(self._values[key])
        require(array.dtype.kind in kinds and array.ndim == len(shape), self._misfit)
        for length, side in zip(array.shape, shape, strict=True):
            require(length in side if isinstance(side, range) else length == side, self._misfit)
        return array
