"""A stack of fully connected layers as a model: its weights, its responses and its dead units."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, thinned
from mlexplorer.core.capabilities.differentiable import Layer, Layered
from mlexplorer.learners.descent.model import DescentModel
from mlexplorer.numerics.autodiff import AFFINE
from mlexplorer.numerics.autodiff.tape import Node

ACTIVATION_LATEX = {"tanh": r"\tanh({})", "relu": r"\max(0, {})", "sigmoid": r"\sigma({})", "linear": "{}"}
_ROWS_MEASURED = 2_000


@dataclass(frozen=True, eq=False)
class NetworkModel(DescentModel, Layered):
    def responses(self, x: Matrix) -> list[Array]:
        graph = self.learner.graph(self.task, self.parameters)
        graph.run(x)
        return [node.value for node in graph.hidden]

    def layers(self) -> tuple[Layer, ...]:
        layout, graph = self.learner.layout(self.task), self.learner.graph(self.task, self.parameters)
        rows = thinned(self.task.rows, _ROWS_MEASURED)
        graph.gradient(self.task.x[rows], self.learner.targets(self.task)[rows])
        back = graph.tape.backward(seed=float(len(rows)))
        sizes = [
            _size(z.inputs[0][0].value, g) for z, g in zip(graph.tape.nodes, back, strict=True) if z.name == AFFINE
        ]
        dead = [_dead_units(node) for node in graph.hidden] + [()]
        p = layout.named(self.parameters)
        return tuple(Layer(p[f"w{n}"], p[f"b{n}"], sizes[n - 1], units) for n, units in enumerate(dead, 1))


def _size(inputs: Matrix, z_gradient: Array) -> float:
    """A row gives weight (i, j) the gradient inputᵢ × z_gradientⱼ."""
    return float(np.sqrt(np.mean((inputs * inputs).mean(axis=1) * (z_gradient**2).mean(axis=1))))


def _dead_units(layer: Node) -> tuple[int, ...]:
    rule = layer.inputs[0][1]
    if len(layer.inputs) > 1 or rule is None:  # a linear layer has no activation to block the gradient
        return ()
    return tuple(np.flatnonzero(rule(np.ones_like(layer.value)).max(axis=0) < 1e-6).tolist())
