"""The convolutional network as a model: its formulas, and the names of its parameters."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.convolution import Filters
from mlexplorer.core.worksheet import Formula
from mlexplorer.learners.descent.convolutions import ConvolvingModel
from mlexplorer.learners.descent.layers import DroppingModel
from mlexplorer.learners.descent.model import DescentClassifier
from mlexplorer.learners.descent.network import NetworkLearner
from mlexplorer.numerics.autodiff.modes import VARIANCE_FLOOR

_POOL_LATEX = {"max": r"\text{{maxpool}}({})", "mean": r"\text{{meanpool}}({})", "none": "{}"}


@dataclass(frozen=True, eq=False)
class ConvnetModel(DroppingModel, ConvolvingModel, DescentClassifier):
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

    def first_filters(self) -> Filters:
        p = self.learner.layout(self.task).named(self.parameters)
        if "g1" not in p:
            return Filters(p["w1"], p["b1"])
        mean, variance = self.in_precision().population()[0]
        return Filters(p["w1"], p["b1"], np.array([p["g1"], mean, np.sqrt(variance + VARIANCE_FLOOR)]))

    def objective_at(self, parameters: Array) -> Array:
        losses = [self.mean_loss(self.at(each).outputs(self.task.x), self.task) for each in parameters]
        return np.add(losses, self.penalty_at(parameters), dtype=float)

    @property
    def objective_cost(self) -> int:
        return int(self.task.rows * self.learner.products_per_row(self.task))

    def gradient(self) -> Array:
        graph, targets, total = self.in_precision(), self.learner.targets(self.task), np.zeros_like(self.parameters)
        for rows in self.blocks(self.task.rows):
            total += graph.gradient(self.task.x[rows], targets[rows]) * len(targets[rows]) / self.task.rows
        penalty = self.learner.penalty_of(self.task)
        return penalty.steepest_slope(self.parameters, total + penalty.smooth_gradient(self.parameters))
