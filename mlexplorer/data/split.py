"""Which rows train, which validate, and which stay sealed for the test."""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from mlexplorer.core.arrays import Indices, Mask, Values
from mlexplorer.core.errors import InputError
from mlexplorer.core.randomness import LARGEST_SEED, generator
from mlexplorer.core.settings import Settings

Percent = Annotated[float, Field(ge=0, le=100)]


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
    saved: dict[Hashable, Values] = field(default_factory=dict)
    """For each pool that a project had divided, where its rows came: so they do again, whatever the seed now gives."""

    @cached_property
    def key(self) -> Hashable:
        strata = b"" if self.strata is None else self.strata.astype(np.int64).tobytes()
        return self.seed, hashlib.sha256(self.usable.tobytes() + strata).digest()

    @cached_property
    def dealt(self) -> Indices:
        """The usable rows in a random order in which every stretch holds the classes in their true shares."""
        rows = generator(self.seed, "split").permutation(np.flatnonzero(self.usable))
        if self.strata is not None:
            rows = rows[np.argsort(_places_within(self.strata[rows]), kind="stable")]
        if self.saved and self.key in self.saved:
            rows = rows[np.argsort(self.saved[self.key][rows], kind="stable")]
        return np.asarray(rows)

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

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if abs(self.train + self.validation + self.test - 100) > 1e-6 or self.train == 0:
            raise ValueError(f"The split {self} must add up to 100, with some rows for training.")
        if self.fold and not (self.fold[1] >= 2 and 0 <= self.fold[0] < self.fold[1]):
            raise ValueError("Cross-validation needs at least 2 folds, and one of them to validate.")
        return self

    def __str__(self) -> str:
        return f"{self.train:g}/{self.validation:g}/{self.test:g}"

    def with_shares(self, text: str) -> Self:
        shares = text.replace("%", "").split("/")
        if len(shares) not in (2, 3):
            raise InputError(f"Write the split as train/validation/test, such as 60/20/20, not '{text}'.")
        train, validation, test = [share.strip() for share in [*shares, "0"][:3]]
        return self.edit(train=train, validation=validation, test=test)

    def assign(self, rows: Pool) -> Values:
        """The Part of each row."""
        dealt = rows.dealt
        training = max(1, round(len(dealt) * self.train / 100))
        pool = max(training, round(len(dealt) * (self.train + self.validation) / 100))
        parts = np.full(len(rows.usable), Part.UNUSED, dtype=np.int8)
        parts[dealt] = Part.TEST
        parts[dealt[:pool]] = Part.TRAIN
        if self.fold:
            parts[fold_rows(dealt[:pool], rows.strata, *self.fold)] = Part.VALIDATION
        else:
            parts[dealt[training:pool]] = Part.VALIDATION
        if self.sample:
            parts[dealt[parts[dealt] == Part.TRAIN][self.sample :]] = Part.UNUSED
        return parts


class FixedSplit(Split):
    """Parts that were worked out beforehand, so that no setting can move a row to another. It is never saved."""

    parts: bytes

    @classmethod
    def of(cls, parts: Values) -> Self:
        return cls(parts=parts.astype(np.int8).tobytes())

    def assign(self, rows: Pool) -> Values:
        return np.where(rows.usable, np.frombuffer(self.parts, np.int8), Part.UNUSED).astype(np.int8)


def fold_rows(dealt: Indices, strata: Values | None, fold: int, folds: int) -> Indices:
    """Every `folds`-th row, class by class, so that each fold gets its share of each class."""
    by_class = dealt if strata is None else dealt[np.argsort(strata[dealt], kind="stable")]
    return by_class[fold::folds]
