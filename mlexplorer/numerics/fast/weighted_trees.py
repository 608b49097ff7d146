"""One tree of an ensemble: the tree of `learners/supervised/tree/algorithm.py`, on rows that have weights.

A row of weight 3 counts as three copies of it, and the impurity is the variance of the targets, summed over their
columns. Of one-hot classes that is Gini. The tree is grown a level at a time. Each value is known by its rank in its
feature, so one sort of whole numbers puts the rows of every node in order, each along the feature that it tries.
"""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Mask, Values
from mlexplorer.core.capabilities.trees import NO_NODE, Tree
from mlexplorer.numerics.fast.reuse import reused
from mlexplorer.numerics.fast.tree_growth import halfway

_BLOCK = 1 << 16
"""Values handled together: few enough to stay in the processor's cache."""
_TIE, _LEAST_WEIGHT = 1e-9, 1e-12
_MOST_ROWS = 1 << 21
"""A node, a rank and a row share the 63 bits of one number."""


def fit_tree(
    x: Array,
    targets: Array,
    weights: Values,
    max_depth: int,
    min_leaf: int = 1,
    tried: int | None = None,
    rng: np.random.Generator | None = None,
) -> Tree:
    """Each node's values are the weighted means of the targets, which have a column for each output.

    With `rng`, each node draws `tried` features and asks the best question about those; if none of them can split it,
    it draws as many more. `min_leaf` counts different rows. Whole-number weights count as rows in the tree's `rows`.
    """
    if len(x) >= _MOST_ROWS:
        raise ValueError(f"a tree takes fewer than {_MOST_ROWS:,} rows")
    search = _Search(x, reused((x,), "ranks", None, lambda: _ranks(x)), min_leaf)
    is_pair = targets.shape[1] == 2 and bool((targets[:, 0] + targets[:, 1] == 1).all())  # either column tells all
    columns = np.ascontiguousarray(targets.T, dtype=float)
    rows = np.flatnonzero(weights)
    sizes, parents, made = np.array([len(rows)]), np.array([NO_NODE]), 0
    levels: list[tuple[Values, ...]] = []
    while count := len(sizes):
        starts, t, w = sizes.cumsum() - sizes, columns.take(rows, axis=1), weights.take(rows)
        totals = np.add.reduceat(w, starts)
        means, shares = np.add.reduceat(t * w, starts, axis=1) / totals, w / totals.repeat(sizes)
        deviations = t - means.repeat(sizes, axis=1)
        is_mixed = (np.minimum.reduceat(t, starts, axis=1) < np.maximum.reduceat(t, starts, axis=1)).any(axis=0)
        impurity = np.add.reduceat(shares * np.square(deviations).sum(axis=0), starts) * is_mixed

        features, lows, highs = np.full(count, -1), np.zeros(count), np.zeros(count)
        is_open = (impurity > 0) & (sizes >= 2 * min_leaf) & (len(levels) < max_depth)
        if is_open.any():
            pulls = deviations[int(is_pair) :] * (shares / np.sqrt(np.where(is_open, impurity, 1)).repeat(sizes))
            order = np.tile(np.arange(x.shape[1]), (int(is_open.sum()), 1))
            order = order if rng is None else rng.permuted(order, axis=1)
            nodes = _Nodes(rows, sizes, shares, pulls).only(is_open)
            features[is_open], lows[is_open], highs[is_open] = search.best(nodes, order, tried or x.shape[1])

        thresholds, is_split = halfway(lows, highs), features >= 0
        first_child = 2 * is_split.cumsum() - 2
        yes, held = np.where(is_split, made + count + first_child, NO_NODE), totals if w.dtype.kind == "i" else sizes
        depths = np.full(count, len(levels))
        levels.append((parents, yes, depths, held, means.T, impurity, features, thresholds, highs - lows))
        parents, made = made + is_split.nonzero()[0].repeat(2), made + count
        rows, above = rows[is_split.repeat(sizes)], is_split.nonzero()[0].repeat(sizes[is_split])
        below = first_child[above] + (x[rows, features[above]] > thresholds[above])
        rows, sizes = rows[below.argsort(kind="stable")], np.bincount(below)
    return Tree(*(np.ascontiguousarray(np.concatenate(parts)) for parts in zip(*levels, strict=True)))


