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
from mlexplorer.core.capabilities.trees import Tree
from mlexplorer.core.mdp import Exploring
from mlexplorer.core.mdp import Mdp as World
from mlexplorer.core.randomness import restarts
from mlexplorer.core.task import FeatureSpace
from mlexplorer.numerics.autodiff import grad, log_softmax, relu, sigmoid
from mlexplorer.numerics.autodiff.convolution import convolve, max_pool, mean_pool
from mlexplorer.numerics.autodiff.modes import batch_norm, dropout
from mlexplorer.numerics.autodiff.sequences import cross_entropy, layer_norm, softmax
from mlexplorer.numerics.bellman import greedy, has_settled, policy_values
from mlexplorer.numerics.duals import Dual, by_votes, dual_problems, duels, next_unsolved
from mlexplorer.numerics.episodes import play
from mlexplorer.numerics.families import FAMILIES, Family
from mlexplorer.numerics.fast.centers import is_at_rest, k_means, nearest, per_cluster, random_rows, spread_rows
from mlexplorer.numerics.fast.classes import class_shares, per_class, typical_sizes
from mlexplorer.numerics.fast.mixtures import floored, posterior, scatter, variance_floors
from mlexplorer.numerics.fast.neighbor_maps import attraction, neighbor_chances, repulsion
from mlexplorer.numerics.fast.neighbor_sweeps import nearest_rows
from mlexplorer.numerics.fast.ngrams import table_rows, tallied
from mlexplorer.numerics.fast.principal_axes import covariance_eigenvectors
from mlexplorer.numerics.fast.tree_growth import halfway
from mlexplorer.numerics.fast.tree_sums import summed
from mlexplorer.numerics.fast.waves import with_waves
from mlexplorer.numerics.fast.weighted_trees import fit_tree, node_means
from mlexplorer.numerics.feature_maps import lifted
from mlexplorer.numerics.gaussians import Covariance, log_densities
from mlexplorer.numerics.graphs import (
    BROAD,
    NARROW,
    NeighborGraph,
    every_row_placed,
    laplacian_eigenvectors,
    neighbor_graph,
)
from mlexplorer.numerics.kernels import Kernel, solve_ridge
from mlexplorer.numerics.optimizers import OPTIMIZERS, descend
from mlexplorer.numerics.probes import probe
from mlexplorer.numerics.starts import STARTS, starting_line, starting_weights

