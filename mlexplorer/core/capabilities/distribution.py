"""The capability of models that predict a whole distribution for the target."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

from mlexplorer.core.arrays import Array, Matrix
from mlexplorer.core.model import Model
from mlexplorer.core.worksheet import Worksheet


@dataclass(frozen=True)
class LogPartition:
    """The curve A(η) around a prediction. Its slope there is the predicted mean."""

    label: str
    """What η is, for the axis."""
    etas: Array
    values: Array
    eta: float
    value: float
    slope: float


@dataclass(frozen=True)
class Distribution:
    """p(y | x) at one point."""

    family: str
    kind: Literal["density", "counts", "classes"]
    values: Array
    """In the target's units, or class indices. Where there are very many counts, only some of them."""
    heights: Array
    """The density or probability of each value."""
    mean: float | None
    """None for classes."""
    log_partition: LogPartition
    sheet: Worksheet


class PredictsDistribution(Model, ABC):
    @abstractmethod
    def distribution(self, query: Matrix) -> Distribution:
        """`query` is one row of features."""
