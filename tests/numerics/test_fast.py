"""Each quick function against the plain form that it states."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import multivariate_normal

from mlexplorer import learn
from mlexplorer.core.randomness import generator
from mlexplorer.numerics.fast.reuse import Reusing, reused
from tests.helpers import finished
from tests.learners.arrays import cloud, samples

X, Y = cloud(300, 4, 3)
each_storage = pytest.mark.parametrize("stored", [np.array, csr_array])


@each_storage
def test_nearest_centers(stored):
    squared = ((X[:, None] - X[:5]) ** 2).sum(axis=2)
    cluster, least = learn.nearest(stored(X), X[:5])
    assert np.array_equal(cluster, squared.argmin(axis=1))
    np.testing.assert_allclose(least, squared.min(axis=1), atol=1e-12)


@each_storage
@pytest.mark.parametrize("measure", [np.mean, np.var, np.sum, np.median])
def test_a_measure_of_each_group(measure, stored):
    plain = [measure(X[c == Y], axis=0) for c in range(3)]
    np.testing.assert_allclose(learn.per_cluster(measure, stored(X), Y, 3), plain)
    absent = np.zeros(4) if measure is np.sum else measure(X, axis=0)
    np.testing.assert_allclose(learn.per_class(measure, stored(X), Y, 4), [*plain, absent])


def test_class_shares():
    y, weights = Y.reshape(-1, 5), np.abs(X[:, 0]).reshape(-1, 5)
    plain = [(weights * (y == c)).sum(axis=1) / weights.sum(axis=1) for c in range(3)]
    np.testing.assert_allclose(learn.class_shares(y, weights, 3).T, plain)


def test_nearest_rows_whether_or_not_they_are_remembered():
    distances = np.linalg.norm(X[:80, None] + 0.1 - X, axis=2)
    with Reusing(samples(X, Y)):
        for _ in range(2):
            found, rows = learn.nearest_rows(X, X[:80] + 0.1, 6)
            assert np.array_equal(rows, distances.argsort(axis=1)[:, :6])
            np.testing.assert_allclose(found, np.sort(distances, axis=1)[:, :6])


def test_a_mixtures_posterior_and_scatter():
    weights, means = np.array([0.3, 0.7]), X[:2]
    matrices = [np.cov(X[c == Y].T) for c in range(2)]
    covariances = tuple(learn.floored(matrix, np.full(4, 1e-9))[0] for matrix in matrices)
    logs = np.array([multivariate_normal(*each).logpdf(X) for each in zip(means, matrices, strict=True)])
    joint = weights[:, None] * np.exp(logs)
    r, log_p = learn.posterior(X, weights, means, covariances)
    np.testing.assert_allclose(r, joint / joint.sum(axis=0))
    np.testing.assert_allclose(log_p, np.log(joint.sum(axis=0)))
    np.testing.assert_allclose(learn.log_densities(X, means, covariances), logs.T)
    np.testing.assert_allclose(
        learn.log_densities(X, means, covariances[:1]), learn.log_densities(X, means, covariances[:1] * 2)
    )
    plain = np.einsum("ji,jia,jib->jab", r, X - means[:, None], X - means[:, None])
    np.testing.assert_allclose(learn.scatter(X, r, means, full=True), plain)
    np.testing.assert_allclose(learn.scatter(X, r, means, full=False), plain.diagonal(axis1=1, axis2=2))


def test_the_eigenvectors_of_the_covariance():
    values, vectors = np.linalg.eigh(np.cov(X.T, bias=True))
    found = learn.covariance_eigenvectors(X, 2)
    np.testing.assert_allclose(found.variances, values[:-3:-1])
    np.testing.assert_allclose(np.abs(found.directions @ vectors[:, :-3:-1]), np.eye(2), atol=1e-9)


@pytest.mark.parametrize("data", ["iris", "bikes"])
def test_k_means_in_one_go_ends_where_the_algorithm_does(data):
    end = finished(data, "kmeans", k=5, seed=2)
    assert np.array_equal(learn.k_means(end.problem.task.x, 5, generator(2, "start")).centers, end.model.centers())


def test_only_what_follows_from_the_tasks_own_arrays_is_reused_and_it_cannot_be_spoiled():
    with Reusing(samples(X, Y)):
        first, again, other = (reused((x,), "doubled", (), lambda x=x: 2 * x) for x in (X, X, X + 1))
    assert first is again and np.array_equal(other, 2 * (X + 1))
    with pytest.raises(ValueError, match="read-only"):
        first += 1
