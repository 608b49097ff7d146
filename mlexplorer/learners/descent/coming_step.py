"""Every number of the step about to be taken, worked out by the code that will take it."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.settings import given
from mlexplorer.core.task import Samples
from mlexplorer.learners.descent.batches import picked, training_in
from mlexplorer.learners.descent.learner import DescentLearner, DescentState
from mlexplorer.learners.descent.linear_family import LinearFamily
from mlexplorer.learners.descent.settings import NEWTON


@dataclass(frozen=True)
class ComingStep:
    learner: DescentLearner
    task: Samples
    now: DescentState
    after: DescentState
    rows: Indices
    scores: Array
    data_loss: float
    penalty: float
    gradient: Array
    """Of the data loss and the L2 penalty. L1 acts through `shrinkage`."""
    rate: float
    change: Array
    shrinkage: Array


def coming_step(learner: DescentLearner, state: DescentState, task: Samples) -> ComingStep:
    theta, penalty, batch = state.parameters, learner.penalty_of(task), learner.next_batch(state, task)
    x, targets = picked(task.x, learner.targets(task), batch)
    graph = learner.graph(task, theta)
    times = learner.times_mean(len(targets))
    with training_in(state.seed, state.step) as mode:
        gradient = graph.gradient(learner.batch_as_seen(x, task, mode.rng), targets)
    gradient = (gradient + penalty.smooth_gradient(theta)) * times
    data_loss = learner.criterion(task).average(graph.output.value, targets) * times
    after = learner.advance(state, task, 1)
    if isinstance(learner, LinearFamily) and learner.optimizer == NEWTON:
        rate, change = learner.objective(task).step(theta)[1], after.parameters - theta
    else:
        rate = given(learner.learning_rate) / (1 + given(learner.decay) * state.step)
        change = learner.rule().update(gradient, state.memory, rate, learner.momentum, state.updates + 1)[0]
    return ComingStep(
        learner,
        task,
        state,
        after,
        rows=np.arange(task.rows) if batch is None else batch,
        scores=graph.output.value,
        data_loss=data_loss,
        penalty=float(penalty.value(theta)) * times,
        gradient=gradient,
        rate=rate,
        change=change,
        shrinkage=after.parameters - (theta + change),
    )
