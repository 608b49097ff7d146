import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import pairwise_distances

from mlexplorer.numerics.fast.neighbors import distances_from, nearest

each_metric = pytest.mark.parametrize("metric", ["l2", "l1", "cosine"])
each_storage = pytest.mark.parametrize(
    ("width", "stored"), [(1, np.array), (3, np.array), (12, np.array), (12, csr_array)]
)


@each_metric
@each_storage
@pytest.mark.parametrize("k", [1, 7, 90])
def test_it_finds_the_nearest_among_copies_ties_and_rows_of_zeros(metric, width, stored, k):
    points, queries = np.split(np.random.default_rng(0).poisson(0.5, (130, width)).astype(float), [90])
    points[3] = queries[5] = 0
    truth = pairwise_distances(queries, points, metric=metric)
    distances, rows = nearest(stored(points), stored(queries), k, metric)
    np.testing.assert_allclose(distances, np.sort(truth)[:, :k], atol=1e-9)
    np.testing.assert_allclose(distances, np.take_along_axis(truth, rows, axis=1), atol=1e-9)
    np.testing.assert_allclose(distances_from(queries[0], stored(points), metric), truth[0], atol=1e-9)
    assert all(len(set(found)) == k for found in rows)
    assert np.array_equal(rows, nearest(stored(points), stored(queries), 90, metric)[1][:, :k])


@each_metric
@pytest.mark.parametrize("width", [3, 30])
def test_a_point_is_at_exactly_no_distance_from_itself(metric, width):
    points = np.random.default_rng(1).normal(size=(200, width)) + (0 if metric == "cosine" else 1e9)
    distances, rows = nearest(points, points, 2, metric)
    assert np.array_equal(rows[:, 0], np.arange(200))
    assert not distances[:, 0].any()
    assert distances[:, 1].all()


@each_metric
@pytest.mark.parametrize("k", [1, 15, 300])
@pytest.mark.parametrize("decimals", [1, 9])
def test_a_whole_grid_gets_the_neighbors_that_its_rows_get_a_few_at_a_time(metric, k, decimals):
    points = np.random.default_rng(2).normal(size=(300, 2)).round(decimals)
    grid = np.stack(np.meshgrid(*[np.linspace(-3, 3, 61)] * 2), axis=-1).reshape(-1, 2)
    parts = [nearest(points, part, k, metric) for part in np.array_split(grid, 4)]
    distances, rows = nearest(points, grid, k, metric)
    np.testing.assert_allclose(distances, np.vstack([part[0] for part in parts]), atol=1e-11)
    assert np.array_equal(rows, np.vstack([part[1] for part in parts]))