__all__ = [  # noqa: RUF022 (by topic)
    "Agent", "Autoencoder", "Classifier", "Clusterer", "Denoiser", "Embedder", "Encoder", "LanguageModel",
    "Network", "Optimizer", "PolicyLearner", "Regressor",
    "Array", "Random", "State", "Values", "World", "setting",
    "FAMILIES", "OPTIMIZERS", "Family", "descend", "grad", "log_softmax", "relu", "sigmoid", "starting_line",
    "STARTS", "batch_norm", "convolve", "dropout", "max_pool", "mean_pool", "starting_weights", "with_waves",
    "class_shares", "halfway", "nearest_rows", "per_class", "typical_sizes",
    "Tree", "fit_tree", "node_means", "summed",
    "Dual", "Kernel", "by_votes", "dual_problems", "duels", "lifted", "next_unsolved", "solve_ridge",
    "is_at_rest", "k_means", "nearest", "per_cluster", "random_rows", "restarts", "spread_rows",
    "Covariance", "covariance_eigenvectors", "floored", "log_densities", "posterior", "scatter", "variance_floors",
    "BROAD", "NARROW", "NeighborGraph", "every_row_placed", "laplacian_eigenvectors", "neighbor_graph",
    "attraction", "neighbor_chances", "repulsion",
    "cross_entropy", "layer_norm", "probe", "softmax", "table_rows", "tallied",
    "Exploring", "greedy", "has_settled", "play", "policy_values",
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


class Algorithm(ABC):
    steps: ClassVar[int] = 1_000
    """Where a run stops, unless it is done before."""
    every_level: ClassVar[bool] = True
    """Whether one-hot columns include a category's first level."""
    classes: int = 0
    """How many there are, or 0 for a number target. The program fills this in, and the next."""
    space: FeatureSpace
    """What the columns of x mean."""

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
    """y holds class numbers from 0. A class that is a Regressor too takes either kind of target."""

    two_classes: ClassVar[bool] = False
    scores_are_log_odds: ClassVar[bool] = False
    scores_are_probabilities: ClassVar[bool] = False
    """Only with one of these two are probabilities shown."""
    few_labels: ClassVar[bool] = False
    """It learns from unlabeled rows too: most of y is hidden, as −1."""

    @abstractmethod
    def scores(self, state: State, x: Array) -> Values:
        """A column for each class, of which the highest wins; or, for two, one number that is above 0 for class 1."""


class Regressor(Supervised):
    @abstractmethod
    def predict(self, state: State, x: Array) -> Values: ...


class Unsupervised(Algorithm):
    """It may also have `loss(state, x)`, which gets a curve."""

    @abstractmethod
    def start(self, x: Array, rng: Random) -> State: ...

    def step(self, state: State, x: Array, rng: Random) -> State:
        return state

    def done(self, state: State, x: Array) -> bool:
        return type(self).step is Unsupervised.step

    def steps_per_epoch(self, rows: int) -> int:
        return 1


class Clusterer(Unsupervised):
    """In its state, "centers" are drawn and can be dragged, and "cluster" colors the training rows (−1 for none)."""

    @abstractmethod
    def predict(self, state: State, x: Array) -> Values:
        """Cluster numbers from 0."""


class Encoder(Unsupervised):
    """It describes each row by a few numbers z, and rebuilds it from those."""

    @abstractmethod
    def encode(self, state: State, x: Array) -> Array: ...

    @abstractmethod
    def decode(self, state: State, z: Array) -> Array: ...


class Embedder(Unsupervised):
    """In its state, "points" has a row of coordinates for each training row. They are drawn, and can be exported."""


class Denoiser(Unsupervised):
    """It makes new rows out of standard normal noise. x is standardized, and t is a column of noise levels."""

    @abstractmethod
    def noisy(self, x: Array, noise: Array, t: Array) -> Array:
        """x at t = 0, and the noise at t = 1."""

    @abstractmethod
    def way_back(self, state: State, z: Array, t: Array) -> Array:
        """How each point moves as its level falls. It is drawn as arrows."""

    @abstractmethod
    def levels(self) -> Array:
        """Those that a new row passes, falling from 1 to 0."""

    @abstractmethod
    def paths(self, state: State, noise: Array) -> Array:
        """(levels, rows, features): from the noise to the new rows."""


class LanguageModel(Algorithm):
    """It predicts the next token of a text. Token 0 is the line break, which also begins and ends each item.

    x is a batch of rows of tokens, and y holds the token that follows each of them, or −1 where none does. In its
    state, "embeddings" has a row for each token, and is drawn.
    """

    context: int | None = None
    """The most tokens in a row of x. With None, a row is a whole item, or a whole block of running text."""
    batch_size: int = 32
    one_pass: ClassVar[bool] = False
    """It is done once it has seen all of the training text."""
    may_see_the_future: ClassVar[bool] = False
    """Otherwise it is refused if the scores at a position depend on later tokens."""

    @abstractmethod
    def start(self, tokens: int, rng: Random) -> State:
        """`tokens` is how many different ones there are."""

    @abstractmethod
    def step(self, state: State, x: Values, y: Values, rng: Random) -> State: ...

    @abstractmethod
    def scores(self, state: State, x: Values) -> Any:
        """(rows, positions, tokens): their softmax is the chance of each token to come next."""


class Network(Algorithm):
    """The program differentiates `forward`, and brings the batches, penalties and optimizers.

    It has one output for a number or for two classes, and otherwise one for each class. It may have `loss(s, y)`, of
    scores and targets of the same shape, in place of cross-entropy and the squared error.
    """

    predicts: ClassVar[tuple[str, ...]] = "numbers", "classes"
    weighted_sum: ClassVar[bool] = False
    """It then gets a number target unscaled, and categories without their first level."""

    reads_pictures: ClassVar[bool] = False
    """Each row of x is then one picture of `picture_shape`, from 0 to 1, with all its pixels scaled alike."""

    @property
    def picture_shape(self) -> tuple[int, int, int]:
        """(height, width, channels)"""
        return self.space.image_shape or (1, 1, len(self.space.names))

    def parameters(self, inputs: int, outputs: int, rng: Random) -> State:
        """Named arrays of any shape. A penalty spares those whose names begin with b."""
        raise NotImplementedError("a Network needs a method named parameters")

    def start(self, x: Array, y: Array, rng: Random) -> State:
        """For parameters that depend on the data."""
        return self.parameters(x.shape[1], y.shape[1], rng)

    @abstractmethod
    def forward(self, p: State, x: Array) -> Any: ...

    def exponential_family(self) -> Family | None:
        """One of FAMILIES, to give the loss, and to turn a score into the predicted mean."""
        return None


class Autoencoder(Network):
    """Its target is its own input."""

    @abstractmethod
    def encode(self, p: State, x: Array) -> Any: ...

    @abstractmethod
    def decode(self, p: State, z: Array) -> Any: ...

    def forward(self, p: State, x: Array) -> Any:
        return self.decode(p, self.encode(p, x))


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
    on_policy: ClassVar[bool] = False
    """The next action is chosen before it learns, and is one more argument of `learn`."""

    @abstractmethod
    def start(self, cells: int, actions: int, rng: Random) -> State: ...

    @abstractmethod
    def act(self, state: State, cell: int, rng: Random, /) -> int:
        """A move that is returned as `Exploring(action)` is marked in the picture."""

    @abstractmethod
    def learn(self, state: State, cell: int, action: int, reward: float, to: int, discount: float, /) -> State:
        """If `to` ends the episode, its worth is in the reward, and the discount is 0."""

    def end_episode(self, state: State) -> State:
        return state


class PolicyLearner(Algorithm):
    """It is given the whole world, to plan with its rules or to play episodes in it.

    In its state, "values" are drawn. Without them, those of its policy are.
    """

    @abstractmethod
    def start(self, world: World, rng: Random) -> State: ...

    @abstractmethod
    def step(self, state: State, world: World, rng: Random) -> State: ...

    def done(self, state: State, world: World) -> bool:
        return False

    @abstractmethod
    def policy(self, state: State, world: World) -> Array:
        """(cells, actions): the chance of each action."""
