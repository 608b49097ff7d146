"""What every learner must do, whatever it learns."""

import copy
import dataclasses
import json
import math
from functools import cache

import numpy as np
import pytest

from mlexplorer.core.capabilities.acting import Acts
from mlexplorer.core.capabilities.differentiable import Parametric
from mlexplorer.core.errors import InputError
from mlexplorer.core.model import Classifier, Explains, Regressor, ShowsStep
from mlexplorer.core.worksheet import Formula, Table
from mlexplorer.data.builtin import catalog
from mlexplorer.data.split import Part
from mlexplorer.data.worlds import worlds
from mlexplorer.engine.changes import SettingChange
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.report import report
from mlexplorer.engine.run import Run
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.learners import registry
from mlexplorer.numerics import bellman
from tests.helpers import demonstrated, finished, run_of, same_state

EXAMPLES = "three-blobs", "sine", "penguins"
AGENTS = [name for name, learner in registry().items() if learner.paradigm == "reinforcement"]
WRITERS = [name for name, learner in registry().items() if learner.paradigm == "language"]
TEXTS = {"names", "novel", "reverse", "sorting"}


@cache
def accepts(model, data):
    try:
        return not run_of(data, model).stage.obstacle
    except InputError:
        return False


def examples_for(model):
    """Small datasets of each kind that it takes, or failing those the first built-in one that it does."""
    if model in AGENTS:
        return list(worlds())
    if model in WRITERS:
        return ["auto-mpg"]  # the cars' names
    return [data for data in EXAMPLES if accepts(model, data)] or [next(d for d in catalog() if accepts(model, d))]


CASES = [(model, data) for model in registry() for data in examples_for(model)]
each_case = pytest.mark.parametrize(("model", "data"), CASES)


def small_batches(model):
    return {"batch_size": 7} if "batch_size" in registry()[model].model_fields else {}


@each_case
def test_advancing_leaves_the_old_state_alone_and_ignores_chunking(model, data):
    run = run_of(data, model, **small_batches(model))
    learner, task, first = run.stage.learner, run.stage.problem.task, run.state
    before = copy.deepcopy(first)
    at_once, in_pieces = learner.advance(first, task, 37), first
    for steps in 1, 4, 2, 19, 11:
        in_pieces = learner.advance(in_pieces, task, steps)
    assert same_state(first, before)
    assert same_state(at_once, in_pieces)


@each_case
def test_rewinding_gives_the_very_same_states(model, data):
    run = run_of(data, model, **small_batches(model))
    states = {0: run.state}
    for _ in range(12):
        run.advance(1)
        states[run.step] = run.state
    for step in sorted(states, key=lambda step: step * 7 % 13):
        run.seek(step)
        assert same_state(run.state, states[step])


@each_case
def test_an_experiment_survives_json(model, data):
    run = run_of(data, model)
    settled = run.experiment.edit(learner=run.stage.learner)
    for experiment in run.experiment, settled:
        assert Experiment.model_validate_json(experiment.model_dump_json()) == experiment
    twin = Run(settled, run.dataset)
    run.advance(5)
    twin.advance(5)
    assert same_state(run.state, twin.state)


@pytest.mark.parametrize(("model", "data"), [case for case in CASES if case[1] not in worlds()])
def test_held_out_rows_change_nothing(model, data):
    run = run_of(data, model)
    problem = run.stage.problem
    held_out = problem.parts > Part.TRAIN
    numbers = [column for column in run.dataset.columns if column.kind == "number"]
    spoiled = [dataclasses.replace(c, values=np.where(held_out, c.values * 3 + 100, c.values)) for c in numbers]
    twin = Run(run.experiment, run.dataset.with_columns(*spoiled))
    run.advance(8)
    twin.advance(8)
    assert held_out.any()
    assert same_state(run.state, twin.state)


def other_values(learner, key):
    control, value = learner.controls()[key], getattr(learner, key)
    if control.choices:
        return list(control.choices)
    if isinstance(value, bool):
        return [not value]
    low, high = control.span or (control.low, control.high)
    return [int(low), int(high)] if learner.takes(key, int) else [float(low), float(high)]


@each_case
def test_live_settings_can_change_mid_run_and_replay(model, data):
    learner = registry()[model]()
    for key in (key for key, control in learner.controls().items() if control.live):
        for value in other_values(learner, key):
            run = run_of(data, model)
            run.advance(3)
            run.revise(run.experiment.with_change(SettingChange(step=run.step, setting=key, value=value)))
            run.advance(4)
            replay = Run(run.experiment, run.dataset)
            replay.reach(run.snapshot().step, most=100)
            assert same_state(run.state, replay.state), (key, value)


@pytest.mark.parametrize(
    ("model", "data"), [case for case in CASES if isinstance(run_of(*case[::-1]).snapshot().model, Parametric)]
)
def test_gradients_match_finite_differences(model, data):
    settings = {"penalty": "l2", "precision": "double"}
    split = "2/20/78" if registry()[model].reads_pictures else "60/20/20"  # among millions of ReLUs, some sit on a kink
    run = run_of(
        data,
        model,
        split=split,
        **{key: value for key, value in settings.items() if key in registry()[model].controls()},
    )
    run.advance(2)
    fitted = run.snapshot().model
    nudges = 1e-6 * np.eye(len(fitted.parameters))[:200]
    slopes = (fitted.objective_at(fitted.parameters + nudges) - fitted.objective_at(fitted.parameters - nudges)) / 2e-6
    np.testing.assert_allclose(fitted.gradient()[:200], slopes, rtol=1e-4, atol=1e-6)


