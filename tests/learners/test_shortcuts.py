"""Recorded and replayed NumPy calls must give what the autodiff gives, to the bit."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from mlexplorer.learners.descent import shortcuts
from mlexplorer.learners.descent.graph import Graph
from mlexplorer.learners.supervised.mlp.defaults import Network
from mlexplorer.numerics.autodiff.replay import Recording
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
    theta, gradient_on = shortcuts.batch_gradient(learner, task, run.state.parameters, 0)
    for size in 2 * [7, None, 1, 7, 2, 3, 4, 5]:
        theta += rng.normal(0, 0.1, len(theta))
        rows, graph = size and rng.choice(task.rows, size), Graph(learner, task, theta.copy())
        where = slice(None) if rows is None else rows
        assert np.array_equal(gradient_on(rows, 0)[0], graph.gradient(task.x[where], learner.targets(task)[where]))
        assert np.array_equal(shortcuts.outputs_on(task, learner, task, theta.copy()), graph.predict(task.x))
    kept = shortcuts._recordings(learner, task, theta)
    assert not most_recorded or not any(r.unrecorded for r in [kept.outputs, *(r for _, r in kept.gradients.values())])


def test_learners_and_threads_that_share_a_task_do_not_disturb_each_other():
    first = run_of("moons", "mlp", batch_size=7)
    task, start = first.stage.problem.task, first.state
    learners = [first.stage.learner.edit(**change) for change in ({}, {"activation": "relu"}, {"learning_rate": 0.1})]
    alone = [each.advance(start, run_of("moons", "mlp").stage.problem.task, 2_000) for each in learners]
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(lambda each: each.advance(start, task, 2_000), learners))
    assert same_state(tuple(alone), tuple(together))
    assert same_state(tuple(alone), tuple(each.advance(start, task, 2_000) for each in learners))


def summed_in_place(x):
    total = np.zeros(3)
    total += x
    return total * 2


@pytest.mark.parametrize(
    "peeking",
    [np.array, lambda x: x if x[:1] > 0 else -x, lambda x: x * np.add.reduce(x), lambda x: x[[1, 0]], summed_in_place],
)
def test_a_function_that_cannot_be_recorded_is_called_each_time(peeking):
    x = np.arange(3.0)
    recording = Recording(peeking, x)
    x += 1
    assert np.array_equal(recording(), peeking(x))


class Tied(Network):
    """It uses its middle layer twice, and operations that no built-in model does."""

    def forward(self, p, x, task):
        first = np.tanh(x @ p["w1"] + p["b1"])
        second = np.tanh(first @ p["w2"] + p["b2"]) + first * (first @ p["w2"])
        return (second @ p["w2"] + p["b2"]) @ p["w3"] + p["b3"]


@pytest.mark.parametrize("most_recorded", [0, 10**6])
def test_a_parameter_that_is_used_twice_gets_its_whole_gradient(most_recorded, monkeypatch):
    monkeypatch.setattr(shortcuts, "_MOST_VALUES_RECORDED", most_recorded)
    task = run_of("moons", "mlp").stage.problem.task
    learner = Tied().settled(task)
    theta, gradient_on = shortcuts.batch_gradient(learner, task, learner.start(task, 0).parameters, 0)
    for _ in range(2):
        theta += 0.1
        assert gradient_on(None, 0)[0] == pytest.approx(
            Graph(learner, task, theta).gradient(task.x, learner.targets(task))
        )
