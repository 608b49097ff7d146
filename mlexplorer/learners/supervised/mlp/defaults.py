"""The neural network as it is offered: its losses, automatic settings and formulas.

A number target is learned in standard deviations from its mean, so that one learning rate suits house prices and inches
alike. The loss has many valleys and saddles, so no run of a network is ever called converged.
"""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Array, is_sparse
from mlexplorer.core.learner import Remedy
from mlexplorer.core.settings import given
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import scaling_remark
from mlexplorer.core.wording import number
from mlexplorer.core.worksheet import Formula
from mlexplorer.learners.descent import network, settings
from mlexplorer.learners.descent.conditioning import target_unit
from mlexplorer.learners.descent.learner import DescentLearner, DescentState
from mlexplorer.learners.descent.model import DescentClassifier, DescentRegressor
from mlexplorer.learners.descent.regression_loss import delta_span, regression_loss, usual_delta
from mlexplorer.learners.supervised.mlp import algorithm
from mlexplorer.numerics.layout import Layout
from mlexplorer.numerics.losses import LOGISTIC, SOFTMAX, Loss

_FEW_FEATURES = 20


class Network(DescentLearner):
    name: ClassVar[str] = "mlp"
    title: ClassVar[str] = "Neural network"
    summary: ClassVar[str] = "Layers of simple units that together can bend into any shape."
    rank: ClassVar[int] = 30
    algorithm = algorithm.NeuralNetwork

    hidden: network.Hidden = None
    activation: network.Activation = "tanh"
    optimizer: settings.FirstOrderOptimizer = None
    loss: settings.RegressionLoss = None
    delta: settings.HuberDelta = None

    def sizes(self, task: Samples) -> tuple[int, ...]:
        if self.hidden is not None:
            return self.hidden
        return (8, 8) if task.width <= _FEW_FEATURES and len(task.classes) <= 5 else (32,)

    def layout(self, task: Samples) -> Layout:
        widths = task.width, *self.sizes(task), len(task.classes) if len(task.classes) > 2 else 1
        return task.remember(widths, lambda: Layout(widths))

    def criterion(self, task: Samples) -> Loss:
        if task.classes:
            return SOFTMAX if len(task.classes) > 2 else LOGISTIC
        return regression_loss(self.loss, (self.delta or usual_delta(task)) / target_unit(task))

    def targets(self, task: Samples) -> Array:
        if task.classes:
            return super().targets(task)
        return task.remember("standard", lambda: np.asarray((task.y[:, None] - task.y.mean()) / target_unit(task)))

    def check(self, task: Samples) -> None:
        limits.refuse_above(len(self.sizes(task)), network.MOST_LAYERS, "hidden layers")
        super().check(task)
        network.check_work(self, task)

    def settled(self, task: Samples) -> Self:
        learner = self.filled(hidden=self.sizes(task), optimizer="adam", batch_size="all" if task.rows <= 500 else 64)
        if task.classes:
            return learner.edit(loss=None).with_usual_rate(task)
        return learner.filled(loss="squared", delta=usual_delta(task)).with_usual_rate(task)

    def usual_rate(self, task: Samples) -> float:
        return network.usual_rate(self, task, max(self.sizes(task), default=1))

    def spans(self, task: Samples) -> dict[str, tuple[float, float]]:
        return {"delta": delta_span(task)}

    def view(self, state: DescentState, task: Samples) -> "NetworkClassifier | NetworkRegressor":
        return (NetworkClassifier if task.classes else NetworkRegressor)(self, state, task)

    def step_limit(self, task: Samples) -> int:
        return network.step_limit(self, task)

    def at_limit(self, state: DescentState, task: Samples) -> tuple[str, Remedy | None]:
        return network.at_limit(self, state, task)

    def stops_early(self, task: Samples) -> bool:
        return True

    def pace(self, task: Samples) -> float:
        return 60.0 * min(self.steps_per_epoch(task), 5)

    def companions(self, task: Samples) -> tuple[str, ...]:
        if is_sparse(task.x):
            return "projection", "curves", "confusion", "predicted"
        return "weight-pictures", "network", "curves", "confusion", "predicted", "why"

    def layer_formulas(self) -> tuple[Formula, ...]:
        if not self.hidden:
            return (Formula(r"s = x\,W + b"),)
        unit = network.ACTIVATION_LATEX[self.activation].format(r"h_{l-1} W_l + b_l")
        return Formula(f"h_l = {unit}"), Formula(r"s = h\,W + b")


@dataclass(frozen=True, eq=False)
class NetworkClassifier(network.NetworkModel, DescentClassifier):
    learner: Network

    def formulas(self) -> tuple[Formula, ...]:
        return *self.learner.layer_formulas(), *self.squashing()

    def remarks(self) -> tuple[str, ...]:
        return scaling_remark(self.task)


@dataclass(frozen=True, eq=False)
class NetworkRegressor(network.NetworkModel, DescentRegressor):
    learner: Network

    def formulas(self) -> tuple[Formula, ...]:
        return self.learner.layer_formulas()

    def from_scores(self, scores: Array) -> Array:
        return np.asarray(scores[:, 0] * target_unit(self.task) + self.task.y.mean())

    def mean_loss(self, outputs: Array, samples: Samples) -> float:
        """In the target's own units, so that it compares with any other model's."""
        loss = regression_loss(self.learner.loss, given(self.learner.delta))
        return loss.average(self.from_scores(outputs)[:, None], samples.y[:, None])

    def remarks(self) -> tuple[str, ...]:
        rescaled = (
            f"The predicted {self.task.target} is {number(target_unit(self.task))} × s + {number(self.task.y.mean())}. "
            "The network is trained on the scale of s, and the loss curve is in the target's own units."
        )
        return rescaled, *scaling_remark(self.task)
