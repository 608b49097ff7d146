"""Gradient descent, for any model that the autodiff can differentiate.

One step takes the next batch of training rows, asks the tape for the gradient g of the mean loss on them, and
lets the optimizer turn g into a change of the parameters θ. In its plainest form, θ ← θ − α g.
"""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import Learner, Remedy
from mlexplorer.core.randomness import generator
from mlexplorer.core.settings import given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import rounded
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.descent import settings
from mlexplorer.learners.descent.batches import Batches, picked
from mlexplorer.learners.descent.graph import Graph
from mlexplorer.learners.descent.shortcuts import batch_gradient
from mlexplorer.learners.descent.tally import NO_TALLY, Tally, Tallying
from mlexplorer.learners.diagnostics import rate_too_high
from mlexplorer.numerics.losses import Loss
from mlexplorer.numerics.newton import LinearObjective
from mlexplorer.numerics.optimizers import OPTIMIZERS, STEPS_TO_FADE, Memory, Optimizer, without_traces
from mlexplorer.numerics.parameters import ParameterLayout
from mlexplorer.numerics.penalties import Penalty
from mlexplorer.numerics.starts import flat_scores

_CHEAP_TO_SCORE, _BLOCK_VALUES = 500_000, 12_000


@dataclass(frozen=True)
class DescentState:
    parameters: Array
    memory: Memory
    seed: int
    step: int = 0
    updates: int = 0
    """Steps since the optimizer's memory was blank."""
    epoch: int = 0
    position: int = 0
    """How many rows of this epoch's shuffled order have been used."""
    tally: Tally = NO_TALLY
    """Of this epoch's batches, if their mean is the training curve."""


