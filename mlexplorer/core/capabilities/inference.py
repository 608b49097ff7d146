"""The capability of a model that can say how well its weights are known."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from mlexplorer.core.arrays import Array
from mlexplorer.core.model import Linear


@dataclass(frozen=True)
class Sampling:
    """How the optimum would vary from one sample of training rows to another."""

    covariance: Array
    """Of the weights, and then the bias."""
    freedom: int | None
    """Of Student's t, where the noise had to be estimated. None for the normal distribution."""


class Infers(Linear, ABC):
    @abstractmethod
    def sampling(self) -> Sampling | str:
        """Or why the usual theory does not hold for this fit."""
