"""The one import of an algorithm, ours or a student's. See docs/your-own-learner.md.

An algorithm is settings and functions. All that it learns is in its state, a dict of arrays and numbers, and all its
chance comes from `rng`. That is what lets the program rewind it.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, NoReturn, TypeAlias, TypeVar, cast

import numpy as np

from mlexplorer.core.arrays import Array, Values
from mlexplorer.numerics.autodiff import grad, relu, sigmoid
from mlexplorer.numerics.centers import nearest, per_cluster, random_rows, spread_rows
from mlexplorer.numerics.starts import starting_line

__all__ = [
    "Agent", "Array", "Classifier", "Clusterer", "Network", "Optimizer", "Random", "Regressor", "State", "Values",
    "grad", "nearest", "per_cluster", "random_rows", "relu", "setting", "sigmoid", "spread_rows", "starting_line",
]  # fmt: skip

State: TypeAlias = dict[str, Any]
Random: TypeAlias = np.random.Generator
T = TypeVar("T")


@dataclass(frozen=True)
class Setting:
    default: Any
    low: float | None
    high: float | None
    choices: tuple[str, ...]
    label: str
    help: str
    live: bool


def setting(
    default: T,
    low: float | None = None,
    high: float | None = None,
    *,
    choices: Sequence[str] = (),
    label: str = "",
    help: str = "",
    live: bool = False,
) -> T:
    """A slider, a list or a switch in the window, and a key of `--set`. A `live` one can change during a run."""
    return cast(T, Setting(default, low, high, tuple(choices), label, help, live))


class Algorithm(ABC):  # noqa: B024 (each kind has abstract methods of its own)
    steps: ClassVar[int] = 1_000
    """Where a run stops, unless it is done before."""

    def __init__(self, **settings: Any) -> None:
        vars(self).update({name: each.default for name, each in self.settings().items()} | settings)

    @classmethod
    @cache
    def settings(cls) -> dict[str, Setting]:
        members = {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}
        return {name: value for name, value in members.items() if isinstance(value, Setting)}

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise AttributeError(f"self.{name} could not be rewound: keep it in the state")


class Supervised(Algorithm):
    """It may also have `loss(state, x, y)`, which gets a curve, and `gradient(state, x, y)`, which is checked by it."""

    @abstractmethod
    def start(self, x: Array, y: Values, rng: Random) -> State: ...

    def step(self, state: State, x: Array, y: Values, rng: Random) -> State:
        """Leave it out if `start` does all the work."""
        return state

    def done(self, state: State, x: Array, y: Values) -> bool:
        return type(self).step is Supervised.step

    def steps_per_epoch(self, rows: int) -> int:
        return 1


class Classifier(Supervised):
    """y holds class numbers from 0."""

    two_classes: ClassVar[bool] = False
    scores_are_log_odds: ClassVar[bool] = False
    """Only then are probabilities shown."""

    @abstractmethod
    def scores(self, state: State, x: Array) -> Values:
        """A column for each class, of which the highest wins; or, for two, one number that is above 0 for class 1."""


class Regressor(Supervised):
    @abstractmethod
    def predict(self, state: State, x: Array) -> Values: ...


class Clusterer(Algorithm):
    """In its state, "centers" are drawn and can be dragged, and "cluster" colors the training rows (−1 for none)."""

    @abstractmethod
    def start(self, x: Array, rng: Random) -> State: ...

    def step(self, state: State, x: Array, rng: Random) -> State:
        return state

    def done(self, state: State, x: Array) -> bool:
        return type(self).step is Clusterer.step

    def steps_per_epoch(self, rows: int) -> int:
        return 1

    @abstractmethod
    def predict(self, state: State, x: Array) -> Values:
        """Cluster numbers from 0."""


class Network(Algorithm):
    """The program differentiates `forward`, and brings the batches, penalties and optimizers.

    It has one output for a number or for two classes, and otherwise one for each class. It may have `loss(s, y)`, of
    scores and targets of the same shape, in place of cross-entropy and the squared error.
    """

    predicts: ClassVar[tuple[str, ...]] = "numbers", "classes"
    weighted_sum: ClassVar[bool] = False
    """It then gets a number target unscaled, and categories without their first level."""

    def parameters(self, inputs: int, outputs: int, rng: Random) -> State:
        """Named arrays of any shape. A penalty spares those whose names begin with b."""
        raise NotImplementedError("a Network needs a method named parameters")

    def start(self, x: Array, y: Array, rng: Random) -> State:
        """For parameters that depend on the data."""
        return self.parameters(x.shape[1], y.shape[1], rng)

    @abstractmethod
    def forward(self, p: State, x: Array) -> Any: ...


class Optimizer(Algorithm):
    """It trains a line or a network, and races the built-in optimizers."""

    memory: ClassVar[tuple[str, ...]] = ()
    """The names of what it keeps: each has one number for each parameter, at first 0."""
    usual_rate: ClassVar[float] = 0.05

    @abstractmethod
    def update(self, g: Array, memory: State, rate: float, t: int) -> Array:
        """The change to the parameters in step t, counted from 1. It writes what it keeps into `memory`."""


class Agent(Algorithm):
    """One step is one move in a grid world. Its state has "q", a value for each cell and action, which is drawn."""

    steps: ClassVar[int] = 20_000

    @abstractmethod
    def start(self, cells: int, actions: int, rng: Random) -> State: ...

    @abstractmethod
    def act(self, state: State, cell: int, rng: Random) -> int: ...

    @abstractmethod
    def learn(self, state: State, cell: int, action: int, reward: float, to: int, discount: float) -> State:
        """If `to` ends the episode, its worth is in the reward, and the discount is 0."""
