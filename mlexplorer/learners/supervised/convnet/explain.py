"""A convolutional network as a model: its filters and maps, read off the tape that trains it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, Values
from mlexplorer.core.capabilities.convolution import Convolves, Filters, Maps, ReceptiveField
from mlexplorer.core.worksheet import Formula
from mlexplorer.learners.descent.graph import Graph
from mlexplorer.learners.descent.layers import DroppingModel
from mlexplorer.learners.descent.model import DescentClassifier
from mlexplorer.learners.descent.network import NetworkLearner
from mlexplorer.numerics.autodiff.convolution import POOL
from mlexplorer.numerics.autodiff.modes import VARIANCE_FLOOR

_POOL_LATEX = {"max": r"\text{{maxpool}}({})", "mean": r"\text{{meanpool}}({})", "none": "{}"}


@dataclass(frozen=True, eq=False)
class ConvnetModel(DroppingModel, DescentClassifier, Convolves):
    learner: NetworkLearner

    def formulas(self) -> tuple[Formula, ...]:
        network = self.learner.model_algorithm()
        sums = r"g_l\,\text{norm}(h_{l-1} * W_l)" if network.batch_norm else "h_{l-1} * W_l"
        layer = _POOL_LATEX[network.pooling].format(rf"\max(0, {sums} + b_l)")
        head = r"s = \max_{i,j}(h)\,W + b" if network.head == "global" else r"s = h\,W + b"
        return Formula(f"h_l = {layer}"), Formula(head), *self.squashing()

    def remarks(self) -> tuple[str, ...]:
        return "h₀ is the picture, from 0 to 1, and * slides each filter over it.", *self.noise_remarks()

    def parameter_name(self, index: int) -> str:
        array, place = (layout := self.learner.layout(self.task)).locate(index)
        name, unit, classes = layout.shapes[array][0], place[-1], self.task.classes
        if not name[1:]:
            into = classes[unit] if len(classes) > 2 else "output"
            return f"bias of {into}" if name == "b" else f"weight of value {place[0] + 1} → {into}"
        owner = f"filter {unit + 1}" + (f" of layer {name[1:]}" if name[1:] != "1" else "")
        if name[0] != "w":
            return f"{'gain' if name[0] == 'g' else 'bias'} of {owner}"
        return f"{owner} {list(place[: 2 + (layout.shapes[array][1][2] > 1)])}"

    def _graph(self) -> Graph:
        return self.learner.graph(self.task, self.parameters.astype(self.learner.float_type))

    def _blocks(self, rows: int) -> Iterator[slice]:
        """All rows at once could take gigabytes."""
        size = self.learner.rows_per_block(self.task)
        return (slice(start, start + size) for start in range(0, rows, size))

    def first_filters(self) -> Filters:
        p = self.learner.layout(self.task).named(self.parameters)
        if "g1" not in p:
            return Filters(p["w1"], p["b1"])
        mean, variance = self._graph().population()[0]
        gain = p["g1"] / np.sqrt(variance + VARIANCE_FLOOR)
        return Filters(p["w1"], p["b1"] - gain * mean, gain)

    def maps(self, inputs: Values) -> list[Maps]:
        graph, pooling = self._graph(), self.learner.model_algorithm().pooling
        graph.run(inputs.reshape(len(inputs), -1).astype(self.learner.float_type))
        found, field, pools = [], ReceptiveField(), graph.named(POOL)
        for index, rectified in enumerate(graph.named("ReLU")):
            field = field.after(3, 1, 1)
            if not (index and pools):
                found.append(Maps(index + 1, rectified.value, field))
            if pools:
                field = field.after(2, 2, 0)
                found.append(Maps(index + 1, pools[index].value, field, pooling))
        return found

    def responses(self, x: Matrix) -> list[Array]:
        graph, blocks = self._graph(), []
        for rows in self._blocks(len(x)):
            graph.run(x[rows].astype(self.learner.float_type))
            blocks.append([node.value.reshape(len(node.value), -1) for node in graph.hidden])
        return [np.concatenate(layer, dtype=float) for layer in zip(*blocks, strict=True)]

    def objective_at(self, parameters: Array) -> Array:
        losses = [self.mean_loss(self.at(each).outputs(self.task.x), self.task) for each in parameters]
        return np.add(losses, self.penalty_at(parameters), dtype=float)

    @property
    def objective_cost(self) -> int:
        return int(self.task.rows * self.learner.products_per_row(self.task))

    def gradient(self) -> Array:
        graph, targets, total = self._graph(), self.learner.targets(self.task), np.zeros_like(self.parameters)
        for rows in self._blocks(self.task.rows):
            total += graph.gradient(self.task.x[rows], targets[rows]) * len(targets[rows]) / self.task.rows
        penalty = self.learner.penalty_of(self.task)
        return penalty.steepest_slope(self.parameters, total + penalty.smooth_gradient(self.parameters))
