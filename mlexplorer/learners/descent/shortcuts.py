"""What training asks of a `Graph` over and over, by the quickest way for the task's size. All give the same bits."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, is_sparse
from mlexplorer.core.task import Samples
from mlexplorer.learners.descent.batches import picked, training_in
from mlexplorer.learners.descent.graph import Graph
from mlexplorer.numerics.autodiff.replay import Recording
from mlexplorer.numerics.parameters import ParameterLayout

GradientOn: TypeAlias = Callable[[Indices | None, int], Sequence[Array]]
"""From a batch's rows (None for all) and the step, to its gradient and scores. The next call may overwrite both."""

_MOST_VALUES_RECORDED = 300_000
"""Beyond this the time goes into arithmetic, and a recording would only hold on to memory."""
_BATCH_SIZES_KEPT = 4
_of_this_thread = threading.local()


class Trainable(Protocol):
    @property
    def is_replayable(self) -> bool: ...

    def batch_as_seen(self, x: Matrix, task: Samples, rng: np.random.Generator) -> Matrix: ...

    @property
    def float_type(self) -> type: ...

    def layout(self, task: Samples) -> ParameterLayout: ...

    def graph(self, task: Samples, parameters: Array) -> Graph: ...

    def graph_key(self) -> tuple[object, ...]: ...

    def targets(self, task: Samples) -> Array: ...

    def rows_per_step(self, task: Samples) -> int: ...


@dataclass
class _Recordings:
    theta: Array
    """What they all read as the parameters."""
    outputs: Recording | None = None
    gradients: dict[int, tuple[Indices, Recording]] = field(default_factory=dict)
    """By the size of the batch, or 0 for all rows: where its rows are to be put, and what then to play."""


def batch_gradient(learner: Trainable, task: Samples, start: Array, seed: int) -> tuple[Array, GradientOn]:
    """Parameters equal to `start`, for the caller to change in place, and the gradient wherever they then are."""
    layout, (x, targets) = learner.layout(task), training_rows(learner, task)
    if learner.is_replayable and _is_small(layout, x, learner.rows_per_step(task)):
        kept = _recordings(learner, task, start)
        return kept.theta, _replayed_gradient(learner, task, kept)
    theta, graph, gradient = _training_graph(learner, task, start)

    def gradient_on(rows: Indices | None, step: int) -> tuple[Array, Array]:
        batch, wanted = picked(x, targets, rows)
        with training_in(seed, step) as mode:
            return gradient(learner.batch_as_seen(batch, task, mode.rng), wanted), graph.output.value

    return theta, gradient_on


def _training_graph(learner: Trainable, task: Samples, start: Array) -> tuple[Array, Graph, Callable[..., Array]]:
    """Each thread keeps its latest one for batches. Taking its memory afresh would double the time of a lone step."""
    latest, key = vars(_of_this_thread).setdefault("graphs", {}), (task, learner.graph_key())
    if key not in latest:
        theta: Array = start.astype(learner.float_type)
        graph = learner.graph(task, theta)
        latest.clear()
        latest[key] = theta, graph, graph.gradient if is_sparse(task.x) else graph.writing_to(np.empty_like(theta))
    theta, graph, gradient = latest[key] if learner.rows_per_step(task) < task.rows else latest.pop(key)
    theta[:] = start
    return theta, graph, gradient


def training_rows(learner: Trainable, task: Samples) -> tuple[Matrix, Array]:
    """Features and targets, in the learner's precision."""
    targets = learner.targets(task)
    if learner.float_type is np.float64:
        return task.x, targets
    x = _features(learner, task)
    return x, x if targets is task.x else task.remember(
        ("targets", learner.graph_key()), lambda: targets.astype(x.dtype)
    )


def outputs_on(samples: Samples, learner: Trainable, task: Samples, parameters: Array) -> Array:
    """For one part of the task's split. The next call may overwrite them."""
    x = _features(learner, samples)
    if not learner.is_replayable or not _is_small(learner.layout(task), x, samples.rows):
        return np.asarray(learner.graph(task, parameters.astype(learner.float_type)).predict(x), float)
    kept = _recordings(learner, samples, parameters)
    kept.outputs = kept.outputs or Recording(lambda at, x: learner.graph(task, at).predict(x), kept.theta, x)
    return np.asarray(kept.outputs(), float)


def _features(learner: Trainable, samples: Samples) -> Matrix:
    return (
        samples.x
        if learner.float_type is np.float64
        else samples.remember("single", lambda: samples.x.astype(np.float32))
    )


def _is_small(layout: ParameterLayout, x: Matrix, rows: int) -> bool:
    return not is_sparse(x) and layout.size + rows * (x.shape[1] + sum(layout.units)) <= _MOST_VALUES_RECORDED


def _recordings(learner: Trainable, samples: Samples, parameters: Array) -> _Recordings:
    """Replaying writes to them, so each thread has its own."""
    key = "recordings", learner.graph_key(), len(parameters), threading.get_ident()
    kept = samples.remember(key, lambda: _Recordings(np.empty(len(parameters), learner.float_type)))
    kept.theta[:] = parameters
    return kept


def _replayed_gradient(learner: Trainable, task: Samples, kept: _Recordings) -> GradientOn:
    def compute(theta: Array, gradient: Array, x: Array, targets: Array, rows: Indices) -> list[Array]:
        graph = learner.graph(task, theta)
        return [graph.writing_to(gradient)(*picked(x, targets, rows if len(rows) else None)), graph.output.value]

    def gradient_on(rows: Indices | None, step: int) -> Any:
        if (size := 0 if rows is None else len(rows)) not in kept.gradients:
            if len(kept.gradients) == _BATCH_SIZES_KEPT:
                kept.gradients.clear()
            batch, gradient = np.zeros(size, np.intp), np.empty_like(kept.theta)
            kept.gradients[size] = batch, Recording(compute, kept.theta, gradient, *training_rows(learner, task), batch)
        batch, replay = kept.gradients[size]
        if rows is not None:
            batch[...] = rows
        return replay()

    return gradient_on
