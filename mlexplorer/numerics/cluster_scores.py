"""How good a grouping is: against known classes, or by its own shape."""

import numpy as np

from mlexplorer.core.arrays import Indices, Matrix, Values, dense, is_sparse
from mlexplorer.core.randomness import generator

SILHOUETTE_ROWS = 2_000


def adjusted_rand_index(first: Indices, second: Indices) -> float:
    """How often two groupings agree on whether a pair of rows belongs together: 1 always, 0 as often as chance."""
    shape = int(first.max()) + 1, int(second.max()) + 1
    table = np.bincount(first * shape[1] + second, minlength=shape[0] * shape[1]).reshape(shape)
    both, in_first, in_second = _pairs(table), _pairs(table.sum(axis=1)), _pairs(table.sum(axis=0))
    if both == in_first == in_second:
        return 1.0
    by_chance = in_first * in_second / _pairs(table.sum())
    return (both - by_chance) / ((in_first + in_second) / 2 - by_chance)


def silhouette(x: Matrix, groups: Indices) -> float | None:
    """The mean of (b − a) / max(a, b), over a sample of the rows if they are many.

    a is a row's mean distance to the rest of its group, and b that to the nearest other group. A row alone in its
    group counts as 0. There is no answer for one group, or for one group to a row.
    """
    if len(groups) > SILHOUETTE_ROWS:
        sample = generator(0, "silhouette").choice(len(groups), SILHOUETTE_ROWS, replace=False)
        x, groups = x[sample], groups[sample]
    _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    if not 1 < len(sizes) < len(groups):
        return None
    x = x if is_sparse(x) else x - x.mean(axis=0)
    products = dense(x @ x.T)
    squares = products.diagonal()
    own = groups[:, None] == np.arange(len(sizes))
    totals = np.sqrt(np.maximum(squares[:, None] + squares - 2 * products, 0)) @ own
    a = totals[own] / np.maximum(sizes[groups] - 1, 1)
    b = np.where(own, np.inf, totals / sizes).min(axis=1)
    larger = np.maximum(a, b)
    return float(np.divide(b - a, larger, out=np.zeros(len(a)), where=(larger > 0) & (sizes[groups] > 1)).mean())


def _pairs(counts: Values) -> int:
    return int((counts * (counts - 1)).sum()) // 2