@each_case
def test_its_worksheets_and_report_hold_only_finite_numbers(model, data):
    run = run_of(data, model)
    for _ in range(3):
        snapshot, sheets = run.snapshot(), []
        if isinstance(snapshot.model, ShowsStep):
            sheets += snapshot.model.this_step()
        if isinstance(snapshot.model, Explains):
            task = snapshot.problem.task
            sheets += snapshot.model.why(task.x[:1], float(task.y[0]) if task.labeled[0] else None)
        if isinstance(snapshot.model, Acts):
            sheets += [block for cell in range(snapshot.problem.task.cells) for block in snapshot.model.backup(cell)]
        assert any(isinstance(block, Formula) for block in sheets), "every learner shows its formula"
        for table in (block for block in sheets if isinstance(block, Table)):
            assert all(len(row) == len(table.headers) for row in table.rows)
            assert all(math.isfinite(cell) for row in table.rows for cell in row if isinstance(cell, float))
        json.dumps(report(snapshot), allow_nan=False)
        run.advance(1)


@pytest.mark.parametrize("model", registry())
def test_every_setting_is_explained(model):
    learner = registry()[model]
    assert set(learner.controls()) == set(learner.model_fields)
    assert all(control.help.endswith(".") for control in learner.controls().values())
    assert learner.summary.endswith(".")


NUMBERS = {"wingspan", "line", "sine", "hills", "diabetes", "auto-mpg", "bikes", "galton", "ames"}
TWO_CLASSES = {"blobs", "rings", "xor", "moons", "spirals", "breast-cancer", "loans"}
CLASSES = TWO_CLASSES | {
    "three-blobs",
    "three-spirals",
    "iris",
    "wine",
    "penguins",
    "digits",
    "mnist",
    "fashion",
    "tiles",
    "reviews",
}
TABLES = NUMBERS | CLASSES | {"faithful"}
TAKEN = {
    "linear": NUMBERS,
    "convnet": {"digits", "mnist", "fashion", "tiles"},
    "tsne": TABLES - {"bikes"},
    "diffusion": TABLES - {"wingspan", "line", "sine", "digits", "mnist", "fashion", "tiles", "reviews"},
    "perceptron": TWO_CLASSES,
    "gmm": TABLES - {"reviews"},
    **dict.fromkeys(("kernel-lms", "kernel-ridge"), NUMBERS - {"bikes"}),  # too many rows
    **dict.fromkeys(("logistic", "gda", "naive-bayes", "label-propagation"), CLASSES),
    **dict.fromkeys(("glm", "mlp", "knn", "tree", "svm"), NUMBERS | CLASSES),
    "forest": NUMBERS | CLASSES - {"reviews"},
    "boosting": NUMBERS | CLASSES - {"reviews", "mnist", "fashion", "tiles"},  # too many pixels
    **dict.fromkeys(("kmeans", "spectral", "pca", "autoencoder"), TABLES),
    **dict.fromkeys(WRITERS, TEXTS | {"reviews", "auto-mpg"}),
    **{agent: set() for agent in AGENTS},
}


@pytest.mark.parametrize("model", registry())
def test_it_declines_just_the_data_that_it_should(model):
    one_row = {"worked-example"} if model in ("linear", "mlp") else set()
    asked = catalog().keys() - (set() if model in WRITERS else TEXTS)  # to other models they are counts of words
    assert {data for data in asked if accepts(model, data)} == TAKEN[model] | one_row


@pytest.mark.parametrize(("model", "data"), [(model, data) for model in TAKEN for data in sorted(TAKEN[model])])
def test_defaults_learn_on_every_dataset_they_accept(model, data):
    run = run_of(data, model)
    first = run.snapshot()
    large = isinstance(first.problem, TableProblem) and first.problem.task.rows * first.problem.task.width > 50_000
    large = large or model in WRITERS
    run.advance(100 if large and model != "tsne" else 200 if large else 600)
    last = run.snapshot()
    assert last.outcome is None or last.outcome.status != "diverged"
    if (model, data) == ("label-propagation", "reviews"):  # short texts are everyone's neighbors, whatever they say
        assert "little or no better than always answering" in last.outcome.message
    elif isinstance(last.model, Classifier | Regressor):
        key = "accuracy" if isinstance(last.model, Classifier) else "r2"
        # A line can do no better than the baseline on rings, but must not do much worse.
        assert last.scores["train"][key] > last.problem.baseline(Part.TRAIN)[key] - 0.1
        if data in ("line", "three-blobs", "iris"):
            assert last.scores["train"][key] > 0.8
    if "loss" in last.scores["train"] and last.step:
        assert last.scores["train"]["loss"] < first.scores["train"]["loss"]


@pytest.mark.parametrize("world", worlds())
@pytest.mark.parametrize("model", AGENTS)
def test_defaults_learn_a_good_policy_in_every_world(model, world):
    # The maze is made so that a policy network needs to be shown the way.
    last = finished(demonstrated(world) if (model, world) == ("policy-gradient", "maze") else world, model)
    mdp, discount = last.problem.task, last.model.discount
    random, learned = (
        bellman.evaluate(mdp, p, discount)[mdp.start] for p in (bellman.uniform(mdp), last.model.policy())
    )
    best = last.model.exact_values()[mdp.start]
    # SARSA rightly gives the cliff a wide berth, which costs it up to four moves more.
    allowed = 4.001 if (model, world) == ("sarsa", "cliff") else 0.1 * abs(best)
    assert random < best - allowed < learned <= best + 1e-9
    assert last.outcome.status != "diverged"
    assert all(("train", measure.key) in last.curves.series for measure in last.model.measures())
