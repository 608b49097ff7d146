"""Gradient boosting and AdaBoost, against scikit-learn and against the textbook's updates."""

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, GradientBoostingRegressor
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from mlexplorer.core.worksheet import HIDDEN, Formula, Table, without_answers
from mlexplorer.data.split import Part
from tests.helpers import finished, run_of, table


def tables(sheet):
    return [block for block in sheet if isinstance(block, Table)]


@pytest.mark.parametrize(("data", "rate", "depth"), [("sine", 0.1, 3), ("hills", 0.5, 2), ("diabetes", 1.0, 1)])
def test_numbers_match_scikit_learn(data, rate, depth):
    last = finished(data, "boosting", learning_rate=rate, max_depth=depth, trees=40)
    task = last.problem.task
    peer = GradientBoostingRegressor(n_estimators=40, learning_rate=rate, max_depth=depth, random_state=0)
    peer.fit(task.x, task.y)
    np.testing.assert_allclose(last.model.predict(task.x), peer.predict(task.x), rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize("weight", ["none", "balanced"])
def test_two_classes_match_scikit_learn(weight):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 500))
    data = table(a=a, b=b, y=np.where(a * b + rng.normal(0, 0.5, 500) > 0.5, "yes", "no").tolist())
    last = finished(data, "boosting", class_weight=weight, trees=30, min_leaf=5)
    task = last.problem.task
    weights = compute_sample_weight("balanced" if weight == "balanced" else None, task.y)
    peer = GradientBoostingClassifier(n_estimators=30, min_samples_leaf=5, random_state=0)  # it breaks ties by luck
    peer.fit(task.x, task.y, sample_weight=weights)
    np.testing.assert_allclose(last.model.probabilities(task.x), peer.predict_proba(task.x), atol=1e-8)


@pytest.mark.parametrize("data", ["three-spirals", "wine", "three-blobs"])
def test_one_tree_for_all_classes_does_as_well_as_scikit_learns_one_for_each(data):
    gaps = []
    for seed in range(3):
        last = finished(data, "boosting", seed=seed)
        task, held_out = last.problem.task, last.table.samples(Part.VALIDATION)
        peer = GradientBoostingClassifier(random_state=0).fit(task.x, task.y)
        gaps.append(last.scores["validation"]["accuracy"] - peer.score(held_out.x, held_out.y))
    assert np.mean(gaps) > -0.03


@pytest.mark.parametrize(("data", "rate", "depth"), [("moons", 1.0, 1), ("three-spirals", 0.5, 1)])
def test_adaboost_matches_scikit_learn_and_the_textbooks_weights(data, rate, depth):
    run = run_of(data, "boosting", method="adaboost", learning_rate=rate, max_depth=depth, trees=15)
    task = run.stage.problem.task
    stump = DecisionTreeClassifier(max_depth=depth)
    peer = AdaBoostClassifier(stump, n_estimators=15, learning_rate=rate, random_state=0).fit(task.x, task.y)
    weights = np.full(task.rows, 1 / task.rows)
    for tree, say in zip(peer.estimators_, peer.estimator_weights_, strict=True):
        run.advance(1)
        model = run.snapshot().model
        weights *= np.exp(say * (tree.predict(task.x) != task.y))
        weights /= weights.sum()
        assert rate * model.trees[-1].values.max() == pytest.approx(say)
        np.testing.assert_allclose(model.overlays(None)[0].amounts, weights)
    np.testing.assert_array_equal(model.predict(task.x), peer.predict(task.x))


def test_adaboost_ends_with_a_tree_that_makes_no_mistake():
    last = finished(table(x=np.arange(20.0), y=["a"] * 10 + ["b"] * 10), "boosting", method="adaboost", split="100/0/0")
    assert (last.step, last.scores["train"]["accuracy"]) == (1, 1)
    assert "every training row right" in last.outcome.message


def test_the_highest_rate_on_many_noisy_classes_stays_finite():
    rng = np.random.default_rng(0)
    data = table(x=rng.integers(6, size=300) * 1.5, y=rng.choice(list("abcdefgh"), 300).tolist())
    last = finished(data, "boosting", learning_rate=1, trees=300)
    assert last.step == 300
    np.testing.assert_allclose(last.model.probabilities(last.problem.task.x).sum(axis=1), 1)


def test_early_stopping_goes_back_to_the_best_tree():
    whole, early = (finished("sine", "boosting", learning_rate=0.5, stop={"early": rule}) for rule in (None, "on"))
    errors = whole.curves.series["validation", "mse"]
    assert (whole.step, early.step) == (100, errors.argmin())
    assert len(early.model.trees) == early.step < 30
    assert early.scores["validation"]["mse"] == errors.min() < errors[-1]


@pytest.mark.parametrize("data", ["sine", "moons", "penguins"])
def test_this_step_can_be_checked_by_hand_and_comes_true(data):
    run = run_of(data, "boosting", learning_rate=0.3)
    run.advance(4)
    task, sheet = run.stage.problem.task, run.snapshot().model.this_step()
    rows, leaves = tables(sheet)
    y = 1 if len(task.classes) > 2 else np.array(rows.column("y"))
    np.testing.assert_allclose(rows.column("r"), y - np.array(rows.column("p" if task.classes else "F")))
    np.testing.assert_allclose(rows.column("next F"), np.add(rows.column("F"), 0.3 * np.array(rows.column("h"))))
    curvature = np.array(leaves.column("mean p (1 − p)")) if task.classes else 1
    shared = 2 / 3 if data == "penguins" else 1
    np.testing.assert_allclose(leaves.column("h"), shared * np.array(leaves.column("mean r")) / curvature)
    assert sum(leaves.column("rows in the leaf")) == task.rows
    assert set(tables(without_answers(sheet))[0].column("h")) == {HIDDEN}
    run.advance(1)
    reached = run.snapshot().model.outputs(task.x).ravel()
    assert all(np.abs(reached - value).min() < 1e-12 for value in rows.column("next F"))


def test_adaboosts_step_can_be_checked_by_hand():
    run = run_of("moons", "boosting", method="adaboost")
    run.advance(3)
    sheet = run.snapshot().model.this_step()
    epsilon, alpha, factor = (float(block.result[2:].split(",")[0]) for block in sheet if isinstance(block, Formula))
    assert (alpha, factor) == pytest.approx((np.log((1 - epsilon) / epsilon), np.exp(alpha)), rel=1e-3)
    for _, weight, verdict, after in tables(sheet)[0].rows:
        assert after == pytest.approx(weight * (factor if verdict == "wrong" else 1) / (2 - 2 * epsilon), rel=1e-3)
    assert set(tables(sheet)[0].column("the tree is")) == {"right", "wrong"}


@pytest.mark.parametrize("data", ["sine", "moons", "penguins"])
def test_why_adds_the_trees_up_to_the_prediction(data):
    last = finished(data, "boosting", trees=30)
    query = last.table.samples(Part.VALIDATION).x[:1]
    sums = tables(last.model.why(query, None))[-1]
    np.testing.assert_allclose(np.diff(sums.column("sum so far")), sums.column("η h(x)")[1:])
    assert sums.rows[-1][-1] == pytest.approx(last.model.outputs(query).max())
