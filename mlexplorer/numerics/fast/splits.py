"""The best split of every node on one level of a tree, found for all of them at once.

Each feature is sorted once. Its values are then kept as runs, one for each node, from the highest down, so that
running sums describe the rows above every possible threshold. Values at a feature's lowest, such as the zeros of word
counts or a picture's background, are not kept at all: they are whatever else the node holds.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Mask, Matrix, Values, dense, is_sparse

Criterion: TypeAlias = Literal["gini", "entropy", "variance"]

_BLOCK = 1 << 15
"""Values handled together: few enough to stay in the processor's cache."""
_TIE = 1e-10


@dataclass(frozen=True, eq=False)
class Block:
    """Some of the features. The values of one feature in one node lie together, from the highest down."""

    features: Values
    rows: Indices
    values: Array

    def take(self, kept: Indices) -> Self:
        return type(self)(self.features.take(kept), self.rows.take(kept), self.values.take(kept))

    def divided(self, side: Values) -> Self:
        """After the splits. `side` is 0 or 1 for each row, or −1 if its node is final."""
        sides = side.take(self.rows)
        return self.take(np.concatenate([(sides == 0).nonzero()[0], (sides == 1).nonzero()[0]]))


def packed(blocks: Iterable[Block]) -> list[Block]:
    """Small blocks joined and empty ones dropped, since each block has a fixed cost."""
    groups: list[list[Block]] = []
    room = 0
    for block in (block for block in blocks if len(block.rows)):
        if len(block.rows) > room:
            groups.append([])
            room = _BLOCK
        groups[-1].append(block)
        room -= len(block.rows)
    return [
        Block(*map(np.concatenate, zip(*(vars(b).values() for b in group), strict=True))) if group[1:] else group[0]
        for group in groups
    ]


def sorted_blocks(x: Matrix) -> tuple[list[Block], Array]:
    """With the value of each feature that the blocks leave out."""
    floors = np.minimum(dense(x.min(axis=0)).ravel(), 0) if is_sparse(x) else x.min(axis=0)
    return list(_sparse_blocks(x, floors) if is_sparse(x) else _dense_blocks(x, np.arange(x.shape[1]), floors)), floors


