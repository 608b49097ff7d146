"""Every number of the step about to be taken, worked out by the code that will take it."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, dense
from mlexplorer.core.differentiable import GraphNode
from mlexplorer.core.settings import given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import subscript
from mlexplorer.learners.descent.graph import Graph
from mlexplorer.learners.descent.learner import DescentLearner, DescentState
from mlexplorer.learners.descent.linear_family import LinearFamily
from mlexplorer.learners.descent.settings import NEWTON
from mlexplorer.numerics.optimizers import OPTIMIZERS

_ROWS_OF_DATA_SHOWN = 256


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
    nodes: tuple[GraphNode, ...]


def coming_step(learner: DescentLearner, state: DescentState, task: Samples) -> ComingStep:
    theta, penalty, batch = state.parameters, learner.penalty_of(task), learner.next_batch(state, task)
    x, targets = (task.x, learner.targets(task)) if batch is None else (task.x[batch], learner.targets(task)[batch])
    graph = Graph(learner, task, theta)
    gradient = graph.gradient(x, targets) + penalty.smooth_gradient(theta)
    data_loss = float(graph.tape.forward())
    after = learner.advance(state, task, 1)
    if isinstance(learner, LinearFamily) and learner.optimizer == NEWTON:
        rate, change = learner.objective(task).step(theta)[1], after.parameters - theta
    else:
        rate = given(learner.learning_rate) / (1 + given(learner.decay) * state.step)
        change = OPTIMIZERS[given(learner.optimizer)].update(
            gradient, state.memory, rate, learner.momentum, state.updates + 1
        )[0]
    return ComingStep(
        learner,
        task,
        state,
        after,
        rows=np.arange(task.rows) if batch is None else batch,
        scores=graph.output.value,
        data_loss=data_loss,
        penalty=float(penalty.value(theta)),
        gradient=gradient,
        rate=rate,
        change=change,
        shrinkage=after.parameters - (theta + change),
        nodes=_nodes(graph),
    )


def _nodes(graph: Graph) -> tuple[GraphNode, ...]:
    nodes, numbered = graph.tape.nodes, len(graph.layers) > 1
    layer_of = {leaf: index + 1 for index, layer in enumerate(graph.layers) for leaf in layer}
    return tuple(
        GraphNode(
            node.name + (subscript(layer_of[node]) if numbered and node in layer_of else ""),
            tuple(nodes.index(source) for source, _ in node.inputs),
            np.asarray(node.value)
            if np.isscalar(node.value) or isinstance(node.value, np.ndarray)
            else dense(node.value[:_ROWS_OF_DATA_SHOWN]),
            None if gradient is None else np.asarray(gradient),
            node in layer_of,
        )
        for node, gradient in zip(nodes, graph.tape.backward(), strict=True)
    )
