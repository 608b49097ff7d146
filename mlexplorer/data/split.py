"""Which rows train, which validate, and which stay sealed for the test."""

import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from mlexplorer.core.arrays import Indices, Mask, Values
from mlexplorer.core.errors import InputError
from mlexplorer.core.randomness import LARGEST_SEED, generator
from mlexplorer.core.settings import Settings
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.repeats import repeats_in

Percent = Annotated[float, Field(ge=0, le=100)]


_FEWEST_TIMES = 4


class Part(IntEnum):
    UNUSED = -1
    TRAIN = 0
    VALIDATION = 1
    TEST = 2


@dataclass(frozen=True, eq=False)
class Pool:
    """The rows to be divided, and all that decides their order."""

    usable: Mask
    strata: Values | None
    """With them, every class is split in the same shares."""
    seed: int
    groups: Indices | None = None
    """For each row, the first row of its group. No border runs through a group."""
    times: Values | None = None
    """With them, the order is that of time."""
    saved: dict[Hashable, Values] = field(default_factory=dict)
    """For each pool that a project had divided, where its rows came: so they do again, whatever the seed now gives."""

    @cached_property
    def key(self) -> Hashable:
        digest = hashlib.sha256(self.usable.tobytes())
        for values in self.strata, self.groups, self.times:
            digest.update(b"none" if values is None else values.astype(float).tobytes())
        return self.seed, digest.digest()

    @cached_property
    def dealt(self) -> Indices:
        """The usable rows by time, or else at random, so that every stretch holds the classes in their true shares."""
        rows = generator(self.seed, "split").permutation(np.flatnonzero(self.usable))
        if self.times is not None:
            return np.asarray(rows[np.argsort(np.nan_to_num(self.times[rows], nan=-np.inf), kind="stable")])
        if self.strata is not None:
            rows = rows[np.argsort(_places_within(self.strata[rows]), kind="stable")]
        if self.groups is not None:
            rows = self._gathered(rows, self.groups)
        if self.saved and self.key in self.saved:
            rows = rows[np.argsort(self.saved[self.key][rows], kind="stable")]
        return np.asarray(rows)

    def _gathered(self, rows: Indices, groups: Indices) -> Indices:
        """A group goes where its topmost row was dealt. Where its first dealt row was, large ones would come early."""
        place, group_place = np.zeros((2, len(groups)))
        place[rows] = np.arange(len(rows))
        upwards = np.sort(rows)[::-1]
        group_place[groups[upwards]] = place[upwards]
        if self.strata is not None:  # each class still begins among the training rows
            firsts = np.sort(np.unique(self.strata[rows], return_index=True)[1])[::-1]
            group_place[groups[rows[firsts]]] = firsts
        return np.asarray(rows[np.argsort(group_place[groups[rows]], kind="stable")])

    def starts(self, rows: Indices) -> Indices:
        """The places in a stretch of dealt rows at which a group begins, and its end."""
        if self.groups is None:
            return np.arange(len(rows) + 1)
        return np.flatnonzero(np.diff(self.groups[rows], prepend=-1, append=-1))

    def borders(self, rows: Indices, wanted: Sequence[int]) -> list[int]:
        """The nearest that part no group. Borders that were apart stay apart, as far as there are groups."""
        starts = self.starts(rows)
        found = [int(np.abs(starts - place).argmin()) for place in wanted]
        ends, found = [0, *wanted, len(rows)], [0, *found, len(starts) - 1]
        for index in range(len(wanted), 0, -1):
            found[index] = min(found[index], found[index + 1] - (ends[index] < ends[index + 1]))
        for index in range(1, len(wanted) + 1):
            found[index] = min(max(found[index], found[index - 1] + (ends[index - 1] < ends[index])), found[-1])
        return [int(starts[index]) for index in found[1:-1]]

    def fold(self, rows: Indices, fold: int, folds: int) -> tuple[Indices, Indices]:
        """Of these dealt rows, those that train and those that validate."""
        starts, needed = self.starts(rows), folds + (self.times is not None)
        if self.groups is not None and len(starts) <= needed:
            what = "groups of rows" if self.times is None else "different times"
            raise InputError(
                f"{folds:,} folds need {needed:,} {what} outside the test part, and there are {len(starts) - 1}."
            )
        if self.times is not None:  # each stretch is scored by a model of all that came before it
            ends = [*self.borders(rows, [len(rows) * (index + 1) // needed for index in range(folds)]), len(rows)]
            return rows[: ends[fold]], rows[ends[fold] : ends[fold + 1]]
        # Groups take turns class by class, so that each fold gets its share of each class.
        turns = np.arange(len(starts) - 1)
        if self.strata is not None:
            turns = np.argsort(np.argsort(self.strata[rows[starts[:-1]]], kind="stable"))
        validates = np.repeat(turns % folds == fold, np.diff(starts))
        return rows[~validates], rows[validates]

    def sample(self, rows: Indices, most: int | None) -> Indices:
        """The first of these dealt rows, or in time the latest."""
        return rows if most is None else rows[:most] if self.times is None else rows[-most:]

    def keep(self, parts: Values, is_fold: bool) -> None:
        """Training rows come first, then those that a sample left out. Folds take turns up to the test rows."""
        ranks = parts == Part.TEST if is_fold else np.where(parts == Part.UNUSED, 1, 2 * parts)
        self.saved.setdefault(self.key, ranks)


def _places_within(strata: Values) -> Values:
    """How far through its own class each row is, from 0 to 1."""
    place = np.empty(len(strata))
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        place[members] = (np.arange(len(members)) + 0.5) / len(members)
        place[members[0]] = 0  # however rare a class is, the learner gets to see it
    return place


class Split(Settings):
    train: Percent = 60
    validation: Percent = 20
    test: Percent = 20
    seed: Annotated[int | None, Field(ge=0, le=LARGEST_SEED)] = None
    """None follows the experiment's seed."""
    fold: tuple[int, int] | None = None
    """(i, k): the rows outside the test part are cut in k folds, and fold i validates."""
    sample: Annotated[int | None, Field(ge=1)] = None
    """Train on at most this many of the training rows. A smaller sample is part of a larger one."""
    by: Literal["rows", "repeats", "time", "group"] | None = None
    """Each row by itself; copies of a row together; the latest rows held out; or whole groups held out.
    None is by time if a date is a feature, and otherwise by repeats."""
    column: str | None = None
    """That of the times or the groups."""
    is_asked: bool = False
    """The shares were chosen, so they hold even for a model that would use every row."""

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if abs(self.train + self.validation + self.test - 100) > 1e-6 or self.train == 0:
            raise ValueError(f"The split {self} must add up to 100, with some rows for training.")
        if (self.by in ("time", "group")) != (self.column is not None):
            raise ValueError("A split by time or by group needs a column, and no other takes one.")
        if self.fold and not (self.fold[1] >= 2 and 0 <= self.fold[0] < self.fold[1]):
            raise ValueError("Cross-validation needs at least 2 folds, and one of them to validate.")
        return self

    def __str__(self) -> str:
        return f"{self.train:g}/{self.validation:g}/{self.test:g}"

    @classmethod
    def typed(cls, shares: str | None, by_time: str | None, by_group: str | None, by_row: bool) -> Self:
        ways = [way for way, asked in (("time", by_time), ("group", by_group), ("rows", by_row)) if asked]
        if len(ways) > 1:
            raise InputError("Split by time, by group or by row, and only one of them.")
        split = cls.create(by=ways[0] if ways else None, column=by_time or by_group or None)
        return split if shares is None else split.with_shares(shares)

    def with_shares(self, text: str) -> Self:
        shares = text.replace("%", "").split("/")
        if len(shares) not in (2, 3):
            raise InputError(f"Write the split as train/validation/test, such as 60/20/20, not '{text}'.")
        train, validation, test = [share.strip() for share in [*shares, "0"][:3]]
        return self.edit(train=train, validation=validation, test=test, is_asked=True)

    def settled(self, dataset: Dataset, inputs: Sequence[str], holds_out: bool = True) -> Self:
        """With the way of splitting filled in. A model that `holds_out` nothing gets every row, unless asked."""
        holds_out = holds_out and not dataset.is_worked
        split = self if holds_out or self.is_asked else self.edit(train=100, validation=0, test=0, fold=None)
        if split.column is not None:
            column = dataset.column(split.column)
            if split.by == "time" and not column.is_numeric:
                raise InputError(f"A split by time needs dates or numbers, and '{column.name}' holds neither.")
            if column.kind == "image":
                raise InputError(f"A split by group needs names or numbers, and '{column.name}' holds pictures.")
            return split.edit(column=column.name)
        is_divided = split.train < 100
        date = next((name for name in inputs if dataset.column(name).kind == "date"), None)
        if split.by is None and date and is_divided and dataset.column(date).has_more_than(_FEWEST_TIMES):
            return split.edit(by="time", column=date)
        return split.edit(by="repeats" if split.by != "rows" and repeats_in(dataset) is not None else "rows")

    def pool(self, dataset: Dataset, usable: Mask, strata: Values | None, seed: int) -> Pool:
        """Once it is settled. `usable` may go on past the dataset, for painted points."""
        groups = repeats_in(dataset) if self.by == "repeats" else None
        times = None
        if self.column is not None:
            column = dataset.column(self.column)
            _, first, places = np.unique(column.values, return_index=True, return_inverse=True)
            groups = np.where(column.missing, np.arange(dataset.rows), first[places])
            times = np.append(column.values, np.full(len(usable) - dataset.rows, np.nan)) if self.by == "time" else None
        if groups is not None:
            groups = np.append(groups, np.arange(len(groups), len(usable)))
        return Pool(usable, strata, seed, groups, times, dataset.saved_splits)

    def assign(self, pool: Pool, kept: Mask | None = None) -> Values:
        """The Part of each row. The rows are dealt before any are filtered out, so no filter can unseal a test row."""
        dealt = pool.dealt
        first = min(len(dealt), max(1, round(len(dealt) * self.train / 100)))
        second = max(first, round(len(dealt) * (self.train + self.validation) / 100))
        first, second = pool.borders(dealt, [first, second])
        training, validation = (
            pool.fold(dealt[:second], *self.fold) if self.fold else (dealt[:first], dealt[first:second])
        )
        if kept is not None:
            training, validation = training[kept[training]], validation[kept[validation]]
        parts = np.full(len(pool.usable), Part.UNUSED, dtype=np.int8)
        parts[pool.sample(training, self.sample)] = Part.TRAIN
        parts[validation] = Part.VALIDATION
        parts[dealt[second:]] = Part.TEST
        return parts


class FixedSplit(Split):
    """Parts that were worked out beforehand, so that no setting can move a row to another. It is never saved."""

    parts: bytes

    @classmethod
    def of(cls, parts: Values) -> Self:
        return cls(parts=parts.astype(np.int8).tobytes())

    def settled(self, dataset: Dataset, inputs: Sequence[str], holds_out: bool = True) -> Self:
        return self

    def assign(self, pool: Pool, kept: Mask | None = None) -> Values:
        return np.where(pool.usable, np.frombuffer(self.parts, np.int8), Part.UNUSED).astype(np.int8)
