"""At both ends of every setting, and on awkward tables, a learner refuses, learns, or says why it has not."""

from functools import cache

import pytest

from mlexplorer.core.errors import InputError
from mlexplorer.data.features import FeatureChoice
from mlexplorer.data.split import Part
from mlexplorer.engine.run import Run
from mlexplorer.learners import registry
from mlexplorer.workspace import revisions
from tests.helpers import finished, run_of
from tests.learners.extremes import assert_presentable, awkward_tables, ends, few_rows, switches_for, tried

ON_TABLES = [name for name, learner in registry().items() if learner.paradigm not in ("reinforcement", "language")]
SUPERVISED = [name for name, learner in registry().items() if learner.paradigm == "supervised"]
NO_BETTER = "little or no better than always answering"


@cache
def examples_for(model):
    if model not in ON_TABLES:
        return (few_rows("auto-mpg"),) if registry()[model].paradigm == "language" else ("cliff",)
    usual = tuple(data for data in (few_rows("iris"), few_rows("line")) if tried(data, model, 1))
    pictures = (few_rows("digits"),) * ("augment" in registry()[model].controls())
    return (*usual, *pictures) or (few_rows("breast-cancer"),)


def extremes(model, key):
    """(data, settings) for each end of a setting, wherever it applies."""
    kind = registry()[model]
    for data in examples_for(model):
        for switches in switches_for(key, kind, lambda chosen, data=data: run_of(data, model, **chosen).stage.learner):
            yield from ((data, {**switches, key: value}) for value in ends(kind, key))


@pytest.mark.parametrize(
    ("model", "key"),
    [(name, key) for name, kind in registry().items() for key in kind.controls() if ends(kind, key)],
)
def test_both_ends_of_every_setting_run_or_are_refused(model, key):
    assert any([tried(data, model, 4, **settings) for data, settings in extremes(model, key)])  # noqa: C419 (try all)


@pytest.mark.parametrize("model", ON_TABLES)
def test_both_ends_of_every_feature_setting_run_or_are_refused(model):
    usual = "line" if "numbers" in registry()[model]().predicts() else "moons"
    needs = dict.fromkeys(["image_features", "image_size", "image_color", "bins"], "digits")
    needs |= {"vocabulary": "reviews", "weighting": "reviews", "missing": "penguins", "levels": "penguins"}
    results = []
    for key in FeatureChoice.controls().keys() - {"text_as", "target_scale"}:
        switches = switches_for(
            key, FeatureChoice, lambda chosen: FeatureChoice.create(**{"levels": "plain", **chosen})
        )[0]
        for value in ends(FeatureChoice, key):
            results.append(tried(few_rows(needs.get(key, usual)), model, 2, features={**switches, key: value}))
    results.append(tried(few_rows("wingspan"), model, 2, features={"target_scale": "log"}))
    assert any(results)


@pytest.mark.parametrize("scale", ["standard", "none"])
@pytest.mark.parametrize("model", ON_TABLES)
def test_awkward_tables_run_or_are_refused(model, scale):
    if registry()[model].reads_pictures:
        pytest.skip("it takes no tables")
    tables = [*awkward_tables(classes=True).values(), *awkward_tables(classes=False).values()]
    results = [tried(data, model, 4, split="100/0/0", features={"scale": scale}) for data in tables]
    assert any(results)


def has_learned(snapshot):
    key = "accuracy" if snapshot.problem.classes else "r2"
    return snapshot.scores["train"][key] > snapshot.problem.baseline(Part.TRAIN)[key] + 0.01


