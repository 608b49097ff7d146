"""PCA and the autoencoder."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import PCA

from mlexplorer.core.arrays import dense
from mlexplorer.core.errors import InputError
from mlexplorer.core.exhibits import Lines
from mlexplorer.core.worksheet import Table
from mlexplorer.data.split import Part
from mlexplorer.numerics.fast.centers import Cloud
from mlexplorer.numerics.fast.principal_axes import principal_axes
from tests.helpers import finished, run_of
from tests.learners.without_labels import end_of, run_on


@pytest.mark.parametrize(("data", "k"), [("iris", 2), ("line", 1), ("digits", 10)])
def test_pca_agrees_with_scikit_learn(data, k):
    end = finished(data, "pca", k=k)
    model, held_out = end.model, end.problem.samples(Part.VALIDATION).x
    oracle = PCA(k, svd_solver="full").fit(end.problem.task.x)
    np.testing.assert_allclose(model.report()["explained_variance_ratio"], oracle.explained_variance_ratio_)
    np.testing.assert_allclose(model.encode(held_out), oracle.transform(held_out), atol=1e-8)
    misses = ((oracle.inverse_transform(oracle.transform(held_out)) - held_out) ** 2).sum(axis=1)
    assert end.scores["validation"]["loss"] == pytest.approx(misses.mean(), abs=1e-12)
    assert end.scores["train"]["explained"] == pytest.approx(oracle.explained_variance_ratio_.sum())
    table = next(block for block in model.why(held_out[:1], None) if isinstance(block, Table))
    assert sum(table.column("squared miss")) == pytest.approx(misses[0], abs=1e-12)


def test_wide_rows_of_low_rank_still_get_directions_at_right_angles():
    x = np.tile(np.random.default_rng(0).normal(size=(4, 1_600)), (100, 1))
    found = principal_axes(Cloud(x), 8)
    np.testing.assert_allclose(found.directions @ found.directions.T, np.eye(8), atol=1e-9)
    assert found.shares[:3].sum() == pytest.approx(1)


@pytest.mark.parametrize(("shape", "is_sparse"), [((3_000, 300), False), ((400, 1_600), False), ((700, 700), True)])
def test_every_route_to_the_axes_agrees(shape, is_sparse):
    x = sparse.random_array(shape, density=0.05, format="csr", rng=0)
    found = principal_axes(Cloud(x if is_sparse else dense(x)), 5)
    oracle = PCA(5, svd_solver="full").fit(dense(x))
    np.testing.assert_allclose(found.variances, oracle.transform(dense(x)).var(axis=0))
    np.testing.assert_allclose(found.shares, oracle.explained_variance_ratio_)
    np.testing.assert_allclose(found.directions, oracle.components_, atol=1e-6)


def test_the_error_curve_is_that_of_the_reconstructions():
    end = finished("iris", "pca")
    x, found = end.problem.samples(Part.VALIDATION).x, end.model.components()
    expected = [((found.reconstruct(x, count) - x) ** 2).sum(axis=1).mean() for count in range(5)]
    np.testing.assert_allclose(end.model.errors(x), expected, atol=1e-12)


def test_more_components_than_the_data_has_are_refused():
    with pytest.raises(InputError, match="5 components with only 4 features"):
        run_of("iris", "pca", k=5)
    with pytest.raises(InputError, match="4 components with only 3 training rows"):
        run_on(np.random.default_rng(0).random((3, 6)), "pca", k=4)


def test_a_linear_autoencoder_reaches_the_error_of_pca():
    linear = finished("iris", "autoencoder", hidden=()).scores["train"]
    assert linear == pytest.approx(finished("iris", "pca").scores["train"], rel=0.01)


def test_an_autoencoder_follows_a_curve_that_pca_cannot():
    angle = np.linspace(0, 1.3 * np.pi, 80)
    x = np.column_stack([np.cos(angle), np.sin(angle)])
    bent, flat = (end_of(run_on(x, model)) for model in ("autoencoder", "pca"))
    assert bent.scores["train"]["loss"] < flat.scores["train"]["loss"] / 10
    curve = [overlay for overlay in bent.model.overlays(None) if isinstance(overlay, Lines)][-1]
    np.testing.assert_allclose(np.linalg.norm(curve.points[0], axis=1), 1, atol=0.1)


@pytest.mark.parametrize("data", ["iris", "reviews"])
def test_the_two_halves_make_the_whole_network(data):
    run = run_of(data, "autoencoder", hidden=(6, 4), precision="double")
    run.advance(3)
    model, x = run.snapshot().model, run.stage.problem.task.x
    assert model.embedding().points.shape == (x.shape[0], 2)
    np.testing.assert_allclose(model.reconstruct(x[:9]), model.outputs(x[:9]))
    assert model.parameter_name(len(model.parameters) - 1) == f"bias of rebuilt {model.task.space.names[-1]}"
    assert len(model.loop()) == 6


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"])
@pytest.mark.parametrize("scale", ["standard", "none"])
def test_every_optimizer_learns_at_its_usual_rate(optimizer, scale):
    run = run_of("iris", "autoencoder", optimizer=optimizer, features={"scale": scale})
    run.advance(300)
    assert run.snapshot().scores["train"]["explained"] > 0.7
