"""What training asks of a `Graph` over and over, by the quickest way for the task's size. All give the same bits."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, is_sparse
from mlexplorer.core.task import Samples
from mlexplorer.learners.descent.batches import picked
from mlexplorer.numerics.autodiff.replay import Recording
from mlexplorer.numerics.layout import Layout

if TYPE_CHECKING:
    from mlexplorer.learners.descent.learner import DescentLearner

GradientOn: TypeAlias = Callable[[Indices | None], Array]
"""From a batch's rows, or None for all, to a gradient that the next call may overwrite."""

_MOST_VALUES_RECORDED = 50_000
"""Beyond this the time goes into arithmetic, and a recording would only hold on to memory."""
_BATCH_SIZES_KEPT = 4


@dataclass
class _Recordings:
    theta: Array
    """What they all read as the parameters."""
    outputs: Recording | None = None
    gradients: dict[int, tuple[Indices, Recording]] = field(default_factory=dict)
    """By the size of the batch, or 0 for all rows: where its rows are to be put, and what then to play."""


def batch_gradient(learner: "DescentLearner", task: Samples, start: Array) -> tuple[Array, GradientOn]:
    """Parameters equal to `start`, for the caller to change in place, and the gradient wherever they then are."""
    layout, targets = learner.layout(task), learner.targets(task)
    if learner.is_replayable and _is_small(layout, task.x, learner.rows_per_step(task)):
        kept = _recordings(learner, task, start)
        return kept.theta, _replayed_gradient(learner, task, kept)
    graph = learner.graph(task, theta := start.copy())
    gradient = graph.gradient if is_sparse(task.x) else graph.writing_to(np.empty(layout.size))
    return theta, lambda rows: gradient(*picked(task.x, targets, rows))


def outputs_on(samples: Samples, learner: "DescentLearner", task: Samples, parameters: Array) -> Array:
    """For one part of the task's split. The next call may overwrite them."""
    if not learner.is_replayable or not _is_small(learner.layout(task), samples.x, samples.rows):
        return learner.graph(task, parameters).predict(samples.x)
    kept = _recordings(learner, samples, parameters)
    kept.outputs = kept.outputs or Recording(lambda at, x: learner.graph(task, at).predict(x), kept.theta, samples.x)
    return kept.outputs()


def _is_small(layout: Layout, x: Matrix, rows: int) -> bool:
    return not is_sparse(x) and layout.size + rows * sum(layout.widths) <= _MOST_VALUES_RECORDED


def _recordings(learner: "DescentLearner", samples: Samples, parameters: Array) -> _Recordings:
    """Replaying writes to them, so each thread has its own."""
    key = "recordings", learner.graph_key(), len(parameters), threading.get_ident()
    kept = samples.remember(key, lambda: _Recordings(np.empty_like(parameters)))
    kept.theta[:] = parameters
    return kept


def _replayed_gradient(learner: "DescentLearner", task: Samples, kept: _Recordings) -> GradientOn:
    def compute(theta: Array, gradient: Array, x: Array, targets: Array, rows: Indices) -> Array:
        return learner.graph(task, theta).writing_to(gradient)(*picked(x, targets, rows if len(rows) else None))

    def gradient_on(rows: Indices | None) -> Array:
        size = 0 if rows is None else len(rows)
        if size not in kept.gradients:
            if len(kept.gradients) == _BATCH_SIZES_KEPT:
                kept.gradients.clear()
            batch, gradient = np.zeros(size, np.intp), np.empty_like(kept.theta)
            kept.gradients[size] = batch, Recording(compute, kept.theta, gradient, task.x, learner.targets(task), batch)
        batch, replay = kept.gradients[size]
        if rows is not None:
            batch[...] = rows
        return replay()

    return gradient_on
