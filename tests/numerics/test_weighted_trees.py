"""The ensembles' tree and their sums, each against its plain form."""

import gc
import weakref

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from mlexplorer.core.capabilities.trees import Tree
from mlexplorer.learn import fit_tree, node_means, summed
from mlexplorer.learners.supervised.tree.algorithm import DecisionTree
from mlexplorer.numerics.fast import tree_sums, weighted_trees


def rows(classes, count=150, seed=0):
    """With ties among the values, and a feature that never varies."""
    rng = np.random.default_rng(seed)
    x = np.column_stack([rng.normal(size=(count, 2)), rng.integers(4, size=count), np.ones(count)])
    signal = x[:, 0] + x[:, 1] * x[:, 2] + rng.normal(size=count)
    y = signal.argsort().argsort() * classes // count if classes else signal
    return x, y, np.eye(classes)[y] if classes else y[:, None], rng


def plain_tree(x, y, classes, max_depth):
    algorithm = DecisionTree(classes=classes, max_depth=max_depth)
    state = algorithm.start(x, y, None)
    while not algorithm.done(state, x, y):
        state = algorithm.step(state, x, y, None)
    return Tree.of(state)


@pytest.mark.parametrize("block", [1 << 16, 100])
@pytest.mark.parametrize("max_depth", [2, 100])
@pytest.mark.parametrize("classes", [0, 2, 4])
def test_a_weight_of_three_is_three_copies_of_a_row(classes, max_depth, block, monkeypatch):
    monkeypatch.setattr(weighted_trees, "_BLOCK", block)
    x, y, targets, rng = rows(classes)
    times = rng.integers(4, size=len(y))
    ours, plain = (
        fit_tree(x, targets, times, max_depth),
        plain_tree(x.repeat(times, 0), y.repeat(times), classes, max_depth),
    )
    asked = rng.normal(1, 1.5, (2_000, 4))
    assert ours.is_sound(4)
    assert sorted(ours.rows) == sorted(plain.rows)
    np.testing.assert_allclose(ours.predict(asked), plain.predict(asked), atol=1e-12)
    np.testing.assert_allclose(np.sort(ours.impurity), np.sort(plain.impurity), atol=1e-12)


@pytest.mark.parametrize(("classes", "peer"), [(0, DecisionTreeRegressor), (3, DecisionTreeClassifier)])
def test_uneven_weights_and_smallest_leaves_match_scikit_learn(classes, peer):
    x, y, targets, rng = rows(classes, 400)
    weights = rng.lognormal(0, 2, len(y))
    theirs = peer(max_depth=4, min_samples_leaf=7, random_state=0).fit(x, y, sample_weight=weights)
    expected = theirs.predict_proba(x) if classes else theirs.predict(x)[:, None]
    np.testing.assert_allclose(fit_tree(x, targets, weights, 4, 7).predict(x), expected, atol=1e-10)


def test_each_node_draws_its_own_features_and_more_if_those_are_of_no_use():
    x, y, targets, rng = rows(2)
    trees = [fit_tree(x, targets, np.ones(len(y)), 100, tried=1, rng=rng) for _ in range(150)]
    assert all((tree.predict(x).argmax(axis=1) == y).all() for tree in trees)
    assert all(len(set(tree.feature[tree.split_order])) == 3 for tree in trees)
    assert np.bincount([tree.feature[0] for tree in trees], minlength=4) == pytest.approx([50, 50, 50, 0], abs=16)


def test_node_means_are_those_of_the_rows_that_reach_each_node():
    x, y, targets, rng = rows(3)
    weights, values = rng.random(len(y)), rng.normal(size=(len(y), 2))
    tree = fit_tree(x, targets, weights, 4)
    reached = (tree.reaches(node, x) for node in range(tree.size))
    expected = [np.average(values[some], axis=0, weights=weights[some]) for some in reached]
    np.testing.assert_allclose(node_means(tree, x, values, weights), expected)


def some_trees(count, seed=0):
    x, y, targets, rng = rows(3, seed=seed)
    return tuple(fit_tree(x, targets, rng.integers(3, size=len(y)), 5) for _ in range(count)), x


def plain_sum(trees, x):
    return sum(tree.values[tree.leaves_of(x)] for tree in trees)


@pytest.mark.parametrize("room", [2**25, 10_000])
def test_sums_are_exact_in_whatever_order_they_are_asked_for(room, monkeypatch):
    monkeypatch.setattr(tree_sums, "_BYTES", room)
    (trees, x), others = some_trees(45), some_trees(5, seed=1)[0]
    for count in 3, 45, 44, 10, 11, 1, 31:
        for asked in trees[:count], trees[:count] + others, trees[:1] + others:
            for some in x, x[:3], x[::-1]:
                np.testing.assert_array_equal(summed(asked, some), plain_sum(asked, some))
    x[:, 0] += 1
    np.testing.assert_array_equal(summed(trees, x), plain_sum(trees, x))


@pytest.mark.parametrize(("across", "up"), [(0, 1), (2, 0)])
def test_a_grid_gets_the_same_answers_as_any_rows(across, up):
    trees, _ = some_trees(6)
    xs = np.append(np.linspace(-3, 3, 60), trees[0].threshold[trees[0].feature == across])
    grid = np.full((40, len(xs), 4), 0.3)
    grid[..., across], grid[..., up] = xs, np.linspace(3, -3, 40)[:, None]
    grid = grid.reshape(-1, 4)
    assert tree_sums.answers_at(grid).func is tree_sums._on_grid
    np.testing.assert_array_equal(summed(trees, grid), plain_sum(trees, grid))
    grid[77, across] = 9
    np.testing.assert_array_equal(summed(trees, grid), plain_sum(trees, grid))


def test_kept_sums_do_not_keep_an_ensemble_alive():
    trees, x = some_trees(3)
    summed(trees, x)
    last = weakref.ref(trees[-1])
    del trees
    gc.collect()
    assert last() is None
