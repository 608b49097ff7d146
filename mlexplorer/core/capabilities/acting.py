"""The capabilities of models that act in a world. Arrays have one row for each cell of the Mdp."""

from abc import ABC, abstractmethod

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.mdp import Transition
from mlexplorer.core.model import Model
from mlexplorer.core.scores import Scores
from mlexplorer.core.worksheet import Worksheet


class Acts(Model, ABC):
    @property
    @abstractmethod
    def discount(self) -> float:
        """The one in use, which may not be the world's own."""

    @abstractmethod
    def values(self) -> Array:
        """An end shows its worth. NaN where there is nothing to show: a wall, a cliff, a policy that never ends."""

    @abstractmethod
    def exact_values(self) -> Array:
        """Those of the best policy, likewise."""

    @abstractmethod
    def policy(self) -> Array:
        """(cells, actions): the chance of each action, shared evenly in a tie. All 0 where the agent cannot act."""

    @abstractmethod
    def best_route(self) -> tuple[int, ...]:
        """The cells that the best policy passes from the start if it never slips, until it ends or repeats itself."""

    @abstractmethod
    def backup(self, cell: int) -> Worksheet:
        """How any one cell's value follows from its neighbors', in numbers."""

    @abstractmethod
    def performance(self) -> Scores:
        """What `measures` names. A world has no held-out rows to be scored on."""


class ValuesActions(Acts, ABC):
    """It keeps a value for each action, and not only for each cell."""

    @abstractmethod
    def action_values(self) -> Array:
        """(cells, actions). NaN where the agent cannot act."""


class Roams(Acts, ABC):
    """It learns from moves of its own."""

    @property
    @abstractmethod
    def position(self) -> int:
        """The cell in which the agent is: where its trail ends, or the start if it has none."""

    @abstractmethod
    def trail(self) -> tuple[Transition, ...]:
        """The moves of the episode under way, or of the one that has just finished."""

    @abstractmethod
    def visits(self) -> Indices:
        """How often the agent has been in each cell."""

    @property
    @abstractmethod
    def episodes(self) -> int:
        """How many it has finished."""

    @property
    @abstractmethod
    def trail_episode(self) -> int:
        """The episode that the trail belongs to, counted from 1."""


class Imitates(Acts, ABC):
    """It can learn from the world's demonstrations. To any other model they make no difference."""