def _dense_blocks(x: Matrix, features: Indices, floors: Array) -> Iterator[Block]:
    step = max(1, _BLOCK // x.shape[0])
    for first in range(0, len(features), step):
        some = features[first : first + step]
        columns = np.ascontiguousarray(dense(x[:, some]).T)
        rows = np.argsort(-columns, axis=1)
        values = np.take_along_axis(columns, rows, axis=1)
        kept = values > floors[some, None]
        yield Block(np.repeat(some.astype(np.int32), kept.sum(axis=1)), rows[kept], values[kept])


def _sparse_blocks(x: Matrix, floors: Array) -> Iterator[Block]:
    yield from _dense_blocks(x, np.flatnonzero(floors < 0), floors)
    cells = x.tocoo()
    kept = np.flatnonzero((cells.data > 0) & (floors[cells.col] == 0))
    kept = kept[np.lexsort((-cells.data[kept], cells.col[kept]))]
    whole = Block(cells.col, cells.row.astype(np.intp), cells.data.astype(float))
    features = cells.col[kept]
    yield from map(whole.take, np.split(kept, np.unique(np.searchsorted(features, features[_BLOCK::_BLOCK]))))


class Level(ABC):
    """The nodes that may still be split, numbered from 0. `node_of` gives each training row's."""

    def __init__(self, node_of: Indices, sizes: Indices, fewest: int) -> None:
        self.node_of, self.sizes, self.fewest = node_of, sizes, fewest

    @abstractmethod
    def merits(self, rows: Indices, nodes: Indices, runs: "Runs", above: Array, below: Array) -> Array:
        """For a cut under each value: the fall in impurity, give or take a factor and a constant for each node."""

    def best_splits(self, blocks: list[Block], floors: Array) -> tuple[Indices, Array, Array]:
        """For each node the feature, or −1, and its values just below and just above the cut.

        Of equally good cuts, it is the lowest in the first feature.
        """
        count = len(self.sizes)
        best, features, lows, highs = np.full(count, -np.inf), np.full(count, -1), np.zeros(count), np.zeros(count)
        slack = _TIE * self.sizes
        for block in blocks:
            nodes = self.node_of.take(block.rows)
            runs = Runs(block.features, nodes)
            above = np.arange(1.0, len(nodes) + 1) - runs.spread(runs.starts)
            below = runs.spread(self.sizes[runs.nodes]) - above
            under = np.append(block.values[1:], 0)
            under[runs.ends] = floors[block.features[runs.ends]]
            merits = self.merits(block.rows, nodes, runs, above, np.maximum(below, 1))
            barred = (under == block.values) | (below < self.fewest)
            np.putmask(merits, barred | (above < self.fewest) if self.fewest > 1 else barred, -np.inf)

            top = np.full(count, -np.inf)
            np.maximum.at(top, runs.nodes, np.maximum.reduceat(merits, runs.starts))
            bar = np.where(np.isfinite(top) & (top >= best - slack), top - slack, np.inf)
            cuts = (merits >= runs.spread(bar[runs.nodes])).nonzero()[0]
            if not len(cuts):
                continue
            cuts = cuts[np.lexsort((-cuts, block.features[cuts], nodes[cuts]))]
            cuts = cuts[_changes(nodes[cuts])]
            at = nodes[cuts]
            wins = (top[at] > best[at] + slack[at]) | (block.features[cuts] < features[at])
            cuts, at = cuts[wins], at[wins]
            best[at], features[at], lows[at], highs[at] = top[at], block.features[cuts], under[cuts], block.values[cuts]
        return features, lows, highs


class Runs:
    """The stretches of a block that share a feature and a node."""

    def __init__(self, features: Values, nodes: Indices) -> None:
        self.starts = (_changes(features) | _changes(nodes)).nonzero()[0]
        self.ends = np.append(self.starts[1:], len(nodes)) - 1
        self.lengths, self.nodes = self.ends + 1 - self.starts, nodes[self.starts]

    def spread(self, each: Values) -> Values:
        return each.repeat(self.lengths)

    def running_sums(self, values: Values) -> Values:
        sums = values.cumsum()
        sums -= self.spread(sums[self.starts] - values[self.starts])
        return sums


class NumberLevel(Level):
    """With S the sum of y − ȳ above the cut, the squared error falls by S² (1/n above + 1/n below)."""

    def __init__(self, node_of: Indices, sizes: Indices, fewest: int, deviations: Array) -> None:
        super().__init__(node_of, sizes, fewest)
        self.deviations = deviations

    def merits(self, rows: Indices, nodes: Indices, runs: Runs, above: Array, below: Array) -> Array:
        return np.asarray(np.square(runs.running_sums(self.deviations.take(rows))) * (above + below) / (above * below))


class ClassLevel(Level):
    """Both impurities need only Σ f(class count) on each side, and a row that changes sides changes one term."""

    def __init__(self, node_of: Indices, counts: Indices, fewest: int, y: Values, criterion: Criterion) -> None:
        super().__init__(node_of, counts.sum(axis=1), fewest)
        self.counts, self.y, self.criterion = counts, y, criterion
        n = np.arange(self.sizes.max() + 1.0)
        self.f = n * n if criterion == "gini" else n * np.log2(np.maximum(n, 1))
        self.rise, self.totals = np.diff(self.f), self.f[counts].sum(axis=1)

    def merits(self, rows: Indices, nodes: Indices, runs: Runs, above: Array, below: Array) -> Array:
        classes = self.y.take(rows)
        by_class = classes.argsort(kind="stable")
        alike = Runs(classes.take(by_class), runs.spread(np.arange(len(runs.starts))).take(by_class))
        earlier = np.empty(len(rows), np.intp)  # rows of the same class, higher up in the same run
        earlier[by_class] = np.arange(len(rows)) - alike.spread(alike.starts)
        later = self.counts.take(nodes * self.counts.shape[1] + classes) - earlier - 1
        if self.criterion == "gini":
            lower = runs.spread(self.totals[runs.nodes]) - runs.running_sums(2 * later + 1)
            return np.asarray(runs.running_sums(2 * earlier + 1) / above + lower / below)
        change = runs.running_sums(self.rise.take(earlier) - self.rise.take(later))
        return np.asarray(change - above * np.log2(above) - below * np.log2(below))


def _changes(values: Values) -> Mask:
    """Where a value differs from the one before. The first counts."""
    changes = np.ones(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return changes
