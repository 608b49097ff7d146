"""A model's parameters are named arrays of any shape. An optimizer sees them as one flat vector."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile
from math import prod
from typing import Any, Self

import numpy as np

from mlexplorer.core.arrays import Array


@dataclass(frozen=True)
class ParameterLayout:
    """The arrays lie one after another. Those whose names begin with b are biases."""

    shapes: tuple[tuple[str, tuple[int, ...]], ...]

    @classmethod
    def of(cls, arrays: Mapping[str, Any]) -> Self:
        return cls(tuple((name, np.shape(array)) for name, array in arrays.items()))

    @classmethod
    def of_layers(cls, widths: Sequence[int], gains: bool = False) -> Self:
        """w1, b1, perhaps g1, w2, ... without making them, since they may be too large to."""
        shapes: list[tuple[str, tuple[int, ...]]] = []
        for n, shape in enumerate(pairwise(widths), 1):
            vectors = "bg" if gains and n < len(widths) - 1 else "b"
            shapes += [(f"w{n}", shape), *((f"{letter}{n}", shape[1:]) for letter in vectors)]
        return cls(tuple(shapes))

    @cached_property
    def size(self) -> int:
        return sum(prod(shape) for _, shape in self.shapes)

    @cached_property
    def units(self) -> tuple[int, ...]:
        """How many numbers each matrix makes of a row: a guide to the work, and to the memory."""
        return tuple(shape[-1] for _, shape in self.shapes if len(shape) > 1) or (self.widest,)

    @cached_property
    def widest(self) -> int:
        return max(shape[-1] if shape else 1 for _, shape in self.shapes)

    def named(self, parameters: Array) -> dict[str, Array]:
        """As views that share the vector's memory."""
        arrays, start = {}, 0
        for name, shape in self.shapes:
            arrays[name] = parameters[start : start + prod(shape)].reshape(shape)
            start += prod(shape)
        return arrays

    @cached_property
    def weight_mask(self) -> Array:
        return np.concatenate([np.full(prod(shape), float(not name.startswith("b"))) for name, shape in self.shapes])

    def start_of(self, name: str) -> int:
        return sum(prod(shape) for _, shape in takewhile(lambda each: each[0] != name, self.shapes))

    def locate(self, index: int) -> tuple[int, tuple[int, ...]]:
        """Which array, and where in it."""
        for array, (_, shape) in enumerate(self.shapes):
            if index < prod(shape):
                return array, tuple(map(int, np.unravel_index(index, shape)))
            index -= prod(shape)
        raise IndexError(index)
