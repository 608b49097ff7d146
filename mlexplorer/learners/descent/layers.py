"""A stack of fully connected layers as a model: its weights, its responses and its dead units."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, thinned
from mlexplorer.core.capabilities.differentiable import Layer, Layered
from mlexplorer.learners.descent.model import DescentModel
from mlexplorer.numerics.autodiff.tape import Node

ACTIVATION_LATEX = {"tanh": r"\tanh({})", "relu": r"\max(0, {})", "sigmoid": r"\sigma({})", "linear": "{}"}
_ROWS_CHECKED_FOR_LIFE = 2_000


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
        p, g = layout.named(self.parameters), layout.named(self.coming.gradient)
        return tuple(
            Layer(p[f"w{n}"], p[f"b{n}"], float(np.sqrt(np.mean(g[f"w{n}"] ** 2))), units)
            for n, units in enumerate(dead, 1)
        )


def _dead_units(layer: Node) -> tuple[int, ...]:
    rule = layer.inputs[0][1]
    if len(layer.inputs) > 1 or rule is None:  # a linear layer has no activation to block the gradient
        return ()
    return tuple(np.flatnonzero(rule(np.ones_like(layer.value)).max(axis=0) < 1e-6).tolist())