@pytest.mark.parametrize("model", SUPERVISED)
def test_a_run_that_ends_no_better_than_the_baseline_says_why(model, monkeypatch):
    kind, usual_limit = registry()[model], registry()[model].step_limit
    monkeypatch.setattr(kind, "step_limit", lambda self, task: min(40, usual_limit(self, task)))
    reasons = NO_BETTER, "blew up", "rate is too high", "No split is left", "tube is so wide"
    for key in kind.controls().keys() - {"hidden"}:
        for data, settings in extremes(model, key):
            try:
                last = finished(data, model, **settings)
            except InputError:
                continue
            assert_presentable(last)
            assert has_learned(last) or any(reason in last.outcome.message for reason in reasons), settings


def remedied(run):
    """As the banner's button does it."""
    remedy, experiment = run.outcome.remedy, run.experiment
    if run.outcome.status == "diverged":
        experiment, _ = revisions.rewound_with(experiment, remedy.setting, remedy.value, run.step)
    else:
        experiment = revisions.with_setting(experiment, remedy.setting, remedy.value, run.step)
    again = Run(experiment, run.dataset)
    again.advance(run.step)
    again.finish()
    return again.snapshot()


@pytest.mark.parametrize(
    ("data", "model", "settings", "status", "cause"),
    [
        ("moons", "mlp", {"learning_rate": 1e-9}, "stopped", "so low"),
        ("moons", "mlp", {"learning_rate": 1_000}, "diverged", "too high"),
        ("moons", "mlp", {"learning_rate": 10, "activation": "relu", "optimizer": "sgd"}, "diverged", "too high"),
        ("moons", "logistic", {"learning_rate": 1e-9}, "stopped", "so low"),
        ("moons", "logistic", {"learning_rate": 1e4}, "diverged", "too high"),
        ("line", "linear", {"learning_rate": 1e-9}, "stopped", "so low"),
        ("line", "kernel-lms", {"learning_rate": 1e-9}, "stopped", "so low"),
    ],
)
def test_a_useless_rate_is_named_and_its_remedy_works(data, model, settings, status, cause, monkeypatch):
    monkeypatch.setattr(registry()[model], "step_limit", lambda self, task: 300)
    run = run_of(data, model, **settings)
    run.finish()
    assert (run.outcome.status, cause in run.outcome.message) == (status, True), run.outcome
    assert has_learned(remedied(run))


@pytest.mark.parametrize(
    ("data", "model", "settings", "cause"),
    [
        ("sine", "linear", {}, "a model that can bend"),
        ("sine", "svm", {"kernel": "linear"}, "too straight"),
        ("moons", "mlp", {"penalty": "l2", "strength": 1e6, "optimizer": "sgd"}, "penalty may be too strong"),
        ("line", "linear", {"penalty": "l1", "strength": 1e6}, "penalty may be too strong"),
        ("reviews", "label-propagation", {}, "may not share a class"),
        ("moons", "knn", {"k": 10_000}, "So many neighbors"),
        ("moons", "autoencoder", {"learning_rate": 1e-9}, "so low"),
        ("moons", "autoencoder", {"learning_rate": 1_000}, "too high"),
        ("cliff", "q-learning", {"learning_rate": 0, "episodes": 5}, "rate is too low"),
        ("cliff", "policy-gradient", {"learning_rate": 1e-9}, "so low"),
        ("cliff", "policy-gradient", {"learning_rate": 10}, "so high"),
        ("cliff", "policy-gradient", {"move_limit": 5}, "cut off too soon"),
        ("cliff", "policy-gradient", {"entropy": 10}, "entropy bonus"),
    ],
)
def test_the_cause_that_is_named_is_the_right_one(data, model, settings, cause, monkeypatch):
    if model not in ("knn", "label-propagation"):
        monkeypatch.setattr(registry()[model], "step_limit", lambda self, task: 30 if data == "cliff" else 300)
    assert cause in finished(data, model, **settings).outcome.message


@pytest.mark.parametrize("model", SUPERVISED)
def test_a_run_that_has_learned_makes_no_excuse(model):
    last = finished(examples_for(model)[0], model)
    assert has_learned(last)
    assert NO_BETTER not in last.outcome.message
    assert "learning rate" not in last.outcome.message
