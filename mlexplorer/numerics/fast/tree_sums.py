"""What the trees of an ensemble answer, added up.

An ensemble is asked about the same rows after each new tree, and again at every rewind, so sums along the way are kept.
On a grid, a tree is asked only once about each cell that its own thresholds make.
"""

from collections.abc import Callable
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.capabilities.trees import Tree

_FEW_ROWS, _SMALLEST_GRID, _MOST_CELLS = 4, 1_000, 8_000_000
_MOST_TABLES, _BYTES, _LATEST = 8, 32 * 2**20, 3


class RunningSum:
    """`sum(term(i) for i in range(count))`, in that order, from the nearest sum that has been kept."""

    def __init__(self, zero: Array) -> None:
        self._kept, self._latest, self._stride = {0: zero}, list[tuple[int, Array]](), 10

    def upto(self, count: int, term: Callable[[int], Array]) -> Array:
        """Threads may share it: whatever one of them keeps is right for all."""
        known = self._kept | dict(self._latest)
        total = known[first := max(each for each in known if each <= count)]
        for index in range(first, count):
            total = total + term(index)
            total.flags.writeable = False
            if (index + 1) % self._stride == 0:
                self._keep(index + 1, total)
        if first < count:
            self._latest = [*self._latest, (count, total)][-_LATEST:]
        return total

    def _keep(self, count: int, total: Array) -> None:
        kept = self._kept | {count: total}
        if len(kept) * total.nbytes > _BYTES:
            self._stride *= 2
        self._kept = {each: value for each, value in kept.items() if each % self._stride == 0}


class _Table:
    """Rows that were asked about. It holds only the trees after the first, so that it goes when that one does."""

    def __init__(self, x: Array, later: tuple[Tree, ...]) -> None:
        self.x, self.later = x.copy(), later
        self.answers, self.sums = answers_at(self.x), RunningSum(np.zeros((len(x), 1)))

    def suits(self, x: Array, later: tuple[Tree, ...]) -> bool:
        return np.array_equal(self.x, x) and self.later[: len(later)] == later[: len(self.later)]


_tables = WeakKeyDictionary[Tree, list[_Table]]()
"""By the first tree of an ensemble, the latest first."""


def summed(trees: tuple[Tree, ...], x: Array) -> Array:
    """`sum(tree.predict(x) for tree in trees)`, to the bit. With no trees, one column of zeros."""
    if not trees or len(x) <= _FEW_ROWS or x.size > _MOST_CELLS:
        return sum((tree.predict(x) for tree in trees), np.zeros((len(x), 1)))
    known, later = _tables.get(trees[0], []), tuple(trees[1:])
    table = next((each for each in known if each.suits(x, later)), None) or _Table(x, later)
    table.later = max(table.later, later, key=len)
    others = [each for each in known if each is not table]
    stale = [each for each in others if each.x.shape == x.shape][1:]  # or a pan would push out the training rows
    _tables[trees[0]] = [table, *(each for each in others if each not in stale)][:_MOST_TABLES]
    return table.sums.upto(len(trees), lambda index: table.answers(trees[index]))


def answers_at(x: Array) -> Callable[[Tree], Array]:
    """`lambda tree: tree.predict(x)`"""
    varying = np.flatnonzero((x != x[:1]).any(axis=0)) if len(x) >= _SMALLEST_GRID else np.zeros(0, np.intp)
    if len(varying) == 2:
        across, up = varying[::-1] if x[0, varying[0]] == x[1, varying[0]] else varying
        if (width := int((x[:, up] != x[0, up]).argmax())) > 1 and len(x) % width == 0:
            xs, ys = x[:, across].reshape(-1, width), x[:, up].reshape(-1, width)
            if (xs == xs[:1]).all() and (ys == ys[:, :1]).all():
                return partial(_on_grid, x.reshape(-1, width, x.shape[1]), across, up)
    return lambda tree: tree.predict(x)


def _on_grid(grid: Array, across: int, up: int, tree: Tree) -> Array:
    def cells(feature: int, values: Array) -> tuple[Indices, Indices]:
        """One place in each of them, and the cell of each place."""
        cuts = np.sort(tree.threshold[(tree.feature == feature) & ~tree.is_leaf])
        _, firsts, cell = np.unique(cuts.searchsorted(values), return_index=True, return_inverse=True)
        return firsts, cell

    (columns, column), (rows, row) = cells(across, grid[0, :, across]), cells(up, grid[:, 0, up])
    answers = tree.predict(grid[rows[:, None], columns].reshape(-1, grid.shape[2]))
    spread = answers.reshape(len(rows), len(columns), -1).take(column, axis=1).take(row, axis=0)
    return spread.reshape(-1, answers.shape[1])
