"""Reads a stack of layers off the autodiff's tape, so that what is worked by hand is what training does."""

from typing import Any

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.backpropagation import Backpropagates, BatchPass, LayerPass
from mlexplorer.core.settings import given
from mlexplorer.learners.descent.conditioning import target_scale
from mlexplorer.learners.descent.layers import NetworkModel
from mlexplorer.learners.descent.model import DescentModel
from mlexplorer.numerics.autodiff import Node


class ByHand(DescentModel, Backpropagates):
    def batch_pass(self) -> BatchPass:
        step, graph = self.coming, self.learner.graph(self.task, self.parameters)
        learner: Any = self.learner
        targets, tape = learner.targets(self.task)[step.rows], graph.tape
        graph.gradient(self.task.x[step.rows], targets)
        gradients = tape.backward(seed=float(len(targets)))  # of the sum, so each row is that example's own

        def gradient_at(node: Node) -> Array:
            return np.asarray(gradients[given(tape.place(node))])

        sums = graph.sums
        layers, first = [], 0
        for z, h in zip(sums, [*graph.hidden, graph.output], strict=True):
            x, w, b = (source.value for source, _ in z.inputs)
            ones = np.ones_like(z.value)
            activation, slope = ("", ones) if h is z else (learner.activation, given(h.inputs[0][1])(ones))
            layers.append(LayerPass(x, w, b, first, activation, z.value, h.value, slope, *map(gradient_at, (z, h))))
            first += w.size + b.size

        unit = target_scale(self.task)[0] if isinstance(self, NetworkModel) and not self.task.classes else 1.0
        is_plain = learner.optimizer == "sgd" and learner.penalty != "l1"
        return BatchPass(
            step.rows,
            tuple(layers),
            targets,
            unit != 1,
            learner.criterion(self.task).value(graph.output.value, targets),
            learner.loss or "log",
            (getattr(learner, "delta", None) or 0) / unit,
            learner.sums_losses,
            step.gradient,
            self.parameters,
            step.after.parameters,
            step.rate if is_plain else None,
            self.remarks(),
        )
