"""A tree of yes-or-no questions, as plain data."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Mask, Matrix, dense, is_sparse
from mlexplorer.core.model import Model
from mlexplorer.core.task import FeatureSpace
from mlexplorer.core.wording import rounded, short

NO_NODE = -1
_MOST_DIGITS, _FEW_ROWS = 15, 4


@dataclass(frozen=True, eq=False)
class Tree:
    """Arrays by node. The root is 0 and split s makes nodes 2s − 1 and 2s, so a node keeps its number as it grows."""

    parent: Indices
    yes: Indices
    """The child for feature ≤ threshold; the other is the next node. NO_NODE at a leaf."""
    depth: Indices
    rows: Indices
    """How many training rows reach it."""
    values: Array
    """(nodes, classes): each class's share of those rows. For numbers, one column with their mean."""
    impurity: Array
    feature: Indices
    threshold: Array
    """In feature space. It and `feature` mean nothing at a leaf."""
    gap: Array
    """Between the nearest training values on the two sides of the threshold."""

    @classmethod
    def of(cls, arrays: Mapping[str, Any]) -> Self:
        return cls(*(arrays[field.name] for field in fields(cls)))

    @property
    def size(self) -> int:
        return len(self.parent)

    @property
    def splits(self) -> int:
        return self.size // 2

    @property
    def is_leaf(self) -> Mask:
        return np.asarray(self.yes == NO_NODE)

    @property
    def split_order(self) -> Indices:
        """The nodes that have been split, the newest last."""
        return self.parent[1::2]

    def after(self, splits: int) -> Self:
        """As it was when it had only so many splits."""
        size = 2 * splits + 1
        early = type(self)(*(values[:size] for values in vars(self).values()))
        return replace(early, yes=np.where(early.yes < size, early.yes, NO_NODE))

    def with_values(self, values: Array) -> Self:
        """The same questions, with other answers."""
        return replace(self, values=values)

    def leaves_of(self, x: Matrix) -> Indices:
        """The leaf that each row ends in."""
        nodes = np.zeros(x.shape[0], np.intp)
        going = np.arange(len(nodes) if self.splits else 0)
        while len(going):
            at = nodes[going]
            asked = x[going, self.feature[at]]
            at = self.yes[at] + ((dense(asked) if is_sparse(asked) else asked).ravel() > self.threshold[at])
            nodes[going] = at
            going = going[self.yes[at] != NO_NODE]
        return nodes

    def predict(self, x: Array) -> Array:
        """The values of the leaf that each row ends in."""
        if len(x) > _FEW_ROWS:
            return self.values.take(self.leaves_of(x), axis=0)
        return self.values.take(np.array([self._leaf_of(row) for row in x], np.intp), axis=0)

    def _leaf_of(self, row: Array) -> int:
        """For one row, Python is ten times as fast as arrays of one."""
        node = 0
        while (yes := self.yes.item(node)) != NO_NODE:
            node = yes + (row.item(self.feature.item(node)) > self.threshold.item(node))
        return node

    def is_sound(self, width: float) -> bool:
        """Whether arrays from elsewhere make a tree over so many features, so that every walk down it ends."""
        if not all(isinstance(each, np.ndarray) and each.dtype.kind in "biuf" for each in vars(self).values()):
            return False
        flat = [each for name, each in vars(self).items() if name != "values"]
        if self.values.ndim != 2 or any(each.shape != self.values.shape[:1] for each in flat) or self.size % 2 == 0:
            return False
        if any(each.dtype.kind != "i" for each in (self.parent, self.yes, self.feature, self.depth, self.rows)):
            return False
        inner, first = self.parent[1::2], np.arange(1, self.size, 2)
        return bool(
            ((inner >= 0) & (inner < first) & (inner == self.parent[2::2])).all()
            and np.array_equal(self.yes[inner], first)
            and np.count_nonzero(~self.is_leaf) == len(inner)
            and ((self.feature[inner] >= 0) & (self.feature[inner] < width)).all()
        )

    def is_same(self, other: "Tree") -> bool:
        return self is other or all(map(np.array_equal, vars(self).values(), vars(other).values()))

    def path_to(self, node: int) -> list[int]:
        """From the root down to `node`."""
        path = [node]
        while path[-1]:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    def path_of(self, query: Matrix) -> list[int]:
        return self.path_to(int(self.leaves_of(query)[0]))

    def bounds(self, node: int) -> dict[int, tuple[float, float]]:
        """The node's region: low < value ≤ high, for each feature that is asked about on the way there."""
        bounds: dict[int, tuple[float, float]] = {}
        for child in self.path_to(node)[1:]:
            above = self.parent[child]
            feature, threshold = int(self.feature[above]), float(self.threshold[above])
            low, high = bounds.get(feature, (-np.inf, np.inf))
            bounds[feature] = (low, threshold) if child == self.yes[above] else (threshold, high)
        return bounds

    def reaches(self, node: int, x: Matrix) -> Mask:
        """Which rows lie in the node's region."""
        bounds = self.bounds(node)
        if not bounds:
            return np.ones(x.shape[0], dtype=bool)
        values, (low, high) = dense(x[:, list(bounds)]), np.array(list(bounds.values())).T
        return np.asarray(((low < values) & (values <= high)).all(axis=1))

    def cut(self, node: int, space: FeatureSpace) -> tuple[float, float]:
        """Its threshold and gap in the user's units."""
        scale, offset = space.scale[self.feature[node]], space.offset[self.feature[node]]
        return float(self.threshold[node] * scale + offset), float(self.gap[node] * scale)

    def asks_category(self, node: int, space: FeatureSpace) -> bool:
        """Whether it divides the 0s from the 1s of a feature named `column=level`."""
        return "=" in space.names[self.feature[node]] and bool(np.allclose(self.cut(node, space), (0.5, 1)))

    def sides(self, node: int, space: FeatureSpace) -> tuple[int, int]:
        """The children that answer yes and no to its `question`. A row that is of a level is above the threshold."""
        low = int(self.yes[node])
        return (low + 1, low) if self.asks_category(node, space) else (low, low + 1)

    def answer(self, child: int, space: FeatureSpace) -> str:
        """To its parent's question."""
        return "yes" if child == self.sides(int(self.parent[child]), space)[0] else "no"

    def question(self, node: int, space: FeatureSpace, beside: float | None = None) -> str:
        """Such as "petal length ≤ 2.45", in the user's units.

        It has the digits to divide the training rows rightly, and a value `beside` it in the user's units too.
        """
        feature = int(self.feature[node])
        name, (threshold, gap) = space.names[feature], self.cut(node, space)
        if self.asks_category(node, space):
            return name.replace("=", " is ", 1)
        slack = gap / 20 if beside is None else min(gap / 20, max(abs(beside - threshold) / 2, gap * 1e-8))
        if abs(threshold) <= gap * 1e-8:
            threshold = 0.0
        digits = (n for n in range(4, _MOST_DIGITS) if abs(rounded(threshold, n) - threshold) <= slack)
        return f"{name} ≤ {short(threshold, next(digits, _MOST_DIGITS))}"


class Branching(Model, ABC):
    @property
    @abstractmethod
    def tree(self) -> Tree:
        """As far as it has grown."""

    @property
    @abstractmethod
    def impurity_name(self) -> str:
        """What `Tree.impurity` measures: "Gini", "entropy" or "variance"."""


@dataclass(frozen=True, eq=False)
class CutTrials:
    """Every cut of one node along one feature: cut i lies between values i and i + 1."""

    rows: Indices
    """The node's, of the task."""
    values: Array
    """The different ones among those rows, rising, in feature space."""
    rows_yes: Indices
    impurity_yes: Array
    impurity_no: Array
    gains: Array
    """Divided by all the training rows."""


class TriesCuts(Branching, ABC):
    @property
    @abstractmethod
    def coming_node(self) -> int:
        """The leaf that is split next. Once there is none, the root."""

    @abstractmethod
    def cuts(self, node: int, feature: int) -> CutTrials: ...
