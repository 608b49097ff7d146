import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from mlexplorer.core.errors import TooManyRowsError
from mlexplorer.core.scores import class_scores, number_scores
from mlexplorer.core.worksheet import Table
from mlexplorer.numerics.fast import splits
from mlexplorer.numerics.fast.tree_growth import gains, grow
from mlexplorer.scenes.trees.diagram import Query, region, tree_diagram
from tests.helpers import finished, run_of, table
from tests.learners.arrays import cloud, fitted, samples, word_counts

each_kind = pytest.mark.parametrize(
    ("classes", "criterion"), [(2, "gini"), (4, "gini"), (2, "entropy"), (4, "entropy"), (0, "variance")]
)


def oracle(criterion, **settings):
    if criterion == "variance":
        return DecisionTreeRegressor(random_state=0, **settings)
    return DecisionTreeClassifier(criterion=criterion, random_state=0, **settings)


@each_kind
@pytest.mark.parametrize("steps", [1, 4, 9])
def test_each_step_is_scikit_learns_best_first_tree(classes, criterion, steps):
    (x, y), (queries, _) = cloud(900, 4, classes), cloud(300, 4, classes, seed=1)
    model = fitted("tree", samples(x, y), steps, criterion=criterion, min_leaf=20, max_depth=4)
    expected = oracle(criterion, max_leaf_nodes=steps + 1, min_samples_leaf=20, max_depth=4).fit(x, y)
    np.testing.assert_allclose(model.predict(queries), expected.predict(queries))
    importances = [model.report()["importances"].get(f"x{j}", 0) for j in range(4)]
    np.testing.assert_allclose(importances, expected.feature_importances_, atol=1e-9)


@each_kind
def test_every_split_of_a_full_tree_is_the_best_for_its_rows(classes, criterion):
    x, y = cloud(120, 3, classes)
    x = x.round(1)
    tree = fitted("tree", samples(x, y), criterion=criterion).tree
    for node in tree.split_order:
        rows = tree.reaches(node, x)
        stump = oracle(criterion, max_depth=1).fit(x[rows], y[rows]).tree_
        assert rows.sum() == tree.rows[node]
        assert gains(tree)[node] == pytest.approx(stump.impurity * stump.n_node_samples @ [1, -1, -1], abs=1e-9)


@each_kind
def test_the_quick_way_finds_the_algorithms_tree_whatever_the_storage(classes, criterion, monkeypatch):
    counts, y = word_counts(150, 30, classes or 9)
    x, y = (
        np.column_stack([counts.toarray(), cloud(150, 1, 0)[0].round()]),
        y if classes else np.sqrt(y + np.arange(150)),
    )
    expected = fitted("tree", samples(x, y), criterion=criterion).tree
    monkeypatch.setattr(splits, "_BLOCK", 100)
    for stored in x, csr_array(x):
        tree = grow(stored, y, classes, criterion, max_depth=150, fewest=1)
        assert np.array_equal(tree.leaves_of(stored), expected.leaves_of(x))
        for name, values in vars(tree).items():
            np.testing.assert_allclose(values, getattr(expected, name), atol=1e-12, err_msg=name)


@pytest.mark.parametrize("data", ["penguins", "sine"])
def test_the_curves_are_the_scores_of_its_predictions(data):
    run = run_of(data, "tree")
    while not run.outcome:
        run.advance(1)
        model, task = run.snapshot().model, run.stage.problem.task
        expected = (class_scores if task.classes else number_scores)(model.predict(task.x), task.y)
        assert run.snapshot().scores["train"] == pytest.approx(expected)
        assert model.tree.is_leaf.sum() == run.step + 1
    assert "Every leaf is pure" in run.outcome.message


@pytest.mark.parametrize(
    ("x", "question"),
    [
        ([2006, 2007, 2008, 2011], "x ≤ 2,007.5"),
        ([-3, -1, 1, 7], "x ≤ 0"),
        ([1e9, 1e9 + 1, 1e9 + 2, 1e9 + 3], "x ≤ 1.0000000015e+09"),
        (["p", "p", "q", "q"], "x is p"),
    ],
)
def test_questions_are_in_the_users_units(x, question):
    last = finished(table(x=x, y=["a", "a", "b", "b"]), "tree", split="100/0/0")
    assert last.model.tree.question(0, last.problem.task.space) == question


@pytest.mark.parametrize("top", range(5, 25))
def test_a_value_on_the_threshold_answers_yes_however_it_is_scaled(top):
    last = finished(table(x=[1, 2, 4, top], y=["a", "a", "b", "b"]), "tree", split="100/0/0")
    sheet = last.model.why(last.table.features.at({"x": np.array([3.0])}), None)
    assert next(block for block in sheet if isinstance(block, Table)).rows == (("x ≤ 3", "3", "yes", 2),)


def test_it_passes_through_a_split_that_gains_nothing():
    task = samples(np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), [0, 1, 1, 0])
    assert fitted("tree", task).scores(task) == {"accuracy": 1}


def test_copies_with_different_classes_end_the_run_and_are_explained():
    last = finished(table(x=[0, 0, 1], y=["a", "b", "b"]), "tree", split="100/0/0")
    assert last.step == 1
    assert "same features but not the same y" in last.outcome.message


def test_the_querys_leaf_is_boxed_and_its_rows_ringed():
    task, query = samples(*cloud(200, 2, 3)), np.array([[0.1, 0.2]])
    *_, rings, box = fitted("tree", task, 30).overlays(query)
    low, high = box.points[0].min(axis=0), box.points[0].max(axis=0)
    assert ((low < query) & (query <= high)).all()
    assert np.array_equal(rings.rows, np.flatnonzero(((low < task.x) & (task.x <= high)).all(axis=1)))


def test_too_many_rows_are_refused():
    with pytest.raises(TooManyRowsError):
        fitted("tree", samples(np.broadcast_to(0.0, (200_000, 784)), np.arange(200_000) % 2))


@pytest.mark.parametrize(("level", "answer", "rows"), [("p", "yes", 2), ("q", "no", 3)])
def test_a_question_about_a_category_is_answered_as_it_is_worded(level, answer, rows):
    last = finished(table(x=["p", "p", "q", "q", "q"], y=["a", "a", "b", "b", "b"]), "tree", split="100/0/0")
    x = last.problem.task.x[[0 if level == "p" else 2]]
    sheet = last.model.why(x, None)
    assert next(block for block in sheet if isinstance(block, Table)).rows == (("x is p", "", answer, rows),)
    assert (region(last.model, x, last.problem.task.space, 0, True) > 0) == (answer == "yes")
    _, *children = sorted(tree_diagram(last, Query(row=0), 0, 8, 4).nodes.values(), key=lambda n: (n.level, n.across))
    assert [(child.is_yes, child.text) for child in children] == [(True, "a"), (False, "b")]