def node_means(tree: Tree, x: Array, values: Array, weights: Values) -> Array:
    """For each node, `np.average(values[rows], axis=0, weights=weights[rows])` over the rows that reach it."""
    leaves = tree.leaves_of(x)
    sums = np.column_stack([np.bincount(leaves, each, tree.size) for each in (*(values.T * weights), weights)])
    for depth in reversed(range(tree.depth.max())):
        inner = np.flatnonzero((tree.depth == depth) & ~tree.is_leaf)
        sums[inner] = sums[tree.yes[inner]] + sums[tree.yes[inner] + 1]
    return np.asarray(sums[:, :-1] / sums[:, -1:])


def _ranks(x: Array) -> Indices:
    """(features, rows), shifted to leave room for a row's number. Equal values have the same."""
    return np.array([np.unique(column, return_inverse=True)[1] for column in x.T], np.int64) << len(x).bit_length()


@dataclass(frozen=True, eq=False)
class _Nodes:
    """Some nodes of one level, with the rows of each lying together."""

    rows: Indices
    sizes: Indices
    shares: Array
    """Of each row in its node's weight."""
    pulls: Array
    """(outputs, rows): share × (target − mean), in units of the node's spread."""

    def only(self, wanted: Mask) -> "_Nodes":
        if wanted.all():
            return self
        kept = wanted.repeat(self.sizes).nonzero()[0]
        return _Nodes(self.rows.take(kept), self.sizes[wanted], self.shares.take(kept), self.pulls.take(kept, axis=1))


@dataclass(frozen=True, eq=False)
class _Search:
    x: Array
    ranks: Indices
    min_leaf: int

    def best(self, nodes: _Nodes, order: Indices, tried: int) -> tuple[Indices, Array, Array]:
        """For each node the feature, or −1, and its values just below and just above the cut."""
        features, lows, highs = self._among(nodes, order[:, :tried])
        stuck = np.flatnonzero(is_stuck := features < 0)
        for first in range(tried, order.shape[1], tried):
            if not len(stuck):
                break
            nodes = nodes.only(is_stuck)
            features[stuck], lows[stuck], highs[stuck] = self._among(nodes, order[stuck, first : first + tried])
            stuck = stuck[is_stuck := features[stuck] < 0]
        return features, lows, highs

    def _among(self, nodes: _Nodes, asked: Indices) -> tuple[Indices, Array, Array]:
        """With S the sum of the pulls on the yes side and W that of the shares, a cut gains S² / (W (1 − W)).

        Of equally good cuts, it is the lowest in the feature that is asked first.
        """
        sizes, bits, each = nodes.sizes, len(self.x).bit_length(), np.arange(len(nodes.sizes))
        node, place, starts = each.repeat(sizes), np.arange(len(nodes.rows)), sizes.cumsum() - sizes
        n_yes = place + 1 - starts[node]
        is_too_near_an_end = np.minimum(n_yes, sizes[node] - n_yes) < self.min_leaf
        labels = node.astype(np.int64) << 2 * bits | place
        best, features, ends = np.full(len(each), -0.5), np.full(len(each), -1), np.zeros((2, len(each)), np.intp)
        for first in range(0, asked.shape[1], step := max(1, _BLOCK // len(place))):
            some = asked[:, first : first + step].T
            keys = self.ranks.take((some * len(self.x)).repeat(sizes, axis=1) + nodes.rows)
            keys |= labels
            keys.sort(axis=1)
            ordered = keys & ((1 << bits) - 1)
            keys >>= bits
            # Over a whole node the pulls add up to 0 and the shares to 1, so the sums run on from node to node.
            gains = np.square(nodes.pulls[0].take(ordered).cumsum(axis=1))
            for pulls in nodes.pulls[1:]:
                gains += np.square(pulls.take(ordered).cumsum(axis=1))
            yes = nodes.shares.take(ordered).cumsum(axis=1) - node
            gains /= np.maximum(yes * (1 - yes), _LEAST_WEIGHT)
            barred = np.empty(keys.shape, bool)
            np.equal(keys[:, 1:], keys[:, :-1], out=barred[:, :-1])
            barred[:, -1] = True
            np.putmask(gains, barred | is_too_near_an_end, -1)

            tops = np.maximum.reduceat(gains, starts, axis=1)
            top = tops.max(axis=0)
            which = (tops >= top - _TIE).argmax(axis=0)
            is_best = gains[which[node], place] >= (top - _TIE)[node]
            wins = np.flatnonzero(top > best + _TIE)
            which, cut = which[wins], np.minimum.reduceat(np.where(is_best, place, len(place)), starts)[wins]
            best[wins], features[wins] = top[wins], some[which, wins]
            ends[:, wins] = ordered[which, cut], ordered[which, cut + 1]
        lows, highs = self.x[nodes.rows[ends], features] * (features >= 0)
        return features, lows, highs