class DescentLearner(Learner[Samples, DescentState]):
    follows_edits: ClassVar[bool] = True
    keep_parameters = "loss", "reduction", "activation", "optimizer", "penalty", "delta"
    race: ClassVar[tuple[str, tuple[str, ...]]] = "optimizer", tuple(OPTIMIZERS)

    penalty: settings.PenaltyKind = "none"
    strength: settings.Strength = 0.01
    optimizer: settings.AnyOptimizer = None
    learning_rate: settings.LearningRate = None
    batch_size: settings.BatchSize = None
    momentum: settings.Momentum = 0.9
    decay: settings.Decay = None

    @abstractmethod
    def layout(self, task: Samples) -> ParameterLayout: ...

    @property
    def float_type(self) -> type:
        """Of its arithmetic. A state's numbers are float64 either way."""
        return np.float64

    @property
    def is_replayable(self) -> bool:
        """Its NumPy calls are known to be the same in every step, so they may be recorded."""
        return True

    def rows_per_block(self, task: Samples) -> int:
        """In scoring: few enough for the layers' outputs to stay in the processor's cache."""
        layout = self.layout(task)  # large weights are read once for each block, so they need longer ones
        return max(_BLOCK_VALUES // layout.widest, min(layout.size // 100, 1_024), 64)

    def batch_as_seen(self, x: Matrix, task: Samples, rng: np.random.Generator) -> Matrix:
        """With any augmentation."""
        return x

    def model_algorithm(self, task: Samples | None = None) -> Any:
        """The Network of `mlexplorer.learn` that is trained."""
        return as_algorithm(self, task)

    def forward(self, p: dict[str, Any], x: Any, task: Samples) -> Any:
        """The model itself, in plain NumPy: from its named parameters and some rows, to their scores."""
        return self.model_algorithm(task).forward(p, x)

    def graph(self, task: Samples, parameters: Array) -> Graph:
        return Graph(self, task, parameters)

    def rule(self) -> Optimizer:
        """Unless it is Newton's method."""
        return OPTIMIZERS[given(self.optimizer)]

    @abstractmethod
    def criterion(self, task: Samples) -> Loss: ...

    def initial(self, task: Samples, rng: np.random.Generator) -> Array:
        return np.concatenate(
            list(self.model_algorithm(task).start(task.x, self.targets(task), rng).values()), axis=None
        )

    @abstractmethod
    def usual_rate(self, task: Samples) -> float:
        """A learning rate that works for the mean loss, given every other setting."""

    @property
    def sums_losses(self) -> bool:
        return False

    def times_mean(self, rows: int) -> int:
        """The loss of so many rows is their mean, times this."""
        return rows if self.sums_losses else 1

    def suitable_rate(self, task: Samples) -> float:
        follows_size = self.optimizer != settings.NEWTON and not self.rule().adaptive
        return self.usual_rate(task) / (self.times_mean(self.rows_per_step(task)) if follows_size else 1)

    def targets(self, task: Samples) -> Array:
        """What the scores are compared with: a number, 0 or 1, or one-hot rows beyond two classes."""
        if len(task.classes) > 2:
            return task.remember("one-hot", lambda: np.eye(len(task.classes))[task.y])
        return task.remember("column", lambda: np.asarray(task.y, dtype=float)[:, None])

    def flat_bias(self, task: Samples) -> Array:
        return flat_scores(self.targets(task), bool(task.classes))

    def penalty_of(self, task: Samples) -> Penalty:
        """As it stands beside the mean loss. Beside a sum, each row bears its share."""
        strength = {self.penalty: self.strength / self.times_mean(task.rows)}
        return Penalty(self.layout(task).weight_mask, l1=strength.get("l1", 0.0), l2=strength.get("l2", 0.0))

    def graph_key(self) -> tuple[object, ...]:
        """What the model and its loss depend on: the settings that a subclass adds to those of descent."""
        return type(self), *(value for key, value in vars(self).items() if key not in _DESCENT_SETTINGS)

    def check(self, task: Samples) -> None:
        layout = self.layout(task)
        limits.refuse_above(layout.size, limits.PARAMETERS, "parameters", "Use smaller layers or fewer features.")
        limits.refuse_above(
            task.rows * sum(layout.units), limits.ACTIVATIONS, "unit outputs", "Use smaller layers or fewer rows."
        )
        task.check_held_out(sum(layout.units), "unit outputs")

    def filled(self, **automatic: Any) -> Self:
        return self.edit(**{key: value for key, value in automatic.items() if getattr(self, key) is None})

    def with_usual_rate(self, task: Samples) -> Self:
        # A loss with a kink keeps its slope right up to the optimum, so only shrinking steps can settle there.
        learner = self.filled(decay=0.0 if self.criterion(task).curvature else 0.01)
        if learner.learning_rate is not None:
            return learner
        return learner.edit(learning_rate=rounded(learner.suitable_rate(task), 2))

    def start(self, task: Samples, seed: int) -> DescentState:
        parameters = self.initial(task, generator(seed, "start"))
        return DescentState(parameters, self.blank_memory(len(parameters)), seed)

    def advance(self, state: DescentState, task: Samples, steps: int) -> DescentState:
        theta, gradient_on = batch_gradient(self, task, state.parameters, state.seed)
        batches, update, penalty = self._batches(state, task), self.rule().update, self.penalty_of(task)
        memory: Memory = tuple(each.astype(self.float_type, copy=False) for each in state.memory)
        rate, decay, beta = given(self.learning_rate), given(self.decay), self.momentum
        tallying = self.averages_batches(task) and Tallying(
            state.tally, self.targets(task), self.criterion(task), bool(task.classes)
        )
        l1, l2, is_single, t = penalty.l1, penalty.l2, self.float_type is np.float32, state.updates
        sums = self.sums_losses
        for step, rows in zip(range(state.step, state.step + steps), batches, strict=False):
            t += 1
            gradient, scores = gradient_on(rows, step)
            if tallying and rows is not None:
                tallying.add(rows, scores, begins_epoch=batches.position == batches.size)
            if l2:
                gradient += penalty.smooth_gradient(theta)
            if sums:
                gradient *= (n := task.rows if rows is None else len(rows))
            change, memory, gain = update(gradient, memory, rate / (1 + decay * step), beta, t)
            theta += change
            if l1:
                theta[:] = penalty.shrink(theta, gain * n if sums else gain)
            if is_single and t % STEPS_TO_FADE == 0:
                memory = without_traces(memory)
        counts = state.step + steps, t, batches.epoch, batches.position
        memory = tuple(each.astype(float, copy=False) for each in memory)
        return DescentState(
            theta.astype(float), memory, state.seed, *counts, tallying.total() if tallying else NO_TALLY
        )

    def code(self, task: Samples) -> tuple[Any, ...]:
        update = LinearObjective.step if self.optimizer == settings.NEWTON else self.rule().update
        return *super().code(task), self.criterion(task).value, update

    def rehearsal(self, state: DescentState, task: Samples, seed: int) -> Callable[[], object]:
        """Training replays a trace of the model, and needs only the slope of the loss."""
        x, targets = picked(task.x, self.targets(task), self.next_batch(state, task))
        p, loss = self.layout(task).named(state.parameters), self.criterion(task)
        return lambda: (loss.value(self.plain_forward(p, x, task), targets), self.advance(state, task, 1))

    def plain_forward(self, p: dict[str, Array], x: Matrix, task: Samples) -> Any:
        """On arrays, with nothing traced."""
        return self.forward(p, x, task)

    def moved(self, state: DescentState, task: Samples, handle: str, values: Array) -> DescentState:
        """Speed gathered elsewhere means nothing at the new place, so the optimizer's memory is wiped."""
        if values.shape != state.parameters.shape:
            raise InputError(f"The model has {len(state.parameters)} parameters, and {len(values)} were given.")
        return replace(state, parameters=values, memory=self.blank_memory(len(values)), updates=0, tally=NO_TALLY)

    def rows_per_step(self, task: Samples) -> int:
        whole = self.batch_size == "all" or self.optimizer == settings.NEWTON
        return task.rows if whole else min(task.rows, int(given(self.batch_size)))

    def next_batch(self, state: DescentState, task: Samples) -> Indices | None:
        """The rows that the coming step will look at; None for all of them."""
        return next(iter(self._batches(state, task)))

    def _batches(self, state: DescentState, task: Samples) -> Batches:
        return Batches(task, self.rows_per_step(task), state.seed, state.epoch, state.position)

    def steps_per_epoch(self, task: Samples) -> int:
        return -(-task.rows // self.rows_per_step(task))

    def epochs_done(self, state: DescentState, task: Samples, step: int) -> float:
        """From the state, since the batch size may have changed on the way."""
        if self.optimizer == settings.NEWTON:
            return step
        size = self.rows_per_step(task)
        return state.epoch + 1 - max(0, -((state.position - task.rows) // size)) / -(-task.rows // size)

    def curve_stride(self, task: Samples) -> int:
        return 1 if task.rows * self.layout(task).size < _CHEAP_TO_SCORE else self.steps_per_epoch(task)

    def after_blow_up(self, task: Samples) -> tuple[str, Remedy | None]:
        return rate_too_high(rounded(min(given(self.learning_rate) / 2, self.suitable_rate(task)), 2))

    def blank_memory(self, size: int) -> Memory:
        return () if self.optimizer == settings.NEWTON else self.rule().blank_memory(size)


class MeanOrSum(DescentLearner):
    """For the models that are worked on blackboards."""

    fewest_rows = 1

    reduction: settings.Reduction = "mean"

    @property
    def sums_losses(self) -> bool:
        return self.reduction == "sum"


_DESCENT_SETTINGS = frozenset(DescentLearner.model_fields)
