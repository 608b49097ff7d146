"""What the models of the linear family add to any model of gradient descent."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from mlexplorer.core.arrays import Array, Matrix
from mlexplorer.core.capabilities.inference import Infers, Sampling
from mlexplorer.core.model import Weights
from mlexplorer.core.verdicts import scaling_remark
from mlexplorer.learners.descent.linear_family import LinearFamily
from mlexplorer.learners.descent.model import DescentModel
from mlexplorer.learners.descent.sampling import sampling_of

_SCORES_AT_ONCE = 200_000


@dataclass(frozen=True, eq=False)
class LinearFamilyModel(DescentModel, Infers):
    learner: LinearFamily

    def outputs(self, x: Matrix) -> Array:
        table = self.parameters.reshape(self.task.width + 1, -1)
        return np.asarray(x @ table[:-1] + table[-1])

    def weights(self) -> Weights:
        table, classes = self.parameters.reshape(self.task.width + 1, -1), self.task.classes
        return Weights(table[:-1], table[-1], classes if len(classes) > 2 else classes[1:] or (self.task.target,))

    def exact_weights(self) -> Weights:
        return self._arrived.weights()

    def sampling(self) -> Sampling | str:
        return sampling_of(self.learner, self.task, self.parameters)

    @cached_property
    def _arrived(self) -> Self:
        return self.at(self.parameters + self.learner.objective(self.task).direction(self.parameters))

    def remarks(self) -> tuple[str, ...]:
        return scaling_remark(self.task)

    def minimum(self) -> Array | None:
        survey = self.learner.survey(self.task)
        return survey.optimum if survey else None

    @property
    def objective_cost(self) -> int:
        return self.task.rows * (len(self.parameters) // 8 + 4 * self.learner.outputs(self.task))

    def objective_at(self, parameters: Array) -> Array:
        """Many parameter vectors share one matrix product."""
        task, loss, targets = self.task, self.learner.criterion(self.task), self.learner.targets(self.task)
        values, outputs = [], self.learner.outputs(task)
        for chunk in np.array_split(
            parameters, min(len(parameters), 1 + len(parameters) * targets.size // _SCORES_AT_ONCE)
        ):
            table = chunk.reshape(len(chunk), task.width + 1, outputs).transpose(1, 0, 2).reshape(task.width + 1, -1)
            scores = (task.x @ table[:-1] + table[-1]).reshape(-1, outputs)
            values.append(loss.value(scores, targets.repeat(len(chunk), axis=0)).reshape(task.rows, -1).mean(axis=0))
        return np.asarray(np.concatenate(values) * self.times_mean + self.penalty_at(parameters))
