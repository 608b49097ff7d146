import numpy as np
import pytest
from scipy.sparse.csgraph import laplacian
from sklearn.cluster import SpectralClustering
from sklearn.metrics import adjusted_rand_score

from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.model import Clusterer
from mlexplorer.numerics.graphs import NARROW, laplacian_eigenvectors, neighbor_graph
from tests.helpers import finished, run_of
from tests.learners.without_labels import end_of, run_on


@pytest.mark.parametrize("data", ["rings", "moons"])
def test_it_separates_what_k_means_cannot(data):
    for seed in range(25):
        scores = finished(data, "spectral", seed=seed).scores
        assert scores["train"]["ari"] > 0.85 and scores["validation"]["ari"] > 0.7, seed
    assert finished(data, "kmeans", k=2).scores["train"]["ari"] < 0.6


def test_each_stage_shows_one_thing_more():
    run, seen = run_of("moons", "spectral"), []
    for _ in range(4):
        model = run.snapshot().model
        seen.append((bool(model.overlays(None)), model.embedding() is not None, isinstance(model, Clusterer)))
        run.advance(1)
    assert seen == [(False, False, False), (True, False, False), (True, True, False), (True, True, True)]
    assert (model.predict(run.stage.problem.task.x) == model.embedding().groups).all()


@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
@pytest.mark.parametrize(("data", "k"), [("moons", 2), ("three-blobs", 3), ("wine", 3)])
def test_scikit_learn_divides_the_same_graph_alike(data, k):
    end = finished(data, "spectral", k=k)
    weights = end.model.graph.weights.toarray()
    oracle = SpectralClustering(k, affinity="precomputed", random_state=0).fit_predict(weights)
    assert adjusted_rand_score(oracle, end.model.embedding().groups) > 0.9


@pytest.mark.parametrize(("rows", "width", "pieces"), [(90, 2, 3), (1_100, 1, 1), (1_100, 12, 1)])
def test_every_solver_finds_the_smallest_eigenvalues(rows, width, pieces):
    x = np.random.default_rng(0).random((rows, width)) + 50 * (np.arange(rows) % pieces)[:, None]
    graph = neighbor_graph(x, 15, NARROW)
    values, vectors = laplacian_eigenvectors(graph, 6)
    matrix = laplacian(graph.weights.toarray(), normed=True)
    np.testing.assert_allclose(values, np.linalg.eigvalsh(matrix)[:6], atol=1e-9)
    np.testing.assert_allclose(matrix @ vectors, vectors * values, atol=1e-7)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(6), atol=1e-5)


def test_a_graph_in_too_many_pieces_is_explained():
    x = np.concatenate([np.linspace(0, 1, 12), np.linspace(50, 51, 10), np.linspace(60, 61, 5)])
    end = end_of(run_on(x, "spectral", neighbors=3))
    assert "3 separate pieces" in end.outcome.message and end.outcome.remedy.value == 6
    assert sorted(end.model.report()["sizes"]) == [12, 15]


@pytest.mark.parametrize("x", [[0, 1], [0] * 30 + [1] * 30, [0] * 40 + [1]])
def test_copies_and_tiny_tables_still_cluster(x):
    groups = end_of(run_on(x, "spectral")).model.embedding().groups
    assert adjusted_rand_score(x, groups) == 1


def test_sizes_are_checked_first():
    with pytest.raises(TooManyRowsError) as refusal:
        run_on(np.arange(10_001), "spectral")
    assert refusal.value.most == 10_000
    with pytest.raises(InputError, match="none can have 5 neighbors"):
        run_on(np.arange(5), "spectral", neighbors=5)


def test_it_follows_the_arms_of_two_spirals_for_most_seeds():
    assert sum(finished("spirals", "spectral", seed=seed).scores["train"]["ari"] > 0.9 for seed in range(8)) >= 5
