"""Networks whose weights are fixed, and whose last layer serves as the features of a picture."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mlexplorer.core.arrays import Values
from mlexplorer.core.capabilities.convolution import Convolves, Filters, Maps, ReceptiveField
from mlexplorer.numerics.autodiff import relu
from mlexplorer.numerics.autodiff.convolution import convolve, max_pool
from mlexplorer.numerics.autodiff.modes import VARIANCE_FLOOR

Layer = tuple[Values, Values]
"""Filters and their biases."""


class Extractor(Convolves):
    @abstractmethod
    def inputs(self, pictures: Values) -> Values:
        """From bytes."""

    @abstractmethod
    def features(self, inputs: Any) -> Any:
        """One row for each. The autodiff can trace it."""


@dataclass(frozen=True, eq=False)
class FilterStack(Extractor):
    """A trained convolutional network with max pooling and a global head, without its last weighted sum."""

    layers: tuple[Layer, ...]

    def inputs(self, pictures: Values) -> Values:
        return pictures / np.float32(255)

    def first_filters(self) -> Filters:
        return Filters(*self.layers[0])

    def maps(self, inputs: Any) -> list[Maps]:
        found, field, h = [], ReceptiveField(), inputs
        for number, (w, b) in enumerate(self.layers, 1):
            h, field = relu(convolve(h, w) + b), field.after(3, 1, 1)
            found += [Maps(number, h, field)] * (number == 1)
            h, field = max_pool(h), field.after(2, 2, 0)
            found.append(Maps(number, h, field, "max"))
        return found

    def features(self, inputs: Any) -> Any:
        return self.maps(inputs)[-1].values.max(axis=(1, 2))


@dataclass(frozen=True, eq=False)
class ResNet18(Extractor):
    """He, Zhang, Ren and Sun (2016). After the first layer come eight blocks, each h ← ReLU(h + two layers of h)."""

    layers: Mapping[str, Layer]

    FEATURES = 512
    _MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # of the photos that it learned from

    @classmethod
    def of(cls, arrays: Mapping[str, Values]) -> Self:
        """From PyTorch's names and order of axes. Each batch normalization is folded into its layer."""
        layers = {}
        for name in (key.removesuffix(".weight") for key, array in arrays.items() if array.ndim == 4):
            norm = name.replace("conv", "bn").replace("downsample.0", "downsample.1")
            gain = arrays[f"{norm}.weight"] / np.sqrt(arrays[f"{norm}.running_var"] + VARIANCE_FLOOR)
            filters = np.ascontiguousarray(arrays[f"{name}.weight"].transpose(2, 3, 1, 0) * gain)
            layers[name] = filters, arrays[f"{norm}.bias"] - gain * arrays[f"{norm}.running_mean"]
        return cls(layers)

    def inputs(self, pictures: Values) -> Values:
        return np.asarray((pictures / 255 - self._MEAN) / self._DEVIATION, np.float32)

    def first_filters(self) -> Filters:
        return Filters(*self.layers["conv1"])

    def _sums(self, name: str, h: Any, stride: int = 1) -> Any:
        w, b = self.layers[name]
        return convolve(h, w, stride) + b

    def maps(self, inputs: Any) -> list[Maps]:
        h, field = relu(self._sums("conv1", inputs, 2)), ReceptiveField().after(7, 2, 3)
        found = [Maps(1, h, field)]
        h, field = max_pool(np.pad(h, ((0, 0), (1, 1), (1, 1), (0, 0))), size=3), field.after(3, 2, 1)
        found.append(Maps(1, h, field, "max"))
        for stage in range(1, 5):
            for block, stride in (f"layer{stage}.0", 1 if stage == 1 else 2), (f"layer{stage}.1", 1):
                shortcut = h if stride == 1 else self._sums(f"{block}.downsample.0", h, stride)
                h = relu(shortcut + self._sums(f"{block}.conv2", relu(self._sums(f"{block}.conv1", h, stride))))
                field = field.after(3, stride, 1).after(3, 1, 1)
            found.append(Maps(1 + 4 * stage, h, field))
        return found

    def features(self, inputs: Any) -> Any:
        return self.maps(inputs)[-1].values.mean(axis=(1, 2))
