"""Logistic regression as it is offered: its losses and automatic settings."""

from typing import Annotated, ClassVar, Literal

import numpy as np

from mlexplorer.core.arrays import is_sparse
from mlexplorer.core.learner import TargetKind
from mlexplorer.core.settings import Control
from mlexplorer.core.task import Samples
from mlexplorer.learners.descent.class_weights import WeighsClasses
from mlexplorer.learners.descent.learner import DescentState, MeanOrSum
from mlexplorer.learners.descent.linear_family import LinearFamily
from mlexplorer.learners.supervised.logistic import algorithm
from mlexplorer.learners.supervised.logistic.explain import LinearClassifier
from mlexplorer.numerics.losses import HINGE, LOGISTIC, MULTICLASS_HINGE, SOFTMAX, Loss

_NO_OPTIMUM = (
    "so no optimum exists: larger weights always give surer probabilities and a lower loss, and they grow "
    "without end. An L2 penalty gives the loss a lowest point."
)


class LogisticRegression(WeighsClasses, LinearFamily, MeanOrSum):
    name: ClassVar[str] = "logistic"
    title: ClassVar[str] = "Logistic regression"
    summary: ClassVar[str] = "Turns weighted sums of the features into the probability of each class."
    listed_under = "Weighted sums and networks"
    rank: ClassVar[int] = 20
    algorithm = algorithm.LogisticRegression

    loss: Annotated[
        Literal["log", "hinge"],
        Control(
            "Loss",
            "Cross-entropy gives probabilities; hinge loss only asks that the right class win by a margin of 1.",
            choices={"log": "Cross-entropy", "hinge": "Hinge"},
            rare=True,
        ),
    ] = "log"

    def predicts(self) -> tuple[TargetKind, ...]:
        return ("classes",)

    def criterion(self, task: Samples) -> Loss:
        if len(task.classes) > 2:
            return self.with_weights(SOFTMAX if self.loss == "log" else MULTICLASS_HINGE, task)
        return self.with_weights(LOGISTIC if self.loss == "log" else HINGE, task)

    def view(self, state: DescentState, task: Samples) -> LinearClassifier:
        return LinearClassifier(self, state, task)

    def can_run_away(self, task: Samples) -> bool:
        return not self.penalty_of(task)

    def notes(self, task: Samples) -> tuple[str, ...]:
        survey = self.survey(task)
        if not survey or survey.optimum is not None:
            return super().notes(task)
        if survey.lowest * task.rows < np.log(2):  # one row on the wrong side would cost at least this
            return *super().notes(task), f"The training classes are perfectly separable, {_NO_OPTIMUM}"
        return *super().notes(task), f"Some training rows are perfectly separable from the rest, {_NO_OPTIMUM}"

    def companions(self, task: Samples) -> tuple[str, ...]:
        if task.width <= 2:
            return "surface" if len(task.classes) == 2 else "why", "curves", "confusion"
        if task.space.image_shape or is_sparse(task.x):
            return "weight-pictures", "words", "curves", "confusion"
        return "weight-pictures", "coefficients", "curves", "confusion"
