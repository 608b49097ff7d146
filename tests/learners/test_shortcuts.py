"""Recorded and replayed NumPy calls must give what the autodiff gives, to the bit."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from mlexplorer.learners.descent import shortcuts
from mlexplorer.learners.descent.graph import Graph
from mlexplorer.numerics.replay import Recording
from tests.helpers import run_of, same_state

CASES = [
    *(("sine", "linear", {"loss": loss}) for loss in ("squared", "absolute", "huber")),
    *((data, "logistic", {"loss": loss}) for data in ("moons", "iris") for loss in ("log", "hinge")),
    *(("wingspan", "glm", {"family": family}) for family in ("gaussian", "poisson", "gamma")),
    *(("iris", "mlp", {"activation": activation}) for activation in ("tanh", "relu", "sigmoid", "linear")),
    ("moons", "mlp", {"hidden": (1, 1)}),
    ("sine", "mlp", {"loss": "huber"}),
    ("iris", "autoencoder", {}),
]


@pytest.mark.parametrize("most_recorded", [0, 10**6])
@pytest.mark.parametrize(("data", "model", "settings"), CASES)
def test_every_way_agrees_with_the_graph(data, model, settings, most_recorded, monkeypatch):
    monkeypatch.setattr(shortcuts, "_MOST_VALUES_RECORDED", most_recorded)
    run, rng = run_of(data, model, **settings), np.random.default_rng(0)
    learner, task = run.stage.learner, run.stage.problem.task
    theta, gradient_on = shortcuts.batch_gradient(learner, task, run.state.parameters)
    for size in 2 * [7, None, 1, 7, 2, 3, 4, 5]:
        theta += rng.normal(0, 0.1, len(theta))
        rows, graph = size and rng.choice(task.rows, size), Graph(learner, task, theta.copy())
        where = slice(None) if rows is None else rows
        assert np.array_equal(gradient_on(rows), graph.gradient(task.x[where], learner.targets(task)[where]))
        assert np.array_equal(shortcuts.outputs_on(task, learner, task, theta.copy()), graph.predict(task.x))


def test_learners_and_threads_that_share_a_task_do_not_disturb_each_other():
    first = run_of("moons", "mlp", batch_size=7)
    task, start = first.stage.problem.task, first.state
    learners = [first.stage.learner.edit(**change) for change in ({}, {"activation": "relu"}, {"learning_rate": 0.1})]
    alone = [each.advance(start, run_of("moons", "mlp").stage.problem.task, 2_000) for each in learners]
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(lambda each: each.advance(start, task, 2_000), learners))
    assert same_state(tuple(alone), tuple(together))
    assert same_state(tuple(alone), tuple(each.advance(start, task, 2_000) for each in learners))


@pytest.mark.parametrize(
    "peeking",
    [np.asarray, lambda x: x if x[:1] > 0 else -x, lambda x: x * np.add.reduce(x), lambda x: x[[1, 0]], lambda x: x[0]],
)
def test_a_function_that_reads_values_on_the_way_is_refused(peeking):
    with pytest.raises(TypeError, match="cannot be replayed"):
        Recording(peeking, np.arange(3.0))
