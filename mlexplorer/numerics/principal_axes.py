"""The leading eigenvectors of the rows' covariance, by whichever route suits the table's shape."""

import numpy as np

from mlexplorer.core.arrays import Array, dense, is_sparse
from mlexplorer.core.embedding import Components
from mlexplorer.core.randomness import generator
from mlexplorer.numerics.centers import Cloud, chunks

_WORK_FOR_SVD = 2e8
_WIDEST_COVARIANCE = 1_500


def principal_axes(cloud: Cloud, count: int) -> Components:
    """`cloud` is measured from its mean. Each direction's largest entry is made positive, to fix its sign."""
    rows, width = cloud.x.shape
    if rows * width * min(rows, width) <= _WORK_FOR_SVD or 2 * count >= min(rows, width):
        _, lengths, directions = np.linalg.svd(dense(cloud.x) - cloud.origin, full_matrices=False)
        squares = lengths**2
    elif width <= _WIDEST_COVARIANCE and not is_sparse(cloud.x):
        squares, directions = _from_covariance(cloud)
    else:
        squares, directions = _by_lanczos(cloud, count)
    leading = np.argsort(-squares, kind="stable")[:count]
    directions = directions[leading]
    directions *= np.sign(directions[np.arange(count), np.abs(directions).argmax(axis=1)])[:, None]
    variances = np.maximum(squares[leading], 0) / (rows - 1)
    return Components(cloud.origin, directions, variances, float(cloud.squares.sum()) / (rows - 1))


def _from_covariance(cloud: Cloud) -> tuple[Array, Array]:
    rows, width = cloud.x.shape
    scatter = np.zeros((width, width))
    for chunk in chunks(rows, 16):
        centered = cloud.x[chunk] - cloud.origin
        scatter += centered.T @ centered
    squares, columns = np.linalg.eigh(scatter)
    return squares, columns.T


def _by_lanczos(cloud: Cloud, count: int) -> tuple[Array, Array]:
    """The mean is taken off inside each product, so sparse rows stay sparse."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    x, mean = cloud.x, cloud.origin

    def scatter_times(vector: Array) -> Array:
        scores = x @ vector - mean @ vector
        return np.asarray(x.T @ scores - mean * scores.sum())

    scatter = LinearOperator((len(mean), len(mean)), matvec=scatter_times, dtype=float)
    squares, columns = eigsh(scatter, count, which="LA", tol=1e-10, v0=generator(0, "axes").normal(size=len(mean)))
    return squares, columns.T
