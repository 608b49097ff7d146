"""A picture as features: its pixels, or a histogram of its colors."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from mlexplorer.core.arrays import Array, Values
from mlexplorer.data.dataset import Column
from mlexplorer.data.features.choice import FeatureChoice
from mlexplorer.data.features.encoders import Encoder, Inputs
from mlexplorer.data.pictures import Shape, reshaped, with_longer_side

_USUAL_SIDE = 32
_USUAL_BINS = {1: 16, 3: 4}
_CHANNELS = {1: ("gray",), 3: ("red", "green", "blue")}


@dataclass(frozen=True, eq=False)
class PictureEncoder(Encoder):
    column: str
    prefix: str
    """Goes before each name, where there are other inputs to tell it from."""
    mean_picture: Array
    """Of the training rows, at the size that the dataset holds them."""
    shape: Shape
    """What each picture is brought to first."""

    @abstractmethod
    def measure(self, pictures: Values) -> Values:
        """One row for each picture, which already has `shape`."""

    def pictures(self, inputs: Inputs) -> Values:
        return reshaped(inputs[self.column], self.shape)

    def encode(self, inputs: Inputs) -> Array:
        return np.array(self.measure(self.pictures(inputs)), dtype=float)

    def scaling(self, training: Inputs, method: str) -> tuple[Array, Array]:
        """(offset, scale), with one scale for the whole picture.

        Divided by its own tiny spread, a corner pixel that is lit once would outweigh all the rest.
        """
        raw, ones = self.measure(self.pictures(training)), np.ones(len(self.names))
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
        places = product(range(height), range(width), _CHANNELS[3] if channels == 3 else ("pixel",))
        return tuple(f"{self.prefix}{channel}[{row},{column}]" for row, column, channel in places)

    def measure(self, pictures: Values) -> Values:
        return pictures.reshape(len(pictures), len(self.names))


@dataclass(frozen=True, eq=False)
class ColorHistogram(PictureEncoder):
    """The share of a picture's pixels in each box of the color cube, or in each band of gray."""

    bins: int

    @cached_property
    def _boxes(self) -> Values:
        """(features, channels, 2): the lowest and the highest value that each bin takes in."""
        starts = np.ceil(np.arange(self.bins + 1) * 256 / self.bins).astype(int)
        bands = np.column_stack([starts[:-1], starts[1:] - 1])
        return np.array(list(product(bands, repeat=self.shape[2])))

    @cached_property
    def names(self) -> tuple[str, ...]:
        channels = _CHANNELS[self.shape[2]]
        return tuple(
            self.prefix + " ".join(f"{name} {low}-{high}" for name, (low, high) in zip(channels, box, strict=True))
            for box in self._boxes
        )

    @property
    def colors(self) -> Values:
        """(features, 3) bytes: the red, green and blue at the middle of each bin."""
        return np.broadcast_to(self._boxes.mean(axis=2), (len(self.names), 3)).round().astype(np.uint8)

    def measure(self, pictures: Values) -> Values:
        place_values = self.bins ** np.arange(self.shape[2])[::-1]
        shares = np.empty((len(pictures), len(self.names)))
        for row, picture in enumerate(pictures):
            boxes = (picture.astype(np.intp) * self.bins // 256) @ place_values
            shares[row] = np.bincount(boxes.ravel(), minlength=len(self.names)) / boxes.size
        return shares


def picture_encoder(column: Column, choice: FeatureChoice, alone: bool) -> PictureEncoder:
    rows, height, width, channels = column.values.shape
    channels = 1 if choice.image_color == "gray" else channels
    common = column.name, "" if alone else f"{column.name}:", column.values.sum(axis=0, dtype=float) / max(rows, 1)
    if choice.image_features == "histogram":
        return ColorHistogram(*common, (height, width, channels), choice.bins or _USUAL_BINS[channels])
    side = choice.image_size or min(max(height, width), _USUAL_SIDE)
    return Pixels(*common, (*with_longer_side(height, width, side), channels))
