"""A picture as the last layer of a network: one learned from the training rows, or a pretrained one."""

import hashlib
from abc import abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

import numpy as np

from mlexplorer.core.arrays import Array, Values
from mlexplorer.core.progress import report_progress
from mlexplorer.data.features import pretrained_weights
from mlexplorer.data.features.encoders import Inputs
from mlexplorer.data.features.images import PictureEncoder
from mlexplorer.data.pictures import stacked
from mlexplorer.numerics.autodiff import grad
from mlexplorer.numerics.extractors import Extractor, FilterStack, ResNet18

Known: TypeAlias = dict[bytes, Values]
"""Pretrained features by the fingerprint of their picture."""

PRETRAINED_SIDE = 128
_PIXELS_AT_ONCE, _RECENT = 65_536, 16


class Extracted(PictureEncoder):
    @property
    @abstractmethod
    def network(self) -> Extractor: ...

    def measure(self, pictures: Values) -> Values:
        blocks = np.array_split(pictures, max(1, -(-len(pictures) // self.at_once)))
        found = [self.network.features(self.network.inputs(block)) for block in blocks if len(block)]
        return np.concatenate(found) if found else np.zeros((0, len(self.names)))

    @property
    def at_once(self) -> int:
        return max(1, _PIXELS_AT_ONCE // (self.shape[0] * self.shape[1]))

    def pixel_gradient(self, picture: Values, slopes: Array) -> Array:
        def score(p: dict[str, Values]) -> Values:
            return np.sum(self.network.features(p["x"]) * slopes.astype(np.float32))  # type: ignore[no-any-return]

        return np.asarray(grad(score)({"x": self.network.inputs(picture[None])})["x"][0])


@dataclass(frozen=True, eq=False)
class Learned(Extracted):
    stack: FilterStack

    @property
    def network(self) -> Extractor:
        return self.stack

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(f"{self.prefix}learned {j + 1}" for j in range(len(self.stack.layers[-1][1])))


@dataclass(frozen=True, eq=False)
class Pretrained(Extracted):
    """The weights are read only for a picture that is not `known`."""

    known: Known
    _recent: Known = field(default_factory=dict, init=False, repr=False)

    @property
    def network(self) -> Extractor:
        return pretrained_weights.resnet()

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(f"{self.prefix}resnet {j + 1}" for j in range(ResNet18.FEATURES))

    def values(self, inputs: Inputs) -> Values:
        pictures = stacked(inputs[self.column])
        keys = list(map(fingerprint, pictures))
        found = {key: own for key in keys if (own := self.known.get(key, self._recent.get(key))) is not None}
        self.extract(pictures, found)
        if len(keys) == 1:  # a picture that the user has altered is asked about by every view
            if len(self._recent) > _RECENT:
                self._recent.clear()
            self._recent.update(found)
        return np.array([found[key] for key in keys]).reshape(len(keys), len(self.names))

    def extract(self, pictures: Values, into: Known) -> None:
        """The features of those that it lacks."""
        wanted = {key: row for row, picture in enumerate(pictures) if (key := fingerprint(picture)) not in into}
        keys, rows = list(wanted), list(wanted.values())
        for start in range(0, len(rows), self.at_once):
            block = slice(start, start + self.at_once)
            into.update(zip(keys[block], super().values({self.column: pictures[rows[block]]}), strict=True))
            if len(rows) > self.at_once:
                report_progress(start / len(rows))


def fingerprint(picture: Values) -> bytes:
    return hashlib.sha256(np.ascontiguousarray(picture).data).digest()
