"""A stack of fully connected layers: what the network for prediction shares with other uses of one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, thinned
from mlexplorer.core.capabilities.differentiable import Layer, Layered
from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.learner import Remedy
from mlexplorer.core.settings import Control, Sizes, given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import rounded, short
from mlexplorer.learners.descent.conditioning import spread
from mlexplorer.learners.descent.learner import DescentLearner, DescentState
from mlexplorer.learners.descent.model import DescentModel
from mlexplorer.learners.descent.stalls import stalled
from mlexplorer.learners.supervised.mlp.algorithm import NeuralNetwork
from mlexplorer.numerics.autodiff import Node
from mlexplorer.numerics.layout import Layout, named_layers

MOST_LAYERS = 12
NO_OPTIMUM = "A network has no single optimum to arrive at."
_MOST_PRODUCTS_SCORED, _MOST_PRODUCTS_IN_A_STEP = 3e10, 7e9
_ROWS_CHECKED_FOR_LIFE = 2_000
_FAR_ABOVE = 100
_RATES = {"sgd": 0.3, "momentum": 0.1, "nesterov": 0.1, "adagrad": 0.2, "rmsprop": 0.01, "adam": 0.02}
Hidden = Annotated[
    Sizes | None,
    Control("Layers", "The number of units in each hidden layer, such as 8, 8.", low=1, high=4_096),
]
Activation = Annotated[
    Literal["tanh", "relu", "sigmoid", "linear"],
    Control(
        "Activation",
        "The bend in each unit. Without one (linear), any number of layers still draws a straight line.",
        choices={"tanh": "tanh", "relu": "ReLU", "sigmoid": "Sigmoid", "linear": "Linear"},
    ),
]
ACTIVATION_LATEX = {"tanh": r"\tanh({})", "relu": r"\max(0, {})", "sigmoid": r"\sigma({})", "linear": "{}"}


def forward(x: Any, layers: Sequence[tuple[Any, Any]], activation: str) -> Any:
    return NeuralNetwork(activation=activation).forward(named_layers(layers), x)


def initial(layout: Layout, activation: str, rng: np.random.Generator) -> Array:
    inputs, *hidden, outputs = layout.widths
    parameters = NeuralNetwork(hidden=hidden, activation=activation).parameters(inputs, outputs, rng)
    return np.concatenate(list(parameters.values()), axis=None)


def check_work(learner: DescentLearner, task: Samples) -> None:
    """A pass over the rows cannot be interrupted, so it must be short. Only the words that occur cost anything."""
    layout = learner.layout(task)
    unused = (task.width - task.values_per_row) * layout.widths[1]
    per_row = layout.size - unused
    if task.rows > (most := int(_MOST_PRODUCTS_SCORED / per_row)):
        message = f"A network of {layout.size:,} parameters takes up to {most:,} training rows"
        raise TooManyRowsError(f"{message}, and there are {task.rows:,}.", most)
    most = int(_MOST_PRODUCTS_IN_A_STEP / per_row)
    if learner.batch_size is not None and learner.rows_per_step(task) > most:
        raise InputError(f"A network of {layout.size:,} parameters takes batches of up to {most:,} rows.")


def usual_rate(learner: DescentLearner, task: Samples, widest: int) -> float:
    rate, x = _RATES[given(learner.optimizer)], spread(task)
    if learner.rule().adaptive:
        rate *= min(1, 16 / max(x.mean_row_sum, widest)) ** 0.75
    else:
        rate *= min(1, 3 / x.largest_eigenvalue) * min(1, 16 / widest) ** 0.5
        rate *= 1 if task.classes else 0.2
        rate = safe_under_penalty(rate, learner, task)
    size = learner.rows_per_step(task)
    return float(rate * (1 if size == task.rows else min(0.5, (size / 256) ** 0.5)))


def step_limit(learner: DescentLearner, task: Samples) -> int:
    affordable = int(rounded(3e10 / (learner.rows_per_step(task) * learner.layout(task).size), 1))
    return max(200, min(affordable, 3_000 if learner.rows_per_step(task) == task.rows else 20_000))


def safe_under_penalty(rate: float, learner: DescentLearner, task: Samples) -> float:
    """The L2 penalty alone has a curvature of 2λ, and plain steps above 2 / curvature diverge."""
    l2 = learner.penalty_of(task).l2
    return min(rate, 1 / (4 * l2)) if l2 else rate


def at_limit(learner: DescentLearner, state: DescentState, task: Samples) -> tuple[str, Remedy | None]:
    otherwise = "The network may be too small or too straight for this data, or the features may not tell enough."
    if setback := stalled(learner, state, task, otherwise):
        return setback
    if given(learner.learning_rate) > _FAR_ABOVE * (usual := learner.usual_rate(task)):
        return f"The learning rate may be too high for a close fit: the usual one is {short(usual, 2)}.", None
    return NO_OPTIMUM, None


@dataclass(frozen=True, eq=False)
class NetworkModel(DescentModel, Layered):
    def responses(self, x: Matrix) -> list[Array]:
        graph = self.learner.graph(self.task, self.parameters)
        graph.run(x)
        return [node.value for node in graph.hidden]

    def layers(self) -> tuple[Layer, ...]:
        layout, graph = self.learner.layout(self.task), self.learner.graph(self.task, self.parameters)
        graph.run(self.task.x[thinned(self.task.rows, _ROWS_CHECKED_FOR_LIFE)])
        dead = [_dead_units(node) for node in graph.hidden] + [()]
        return tuple(
            Layer(w, b, float(np.sqrt(np.mean(gradient**2))), units)
            for (w, b), (gradient, _), units in zip(
                layout.unpack(self.parameters), layout.unpack(self.coming.gradient), dead, strict=True
            )
        )


def _dead_units(layer: Node) -> tuple[int, ...]:
    rule = layer.inputs[0][1]
    if len(layer.inputs) > 1 or rule is None:  # a linear layer has no activation to block the gradient
        return ()
    return tuple(np.flatnonzero(rule(np.ones_like(layer.value)).max(axis=0) < 1e-6).tolist())
