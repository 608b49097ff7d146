"""Boosting as it is offered: its settings, limits and endings."""

from math import ceil, log2
from typing import Annotated, ClassVar, Literal, Self

from mlexplorer.core.errors import InputError
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import Samples
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.ensembles.growth import Grown
from mlexplorer.learners.ensembles.learner import ClassWeight, EnsembleLearner, MinLeaf
from mlexplorer.learners.supervised.boosting import algorithm
from mlexplorer.learners.supervised.boosting.explain import BoostedClasses, BoostedModel, BoostedNumbers


class Boosting(EnsembleLearner):
    name: ClassVar[str] = "boosting"
    title: ClassVar[str] = "Boosting"
    summary: ClassVar[str] = "Adds up small trees, each fitted to what the ones before it still get wrong."
    listed_under = "Neighbors and trees"
    rank: ClassVar[int] = 54
    algorithm = algorithm.Boosting
    most_work = 12e6

    method: Annotated[
        Literal["gradient", "adaboost"] | None,
        Control(
            "Method",
            "Fit each tree to the residuals; or to the classes, with more weight on the rows that were got wrong.",
            choices={"gradient": "Gradient boosting", "adaboost": "AdaBoost"},
            resets=("learning_rate", "max_depth"),
            when=lambda boosting: boosting.method is not None,
        ),
    ] = None
    learning_rate: Annotated[
        float | None,
        Control(
            "Rate η",
            "The share of each tree that is added. A low rate needs more trees, and overfits later.",
            low=0.001,
            high=1,
            span=(0.01, 1),
            log=True,
        ),
    ] = None
    max_depth: Annotated[
        int | None,
        Control("Depth limit", "The most questions on the way to a leaf. With 1, each tree is a stump.", 1, 12, (1, 8)),
    ] = None
    min_leaf: MinLeaf = 1
    class_weight: ClassWeight = None

    def check(self, task: Samples) -> None:
        if self.method == "adaboost" and not task.classes:
            raise InputError(f"AdaBoost predicts classes, and '{task.target}' holds numbers. Choose gradient boosting.")
        super().check(task)

    def settled(self, task: Samples) -> Self:
        """AdaBoost's trees are just deep enough to have a leaf for each class."""
        classes = len(task.classes)
        rate, depth = (1.0, ceil(log2(max(classes, 2)))) if self.method == "adaboost" else (0.1, 3)
        return self.edit(
            method=(self.method or "gradient") if classes else None,
            learning_rate=self.learning_rate or rate,
            max_depth=self.max_depth or depth,
            class_weight=(self.class_weight or "none") if classes else None,
        )

    def work_per_row(self, task: Samples) -> float:
        return task.width * given(self.max_depth)

    def nodes_per_tree(self, task: Samples) -> float:
        return 2 * max(min(2.0 ** given(self.max_depth), task.rows / self.min_leaf), 1)

    def cause(self, task: Samples) -> str:
        if given(self.learning_rate) * self.trees < 1:
            return "So few trees at so low a rate hardly move it: raise either."
        return "Its trees may be too small: allow more depth, or smaller leaves."

    def ending(self, state: Grown, task: Samples) -> str:
        if state.count < self.trees:
            return f"Tree {state.count:,} gets every training row right, so no row would gain weight."
        return super().ending(state, task)

    def view(self, state: Grown, task: Samples) -> BoostedModel:
        return (BoostedClasses if task.classes else BoostedNumbers)(as_algorithm(self, task), state, task)

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "residuals", "tree", "curves", "step", "why"
