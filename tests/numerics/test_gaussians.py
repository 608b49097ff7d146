from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from mlexplorer.numerics import gaussians
from mlexplorer.numerics.gaussians import Covariance

MEAN, MATRIX = np.array([1.0, -2.0]), np.array([[4.0, 1.5], [1.5, 1.0]])


def test_density_ellipse_and_samples_of_a_plain_matrix():
    variances, axes = np.linalg.eigh(MATRIX)
    covariance = Covariance(axes, variances, np.ones(2))
    x = MEAN + covariance.draw(20_000, np.random.default_rng(0))
    np.testing.assert_allclose(np.cov(x.T), MATRIX, rtol=0.05)
    np.testing.assert_allclose(covariance.log_density(x - MEAN), multivariate_normal(MEAN, MATRIX).logpdf(x))
    ring = gaussians.ellipse(MEAN, MATRIX, radius=3)
    np.testing.assert_allclose(covariance.squared_distances(ring - MEAN), 9)


@pytest.mark.parametrize("rows", [1, 4, 50])
def test_principal_axes_stand_for_the_full_matrix(rows):
    random, units = np.random.default_rng(0), np.arange(1.0, 8)
    deviations, x = random.normal(size=(rows, 7)), random.normal(size=(5, 7))
    covariance = replace(Covariance.of_deviations(deviations, units), ridge=0.1)
    matrix = deviations.T @ deviations / rows + 0.1 * np.diag(units**2)
    np.testing.assert_allclose(covariance.block(np.arange(7)), matrix)
    np.testing.assert_allclose(covariance.solve(x), np.linalg.solve(matrix, x.T).T)
    np.testing.assert_allclose(covariance.log_density(x), multivariate_normal(cov=matrix).logpdf(x))
    np.testing.assert_allclose(np.cov(covariance.draw(40_000, random).T), matrix, atol=0.15)
