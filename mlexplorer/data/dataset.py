"""Raw typed columns: read-only, with nothing fitted."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self, TypeAlias, TypeVar

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Array, Indices, Mask, Values, spread_over
from mlexplorer.core.errors import InputError
from mlexplorer.core.wording import listed

Kind: TypeAlias = Literal["number", "category", "date", "text", "image"]
T = TypeVar("T")
NO_LEVEL = -1
GAP_LEVEL = "(missing)"
_FIRST_ROWS, _MOST_CODES = 5_000, 10


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    values: Values
    """number: floats, NaN where missing. date: likewise, in days since 1970. category: indices into `levels`,
    NO_LEVEL where missing. text: str objects, "" where missing. image: bytes as (rows, height, width, channels)."""
    levels: tuple[str, ...] = ()
    unit: str = ""
    is_identifier: bool = False
    """It names or numbers the rows, so it is not a feature unless asked for."""
    missing_codes: tuple[float, ...] = ()
    """Numbers such as -999 that stood for its gaps, and will in any new rows."""
    formula: str = ""
    """Of a column that is computed from others."""

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    @classmethod
    def of_numbers(cls, name: str, values: Values | Sequence[float], unit: str = "") -> Self:
        return cls(name, "number", np.array(values, dtype=float), unit=unit)

    @classmethod
    def of_labels(cls, name: str, labels: Values | Sequence[str]) -> Self:
        """A category with its levels in sorted order. An empty label is a missing one."""
        levels = tuple(sorted({str(label) for label in labels} - {""}))
        index = {level: code for code, level in enumerate(levels)}
        return cls(name, "category", np.array([index.get(label, NO_LEVEL) for label in labels], np.intp), levels)

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("number", "date")

    @cached_property
    def missing(self) -> Mask:
        if self.kind == "image":
            return np.zeros(len(self.values), dtype=bool)
        if self.is_numeric:
            return np.asarray(np.isnan(self.values))
        return np.asarray(self.values == (NO_LEVEL if self.kind == "category" else ""))

    @cached_property
    def gaps(self) -> int:
        """How many cells are missing."""
        return int(np.count_nonzero(self.missing))

    @cached_property
    def distinct(self) -> int:
        """How many different values it holds."""
        if self.kind == "image":
            return len(self.values)
        present = self.values[~self.missing]
        return len(set(present)) if self.kind == "text" else len(np.unique(present))

    def has_more_than(self, values: int) -> bool:
        """Of different ones. A long column of numbers mostly shows that in its first rows, with no need to sort it."""
        is_long = self.is_numeric and len(self.values) > _FIRST_ROWS
        return (is_long and self.take(np.arange(_FIRST_ROWS)).distinct > values) or self.distinct > values

    @cached_property
    def holds_classes(self) -> bool:
        """A category; numbers with just two values; or a few whole numbers, each repeated, such as 1, 2 and 3."""
        if self.kind != "number" or self.has_more_than(_MOST_CODES):
            return self.kind == "category"
        values, counts = np.unique(self.values[~self.missing], return_counts=True)
        return len(values) == 2 or (len(values) > 2 and not (values % 1).any() and bool(counts.min() > 1))

    @cached_property
    def could_be_classes(self) -> bool:
        """Also whole numbers that repeat enough to be codes."""
        if self.holds_classes or self.kind != "number":
            return self.holds_classes
        most = min(limits.CLASSES, max(len(self.values) // 2, 1))
        return not self.has_more_than(most) and self.distinct > 0 and not np.nansum(self.values % 1)

    def as_category(self) -> "Column":
        if self.kind == "category":
            return self
        if self.kind == "image":
            raise InputError(f"'{self.name}' holds pictures, which cannot be categories.")
        limits.refuse_above(self.distinct, limits.CATEGORY_LEVELS, f"categories of '{self.name}'")
        if self.kind == "text":
            return Column.of_labels(self.name, self.values)
        numbers = np.unique(self.values[~self.missing])
        codes = np.where(self.missing, NO_LEVEL, np.searchsorted(numbers, self.values))
        return Column(self.name, "category", codes, tuple(map(self.text_of, numbers)), formula=self.formula)

    def recoded(self, levels: Sequence[str]) -> "Column":
        """The same category over other levels. A value that is not among them becomes missing."""
        index = {level: code for code, level in enumerate(levels)}
        new_codes = np.array([*(index.get(level, NO_LEVEL) for level in self.levels), NO_LEVEL], dtype=np.intp)
        return replace(self, values=new_codes[self.values], levels=tuple(levels))

    def with_gap_level(self) -> "Column":
        """A category in which having no value is one more level, the last."""
        if self.kind != "category" or not self.gaps:
            return self
        levels = tuple(dict.fromkeys((*self.levels, GAP_LEVEL)))
        return replace(self, values=np.where(self.missing, levels.index(GAP_LEVEL), self.values), levels=levels)

    def text_of(self, value: float | str) -> str:
        """One of its values as a person would type it; "" for a missing one."""
        if isinstance(value, str):
            return value
        if self.kind == "category":
            return "" if value == NO_LEVEL else self.levels[int(value)]
        if np.isnan(value):
            return ""
        if self.kind == "date":
            return str(np.datetime64(round(value * 86_400), "s")).replace("T", " ").removesuffix(" 00:00:00")
        return f"{value + 0.0:.15g}"

    def take(self, rows: Indices | Mask) -> Self:
        return replace(self, values=self.values[rows])

    def spread_over(self, places: Mask) -> Self:
        """With its values where `places` is true, and gaps everywhere else."""
        gap = {"category": NO_LEVEL, "text": "", "image": 0}.get(self.kind, np.nan)
        return replace(self, values=spread_over(self.values, places, gap))


@dataclass(frozen=True, eq=False)
class Dataset:
    title: str
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()
    """One sentence for each decision taken while reading it."""
    target: str | None = None
    """The column it was made to have predicted."""
    features: tuple[str, ...] | None = None
    """The columns to start with, where that is not every usable one."""
    truth: Callable[[Mapping[str, Values]], Array] | None = None
    """For simulated numbers, the target without its noise."""
    extent: tuple[float, float] | None = None
    """For a canvas: the range of every axis, which has no points to be read from."""
    is_worked: bool = False
    """A worked example: every row trains, and every column counts, even one that never varies."""
    saved_splits: dict[Hashable, Values] = field(default_factory=dict, init=False, repr=False)
    """Those of the project that it came in, filled in as that opens. See `Pool`."""
    _memory: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def rows(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def computed(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.formula)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Cache something that follows from the data and `key` alone."""
        if key not in self._memory:
            self._memory[key] = compute()
        value: T = self._memory[key]
        return value

    @cached_property
    def _by_name(self) -> Mapping[str, Column]:
        return {column.name: column for column in self.columns}

    def column(self, name: str) -> Column:
        """An exact match, or else the one that matches regardless of case and outer spaces."""
        if name in self._by_name:
            return self._by_name[name]
        found = [c for c in self.columns if c.name.strip().casefold() == name.strip().casefold()]
        if not found:
            raise InputError(f"There is no column named '{name}'. The columns are {listed(self.names, most=20)}.")
        if len(found) > 1:
            raise InputError(f"'{name}' could be {listed([c.name for c in found], last='or')}: type it exactly.")
        return found[0]

    def with_columns(self, *changed: Column) -> Self:
        by_name = {column.name: column for column in changed}
        return replace(self, columns=tuple(by_name.get(column.name, column) for column in self.columns))

    def take(self, rows: Indices | Mask) -> Self:
        return replace(self, columns=tuple(column.take(rows) for column in self.columns))
