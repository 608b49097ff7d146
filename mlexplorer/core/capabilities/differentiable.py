"""The capabilities of models that are trained by following a gradient."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Mask, Matrix
from mlexplorer.core.model import Model

PARAMETERS = "parameters"
"""The handle by which `Learner.moved` is given a whole new parameter vector."""


@dataclass(frozen=True)
class Phase:
    """One station of the learning loop."""

    title: str
    latex: str
    lines: tuple[str, ...]
    """Its live values."""
    explanation: str


class Parametric(Model, ABC):
    @property
    @abstractmethod
    def parameters(self) -> Array:
        """Layer by layer: the weights out of each input in turn, then the biases."""

    @abstractmethod
    def at(self, parameters: Array) -> "Parametric":
        """The same model with other parameters."""

    @abstractmethod
    def parameter_name(self, index: int) -> str: ...

    @abstractmethod
    def objective_at(self, parameters: Array) -> Array:
        """The training loss with its penalty, for each row of `parameters`."""

    @abstractmethod
    def penalty_at(self, parameters: Array) -> Array:
        """The penalty alone, for each row of `parameters`."""

    @property
    @abstractmethod
    def objective_cost(self) -> int:
        """Roughly the multiplications that one value of the objective takes."""

    @abstractmethod
    def gradient(self) -> Array:
        """Of the objective, over all training rows."""

    @abstractmethod
    def score_gradient(self, x: Array, amounts: Array) -> Array | None:
        """Of `amounts` · its scores for one row, with respect to that row. None where it cannot be traced."""

    @abstractmethod
    def coming_batch(self) -> tuple[Indices, Matrix]:
        """The rows of the coming step, and their features as it will see them, after any augmentation."""

    def minimum(self) -> Array | None:
        """The parameters of the lowest objective, where that exists and is known."""
        return None

    @abstractmethod
    def loop(self) -> tuple[Phase, ...]:
        """Data, model, prediction, loss, gradient and update, for the coming step."""


@dataclass(frozen=True)
class Layer:
    weights: Array
    """(inputs, units)"""
    bias: Array
    gradient_size: float
    """The root mean square of its weights' gradients, row by row. Their mean is small wherever training is stuck."""
    dead: tuple[int, ...]
    """Units through which no training row passes a gradient."""
    first: int
    """Where its weights begin among the parameters."""


@dataclass(frozen=True)
class Signal:
    """What passes through one hidden layer, on some of the training rows."""

    activations: Array
    """(rows, units)"""
    gradient_size: float
    """The root mean square of the gradient of each row's loss with respect to the layer's sums."""

    @property
    def size(self) -> float:
        """The root mean square of the activations."""
        return float(np.sqrt(np.mean(np.square(self.activations))))


class Deep(Model, ABC):
    @property
    @abstractmethod
    def depth(self) -> int:
        """How many hidden layers it has."""

    @abstractmethod
    def responses(self, x: Matrix) -> list[Array]:
        """What each hidden layer puts out for these rows, as (rows, units)."""

    @abstractmethod
    def signals(self) -> tuple[Signal, ...]: ...


@dataclass(frozen=True)
class Dropped:
    layer: int
    activations: Array
    """(rows of the coming batch, units), before dropout."""
    kept: Mask


class DropsUnits(Deep, ABC):
    rate_setting = "dropout"

    @abstractmethod
    def dropped(self) -> tuple[Dropped, ...]:
        """In the coming step. Empty while the rate is 0."""


class Layered(Deep, ABC):
    sizes_setting = "hidden"
    """The learner's field that holds the hidden layers' sizes."""

    @abstractmethod
    def layers(self) -> tuple[Layer, ...]: ...
