"""The capability of a network that slides filters over a picture, be it the model or the maker of its features."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

from mlexplorer.core.arrays import Array, Values


class ReceptiveField(NamedTuple):
    """Along either side, unit i of a map depends on `size` pixels, from number `start + stride × i`."""

    size: int = 1
    stride: int = 1
    start: int = 0

    def after(self, window: int, stride: int, padding: int) -> "ReceptiveField":
        size, start = self.size + (window - 1) * self.stride, self.start - padding * self.stride
        return ReceptiveField(size, self.stride * stride, start)

    def first_pixel(self, unit: int) -> int:
        return self.start + self.stride * unit


@dataclass(frozen=True, eq=False)
class Maps:
    layer: int
    """From 1. The first has maps both before and after its pooling; the others only what they pass on."""
    values: Values
    """(rows, height, width, filters)"""
    field: ReceptiveField
    pooling: str = ""


@dataclass(frozen=True, eq=False)
class Filters:
    """A first layer. Its maps are ReLU(sum of the products + bias), with the sum normalized if there is a `norm`."""

    weights: Array
    """(side, side, channels, filters)"""
    bias: Array | None
    """None for a layer that may do anything with its sums."""
    norm: Array | None = None
    """(3, filters): the gain g, the mean μ and the deviation σ of g (sum − μ) / σ."""

    @property
    def count(self) -> int:
        return int(self.weights.shape[3])


class Convolves(ABC):
    @abstractmethod
    def first_filters(self) -> Filters: ...

    @abstractmethod
    def maps(self, inputs: Values) -> list[Maps]:
        """Of pictures as it takes them, (rows, height, width, channels)."""


def filter_handle(index: int) -> str:
    """By which `Learner.moved` is given one first filter: its weights, and then its bias."""
    return f"filter {index + 1}"
