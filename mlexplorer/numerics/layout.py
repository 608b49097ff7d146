"""All of a model's parameters live in one flat vector; a layout says which part is which layer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import prod
from typing import Any

import numpy as np

from mlexplorer.core.arrays import Array


def named_layers(layers: Sequence[tuple[Any, Any]]) -> dict[str, Any]:
    numbered = enumerate(layers, 1)
    return {f"{letter}{layer}": array for layer, pair in numbered for letter, array in zip("wb", pair, strict=True)}


@dataclass(frozen=True)
class Layout:
    """Each layer is its weights, one row for each input, and then one more row for its bias."""

    widths: tuple[int, ...]
    """Inputs, any hidden layers, outputs."""

    @cached_property
    def size(self) -> int:
        return sum((inputs + 1) * units for inputs, units in pairwise(self.widths))

    def unpack(self, parameters: Array) -> list[tuple[Array, Array]]:
        """The weights and bias of each layer, as views that share the vector's memory."""
        layers, start = [], 0
        for inputs, units in pairwise(self.widths):
            block = parameters[start : start + (inputs + 1) * units].reshape(inputs + 1, units)
            layers.append((block[:-1], block[-1]))
            start += (inputs + 1) * units
        return layers

    def named(self, parameters: Array) -> dict[str, Array]:
        """The same views as w1, b1, w2, ..."""
        return named_layers(self.unpack(parameters))

    @cached_property
    def weight_mask(self) -> Array:
        mask = np.ones(self.size)
        for _, bias in self.unpack(mask):
            bias[:] = 0
        return mask

    def locate(self, index: int) -> tuple[int, int | None, int]:
        """(layer, input or None for the bias, unit)"""
        for layer, (inputs, units) in enumerate(pairwise(self.widths)):
            source, unit = divmod(index, units)
            if source <= inputs:
                return layer, None if source == inputs else source, unit
            index -= (inputs + 1) * units
        raise IndexError(index)


@dataclass(frozen=True)
class NamedLayout(Layout):
    """Arrays of any shape, one after another. Those whose names begin with b are biases.

    Its `widths` are only a guide to how much work a row is.
    """

    shapes: tuple[tuple[str, tuple[int, ...]], ...]

    @cached_property
    def size(self) -> int:
        return sum(prod(shape) for _, shape in self.shapes)

    def named(self, parameters: Array) -> dict[str, Array]:
        arrays, start = {}, 0
        for name, shape in self.shapes:
            arrays[name] = parameters[start : start + prod(shape)].reshape(shape)
            start += prod(shape)
        return arrays

    @cached_property
    def weight_mask(self) -> Array:
        return np.concatenate([np.full(prod(shape), float(not name.startswith("b"))) for name, shape in self.shapes])

    def name_of(self, index: int) -> str:
        for name, shape in self.shapes:
            if index < prod(shape):
                return f"{name}[{', '.join(map(str, np.unravel_index(index, shape)))}]" if shape else name
            index -= prod(shape)
        raise IndexError(index)
