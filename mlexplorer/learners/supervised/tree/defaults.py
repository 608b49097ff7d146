"""The decision tree as it is offered: its settings, limits and endings.

A tree only ever gains nodes, so each of its states is the beginning of the last. It is therefore grown once, and a run
keeps only how many splits it has come.
"""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Annotated, Any, ClassVar, Literal, Self

from mlexplorer.core.arrays import is_sparse
from mlexplorer.core.capabilities.trees import Tree
from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.learner import Learner, Outcome
from mlexplorer.core.randomness import generator
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import counted
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.supervised.tree import algorithm
from mlexplorer.learners.supervised.tree.explain import ClassTree, NumberTree, TreeModel
from mlexplorer.numerics.fast.tree_growth import grow

_MOST_VALUES, _MOST_ROWS = 6_000_000, 500_000


_FEW_ROWS, _FEW_TERMS = 500, 50_000
"""Up to these the algorithm takes each step itself. Beyond them, `grow` finds the same tree many times sooner."""


class DecisionTree(Learner[Samples, State]):
    name: ClassVar[str] = "tree"
    title: ClassVar[str] = "Decision tree"
    summary: ClassVar[str] = "Divides the rows with yes-or-no questions, one feature at a time."
    listed_under = "Neighbors and trees"
    rank: ClassVar[int] = 50
    algorithm = algorithm.DecisionTree
    step_name: ClassVar[str] = "split"
    refits: ClassVar[bool] = True
    every_level: ClassVar[bool] = True

    max_depth: Annotated[
        int | Literal["none"],
        Control(
            "Depth limit",
            "The most questions on the way to a leaf. With no limit the tree learns its training rows by heart.",
            low=1,
            high=1_000,
            span=(1, 15),
            top="none",
        ),
    ] = "none"
    criterion: Annotated[
        Literal["gini", "entropy", "variance"] | None,
        Control(
            "Impurity",
            "How mixed a node's classes are: the chance that two of its rows differ, or the bits needed to name one.",
            choices={"gini": "Gini", "entropy": "Entropy"},
            when=lambda tree: tree.criterion != "variance",
        ),
    ] = None
    min_leaf: Annotated[
        int,
        Control("Smallest leaf", "No split may leave fewer rows than this on a side.", 1, 100_000, (1, 100), log=True),
    ] = 1

    def check(self, task: Samples) -> None:
        if task.classes and self.criterion == "variance":
            raise InputError("Variance is the impurity of numbers. For classes, choose Gini or entropy.")
        if task.rows > (most := min(_MOST_ROWS, int(_MOST_VALUES / max(task.values_per_row, 1)))):
            message = f"A tree sorts every feature, which takes too long past {most:,} training rows like these."
            raise TooManyRowsError(f"{message} There are {task.rows:,}.", most)

    def settled(self, task: Samples) -> Self:
        return self.edit(criterion=(self.criterion or "gini") if task.classes else "variance")

    def for_algorithm(self, task: Samples) -> dict[str, Any]:
        return {"max_depth": task.rows if self.max_depth == "none" else self.max_depth}

    def states(self, task: Samples) -> Iterator[State]:
        """Of the algorithm, from its start to its end. Each is overwritten by the next."""
        tree, rng = as_algorithm(self, task), generator(0, "start")
        yield (state := tree.start(task.x, task.y, rng))
        while not tree.done(state, task.x, task.y):
            yield (state := tree.step(state, task.x, task.y, rng))

    def full_tree(self, task: Samples) -> Tree:
        def compute() -> Tree:
            if _is_small(task):
                return Tree.of(deque(self.states(task), maxlen=1)[0])
            depth = self.for_algorithm(task)["max_depth"]
            return grow(task.x, task.y, len(task.classes), given(self.criterion), depth, self.min_leaf)

        return task.remember(("tree", self.criterion, self.max_depth, self.min_leaf), compute)

    def start(self, task: Samples, seed: int) -> State:
        return {"splits": 0}

    def advance(self, state: State, task: Samples, steps: int) -> State:
        return {"splits": min(state["splits"] + steps, self.full_tree(task).splits)}

    def view(self, state: State, task: Samples) -> TreeModel:
        full = self.full_tree(task)
        kind = ClassTree if task.classes else NumberTree
        return kind(given(self.criterion), full, min(state["splits"], full.splits), task)

    def outcome(self, state: State, task: Samples) -> Outcome | None:
        tree = self.full_tree(task)
        if state["splits"] < tree.splits:
            return None
        size = f"The tree has {counted(tree.splits + 1, 'leaf', 'leaves')} and depth {tree.depth.max()}."
        mixed = tree.is_leaf & (tree.impurity > 0)
        if not mixed.any():
            return Outcome("converged", f"{size} Every leaf is pure.")
        if (tree.depth[mixed] == self.max_depth).any():
            return Outcome("converged", f"{size} The depth limit allows no more splits.")
        if self.min_leaf > 1:
            return Outcome("converged", f"{size} No split is left with {self.min_leaf:,} rows on each side.")
        return Outcome("converged", f"{size} Some rows have the same features but not the same {task.target}.")

    def code(self, task: Samples) -> tuple[Any, ...]:
        return *super().code(task), *[grow] * (not _is_small(task))

    def rehearsal(self, state: State, task: Samples, seed: int) -> Callable[[], object]:
        if not _is_small(task):
            return lambda: None
        states = self.states(task)
        deque(islice(states, state["splits"] + 1), maxlen=0)
        return lambda: next(states, None)

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "tree", "curves", "step", "why", "confusion", "predicted"

    def step_limit(self, task: Samples) -> int:
        return task.rows

    def pace(self, task: Samples) -> float:
        return max(1.5, self.full_tree(task).splits / 8)


def _is_small(task: Samples) -> bool:
    terms = task.rows * task.width * (len(task.classes) or 2)
    return task.rows <= _FEW_ROWS and terms <= _FEW_TERMS and not is_sparse(task.x)
