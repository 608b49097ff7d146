"""The coming batch on its way through a stack of layers, and its gradients on the way back."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.model import Model


@dataclass(frozen=True, eq=False)
class LayerPass:
    """z = inputs · weights + bias, and h = f(z). Each example has a row, and the gradients are of its own loss."""

    inputs: Array
    weights: Array
    bias: Array
    first_parameter: int
    activation: str
    """The name of f, or "" where there is none."""
    z: Array
    h: Array
    slope: Array
    """∂h/∂z"""
    z_gradient: Array
    h_gradient: Array


@dataclass(frozen=True, eq=False)
class BatchPass:
    rows: Indices
    """Of the task."""
    layers: tuple[LayerPass, ...]
    targets: Array
    are_targets_scaled: bool
    losses: Array
    loss: str
    """squared, half-squared, absolute, huber, log or hinge"""
    delta: float
    """Huber's, on the scale of the scores."""
    is_summed: bool
    gradient: Array
    """What the optimizer is given, with any L2 penalty's share."""
    now: Array
    after: Array
    rate: float | None
    """Where the step is simply θ − α g."""
    remarks: tuple[str, ...]


class Backpropagates(Model, ABC):
    @abstractmethod
    def batch_pass(self) -> BatchPass: ...
