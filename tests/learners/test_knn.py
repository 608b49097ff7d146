import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from mlexplorer.core.errors import TooManyRowsError
from mlexplorer.core.exhibits import Highlight, Lines
from mlexplorer.core.scores import class_scores, number_scores
from mlexplorer.core.worksheet import Table
from mlexplorer.numerics.fast import neighbors
from tests.helpers import finished, run_of, table
from tests.learners.arrays import cloud, fitted, samples, word_counts

each_metric = pytest.mark.parametrize("metric", ["l2", "l1", "cosine"])
each_weighting = pytest.mark.parametrize("weights", ["equal", "distance"])


@each_metric
@each_weighting
@pytest.mark.parametrize("width", [2, 20])
@pytest.mark.parametrize("classes", [0, 3])
def test_it_agrees_with_scikit_learn(metric, weights, width, classes):
    (x, y), (queries, _) = cloud(200, width, classes), cloud(80, width, classes, seed=1)
    kind = KNeighborsClassifier if classes else KNeighborsRegressor
    oracle = kind(6, metric=metric, weights=weights.replace("equal", "uniform")).fit(x, y)
    model = fitted("knn", samples(x, y), k=6, metric=metric, weights=weights)
    np.testing.assert_allclose(model.predict(queries), oracle.predict(queries), atol=1e-6)
    if classes:
        np.testing.assert_allclose(model.probabilities(queries), oracle.predict_proba(queries), atol=1e-6)


@each_metric
def test_sparse_rows_give_what_dense_ones_do(metric):
    x, y = word_counts(150, 40, 3)
    sparse, full = (fitted("knn", samples(rows[:100], y[:100]), k=5, metric=metric) for rows in (x, x.toarray()))
    np.testing.assert_allclose(sparse.probabilities(x[100:]), full.probabilities(x[100:].toarray()))
    assert sparse.why(x[:1], None) == full.why(x[:1].toarray(), None)


@each_weighting
@pytest.mark.parametrize("data", ["iris", "sine"])
def test_step_k_scores_as_a_model_with_that_k(data, weights):
    run = run_of(data, "knn", k=9, weights=weights)
    for k in range(1, 10):
        run.advance(1)
        model, task = finished(data, "knn", k=k, weights=weights).model, run.stage.problem.task
        expected = (class_scores if task.classes else number_scores)(model.predict(task.x), task.y)
        assert run.snapshot().scores["train"] == pytest.approx(expected)
    assert (run.step, run.outcome.status) == (9, "converged")


def test_a_sweep_searches_once_for_each_set_of_rows(monkeypatch):
    searches, nearest = [], neighbors._Tree.nearest
    monkeypatch.setattr(neighbors._Tree, "nearest", lambda *given: searches.append(1) or nearest(*given))
    run = run_of("moons", "knn", k=20)
    while not run.outcome:
        run.advance(1)
        run.snapshot().model.probabilities(cloud(400, 2, 0)[0])
    assert len(searches) == 3  # training rows, validation rows and the grid


def test_k_above_the_number_of_rows_asks_them_all_and_says_so():
    last = finished(table(x=[0, 1, 2, 9], y=[1, 2, 3, 10]), "knn", split="100/0/0", k=50)
    assert last.model.predict(np.array([[0.0]])) == pytest.approx([4])
    assert "only 4 training rows" in last.stage.notes[0]


def test_exact_matches_share_a_weighted_vote_and_a_tie_is_named():
    task = samples(np.array([[0.0], [0], [1], [1.1]]), [1, 0, 1, 1])
    model = fitted("knn", task, k=4, weights="distance")
    assert model.probabilities(task.x[:1]).tolist() == [[0.5, 0.5]]
    assert "tie between c0 and c1" in model.why(task.x[:1], None)[-1]


@pytest.mark.parametrize(("metric", "order"), [("l2", 2), ("l1", 1)])
def test_the_ball_holds_just_the_neighbors_whose_votes_are_listed(metric, order):
    task, query = samples(*cloud(100, 2, 3)), np.array([[0.1, 0.2]])
    model = fitted("knn", task, k=13, metric=metric)
    rings, _, ball, _ = model.overlays(query)
    assert isinstance(rings, Highlight) and isinstance(ball, Lines)
    radius = np.linalg.norm(ball.points[0] - query, order, axis=1)
    np.testing.assert_allclose(radius, radius[0])
    assert set(rings.rows) == set(np.flatnonzero(np.linalg.norm(task.x - query, order, axis=1) <= radius[0] + 1e-9))
    listing, vote = (block for block in model.why(query, 0) if isinstance(block, Table))
    assert sum(listing.column("weight w")) == 13
    assert vote.column("votes") == np.bincount(task.y[rings.rows], minlength=3).tolist()


def test_too_many_rows_are_refused_with_a_size_that_would_do():
    task = samples(np.broadcast_to(0.0, (200_000, 784)), np.arange(200_000) % 2)
    with pytest.raises(TooManyRowsError) as refusal:
        fitted("knn", task)
    assert fitted("knn", task.take(slice(refusal.value.most))).k == 15
