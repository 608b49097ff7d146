"""A Markov decision process on a grid: all that a learner from reward may see.

Cells are numbered row by row from the top left. A move pays its reward at once. An end takes no move: its value is
its worth, which is therefore discounted like the value of any other next cell.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Mask
from mlexplorer.core.task import Task
from mlexplorer.core.wording import short

ACTIONS = "up", "right", "down", "left"
ARROWS = "↑→↓←"
OFFSETS = (-1, 0), (0, 1), (1, 0), (0, -1)
"""The change of (row, column) that each action intends."""


def as_given(amount: float) -> str:
    """A chance or a reward from the world's rules: 0.8, where a measurement would read 0.8000."""
    return short(amount, 6).replace("-", "−", 1)


class Exploring(int):
    """An action that was drawn at random rather than for its value."""


@dataclass(frozen=True)
class Branch:
    """One thing that an action may lead to."""

    probability: float
    to: int
    reward: float


@dataclass(frozen=True)
class Transition:
    """A move that was made."""

    cell: int
    action: int
    reward: float
    to: int
    slipped: bool = False
    exploratory: bool = False
    """The action was drawn at random rather than for its value."""


@dataclass(frozen=True, eq=False)
class Mdp(Task):
    shape: tuple[int, int]
    start: int
    discount: float
    """The world's own. A learner may use another."""
    chances: Array
    """Of a move's three ways to go: as intended, to its left, to its right."""
    successors: Indices
    """(cells, actions, ways)"""
    rewards: Array
    """(cells, actions, ways)"""
    active: Mask
    """The cells in which the agent acts: all but walls, cliffs and ends."""
    ends: Mask
    worth: Array
    """Of each end, and 0 elsewhere."""
    demonstrated: Array
    """(cells, actions): how often each was chosen in the demonstrations."""

    @property
    def cells(self) -> int:
        return len(self.active)

    def place(self, cell: int) -> tuple[int, int]:
        return divmod(int(cell), self.shape[1])

    def cell_at(self, row: int, column: int) -> int:
        return row * self.shape[1] + column

    def name(self, cell: int) -> str:
        """(row, column), counted from 0 at the top left."""
        return str(self.place(cell))

    def branches(self, cell: int, action: int) -> tuple[Branch, ...]:
        """Ways that come to the same thing are merged, and those that cannot happen are left out."""
        merged: dict[tuple[int, float], float] = {}
        for chance, to, reward in zip(
            self.chances, self.successors[cell, action], self.rewards[cell, action], strict=True
        ):
            key = int(to), float(reward)
            merged[key] = merged.get(key, 0.0) + float(chance)
        return tuple(Branch(chance, *key) for key, chance in merged.items() if chance > 0 and self.active[cell])

    @cached_property
    def thresholds(self) -> tuple[float, float]:
        """A uniform draw picks the way numbered by how many of these it has reached."""
        return float(self.chances[0]), float(self.chances[0] + self.chances[1])

    def transition(self, cell: int, action: int, way: int, exploratory: bool = False) -> Transition:
        to, reward = int(self.successors[cell, action, way]), float(self.rewards[cell, action, way])
        differs = (to, reward) != (self.successors[cell, action, 0], self.rewards[cell, action, 0])
        return Transition(cell, action, reward, to, bool(differs), exploratory)

    def leading_to(self, goals: Mask, allowed: Mask | None = None) -> Mask:
        """The cells from which `goals` may be reached, using only the `allowed` (cell, action) pairs."""
        usable = self.active[:, None] if allowed is None else allowed & self.active[:, None]
        successors, reached = self.successors[:, :, self.chances > 0], goals
        while True:
            more = reached | (reached[successors].any(axis=2) & usable).any(axis=1)
            if np.array_equal(more, reached):
                return reached
            reached = more

    @cached_property
    def smallest_reward(self) -> float:
        """The least size of any reward, cost or worth but 0: the finest difference that matters in this world."""
        sizes = np.abs(np.append(self.rewards, self.worth))
        return float(sizes[sizes > 0].min()) if sizes.any() else 1.0

    @cached_property
    def can_end(self) -> Mask:
        return self.leading_to(self.ends)
