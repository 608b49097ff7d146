"""An ensemble after some of its trees, as a model."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, dense
from mlexplorer.core.capabilities.ensembles import ShowsMembers
from mlexplorer.core.capabilities.trees import Tree
from mlexplorer.core.model import Explains, ShowsStep
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import counted
from mlexplorer.core.worksheet import ClassName
from mlexplorer.learn import State
from mlexplorer.learners.ensembles.growth import Grown

_FIRST_LISTED, _LAST_LISTED = 3, 2


@dataclass(frozen=True, eq=False)
class EnsembleModel(ShowsMembers, ShowsStep, Explains):
    algorithm: Any
    state: Grown
    task: Samples

    @cached_property
    def values(self) -> State:
        return self.state.values

    @property
    def trees(self) -> tuple[Tree, ...]:
        return self.state.growth.trees[: self.state.count]

    @cached_property
    def coming(self) -> int:
        """The tree that the next step adds. Once there is none, the last."""
        return self.state.count - bool(self.algorithm.done(self.values, self.task.x, self.task.y))

    def member(self, index: int) -> Tree:
        """One that is grown ahead is kept for its step."""
        self.state.growth.extend(index + 1, self.algorithm, self.task)
        return self.state.growth.trees[index]

    def outputs(self, x: Matrix) -> Array:
        return np.asarray(self.algorithm.scores(self.values, dense(x)))

    def each_answer(self, query: Array) -> Array:
        """(trees, outputs)"""
        row = dense(query)[:1]
        return np.concatenate([tree.predict(row) for tree in self.trees]) if self.trees else np.zeros((0, 1))

    def class_name(self, index: Any) -> ClassName:
        return ClassName(self.task.classes[int(index)], int(index))

    def shape_of(self, tree: Tree) -> str:
        if not tree.splits:
            return "It finds no split to make."
        leaves = counted(tree.splits + 1, "leaf", "leaves")
        return f"It first asks {tree.question(0, self.task.space)}? It has {leaves}."

    def report(self) -> dict[str, object]:
        return {"trees": self.state.count, "leaves": sum(tree.splits + 1 for tree in self.trees)}


def listed_trees(count: int) -> list[tuple[str, slice]]:
    """The lines of a table of trees: the first and the last few, and the others together."""
    lines = [(f"tree {index + 1:,}", slice(index, index + 1)) for index in range(count)]
    if count > _FIRST_LISTED + _LAST_LISTED + 1:
        last = count - _LAST_LISTED
        lines[_FIRST_LISTED:last] = [(f"{_FIRST_LISTED + 1} to {last:,}, added", slice(_FIRST_LISTED, last))]
    return lines
