"""The sums of t-SNE, and how well any map of the rows keeps their neighbors."""

from typing import Any, NamedTuple

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, Values, dense, is_sparse
from mlexplorer.numerics.fast.reuse import reused

MOST_ROWS, TRUSTED_NEIGHBORS = 5_000, 5
_NEIGHBORS_PER_PERPLEXITY, _NEIGHBORS_KEPT, _HALVINGS, _BLOCK = 3, 300, 40, 64


class _Ranking(NamedTuple):
    ranks: Values
    """[i, j] is 1 if j is the nearest other row to i, 2 if it is the next, and so on."""
    nearest: Values
    squares: Array
    """Of the distances to those."""


def _ranking(x: Matrix) -> _Ranking:
    def rank() -> _Ranking:
        rows, count = x if is_sparse(x) else x - x.mean(axis=0), x.shape[0]
        lengths, kept = np.ravel((rows * rows).sum(axis=1)), np.s_[:, 1 : _NEIGHBORS_KEPT + 1]
        ranks, nearest, squares = np.empty((count, count), np.min_scalar_type(count)), [], []
        for some in np.array_split(np.arange(count), 1 + count // 256):
            block = (lengths[some, None] + lengths - 2 * dense(rows[some] @ rows.T)).clip(0)
            block[np.arange(len(some)), some] = -1
            order = block.argsort(axis=1)
            ranks[some[:, None], order] = np.arange(count)
            nearest.append(order[kept].copy())
            squares.append(np.take_along_axis(block, order[kept], 1))
        return _Ranking(ranks, np.concatenate(nearest), np.concatenate(squares))

    return reused((x,), "ranking", None, rank)


def neighbor_chances(x: Matrix, perplexity: float) -> Any:
    """p, as a sparse matrix that sums to 1: the mean of p(j | i) and p(i | j), over the number of rows.

    p(j | i) ∝ exp(−β ‖xᵢ − xⱼ‖²) among the 3 × perplexity nearest rows. β makes exp(entropy) the perplexity.
    """

    def chances() -> Any:
        from scipy import sparse

        _, nearest, squares = _ranking(x)
        count = int(np.ceil(_NEIGHBORS_PER_PERPLEXITY * perplexity))
        nearest, gaps = nearest[:, :count], squares[:, :count] - squares[:, :1]
        gaps = gaps / gaps.mean(axis=1, keepdims=True).clip(1e-300)
        log_beta = np.zeros((len(gaps), 1))
        for halving in range(_HALVINGS):
            p = np.exp(-np.exp(log_beta) * gaps)
            p /= (total := p.sum(axis=1, keepdims=True))
            entropy = np.log(total) + np.exp(log_beta) * (p * gaps).sum(axis=1, keepdims=True)
            log_beta += np.where(entropy > np.log(perplexity), 16, -16) / 2**halving
        starts = np.arange(len(p) + 1) * p.shape[1]
        given = sparse.csr_array((p.ravel() / (2 * len(p)), nearest.ravel(), starts), (len(p), len(p)))
        return given + given.T

    return reused((x,), "neighbor chances", perplexity, chances, most=2)


def attraction(p: Any, y: Array) -> Array:
    """Σⱼ pᵢⱼ (yᵢ − yⱼ) / (1 + ‖yᵢ − yⱼ‖²), over the pairs that p holds."""
    counts = np.diff(p.indptr)
    squares = sum((np.repeat(axis, counts) - axis.take(p.indices)) ** 2 for axis in np.array(y.T, np.float32))
    sums = type(p)((p.data / (1 + squares), p.indices, p.indptr), p.shape) @ np.column_stack([y, np.ones(len(y))])
    return np.asarray(sums[:, -1:] * y - sums[:, :-1])


def repulsion(y: Array) -> tuple[Array, float]:
    """Σⱼ wᵢⱼ² (yᵢ − yⱼ) for each i, and Σ w over all i ≠ j, where w = 1 / (1 + ‖yᵢ − yⱼ‖²).

    1 + ‖yᵢ − yⱼ‖² is one product of longer vectors, and each pair is worked out once, in blocks that fit the cache.
    """
    y = y - y.mean(axis=0)
    squares, ones = (y * y).sum(axis=1), np.ones(len(y))
    kind = np.float32 if squares.max() < 1e4 else np.float64  # the 1 must not be lost beside the squares
    left: Values
    right: Values
    left, right = np.column_stack([y, ones, squares]).astype(kind), np.array([*(-2 * y.T), squares + 1, ones], kind)
    placed, sums, total = left[:, :-1].copy(), np.zeros((len(y), y.shape[1] + 1)), 0.0
    for start in range(0, len(y), _BLOCK):
        own = slice(start, start + _BLOCK)
        w = np.reciprocal(left[own] @ right[:, start:])
        w[:, :_BLOCK] = np.triu(w[:, :_BLOCK], 1)
        total += 2 * float((w @ right[-1, start:]).sum())
        w *= w
        sums[own] += w @ placed[start:]
        sums[start:] += w.T @ placed[own]
    return sums[:, -1:] * y - sums[:, :-1], total


def trustworthiness(x: Matrix, y: Array) -> float:
    """Venna and Kaski's: 1 if each point's 5 nearest are its row's too, and about 0.5 for a random map."""
    from scipy.spatial import KDTree

    n, k = len(y), TRUSTED_NEIGHBORS
    ranks = np.take_along_axis(_ranking(x).ranks, KDTree(y).query(y, k + 1)[1], 1).astype(int)
    ranks[(ranks > 0).all(axis=1), -1] = 0  # where points coincide, one may not be among its own nearest
    return float(1 - 2 * (ranks - k).clip(0).sum() / (n * k * (2 * n - 3 * k - 1)))
