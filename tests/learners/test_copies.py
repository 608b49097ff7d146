"""Each built-in algorithm, copied out, is a working learner that does what the original does."""

import ast

import numpy as np
import pytest

from mlexplorer.core.capabilities.acting import Acts
from mlexplorer.core.capabilities.trees import Branching
from mlexplorer.engine import own_code
from mlexplorer.engine.listings import copy_of, listing
from mlexplorer.engine.race import Race
from mlexplorer.engine.run import Run
from mlexplorer.learners import registry
from mlexplorer.workspace import project
from tests.helpers import run_of, same_state

CASES = {
    **dict.fromkeys(("linear", "kernel-lms", "kernel-ridge"), ("sine",)),
    **dict.fromkeys(("logistic", "gda", "naive-bayes", "label-propagation"), ("moons", "penguins")),
    **dict.fromkeys(("glm", "mlp", "knn", "tree", "forest", "boosting", "svm"), ("moons", "penguins", "sine")),
    **dict.fromkeys(("kmeans", "gmm", "spectral", "pca", "autoencoder"), ("moons", "iris")),
    **dict.fromkeys(("value-iteration", "policy-iteration", "policy-gradient"), ("grid-4x3",)),
    "perceptron": ("blobs",),
    "convnet": ("digits",),
    **dict.fromkeys(("ngram", "rnn", "transformer"), ("auto-mpg",)),
    "tsne": ("iris",),
    "diffusion": ("moons", "penguins"),
}
OTHER_LUCK = "q-learning", "sarsa"


def copied(run, old="", new=""):
    learner, source = run.stage.learner, copy_of(type(run.stage.learner))
    assert old in source
    copy = own_code.like(own_code.run_source("copy.py", source.replace(old, new)), learner, run.stage.problem.task)
    return Run(run.experiment.edit(learner=copy), run.dataset)


@pytest.mark.parametrize("model", registry())
def test_an_algorithm_is_a_short_page_that_imports_only_learn(model):
    source = copy_of(registry()[model])
    imports = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Import | ast.ImportFrom)]
    names = {getattr(node, "module", None) or node.names[0].name for node in imports}
    assert {name for name in names if name.startswith("mlexplorer")} == {"mlexplorer.learn"}
    assert len(source.splitlines()) <= 100
    assert model in CASES or model in OTHER_LUCK


@pytest.mark.parametrize(
    ("model", "data", "settings"),
    [
        *((model, data, {}) for model in CASES for data in CASES[model]),
        ("glm", "wingspan", {"family": "gamma"}),
        ("gda", "iris", {"covariance": "separate"}),
        ("tree", "iris", {"max_depth": 2, "criterion": "entropy"}),
        ("forest", "iris", {"max_features": "all", "class_weight": "balanced", "max_depth": 2}),
        ("boosting", "moons", {"method": "adaboost"}),
        ("boosting", "penguins", {"method": "adaboost", "class_weight": "balanced"}),
        ("policy-iteration", "cliff", {"sweeps": "exact"}),
    ],
)
def test_a_copy_gives_the_same_results_and_is_saved(model, data, settings, tmp_path):
    first_order = {"optimizer": "sgd"} if model in ("linear", "logistic", "glm") else {}
    ours = run_of(data, model, **first_order, **settings)
    theirs = copied(ours)
    for run in ours, theirs:
        run.advance(24)
    assert theirs.step == ours.step
    if isinstance(acting := ours.snapshot().model, Acts):
        np.testing.assert_allclose(theirs.snapshot().model.policy(), acting.policy())
    for part, expected in ours.snapshot().scores.items():
        found = theirs.snapshot().scores[part]
        assert (shared := found.keys() & expected.keys() - {"return"}) or model == "policy-gradient" or not expected
        assert {key: found[key] for key in shared} == pytest.approx({key: expected[key] for key in shared})
    assert listing(theirs.snapshot()).coming or theirs.outcome
    project.save(tmp_path / "a.mlexp", project.Project(Race(theirs)))
    again = project.load(tmp_path / "a.mlexp").race.run
    for run in theirs, again:
        run.seek(1)
        run.advance(30)
    assert same_state(again.state, theirs.state)


@pytest.mark.parametrize(("model", "way"), [("q-learning", 1), ("sarsa", 0)])
def test_a_copied_agent_takes_its_own_way_along_the_cliff(model, way):
    run = copied(run_of("cliff", model))
    run.advance(15_000)
    above_the_start = 24
    assert run.snapshot().model.policy()[above_the_start].argmax() == way


def test_a_copied_tree_is_drawn_and_follows_its_own_impurity():
    ours = run_of("moons", "tree", max_depth=1)
    theirs = copied(ours, "(p * (1 - p)).sum(axis=-1)", "1 - p.max(axis=-1)")
    theirs.finish()
    model, task = theirs.snapshot().model, theirs.stage.problem.task
    stumps = [np.mean((column <= cut) == task.y) for column in task.x.T for cut in column]
    assert isinstance(model, Branching)
    assert theirs.snapshot().scores["train"]["accuracy"] == max(max(stumps), 1 - min(stumps))


def test_a_copy_sees_no_hidden_label():
    theirs = copied(run_of("moons", "label-propagation", per_class=2))
    assert np.bincount(theirs.state.values["y"] + 1).tolist() == [140, 2, 2]


def test_a_changed_copy_of_the_convnet_is_seen_from_inside():
    ours = run_of("digits", "convnet")
    x = ours.stage.problem.task.x[:3].reshape(3, 8, 8, 1)
    same = copied(ours).snapshot().model.maps(x)
    for theirs, expected in zip(same, ours.snapshot().model.maps(x), strict=True):
        assert (theirs.layer, theirs.field, theirs.pooling) == (expected.layer, expected.field, expected.pooling)
        np.testing.assert_array_equal(theirs.values, expected.values)
    wider = copied(ours, "(3, 3, channels", "(5, 5, channels").snapshot().model
    assert [maps.field.size for maps in wider.maps(x)] == [5, 6, 16]
    assert wider.first_filters().weights.shape == (5, 5, 1, 8)
    rescaled = copied(ours, "x.reshape(-1", "(2 * x).reshape(-1").snapshot().model
    assert not hasattr(rescaled, "maps")
