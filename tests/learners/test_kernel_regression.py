import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression
from sklearn.metrics.pairwise import pairwise_kernels

from mlexplorer.core.worksheet import Table
from mlexplorer.numerics.feature_maps import dimension, feature_map
from mlexplorer.numerics.kernels import Kernel
from tests.helpers import finished, run_of, table


@pytest.mark.parametrize(
    "kernel", [Kernel("linear"), Kernel("poly", 0.7, 4, 2.0), Kernel("poly", 1.0, 2, 0.0), Kernel("rbf", 0.3)]
)
def test_the_dot_product_of_explicit_features_is_the_kernel(kernel):
    x = np.random.default_rng(0).normal(size=(20, 2))
    expected = pairwise_kernels(
        x, metric=kernel.name, filter_params=True, gamma=kernel.gamma, degree=kernel.power, coef0=kernel.offset
    )
    phi = feature_map(kernel, ("a", "b"))
    np.testing.assert_allclose(kernel.matrix(x), expected, atol=1e-10)
    np.testing.assert_allclose(phi.function(x) @ phi.function(x).T, expected, atol=1e-10)
    assert dimension(kernel, 2) == (len(phi.names) if phi.complete else None)


@pytest.mark.parametrize("spoiled", [False, True])
@pytest.mark.parametrize("outputs", [(), (3,)])
@pytest.mark.parametrize("centers", [0, 25])
def test_a_grid_gives_the_same_sums_as_its_points_in_any_order(centers, outputs, spoiled):
    rng = np.random.default_rng(0)
    a, b = (axis.ravel() for axis in np.meshgrid(np.linspace(-2, 2, 50), np.linspace(-1, 3, 30)))
    x, order = np.column_stack([a, np.ones(1_500), b, a**2]), rng.permutation(1_500)
    x[777, 2] += spoiled
    kernel, z, weights = Kernel("rbf", 0.4), rng.normal(size=(centers, 4)), rng.normal(size=(centers, *outputs))
    np.testing.assert_allclose(
        kernel.weighted_sum(x, z, weights)[order], kernel.weighted_sum(x[order], z, weights), atol=1e-12
    )


def test_the_textbook_map_has_its_textbook_names():
    assert feature_map(Kernel("poly", 1.0, 2, 0.0), ("a", "b")).names == ("a^2", "1.414·a·b", "b^2")


def test_points_far_from_the_origin_keep_their_distances():
    assert Kernel("rbf").matrix(1e9 + np.array([[0.0], [1.0]]))[0, 1] == pytest.approx(np.exp(-1))


@pytest.mark.parametrize("kernel", ["poly", "rbf"])
def test_every_height_lifts_the_rings_apart(kernel):
    last = finished("rings", "svm", kernel=kernel, power=2)
    task = last.problem.task
    assert len(last.model.heights()) == 2
    for height in last.model.heights():
        lower, upper = sorted((height.function(task.x)[task.y == k] for k in (0, 1)), key=np.mean)
        assert lower.max() < upper.min()
    pair = last.model.compare(task.x[:1], task.x[1:2])
    assert pair.dot_product == pytest.approx(pair.kernel)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_kernel_ridge_agrees_with_scikit_learn(kernel):
    last = finished("hills", "kernel-ridge", kernel=kernel, strength=0.01)
    task, grid = last.problem.task, np.random.default_rng(0).normal(size=(50, 2))
    oracle = KernelRidge(alpha=0.01 * task.rows, kernel=kernel).fit(task.x, task.y - task.y.mean())
    np.testing.assert_allclose(last.model.predict(grid), task.y.mean() + oracle.predict(grid), atol=1e-8)
    products = next(block for block in last.model.why(grid[:1], None) if isinstance(block, Table)).column("product")
    assert sum(products[:-1]) == pytest.approx(products[-1]) == last.model.predict(grid[:1])[0]


def test_duplicate_points_with_no_penalty_are_averaged_and_explained():
    last = finished(table(x=[0, 0, 1, 2], y=[1.0, 3.0, 5.0, 4.5]), "kernel-ridge", strength=0, split="100/0/0")
    np.testing.assert_allclose(last.model.predict(last.problem.task.x), [2, 2, 5, 4.5])
    assert "singular" in last.outcome.message


def test_both_forms_of_lms_agree_at_every_step_and_end_at_least_squares():
    run, grid = run_of("sine", "kernel-lms"), np.linspace(-2, 2, 30)[:, None]
    for _ in range(10):
        run.advance(3)
        by_map, by_kernel = run.snapshot().model.forms()
        np.testing.assert_allclose(by_map.predict(grid), by_kernel.predict(grid), atol=1e-10)
    run.finish()
    last, powers = run.snapshot(), np.arange(1, 4)
    oracle = LinearRegression().fit(last.problem.task.x**powers, last.problem.task.y)
    assert last.outcome.status == "converged"
    assert last.model.disagreement() < 1e-9
    np.testing.assert_allclose(last.model.predict(grid), oracle.predict(grid**powers), atol=2e-3)


def test_with_an_infinite_map_only_the_kernel_form_runs():
    run = run_of("sine", "kernel-lms", kernel="rbf")
    run.advance(300)
    by_map, _ = run.snapshot().model.forms()
    assert by_map.predict is None and "infinitely many" in by_map.sheet[-1]
    assert run.snapshot().scores["train"]["r2"] > 0.8


def test_too_high_a_rate_blows_up_and_offers_one_that_works():
    outcome = finished("sine", "kernel-lms", learning_rate=5).outcome
    assert outcome.status == "diverged"
    assert finished("sine", "kernel-lms", learning_rate=outcome.remedy.value).outcome.status == "converged"


def test_powers_of_one_input_are_a_curve_and_two_inputs_are_not():
    assert run_of("sine", "svm", features={"degree": 3}).stage.problem.task.space.is_curve
    assert not run_of("hills", "svm").stage.problem.task.space.is_curve
