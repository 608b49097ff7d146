"""The capabilities of models that work in a feature space φ(x), reached through a kernel."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from mlexplorer.core.arrays import Array, Matrix
from mlexplorer.core.model import Model
from mlexplorer.core.worksheet import Worksheet


@dataclass(frozen=True)
class Height:
    """One direction in feature space, along which the points can be raised off the page."""

    label: str
    function: Callable[[Matrix], Array]
    cut: float | None = None
    """The height of the level plane that is the model's boundary, if there is one."""
    margins: tuple[float, ...] = ()
    classes: tuple[int, ...] = ()
    """Those that the cut is meant to divide, if not all of them."""


@dataclass(frozen=True)
class FeatureMap:
    """φ written out, so that φ(x)·φ(z) = K(x, z)."""

    names: tuple[str, ...]
    function: Callable[[Matrix], Array]
    complete: bool
    """False where these are only the first of infinitely many coordinates."""


@dataclass(frozen=True)
class Comparison:
    """The similarity of two points, the long way and the short way."""

    kernel: float
    dot_product: float | None
    """None where φ has too many coordinates to write out."""
    sheet: Worksheet
    complete: bool = True
    """False where the dot product is only of the first coordinates."""


class Lifts(Model, ABC):
    @abstractmethod
    def heights(self) -> tuple[Height, ...]:
        """The most telling first."""

    @abstractmethod
    def feature_map(self) -> FeatureMap | None:
        """None where it has too many coordinates to write out."""

    @abstractmethod
    def compare(self, first: Matrix, second: Matrix) -> Comparison:
        """Each is one row of features."""


@dataclass(frozen=True)
class Form:
    """One way to compute a model."""

    title: str
    sheet: Worksheet
    """Its formulas, and the coming step."""
    parameters: Array
    predict: Callable[[Matrix], Array] | None
    """None where this form cannot be run. The sheet then says why."""


class HasTwoForms(Model, ABC):
    @abstractmethod
    def forms(self) -> tuple[Form, Form]:
        """With the feature map, and with the kernel. Each is trained without looking at the other."""

    @abstractmethod
    def disagreement(self) -> float | None:
        """The largest difference between their predictions for a training row, if both can be run."""
