"""Linear regression as it is offered: its losses and automatic settings."""

from typing import ClassVar, Self

from mlexplorer.core.learner import TargetKind
from mlexplorer.core.task import Samples
from mlexplorer.learners.descent import settings
from mlexplorer.learners.descent.learner import DescentState, MeanOrSum
from mlexplorer.learners.descent.linear_family import LinearFamily
from mlexplorer.learners.descent.regression_loss import regression_loss, usual_delta
from mlexplorer.learners.supervised.linear import algorithm
from mlexplorer.learners.supervised.linear.explain import Line
from mlexplorer.numerics.losses import Loss


class LinearRegression(LinearFamily, MeanOrSum):
    name: ClassVar[str] = "linear"
    title: ClassVar[str] = "Linear regression"
    summary: ClassVar[str] = "Predicts a number as a weighted sum of the features."
    listed_under = "Weighted sums and networks"
    rank: ClassVar[int] = 10
    algorithm = algorithm.LinearRegression

    loss: settings.RegressionLoss = None
    delta: settings.HuberDelta = None

    def predicts(self) -> tuple[TargetKind, ...]:
        return ("numbers",)

    def criterion(self, task: Samples) -> Loss:
        return regression_loss(self.loss, self.delta or usual_delta(task))

    def settled(self, task: Samples) -> Self:
        return LinearFamily.settled(self.filled(loss="squared", delta=usual_delta(task)), task)

    def view(self, state: DescentState, task: Samples) -> Line:
        return Line(self, state, task)

    def companions(self, task: Samples) -> tuple[str, ...]:
        if task.width == 1:
            return "surface", "curves", "step", "coefficients"
        return "coefficients", "curves", "predicted", "step"
