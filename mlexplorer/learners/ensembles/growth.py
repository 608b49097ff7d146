"""The state of an ensemble's run.

An ensemble only ever gains trees, so each of its states is the beginning of the last. All the states of a run share one
list of trees, and differ only in how many of those they count. A rewind therefore grows nothing again.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from mlexplorer.core.capabilities.trees import Tree
from mlexplorer.core.randomness import generator
from mlexplorer.core.task import Samples
from mlexplorer.learn import State
from mlexplorer.numerics.fast.reuse import Reusing

T = TypeVar("T")


class Growth:
    """The trees that a run has grown so far, with all else in its algorithm's state, which no step changes."""

    def __init__(self, first: State, seed: int) -> None:
        self.first, self.seed = first, seed
        self.trees: tuple[Tree, ...] = ()
        self._notes: dict[Hashable, Any] = {}

    def luck(self, index: int) -> np.random.Generator:
        """That of the step which grows this tree. A student's copy gets the same."""
        return generator(self.seed, "step", index)

    def after(self, count: int) -> State:
        """The algorithm's own state."""
        return self.first | {"trees": self.trees[:count]}

    def extend(self, count: int, algorithm: Any, task: Samples) -> None:
        with Reusing(task):
            while (index := len(self.trees)) < count:
                self.adopt(algorithm.step(self.after(index), task.x, task.y, self.luck(index))["trees"])

    def adopt(self, trees: tuple[Tree, ...]) -> None:
        """Another thread may have grown the same ones meanwhile."""
        known = self.trees
        if len(trees) > len(known):
            self.trees = known + trees[len(known) :]

    def note(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Keeps something that follows from the trees."""
        found: T = self._notes[key] if key in self._notes else self._notes.setdefault(key, compute())
        return found


class Grown:
    """The first `count` trees."""

    def __init__(self, growth: Growth, count: int) -> None:
        self.growth, self.count = growth, count

    @property
    def values(self) -> State:
        return self.growth.after(self.count)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Grown) or (self.count, self.growth.seed) != (other.count, other.growth.seed):
            return False
        ours, theirs = self.values, other.values
        trees = zip(ours.pop("trees"), theirs.pop("trees"), strict=True)
        return all(a.is_same(b) for a, b in trees) and all(np.array_equal(ours[key], theirs[key]) for key in ours)
