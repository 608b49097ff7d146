"""Trains a line or a network by an optimizer of one's own."""

import inspect
from typing import Annotated, Any, Literal

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.settings import Control
from mlexplorer.core.task import Samples
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.descent import network
from mlexplorer.learners.descent.learner import DescentState
from mlexplorer.learners.own.guard import bad_result, muted
from mlexplorer.learners.own.stepped import copied, kind_of, numbers_from
from mlexplorer.learners.supervised.mlp.algorithm import NeuralNetwork
from mlexplorer.learners.supervised.mlp.defaults import PlainNetwork
from mlexplorer.numerics.optimizers import OPTIMIZERS, Memory, Optimizer, Update

OWN = "own"
_CHOICES = {OWN: "Your own"} | {name: optimizer.title for name, optimizer in OPTIMIZERS.items()}


class OwnOptimizer(PlainNetwork):
    """The built-in network, at first with no hidden layer, and one more rule to choose from."""

    race = "optimizer", (OWN, "sgd", "momentum", "adagrad", "rmsprop", "adam")

    hidden: network.Hidden = ()
    optimizer: Annotated[
        Literal["own", "sgd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"],
        Control(
            "Optimizer",
            "The rule that turns a gradient into a step.",
            choices=_CHOICES,
            section="training",
            resets=("learning_rate",),
        ),
    ] = "own"  # type: ignore[assignment]

    def model_algorithm(self, task: Samples | None = None) -> NeuralNetwork:
        return NeuralNetwork(hidden=self.hidden, activation=self.activation)

    def rule(self) -> Optimizer:
        if self.optimizer != OWN:
            return super().rule()
        algorithm = as_algorithm(self)
        names = tuple(algorithm.memory)

        def update(g: Array, memory: Memory, rate: float, beta: float, t: int) -> Update:
            kept = copied(dict(zip(names, memory, strict=True)))
            if not np.isfinite(g).all():  # the run has blown up
                return g, memory, rate
            change = numbers_from(algorithm.update, [g.shape], g.copy(), kept, rate, t)
            if wrong := next(
                (name for name in {*kept, *names} if name not in names or np.shape(kept.get(name, 0)) != g.shape), None
            ):
                problem = (
                    f"left {kind_of(kept.get(wrong))} in memory[{wrong!r}]; each name in `memory` has the shape of g"
                )
                raise bad_result(algorithm.update, problem)
            return change.astype(g.dtype), tuple(np.array(kept[name], g.dtype) for name in names), rate

        return Optimizer(self.title, update, names, (r"\theta \leftarrow \theta + \text{update}(g)",))

    def start(self, task: Samples, seed: int) -> DescentState:
        state = super().start(task, seed)
        with muted():
            first, second = (self.advance(state, task, 2).parameters for _ in range(2))
        if not np.array_equal(first, second, equal_nan=True):
            raise bad_result(as_algorithm(self).update, "gave two different results, so it could not be rewound")
        return state

    def usual_rate(self, task: Samples) -> float:
        return float(as_algorithm(self).usual_rate) if self.optimizer == OWN else super().usual_rate(task)

    def code(self, task: Samples) -> tuple[Any, ...]:
        own = inspect.getmodule(self.algorithm) if self.optimizer == OWN else self.rule().update
        return own, NeuralNetwork.forward, self.criterion(task).value

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "code", "surface", "curves", "step"
