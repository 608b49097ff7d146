"""A stack of layers as a model: its weights, its responses, and its dead and dropped units."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, thinned
from mlexplorer.core.capabilities.differentiable import Deep, Dropped, DropsUnits, Layer, Layered, Signal
from mlexplorer.core.settings import given
from mlexplorer.learners.descent.batches import picked
from mlexplorer.learners.descent.graph import Graph
from mlexplorer.learners.descent.model import DescentModel
from mlexplorer.numerics.autodiff.modes import DROPOUT
from mlexplorer.numerics.autodiff.tape import Node

ACTIVATION_LATEX = {"tanh": r"\tanh({})", "relu": r"\max(0, {})", "sigmoid": r"\sigma({})", "linear": "{}"}
_ROWS_MEASURED, _ROWS_OF_A_SIGNAL = 2_000, 300


@dataclass(frozen=True, eq=False)
class DeepModel(DescentModel, Deep):
    @property
    def depth(self) -> int:
        return len(self.learner.graph(self.task, self.parameters).hidden)

    def responses(self, x: Matrix) -> list[Array]:
        graph = self.learner.graph(self.task, self.parameters)
        graph.run(x)
        return [node.value for node in graph.hidden]

    def gradients_at_sums(self, most_rows: int) -> tuple[Graph, list[Array]]:
        """On some of the training rows: the graph as they left it, and each row's own gradient at each layer's sums."""
        graph, rows = self.learner.graph(self.task, self.parameters), thinned(self.task.rows, most_rows)
        graph.gradient(self.task.x[rows], self.learner.targets(self.task)[rows])
        back = graph.tape.backward(seed=float(len(rows)))
        return graph, [back[given(graph.tape.place(z))] for z in graph.sums]

    def signals(self) -> tuple[Signal, ...]:
        graph, gradients = self.gradients_at_sums(min(self.learner.rows_per_block(self.task), _ROWS_OF_A_SIGNAL))
        return tuple(
            Signal(h.value.reshape(len(h.value), -1), float(np.sqrt(np.mean(g**2))))
            for h, g in zip(graph.hidden, gradients, strict=False)
        )


class DroppingModel(DeepModel, DropsUnits):
    def noise_remarks(self) -> tuple[str, ...]:
        network = self.learner.model_algorithm()
        dropout = "Dropout acts in training steps alone, where it divides the units that it keeps by 1 − rate."
        norm = "In a step, norm standardizes by the batch; in a prediction, by a sample of the training rows."
        return *[dropout] * bool(network.dropout), *[norm] * network.batch_norm

    def dropped(self) -> tuple[Dropped, ...]:
        learner, task, batch = self.learner, self.task, self.learner.next_batch(self.state, self.task)
        graph, (x, targets) = learner.graph(task, self.parameters), picked(task.x, learner.targets(task), batch)
        with self.coming_mode() as mode:
            graph.gradient(learner.batch_as_seen(x, task, mode.rng), targets)
        layers = {h: number for number, h in enumerate(graph.hidden, 1)}
        sources = [node.inputs[0][0] for node in graph.named(DROPOUT)]
        return tuple(Dropped(layers[h], h.value, kept) for h, kept in zip(sources, mode.masks, strict=True))


class NetworkModel(DeepModel, Layered):
    def layers(self) -> tuple[Layer, ...]:
        layout, (graph, gradients) = self.learner.layout(self.task), self.gradients_at_sums(_ROWS_MEASURED)
        sizes = [_size(z.inputs[0][0].value, g) for z, g in zip(graph.sums, gradients, strict=True)]
        dead, p = [_dead_units(node) for node in graph.hidden] + [()], layout.named(self.parameters)
        return tuple(
            Layer(p[f"w{n}"], p[f"b{n}"], sizes[n - 1], units, layout.start_of(f"w{n}"))
            for n, units in enumerate(dead, 1)
        )


def _size(inputs: Matrix, z_gradient: Array) -> float:
    """A row gives weight (i, j) the gradient inputᵢ × z_gradientⱼ."""
    return float(np.sqrt(np.mean((inputs * inputs).mean(axis=1) * (z_gradient**2).mean(axis=1))))


def _dead_units(layer: Node) -> tuple[int, ...]:
    rule = layer.inputs[0][1]
    if len(layer.inputs) > 1 or rule is None:  # a linear layer has no activation to block the gradient
        return ()
    return tuple(np.flatnonzero(rule(np.ones_like(layer.value)).max(axis=0) < 1e-6).tolist())
