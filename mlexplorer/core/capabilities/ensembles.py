"""Many trees that answer together."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.capabilities.trees import Tree
from mlexplorer.core.model import Model
from mlexplorer.core.scores import Measure

OUT_OF_BAG_ACCURACY = Measure("oob_accuracy", "Out-of-bag", "out-of-bag accuracy", higher_is_better=True, is_share=True)
OUT_OF_BAG_R2 = Measure("oob_r2", "Out-of-bag", "out-of-bag R²", higher_is_better=True)


class Ensemble(Model, ABC):
    @property
    @abstractmethod
    def trees(self) -> tuple[Tree, ...]:
        """Those that have joined it so far."""


class ShowsMembers(Ensemble, ABC):
    @property
    @abstractmethod
    def current(self) -> int:
        """The tree worth looking at, counted from 0. It may be the one that joins next."""

    @abstractmethod
    def member(self, index: int) -> Tree: ...


class Bagged(ShowsMembers, ABC):
    """Each tree learns from its own resample, and all have the same say."""

    @abstractmethod
    def times_drawn(self, index: int) -> Indices:
        """How often each training row is in that tree's resample."""


@dataclass(frozen=True, eq=False)
class Lack:
    """What the trees so far leave for the next one."""

    residuals: Array | None
    """(training rows, outputs). None where the rows are reweighted instead."""
    weights: Array
    """Of the training rows. They add up to 1."""


class Boosted(ShowsMembers, ABC):
    """Each tree's values are added to the sum of those before it."""

    @property
    @abstractmethod
    def lack(self) -> Lack:
        """Before the `current` tree."""
