"""A network whose target is its own input, as a learner and as a model."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, dense
from mlexplorer.core.capabilities.embedding import EXPLAINED, RECONSTRUCTION, Embedding, Encodes, reconstruction_scores
from mlexplorer.core.exhibits import Overlay
from mlexplorer.core.model import Explains
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.settings import given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import rounded
from mlexplorer.core.worksheet import Worksheet
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.descent.conditioning import spread
from mlexplorer.learners.descent.model import DescentModel
from mlexplorer.learners.descent.network import NetworkLearner
from mlexplorer.learners.unsupervised import codes
from mlexplorer.learners.unsupervised.clusters import cloud_of, coordinates
from mlexplorer.numerics.losses import SQUARED, Loss
from mlexplorer.numerics.optimizers import OPTIMIZERS

_LOSS = replace(SQUARED, label="reconstruction error", latex=r"\|\hat{x} - x\|^2")
_RATES = {"sgd": 0.1, "momentum": 0.03, "nesterov": 0.03, "adagrad": 0.1, "rmsprop": 0.005, "adam": 0.02}


class RebuildingLearner(NetworkLearner):
    paradigm = "unsupervised"
    every_level = True

    def criterion(self, task: Samples) -> Loss:
        return _LOSS

    def targets(self, task: Samples) -> Array:
        return task.remember("dense", lambda: dense(task.x))

    def settled(self, task: Samples) -> Self:
        batch = "all" if task.rows <= 500 and task.width <= 100 else 64
        return NetworkLearner.settled(self.filled(batch_size=batch), task)

    def usual_rate(self, task: Samples) -> float:
        rate, x, widest = _RATES[given(self.optimizer)], spread(task), max(self.layout(task).units[:-1], default=1)
        if OPTIMIZERS[given(self.optimizer)].adaptive:
            rate *= min(1, 16 / max(x.mean_row_sum, widest)) ** 0.75
        else:
            rate *= min(1, 12 / widest) / max(x.largest_eigenvalue, float(cloud_of(task).squares.mean()))
            rate = self.safe_under_penalty(rate, task)
        return float(rate * (1 if self.rows_per_step(task) == task.rows else 0.5))

    def step_limit(self, task: Samples) -> int:
        affordable = int(rounded(2e10 / (self.rows_per_step(task) * self.layout(task).size), 1))
        return max(200, min(affordable, 2_000 if self.rows_per_step(task) == task.rows else 10_000))

    def pace(self, task: Samples) -> float:
        return 100.0 * min(self.steps_per_epoch(task), 3)


class Rebuilding(DescentModel, Encodes, Explains):
    @cached_property
    def algorithm(self) -> Any:
        return as_algorithm(self.learner, self.task)

    def through(self, half: Callable[..., Any], rows: Matrix) -> Array:
        return np.asarray(half(self.learner.layout(self.task).named(self.parameters), rows))

    def encode(self, x: Matrix) -> Array:
        return self.through(self.algorithm.encode, x)

    def decode(self, codes: Array) -> Array:
        return self.through(self.algorithm.decode, codes)

    def embedding(self) -> Embedding:
        return codes.embedding(self.encode(self.task.x))

    def measures(self) -> tuple[Measure, ...]:
        return RECONSTRUCTION, EXPLAINED

    def scores(self, samples: Samples) -> Scores:
        return reconstruction_scores(
            self.mean_loss(self.outputs_on(samples), samples), codes.spread_of(samples, self.task)
        )

    def scores_from(self, loss: float, misses: float) -> Scores:
        return reconstruction_scores(loss, codes.spread_of(self.task, self.task))

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        return *super().overlays(query), *codes.projections(self, self.task, query)

    def describe(self, scores: Array, row: int) -> tuple[str, str]:
        return coordinates(scores), coordinates(self.learner.targets(self.task)[row])

    def why(self, query: Array, truth: float | None) -> Worksheet:
        return *self.formulas(), *codes.round_trip(self, self.task, query), *self.remarks()
