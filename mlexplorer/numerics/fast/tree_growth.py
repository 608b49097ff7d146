"""The tree that `learners/supervised/tree/algorithm.py` ends with, for tables too large to split leaf by leaf.

It is grown a level at a time, and then numbered as if the best leaf had always come first. A node's split depends only
on its own rows, so the order of growing changes nothing but the numbers.
"""

from heapq import heappop, heappush

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, Values, dense
from mlexplorer.core.capabilities.trees import NO_NODE, Tree
from mlexplorer.numerics.fast.splits import ClassLevel, Criterion, Level, NumberLevel, packed, sorted_blocks


def halfway(low: Array, high: Array) -> Array:
    """A hair more, so that a value exactly halfway answers yes, whatever scaling has done to its last digits."""
    middle = low + (high - low) * (0.5 + 1e-9)
    return np.where(middle < high, middle, low)


def grow(x: Matrix, y: Values, classes: int, criterion: Criterion, max_depth: int, fewest: int) -> Tree:
    """`fewest` is the least number of rows in a leaf."""
    blocks, floors = sorted_blocks(x)
    rows, nodes, parents = np.arange(len(y)), np.zeros(len(y), np.intp), np.array([NO_NODE])
    labels = y.astype(np.min_scalar_type(classes)) if classes else y  # small integers sort in linear time
    levels: list[tuple[Values, ...]] = []
    made, side = 0, np.zeros(len(y), np.int8)
    while count := len(parents):
        sizes, depth = np.bincount(nodes, minlength=count), len(levels)
        values, impurity = _describe(y[rows], nodes, sizes, classes, criterion)
        is_open = (impurity > 0) & (sizes >= 2 * fewest) & (depth < max_depth)
        features, lows, highs = np.full(count, -1), np.zeros(count), np.zeros(count)
        if is_open.any():
            still_open = is_open[nodes]
            side[rows[~still_open]] = -1
            rows, nodes = rows[still_open], nodes[still_open]
            blocks = packed(block.divided(side) if depth else block for block in blocks)
            node_of = np.zeros(len(y), np.intp)
            node_of[rows] = nodes
            level: Level
            if criterion == "variance" or (criterion == "gini" and classes == 2):  # Gini is then twice a variance
                deviations = np.zeros(len(y))
                deviations[rows] = (y[rows] - values[nodes, -1]) / np.sqrt(impurity[nodes])
                level = NumberLevel(node_of, sizes, fewest, deviations)
            else:
                level = ClassLevel(node_of, np.rint(values * sizes[:, None]).astype(np.intp), fewest, labels, criterion)
            features, lows, highs = level.best_splits(blocks, floors)

        thresholds, is_split = halfway(lows, highs), features >= 0
        first_child = 2 * is_split.cumsum() - 2
        yes = np.where(is_split, made + count + first_child, NO_NODE)
        levels.append(
            (parents, yes, np.full(count, depth), sizes, values, impurity, features, thresholds, highs - lows)
        )
        parents, made = made + is_split.nonzero()[0].repeat(2), made + count
        if len(parents):
            side[rows] = -1
            going = is_split[nodes]
            rows, nodes = rows[going], nodes[going]
            side[rows] = dense(x[rows, features[nodes]]).ravel() > thresholds[nodes]
            nodes = first_child[nodes] + side[rows]
    return _best_first(Tree(*map(np.concatenate, zip(*levels, strict=True))))


def gains(tree: Tree) -> Array:
    """How far each split lowers the impurity summed over the training rows. 0 at a leaf."""
    total, split = tree.rows * tree.impurity, ~tree.is_leaf
    fall = np.zeros(tree.size)
    fall[split] = total[split] - total[tree.yes[split]] - total[tree.yes[split] + 1]
    return np.where(fall > 1e-12 * total, fall, 0)


def _describe(y: Values, nodes: Indices, sizes: Indices, classes: int, criterion: Criterion) -> tuple[Array, Array]:
    """Each node's values and impurity."""
    count = len(sizes)
    if not classes:
        one = np.zeros(count)
        one[nodes] = y  # measured from one of its own rows, a node of equal values has a variance of exactly 0
        means = one + np.bincount(nodes, y - one[nodes], count) / sizes
        return means[:, None], np.bincount(nodes, np.square(y - means[nodes]), count) / sizes
    p = np.bincount(nodes * classes + y, minlength=count * classes).reshape(count, classes) / sizes[:, None]
    return p, (p * (1 - p if criterion == "gini" else np.log2(1 / np.where(p > 0, p, 1)))).sum(axis=1)


def _best_first(tree: Tree) -> Tree:
    yes, losses = tree.yes.tolist(), (-gains(tree)).tolist()
    order, waiting = [0], [(0.0, 0)] if tree.splits else []
    while waiting:
        first = yes[heappop(waiting)[1]]
        for child in first, first + 1:
            order.append(child)
            if yes[child] != NO_NODE:
                heappush(waiting, (losses[child], child))
    old = np.array(order)
    renumbered = np.full(tree.size + 1, NO_NODE)  # the extra last place keeps NO_NODE as it is
    renumbered[old] = np.arange(tree.size)
    parent, child, *rest = (values[old] for values in vars(tree).values())
    return Tree(renumbered[parent], renumbered[child], *rest)
