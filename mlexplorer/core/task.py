"""All that a learner may see."""

import itertools
import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Array, Indices, Mask, Matrix, Values, is_sparse
from mlexplorer.core.wording import number

T = TypeVar("T")
UNLABELED = -1
_REMEMBERED = 64
_uses = itertools.count()


@dataclass(frozen=True, eq=False)
class Task:
    _memory: dict[Hashable, tuple[Any, int]] = field(default_factory=dict, init=False, repr=False)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Cache something that follows from the task and `key` alone. The result must not be written to."""
        known = self._memory.get(key)  # each line is one operation, since several threads may be here
        value: T = known[0] if known else compute()
        self._memory[key] = value, next(_uses)
        if len(self._memory) > _REMEMBERED:
            self._memory.pop(min(self._memory.copy().items(), key=lambda item: item[1][1])[0], None)
        return value


@dataclass(frozen=True, eq=False)
class Category:
    """A column that became one-hot features."""

    name: str
    levels: tuple[str, ...]
    features: Indices
    """One for each level, or for each but the first, which is then the reference."""


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """What the columns of x mean. Each is (value in the user's units - offset) / scale."""

    names: tuple[str, ...]
    offset: Array
    scale: Array
    image_shape: tuple[int, int, int] | None = None
    """(height, width, channels) when the features are the pixels of one picture."""
    categories: tuple[Category, ...] = ()

    def to_original(self, x: Array) -> Array:
        return x * self.scale + self.offset

    def as_typed(self, x: Array) -> Array:
        """In the user's units, with a 0 that has been scaled and unscaled exactly 0 again."""
        values = self.to_original(x)
        return np.where(np.abs(values) > 1e-12 * np.abs(self.offset), values, 0)

    def one_hot(self, x: Array, category: Category) -> Array:
        """A column for each of its levels, the reference level too."""
        own = category.features
        flags = (x[:, own] * self.scale[own] + self.offset[own]).clip(0, 1)
        return flags if len(own) == len(category.levels) else np.column_stack([(1 - flags.sum(axis=1)).clip(0), flags])

    @cached_property
    def measured(self) -> Indices:
        """The features that are no level of a category."""
        return np.setdiff1d(np.arange(len(self.names)), [j for each in self.categories for j in each.features])

    @property
    def is_curve(self) -> bool:
        """Whether every feature is made from the first, as x^2 and sin(x) are from x."""
        first = re.escape(self.names[0])
        return all(re.fullmatch(rf"{first}(\^\d+)?|\w+[ (]{first}\)?", name) for name in self.names)

    @property
    def is_scaled(self) -> bool:
        return bool(self.offset.any() or (self.scale != 1).any())

    def definition(self, index: int) -> str:
        """How one feature is made, such as "(height − 77.20) / 3.620"."""
        name, offset, scale = self.names[index], self.offset[index], self.scale[index]
        centered = f"({name} {'−' if offset > 0 else '+'} {number(abs(offset))})" if offset else name
        return centered if scale == 1 else f"{centered} / {number(scale)}"


@dataclass(frozen=True, eq=False)
class Samples(Task):
    x: Matrix
    y: Values
    """Class indices when there are `classes`, otherwise numbers. UNLABELED or NaN where there is no label."""
    space: FeatureSpace
    classes: tuple[str, ...] = ()
    target: str = ""
    held_out: int = 0
    """The most other rows that a model of these will be asked about at once."""
    is_worked: bool = False
    """A worked example, whose target is learned as it was typed."""

    @cached_property
    def rows(self) -> int:
        return int(self.x.shape[0])

    @property
    def width(self) -> int:
        return int(self.x.shape[1])

    @property
    def values_per_row(self) -> float:
        """A measure of work: the features or, among word counts, the mean number that are not 0."""
        return float(self.x.nnz / self.rows) if is_sparse(self.x) else self.width

    @property
    def labeled(self) -> Mask:
        return np.asarray(self.y != UNLABELED if self.classes else np.isfinite(self.y))

    def check_held_out(self, numbers_per_row: int, what: str) -> None:
        """A sample of the training rows leaves the held-out ones as many as they were."""
        advice = "Hold out fewer rows, as with a split of 98/1/1, or use a smaller model."
        limits.refuse_above(self.held_out * numbers_per_row, limits.HELD_OUT_CELLS, f"{what} for held-out rows", advice)

    def take(self, rows: Indices | Mask) -> Self:
        return replace(self, x=self.x[rows], y=self.y[rows])

    def without_labels(self) -> Self:
        return replace(self, y=np.full(self.rows, np.nan), classes=(), target="")
