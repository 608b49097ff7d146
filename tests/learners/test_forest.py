"""The random forest, against scikit-learn and against counting by hand."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import r2_score
from sklearn.tree import DecisionTreeRegressor

from mlexplorer.core.errors import InputError
from mlexplorer.core.worksheet import Formula, Table
from mlexplorer.data.split import Part
from tests.helpers import finished, run_of, table


@pytest.mark.parametrize(
    ("data", "settings", "peer"),
    [
        ("breast-cancer", {}, RandomForestClassifier()),
        ("digits", {}, RandomForestClassifier()),
        ("wine", {"max_features": "all"}, RandomForestClassifier(max_features=None)),
        ("auto-mpg", {}, RandomForestRegressor()),
        (
            "diabetes",
            {"max_features": "third", "min_leaf": 5},
            RandomForestRegressor(max_features=3, min_samples_leaf=5),
        ),
    ],
)
def test_it_answers_as_scikit_learn_does_but_for_luck(data, settings, peer):
    last = finished(data, "forest", **settings)
    task, held_out = last.problem.task, last.table.samples(Part.VALIDATION)
    peer.set_params(oob_score=True, random_state=0).fit(task.x, task.y)
    if task.classes:
        assert np.abs(last.model.probabilities(held_out.x) - peer.predict_proba(held_out.x)).mean() < 0.025
    else:
        assert r2_score(peer.predict(held_out.x), last.model.predict(held_out.x)) > 0.98
    assert last.scores["train"]["oob_accuracy" if task.classes else "oob_r2"] == pytest.approx(
        peer.oob_score_, abs=0.03
    )
    importances = [last.model.report()["importances"].get(name, 0) for name in task.space.names]
    assert np.corrcoef(importances, peer.feature_importances_)[0, 1] > 0.8


def test_bagging_is_the_mean_of_trees_on_the_resamples_that_it_shows():
    last = finished("sine", "forest", trees=12)
    task, model, x = last.problem.task, last.model, last.table.samples(Part.VALIDATION).x
    resamples = [np.arange(task.rows).repeat(model.times_drawn(index)) for index in range(12)]
    assert {len(rows) for rows in resamples} == {task.rows}
    trees = [DecisionTreeRegressor().fit(task.x[rows], task.y[rows]) for rows in resamples]
    np.testing.assert_allclose(model.predict(x), np.mean([tree.predict(x) for tree in trees], axis=0))


@pytest.mark.parametrize("data", ["penguins", "sine"])
def test_the_out_of_bag_score_asks_only_trees_that_left_a_row_out(data):
    run = run_of(data, "forest")
    run.advance(25)
    for count in 25, 2, 13:
        run.seek(count)
        model, task = run.snapshot().model, run.stage.problem.task
        truths, guesses = [], []
        for i in range(task.rows):
            judges = [tree for index, tree in enumerate(model.trees) if not model.times_drawn(index)[i]]
            if judges:
                truths.append(task.y[i])
                guesses.append(np.mean([tree.predict(task.x[[i]])[0] for tree in judges], axis=0))
        scores = run.snapshot().scores
        if task.classes:
            assert scores["train"]["oob_accuracy"] == pytest.approx(np.mean(np.argmax(guesses, axis=1) == truths))
        else:
            assert scores["train"]["oob_r2"] == pytest.approx(r2_score(truths, guesses))
        assert not any(key.startswith("oob") for key in scores["validation"])


def test_balanced_draws_each_class_equally_often_and_finds_more_of_the_rare_one():
    rng = np.random.default_rng(0)
    is_rare = np.arange(1_500) % 12 == 0
    a, b = rng.normal(size=(2, 1_500)) + is_rare
    data, recalls = table(a=a, b=b, y=np.where(is_rare, "rare", "common").tolist()), []
    for weight, share in ("none", 1 / 12), ("balanced", 1 / 2):
        last = finished(data, "forest", class_weight=weight, trees=30, min_leaf=5)
        rare, held_out = last.problem.classes.index("rare"), last.table.samples(Part.VALIDATION)
        drawn = np.mean([last.model.times_drawn(index) for index in range(30)], axis=0)
        assert drawn[last.problem.task.y == rare].sum() / drawn.sum() == pytest.approx(share, abs=0.015)
        recalls.append(np.mean(last.model.predict(held_out.x)[held_out.y == rare] == rare))
    assert recalls[1] > recalls[0] + 0.2


@pytest.mark.parametrize("model", ["forest", "boosting"])
def test_class_weights_are_offered_only_for_classes(model):
    assert run_of("moons", model).stage.learner.class_weight == "none"
    assert "class_weight" in run_of("moons", model).stage.learner.applicable()
    assert "class_weight" not in run_of("sine", model).stage.learner.applicable()


def test_the_worksheets_add_up():
    run = run_of("moons", "forest")
    run.advance(20)
    model, task = run.snapshot().model, run.stage.problem.task
    times, left_out = (next(b for b in model.this_step() if isinstance(b, kind)) for kind in (Table, Formula))
    assert left_out.result == f"= {(143 / 144) ** 144:.4f}"
    query = np.array([[-0.5, 0.4]])
    votes = next(block for block in model.why(query, None) if isinstance(block, Table))
    said = np.bincount([tree.predict(query).argmax() for tree in model.trees], minlength=2)
    assert votes.column("votes") == [str(count) for count in said]
    assert votes.column("share") == pytest.approx(said / 20)
    run.advance(1)
    drawn = run.snapshot().model.times_drawn(20)
    assert times.rows[0][1:] == (*(np.sum(drawn == n) for n in range(4)), np.sum(drawn >= 4))
    assert run.snapshot().model.trees[20].rows[0] == task.rows

    last = finished("sine", "forest", trees=20)
    answers = next(block for block in last.model.why(query[:, :1], None) if isinstance(block, Table))
    assert sum(answers.column("answer")) / 20 == pytest.approx(last.model.predict(query[:, :1])[0])


@pytest.mark.parametrize(
    ("data", "model", "settings", "words"),
    [
        ("reviews", "forest", {}, "not counts of words"),
        ("reviews", "boosting", {}, "not counts of words"),
        ("bikes", "forest", {"trees": 1_000}, "would not fit in memory"),
        ("mnist", "forest", {"max_features": "all"}, "each tree takes too long"),
        ("sine", "boosting", {"method": "adaboost"}, "AdaBoost predicts classes"),
    ],
)
def test_what_it_cannot_do_is_refused_before_any_tree(data, model, settings, words):
    with pytest.raises(InputError, match=words):
        run_of(data, model, **settings)
