"""A stack of fully connected layers: what the network for prediction shares with other uses of one."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, thinned
from mlexplorer.core.differentiable import Layer, Layered
from mlexplorer.core.settings import Control, Sizes
from mlexplorer.learners.descent.learner import Graph, Layers
from mlexplorer.learners.descent.model import DescentModel
from mlexplorer.numerics.autodiff import ACTIVATIONS, Node, affine
from mlexplorer.numerics.layout import Layout

MOST_LAYERS = 12
_ROWS_CHECKED_FOR_LIFE = 2_000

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


def forward(x: Node, layers: Layers, activation: str) -> tuple[list[Node], Node]:
    hidden = []
    for w, b in layers[:-1]:
        x = ACTIVATIONS[activation](affine(x, w, b))
        hidden.append(x)
    return hidden, affine(x, *layers[-1])


def initial(layout: Layout, activation: str, rng: np.random.Generator) -> Array:
    """Random weights sized so that signals neither grow nor fade from layer to layer (Glorot; He for ReLU)."""
    parameters = np.zeros(layout.size)
    for w, _ in layout.unpack(parameters):
        variance = 2 / len(w) if activation == "relu" else 2 / sum(w.shape)
        w[:] = rng.normal(0, np.sqrt(variance), w.shape)
    return parameters


@dataclass(frozen=True, eq=False)
class NetworkModel(DescentModel, Layered):
    def responses(self, x: Matrix) -> list[Array]:
        graph = Graph(self.learner, self.task, self.parameters)
        graph.run(x)
        return [node.value for node in graph.hidden]

    def layers(self) -> tuple[Layer, ...]:
        layout, graph = self.learner.layout(self.task), Graph(self.learner, self.task, self.parameters)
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
