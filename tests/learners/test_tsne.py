import numpy as np
import pytest
from scipy.spatial.distance import cdist, squareform
from sklearn import manifold
from sklearn.manifold._t_sne import _joint_probabilities, _kl_divergence

from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.learners.unsupervised.tsne.algorithm import StochasticNeighbors
from mlexplorer.numerics.fast.neighbor_maps import neighbor_chances, repulsion, trustworthiness
from mlexplorer.workspace.predictions import predicted_on_own_rows
from tests.helpers import finished, run_of, table

rng = np.random.default_rng(0)
X, Y = rng.normal(size=(91, 5)), rng.normal(size=(91, 2)) * 3


def test_chances_loss_and_gradient_are_scikit_learns():
    theirs = _joint_probabilities(cdist(X, X, "sqeuclidean"), 30, 0)
    np.testing.assert_allclose(neighbor_chances(X, 30).toarray(), squareform(theirs), atol=1e-7)
    loss, gradient = _kl_divergence(Y.ravel(), theirs, 1, len(X), 2)
    algorithm, state = StochasticNeighbors(), {"points": Y, "step": 500}
    assert algorithm.loss(state, X) == pytest.approx(loss, rel=1e-4)
    np.testing.assert_allclose(4 * np.subtract(*algorithm.forces(state, X)).ravel(), gradient, atol=1e-6)


@pytest.mark.parametrize("size", [0.01, 1, 1_000])
def test_repulsion_is_its_plain_form(size):
    w = 1 / (1 + cdist(y := size * Y, y, "sqeuclidean")) - np.eye(len(y))
    push, total = repulsion(y)
    plain = (w[..., None] ** 2 * (y[:, None] - y)).sum(axis=1)
    assert total == pytest.approx(w.sum(), rel=1e-4)
    np.testing.assert_allclose(push, plain, atol=1e-4 * np.abs(plain).max())


def test_trustworthiness_is_scikit_learns():
    for y in Y, X[:, :2]:
        assert trustworthiness(X, y) == pytest.approx(manifold.trustworthiness(X, y))


@pytest.mark.slow
def test_digits_keep_their_neighbors():
    assert finished("digits", "tsne", split="100/0/0").scores["train"]["trustworthiness"] > 0.99


def test_copies_of_rows_and_very_few_rows_give_a_finite_map():
    for values in [0.0] * 40 + [1.0] * 40, [0.0, 1, 3, 7]:
        snapshot = finished(table(a=values, b=values, y=values), "tsne", split="100/0/0")
        assert snapshot.outcome.status == "stopped"
        assert np.isfinite(snapshot.model.points).all()


def test_coordinates_are_exported_beside_their_own_rows():
    snapshot = finished("iris", "tsne", split="60/20/20")
    exported, rows = predicted_on_own_rows(snapshot), snapshot.table.parts == 0
    np.testing.assert_array_equal(exported.column("coordinate 2").values[rows], snapshot.model.points[:, 1])
    assert exported.column("coordinate 1").missing[~rows].all()


def test_limits():
    with pytest.raises(TooManyRowsError):
        run_of("bikes", "tsne", split="100/0/0")
    with pytest.raises(InputError, match="needs more rows"):
        run_of("iris", "tsne", perplexity=100)
