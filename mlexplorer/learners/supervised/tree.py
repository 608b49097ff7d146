"""A decision tree. Each step splits one leaf with a question, "is this feature at most t?".

    Gini = 1 − Σ pₖ²            entropy = −Σ pₖ log₂ pₖ            variance = (1/n) Σ (y − ȳ)²

    gain = (n I − n_yes I_yes − n_no I_no) / N

I is one of the three impurities, n counts a node's rows and N all training rows. The leaf and question with the
largest gain come first. A leaf predicts its rows' class shares, or their mean. `numerics/splits.py` finds the
questions.
"""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

from mlexplorer.core.capabilities.trees import Tree
from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.learner import Learner, Outcome
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import counted
from mlexplorer.learners.supervised.tree_model import ClassTree, NumberTree, TreeModel
from mlexplorer.numerics.tree_growth import grow

_MOST_VALUES, _MOST_ROWS = 6_000_000, 500_000


@dataclass(frozen=True)
class Growth:
    splits: int


class DecisionTree(Learner[Samples, Growth]):
    name: ClassVar[str] = "tree"
    title: ClassVar[str] = "Decision tree"
    summary: ClassVar[str] = "Divides the rows with yes-or-no questions, one feature at a time."
    rank: ClassVar[int] = 50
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

    def full_tree(self, task: Samples) -> Tree:
        criterion, depth = given(self.criterion), task.rows if self.max_depth == "none" else self.max_depth
        settings = len(task.classes), criterion, depth, self.min_leaf
        return task.remember(("tree", settings), lambda: grow(task.x, task.y, *settings))

    def start(self, task: Samples, seed: int) -> Growth:
        return Growth(0)

    def advance(self, state: Growth, task: Samples, steps: int) -> Growth:
        return Growth(min(state.splits + steps, self.full_tree(task).splits))

    def view(self, state: Growth, task: Samples) -> TreeModel:
        full = self.full_tree(task)
        kind = ClassTree if task.classes else NumberTree
        return kind(given(self.criterion), full, min(state.splits, full.splits), task)

    def outcome(self, state: Growth, task: Samples) -> Outcome | None:
        tree = self.full_tree(task)
        if state.splits < tree.splits:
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
        return *super().code(task), grow

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "tree", "curves", "step", "why", "confusion", "predicted"

    def step_limit(self, task: Samples) -> int:
        return task.rows

    def pace(self, task: Samples) -> float:
        return max(1.5, self.full_tree(task).splits / 8)
