"""The neural network as it is offered: its losses and automatic settings.

A number target is learned in standard deviations from its mean, so that one learning rate suits house prices and inches
alike. The loss has many valleys and saddles, so no run of a network is ever called converged.
"""

from typing import ClassVar, Self

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Array, is_sparse
from mlexplorer.core.task import Samples
from mlexplorer.learners.descent import network, settings
from mlexplorer.learners.descent.class_weights import WeighsClasses
from mlexplorer.learners.descent.conditioning import target_scale
from mlexplorer.learners.descent.deep import DeepLearner
from mlexplorer.learners.descent.learner import DescentState, MeanOrSum
from mlexplorer.learners.descent.network import NetworkLearner
from mlexplorer.learners.descent.regression_loss import delta_span, regression_loss, usual_delta
from mlexplorer.learners.supervised.mlp import algorithm
from mlexplorer.learners.supervised.mlp.explain import (
    DeepClassifier,
    DeepRegressor,
    Layers,
    PlainClassifier,
    PlainRegressor,
)
from mlexplorer.numerics.losses import LOGISTIC, SOFTMAX, Loss
from mlexplorer.numerics.parameters import ParameterLayout

_FEW_FEATURES = 20


class PlainNetwork(NetworkLearner, MeanOrSum):
    hidden: network.Hidden = None
    activation: network.Activation = "tanh"
    loss: settings.RegressionLoss = None
    delta: settings.HuberDelta = None

    def sizes(self, task: Samples) -> tuple[int, ...]:
        if self.hidden is not None:
            return self.hidden
        if task.is_worked:
            return (2,)
        return (8, 8) if task.width <= _FEW_FEATURES and len(task.classes) <= 5 else (32,)

    def layout(self, task: Samples) -> ParameterLayout:
        widths = task.width, *self.sizes(task), len(task.classes) if len(task.classes) > 2 else 1
        gains = isinstance(self, DeepLearner) and self.batch_norm
        return task.remember((widths, gains), lambda: ParameterLayout.of_layers(widths, gains))

    def criterion(self, task: Samples) -> Loss:
        if task.classes:
            return SOFTMAX if len(task.classes) > 2 else LOGISTIC
        return regression_loss(self.loss, (self.delta or usual_delta(task)) / target_scale(task)[0])

    def targets(self, task: Samples) -> Array:
        if task.classes:
            return super().targets(task)
        unit, mean = target_scale(task)
        return task.remember("standard", lambda: np.asarray((task.y[:, None] - mean) / unit))

    def check(self, task: Samples) -> None:
        limits.refuse_above(len(self.sizes(task)), network.MOST_LAYERS, "hidden layers")
        super().check(task)

    def settled(self, task: Samples) -> Self:
        learner = self.edit(loss=None) if task.classes else self.filled(loss="squared", delta=usual_delta(task))
        return super(PlainNetwork, learner.filled(hidden=self.sizes(task))).settled(task)

    def usual_rate(self, task: Samples) -> float:
        return self.rate_for(task, max(self.sizes(task), default=1))

    def spans(self, task: Samples) -> dict[str, tuple[float, float]]:
        return {"delta": delta_span(task)}

    def view(self, state: DescentState, task: Samples) -> Layers:
        return (PlainClassifier if task.classes else PlainRegressor)(self, state, task)

    def stops_early(self, task: Samples) -> bool:
        return True

    def companions(self, task: Samples) -> tuple[str, ...]:
        if is_sparse(task.x):
            return "projection", "curves", "confusion", "predicted"
        return "weight-pictures", "network", "curves", "confusion", "predicted", "why"


class Network(PlainNetwork, DeepLearner, WeighsClasses):
    name: ClassVar[str] = "mlp"
    title: ClassVar[str] = "Neural network"
    summary: ClassVar[str] = "Layers of simple units that together can bend into any shape."
    listed_under = "Weighted sums and networks"
    rank: ClassVar[int] = 30
    algorithm = algorithm.NeuralNetwork

    def settled(self, task: Samples) -> Self:
        learner = self.filled(init="he" if self.activation == "relu" else "xavier")
        return PlainNetwork.settled(learner if task.classes else learner.edit(class_weight=None), task)

    def criterion(self, task: Samples) -> Loss:
        return self.with_weights(super().criterion(task), task)

    def view(self, state: DescentState, task: Samples) -> Layers:
        if self.dropout or self.batch_norm:
            return (DeepClassifier if task.classes else DeepRegressor)(self, state, task)
        return super().view(state, task)
