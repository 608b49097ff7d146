"""The leading eigenvectors of the rows' covariance, by whichever route suits the table's shape."""

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, dense, is_sparse
from mlexplorer.core.capabilities.embedding import Components
from mlexplorer.core.randomness import generator
from mlexplorer.numerics.fast.centers import Cloud, chunks, cloud_around
from mlexplorer.numerics.fast.reuse import reused

_WORK_FOR_SVD = 2e8
_LONGEST_SIDE = 3_072
"""Of a square matrix whose eigenvectors take a few seconds. A color picture of 32 × 32 has this many features."""
_MOST_PRODUCTS, _MOST_SPARSE_PRODUCTS = 1e11, 2e9


def most_rows(width: int) -> int:
    """How many dense rows can be given their axes within seconds."""
    if width <= _LONGEST_SIDE:
        return int(_MOST_PRODUCTS / width**2)
    return min(_LONGEST_SIDE, int((_MOST_PRODUCTS / width) ** 0.5))


def most_sparse_axes(width: int, values: int) -> int:
    """Each axis takes some passes over the values, and is kept at right angles to all the others."""
    return int(min(_MOST_SPARSE_PRODUCTS / (4 * max(values, 1)), (_MOST_SPARSE_PRODUCTS / (4 * width)) ** 0.5))


def covariance_eigenvectors(x: Matrix, count: int) -> Components:
    """The rows' mean, and the leading part of `np.linalg.eigh(np.cov(x.T, bias=True))`."""
    return reused((x,), "principal axes", count, lambda: principal_axes(cloud_around(x), count))


def principal_axes(cloud: Cloud, count: int) -> Components:
    """`cloud` is measured from its mean. Each direction's largest entry is made positive, to fix its sign."""
    rows, width = cloud.x.shape
    is_small = rows * width * min(rows, width) <= _WORK_FOR_SVD
    if is_small or (is_sparse(cloud.x) and 2 * count >= min(rows, width)):
        _, lengths, directions = np.linalg.svd(dense(cloud.x) - cloud.origin, full_matrices=False)
        squares = lengths**2
    elif is_sparse(cloud.x):
        squares, directions = _by_lanczos(cloud, count)
    else:
        squares, directions = (_from_covariance if width <= rows else _from_rows)(cloud, count)
    leading = np.argsort(-squares, kind="stable")[:count]
    directions = directions[leading]
    directions *= np.sign(directions[np.arange(count), np.abs(directions).argmax(axis=1)])[:, None]
    variances = np.maximum(squares[leading], 0) / rows
    return Components(cloud.origin, directions, variances, float(cloud.squares.sum()) / rows)


def _from_covariance(cloud: Cloud, count: int) -> tuple[Array, Array]:
    rows, width = cloud.x.shape
    scatter = np.zeros((width, width))
    for chunk in chunks(rows, 16):
        centered = cloud.x[chunk] - cloud.origin
        scatter += centered.T @ centered
    squares, columns = _largest(scatter, count)
    return squares, columns.T


def _from_rows(cloud: Cloud, count: int) -> tuple[Array, Array]:
    """X Xᵀ is the smaller matrix here. It has the eigenvalues of XᵀX, and Xᵀ carries its eigenvectors over."""
    centered = dense(cloud.x) - cloud.origin
    squares, columns = _largest(centered @ centered.T, count)
    return squares, np.linalg.qr(centered.T @ columns)[0].T  # which gives a direction even to an eigenvalue of 0


def _largest(symmetric: Array, count: int) -> tuple[Array, Array]:
    from scipy.linalg import eigh

    values, columns = eigh(symmetric, subset_by_index=(len(symmetric) - count, len(symmetric) - 1))
    return values[::-1], columns[:, ::-1]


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
