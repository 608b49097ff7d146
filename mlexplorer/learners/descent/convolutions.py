"""Any chain of convolutions as a model: its filters and maps, read off the tape that trains it. And its usual rate."""

from collections.abc import Iterator
from itertools import pairwise
from math import prod

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, Values
from mlexplorer.core.capabilities.convolution import Convolves, Filters, Maps, ReceptiveField
from mlexplorer.core.settings import given
from mlexplorer.core.task import Samples
from mlexplorer.learners.descent.graph import Graph
from mlexplorer.learners.descent.layers import DeepModel
from mlexplorer.learners.descent.network import NetworkLearner
from mlexplorer.numerics.autodiff import Node
from mlexplorer.numerics.autodiff.convolution import CONVOLVE

USUAL_BATCH = 32
_RATES = {"sgd": 0.1, "momentum": 0.02, "nesterov": 0.02, "adagrad": 0.03, "rmsprop": 0.003, "adam": 0.005}
_USUAL_FAN_IN = 1_024


def rate_on_pictures(learner: NetworkLearner, task: Samples) -> float:
    """A wide layer adds up many small changes."""
    widest = max(prod(shape[:-1]) for _, shape in learner.layout(task).shapes)
    rate = _RATES[given(learner.optimizer)] * min(1, _USUAL_FAN_IN / widest)
    rate *= min(1, learner.rows_per_step(task) / USUAL_BATCH) ** 0.5
    return float(rate if learner.rule().adaptive else learner.safe_under_penalty(rate, task))


def chain_of(graph: Graph) -> list[Node]:
    """From the first convolution on, for as long as each operation is the only one that makes maps of the last.

    The graph must have been run. It is empty unless the picture goes straight into that convolution.
    """
    chain = graph.named(CONVOLVE)[:1]
    if not chain or len(chain[0].inputs) < 2:
        return []
    picture, filters = (source for source, _ in chain[0].inputs)
    if picture.name != "reshape" or picture.inputs[0][0] is not graph.x or filters.inputs:
        return []
    while len(users := graph.users_of(chain[-1])) == 1 and np.ndim(users[0].value) == 4:
        others = [source for source, _ in users[0].inputs if source is not chain[-1]]
        is_in_place = users[0].value.shape == chain[-1].value.shape and not users[0].is_view
        has_filters = users[0].name != CONVOLVE or len(others) == 1
        if any(source.inputs for source in others) or not has_filters or not (is_in_place or users[0].window):
            break
        chain.append(users[0])
    return chain


class ConvolvingModel(DeepModel, Convolves):
    def in_precision(self) -> Graph:
        return self.learner.graph(self.task, self.parameters.astype(self.learner.float_type))

    def blocks(self, rows: int) -> Iterator[slice]:
        """All rows at once could take gigabytes."""
        size = self.learner.rows_per_block(self.task)
        return (slice(start, start + size) for start in range(0, rows, size))

    def first_filters(self) -> Filters:
        return Filters(self.learner.graph(self.task, self.parameters).named(CONVOLVE)[0].inputs[1][0].value, None)

    def maps(self, inputs: Values) -> list[Maps]:
        graph = self.in_precision()
        graph.run(inputs.reshape(len(inputs), -1).astype(self.learner.float_type))
        found, field, layer, pooling = list[Maps](), ReceptiveField(), 0, ""
        for node, after in pairwise([*chain_of(graph), None]):
            assert node is not None
            if node.name == CONVOLVE:
                side = len(node.inputs[1][0].value)
                field, layer, pooling = field.after(side, given(node.window)[1], side // 2), layer + 1, ""
            elif node.window:
                field, pooling = field.after(given(node.window[0]), node.window[1], 0), node.name.split()[0]
            if after is None or after.name == CONVOLVE or (after.window and not found):
                found.append(Maps(layer, node.value, field, pooling))
        return found

    def responses(self, x: Matrix) -> list[Array]:
        graph, blocks = self.in_precision(), []
        for rows in self.blocks(len(x)):
            graph.run(x[rows].astype(self.learner.float_type))
            blocks.append([node.value.reshape(len(node.value), -1) for node in graph.hidden])
        return [np.concatenate(layer, dtype=float) for layer in zip(*blocks, strict=True)]
