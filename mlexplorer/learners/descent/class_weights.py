"""Letting a rare class count for as much as a common one."""

from typing import Annotated, Literal

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.settings import Control
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import listed, short
from mlexplorer.learners.descent.learner import DescentLearner
from mlexplorer.numerics.losses import Loss, weighted


class WeighsClasses(DescentLearner):
    class_weight: Annotated[
        Literal["none", "balanced"] | None,
        Control(
            "Class weights",
            "Balanced, each class counts as much in the loss, however few its rows. More of a rare class are then "
            "found, with more false alarms.",
            choices={"none": "None", "balanced": "Balanced"},
            rare=True,
            resets=("learning_rate",),
            when=lambda learner: learner.class_weight is not None,
        ),
    ] = "none"

    def is_balanced(self, task: Samples) -> bool:
        return self.class_weight == "balanced" and bool(task.classes)

    def with_weights(self, loss: Loss, task: Samples) -> Loss:
        if not self.is_balanced(task):
            return loss
        return task.remember(("weighted", loss), lambda: weighted(loss, balanced_weights(task)))

    def flat_bias(self, task: Samples) -> Array:
        return super().flat_bias(task) * (not self.is_balanced(task))

    def notes(self, task: Samples) -> tuple[str, ...]:
        if not self.is_balanced(task):
            return super().notes(task)
        each = [
            f"{short(weight, 3)} for {name}" for name, weight in zip(task.classes, balanced_weights(task), strict=True)
        ]
        return *super().notes(task), f"A row's weight c is {listed(each, 4)}. The probabilities overstate a rare class."


def balanced_weights(task: Samples) -> Array:
    """They give each class that occurs the same total, and average 1."""
    counts = np.bincount(task.y, minlength=len(task.classes))
    return np.asarray(task.rows / (np.count_nonzero(counts) * counts.clip(1)))
