"""A picture as features that are made by a rule: its pixels, a histogram of its colors, or its oriented gradients."""

from abc import abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

import numpy as np

from mlexplorer.core.arrays import Array, Values
from mlexplorer.data.features.encoders import Encoder, Inputs
from mlexplorer.data.pictures import Shape, reshaped, stacked
from mlexplorer.numerics.oriented_gradients import DIRECTIONS, as_strokes, oriented_gradients

CHANNELS = "red", "green", "blue"
_CELL, _CELLS, _PIXELS_AT_ONCE = 4, (4, 8), 200_000


@dataclass(frozen=True, eq=False)
class PictureEncoder(Encoder):
    column: str
    prefix: str
    """Goes before each name, where there are other inputs to tell it from."""
    mean_picture: Array
    """Of the training rows, at the size that the dataset holds them."""
    shape: Shape
    """What each picture is brought to first."""
    channel: int | None = field(default=None, kw_only=True)
    """The one color that is kept, if only one is."""

    @abstractmethod
    def measure(self, pictures: Values) -> Values:
        """One row for each picture, which already has `shape`."""

    def pixel_gradient(self, picture: Values, slopes: Array) -> Array | None:
        """From a gradient with respect to its features, to that for a picture of `shape`. None if there is none."""
        return None

    def pictures(self, inputs: Inputs) -> Values:
        stack = stacked(inputs[self.column])
        return reshaped(
            stack if self.channel is None or stack.shape[3] == 1 else stack[..., [self.channel]], self.shape
        )

    def values(self, inputs: Inputs) -> Values:
        return self.measure(self.pictures(inputs))

    def encode(self, inputs: Inputs) -> Array:
        return np.array(self.values(inputs), dtype=float)

    def scaling(self, training: Inputs, method: str) -> tuple[Array, Array]:
        """(offset, scale), with one scale for the whole picture.

        Divided by its own tiny spread, a corner pixel that is lit once would outweigh all the rest.
        """
        raw, ones = self.values(training), np.ones(len(self.names))
        if method == "none" or not len(raw):
            return 0 * ones, ones
        if method == "minmax":
            return float(raw.min()) * ones, (float(np.ptp(raw)) or 1.0) * ones
        mean = raw.mean(axis=0)
        squares = sum(np.square(rows - mean).sum() for rows in np.array_split(raw, 1 + len(raw) // 256))
        return mean, (np.sqrt(squares / raw.size) if np.ptp(raw, axis=0).any() else 1.0) * ones


@dataclass(frozen=True, eq=False)
class Pixels(PictureEncoder):
    """Brightness from 0 to 255, row by row, with a pixel's channels side by side: `reshape(shape)` undoes it."""

    @cached_property
    def names(self) -> tuple[str, ...]:
        height, width, channels = self.shape
        places = product(range(height), range(width), CHANNELS if channels == 3 else ("pixel",))
        return tuple(f"{self.prefix}{channel}[{row},{column}]" for row, column, channel in places)

    def measure(self, pictures: Values) -> Values:
        return pictures.reshape(len(pictures), len(self.names))

    def pixel_gradient(self, picture: Values, slopes: Array) -> Array:
        return slopes.reshape(self.shape)


@dataclass(frozen=True, eq=False)
class ColorHistogram(PictureEncoder):
    """The share of a picture's pixels in each box of the color cube, or in each band of one channel."""

    bins: int

    @cached_property
    def _boxes(self) -> Values:
        """(features, channels, 2): the lowest and the highest value that each bin takes in."""
        starts = np.ceil(np.arange(self.bins + 1) * 256 / self.bins).astype(int)
        bands = np.column_stack([starts[:-1], starts[1:] - 1])
        return np.array(list(product(bands, repeat=self.shape[2])))

    @cached_property
    def names(self) -> tuple[str, ...]:
        channels = CHANNELS if self.shape[2] == 3 else ("gray" if self.channel is None else CHANNELS[self.channel],)
        return tuple(
            self.prefix + " ".join(f"{name} {low}-{high}" for name, (low, high) in zip(channels, box, strict=True))
            for box in self._boxes
        )

    @property
    def colors(self) -> Values:
        """(features, 3) bytes: the red, green and blue at the middle of each bin."""
        lit = np.ones(3) if self.channel is None else np.eye(3)[self.channel]
        return np.asarray((self._boxes.mean(axis=2) * lit).round(), np.uint8)

    def measure(self, pictures: Values) -> Values:
        place_values = self.bins ** np.arange(self.shape[2])[::-1]
        shares = np.empty((len(pictures), len(self.names)))
        for row, picture in enumerate(pictures):
            boxes = (picture.astype(np.intp) * self.bins // 256) @ place_values
            shares[row] = np.bincount(boxes.ravel(), minlength=len(self.names)) / boxes.size
        return shares


@dataclass(frozen=True, eq=False)
class OrientedGradients(PictureEncoder):
    @cached_property
    def cells(self) -> tuple[int, int]:
        """Down and across."""
        down, across = (min(side, int(np.clip(side // _CELL, *_CELLS))) for side in self.shape[:2])
        return down, across

    @cached_property
    def names(self) -> tuple[str, ...]:
        places = product(*map(range, self.cells), np.arange(DIRECTIONS) * 180 / DIRECTIONS)
        return tuple(f"{self.prefix}edge[{row},{column}] {angle:g}°" for row, column, angle in places)

    def measure(self, pictures: Values) -> Values:
        blocks = np.array_split(pictures[..., 0], 1 + pictures.size // _PIXELS_AT_ONCE)
        found = [oriented_gradients(block / 255, self.cells) for block in blocks]
        return np.concatenate(found).reshape(len(pictures), len(self.names))

    def drawn(self, vector: Array) -> Array:
        """(height, width, 1), with values from the vector's own."""
        return as_strokes(vector.reshape(*self.cells, DIRECTIONS))[..., None]
