"""The capabilities of models that are trained by following a gradient."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from mlexplorer.core.arrays import Array, Matrix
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


class Layered(Model, ABC):
    sizes_setting = "hidden"
    """The learner's field that holds the hidden layers' sizes."""

    @abstractmethod
    def layers(self) -> tuple[Layer, ...]: ...

    @abstractmethod
    def responses(self, x: Matrix) -> list[Array]:
        """What each hidden layer puts out for these rows."""
