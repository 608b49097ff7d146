"""The random forest as it is offered: its settings, limits and endings."""

from math import log2
from typing import Annotated, Any, ClassVar, Literal, Self

from mlexplorer.core.settings import Control
from mlexplorer.core.task import Samples
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.ensembles.growth import Grown
from mlexplorer.learners.ensembles.learner import ClassWeight, EnsembleLearner, MinLeaf
from mlexplorer.learners.supervised.forest import algorithm
from mlexplorer.learners.supervised.forest.explain import ClassForest, ForestModel, NumberForest

_IN_THE_BAG = 0.64


class Forest(EnsembleLearner):
    name: ClassVar[str] = "forest"
    title: ClassVar[str] = "Random forest"
    summary: ClassVar[str] = "Lets many trees vote, each grown on its own resample of the rows."
    listed_under = "Neighbors and trees"
    rank: ClassVar[int] = 52
    algorithm = algorithm.Forest
    most_work = 40e6

    max_features: Annotated[
        Literal["sqrt", "third", "all"] | None,
        Control(
            "Features tried",
            "How many each split draws to choose from. Fewer make the trees differ more; with all, it is bagging.",
            choices={"sqrt": "Square root", "third": "A third", "all": "All (bagging)"},
        ),
    ] = None
    max_depth: Annotated[
        int | Literal["none"],
        Control(
            "Depth limit",
            "The most questions on the way to a leaf. With no limit each tree learns its resample by heart.",
            low=1,
            high=1_000,
            span=(1, 15),
            top="none",
        ),
    ] = "none"
    min_leaf: MinLeaf = 1
    class_weight: ClassWeight = None

    def settled(self, task: Samples) -> Self:
        tried = self.max_features or ("sqrt" if task.classes else "all")
        return self.edit(max_features=tried, class_weight=(self.class_weight or "none") if task.classes else None)

    def for_algorithm(self, task: Samples) -> dict[str, Any]:
        return {"max_depth": 1_000 if self.max_depth == "none" else self.max_depth}

    def work_per_row(self, task: Samples) -> float:
        depth = min(self.for_algorithm(task)["max_depth"], 1.5 * log2(task.rows + 1))
        return float(_IN_THE_BAG * depth * as_algorithm(self, task).features_tried(task.width))

    def nodes_per_tree(self, task: Samples) -> float:
        leaves = min(2.0 ** self.for_algorithm(task)["max_depth"], _IN_THE_BAG * task.rows / self.min_leaf)
        return float(2 * max(leaves, 1))

    def cause(self, task: Samples) -> str:
        if self.min_leaf > 1 or self.max_depth != "none":
            return "Its trees may be too small: allow more depth, or smaller leaves."
        return f"Some rows have the same features but not the same {task.target}."

    def view(self, state: Grown, task: Samples) -> ForestModel:
        return (ClassForest if task.classes else NumberForest)(as_algorithm(self, task), state, task)

    def notes(self, task: Samples) -> tuple[str, ...]:
        caution = "Rows of a rare class are now in almost every resample, so the out-of-bag score sees few of them."
        return (caution,) if self.class_weight == "balanced" else ()

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "member", "tree", "curves", "votes", "step", "why"
