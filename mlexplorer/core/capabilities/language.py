"""The capability of models that predict the next token of a text."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple, Self

from mlexplorer.core.arrays import Array, Indices, Mask, Values
from mlexplorer.core.model import Model
from mlexplorer.core.scores import Measure
from mlexplorer.core.text import Text

LOSS = Measure("loss", "Loss", "loss per character", can_reach_zero=False)
ANSWERS = Measure("accuracy", "Answers right", "answers right", higher_is_better=True, is_share=True)
ATTENTION, POSITIONS, STATE = "attention", "positions", "state"
VECTORS = "query", "key", "value"
"""These and the three above are the probes that views look for."""


class Ablation(NamedTuple):
    """What is switched off in a trained model, to see what it was for."""

    heads: frozenset[tuple[int, int]] = frozenset()
    """(layer, head)"""
    positions: bool = False

    def __bool__(self) -> bool:
        return bool(self.heads or self.positions)

    def __str__(self) -> str:
        heads = [f"head {head + 1} of layer {layer + 1}" for layer, head in self.heads]
        return " and ".join([*([f"{len(heads)} heads"] if heads[1:] else heads), *["the positions"] * self.positions])


class Writes(Model, ABC):
    """`before` is always one row of tokens, with the mark first."""

    task: Text

    @property
    @abstractmethod
    def sees(self) -> int | None:
        """How many of the latest tokens can matter to the next. None if all of them can."""

    @property
    @abstractmethod
    def probes(self) -> frozenset[str]: ...

    @property
    @abstractmethod
    def embeddings(self) -> Array | None: ...

    @abstractmethod
    def without(self, ablation: Ablation) -> Self: ...

    @abstractmethod
    def next_scores(self, before: Indices) -> Array:
        """For each of these rows, scores whose softmax is the chance of each token to come next."""

    @abstractmethod
    def probed(self, before: Indices) -> dict[str, list[Any]]:
        """What passes each probe, in order, as it reads this row."""

    @abstractmethod
    def gradients_in_time(self, before: Indices, token: int) -> Array | None:
        """The length of the gradient of −ln p(token) at each state. None where it cannot be traced."""

    @abstractmethod
    def along(self, text: Text) -> tuple[Array, Mask]:
        """For each of its tokens: the surprise −ln p, and whether it was the likeliest. 0 where it is not predicted."""

    @abstractmethod
    def written(self, before: Indices, count: int, length: int, temperature: float, seed: int) -> Values:
        """(count, length) tokens that go on from it, with NOTHING from an item's end. A seed has fixed draws."""

    @abstractmethod
    def samples(self, temperature: float) -> Values:
        """What it writes with the draws of `earlier_samples`."""

    @abstractmethod
    def earlier_samples(self) -> dict[int, Values]:
        """By step."""


class Counts(Writes, ABC):
    """Its chances are smoothed counts."""

    @abstractmethod
    def table(self, most: int) -> tuple[Indices, Array]:
        """Its commonest contexts, as rows of tokens, with the count of each token after them."""

    @abstractmethod
    def counts_after(self, before: Indices) -> tuple[Indices, Array]:
        """The context that this row ends in, and the count of each token after it."""

    @property
    @abstractmethod
    def smoothing(self) -> float: ...
