"""The losses that an epoch's batches had as they passed. Their mean is a training curve that costs next to nothing."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.numerics.losses import Loss, squared_error, winners_of

_VALUES_AT_ONCE = 100_000


class Tally(NamedTuple):
    rows: int = 0
    loss: float = 0.0
    misses: float = 0.0
    """Wrong classes, or squared errors."""


NO_TALLY = Tally()


@dataclass
class Tallying:
    """Batches are put by and scored together. Their sums are taken in order, so that chunking changes no bit."""

    tally: Tally
    targets: Array
    loss: Loss
    are_classes: bool
    _rows: list[Indices] = field(default_factory=list)
    _scores: list[Array] = field(default_factory=list)

    def add(self, rows: Indices, scores: Array, begins_epoch: bool) -> None:
        if begins_epoch:
            self.tally, self._rows, self._scores = NO_TALLY, [], []
        self._rows.append(rows)
        self._scores.append(scores.copy())
        if len(self._scores) * scores.size > _VALUES_AT_ONCE:
            self.total()

    def total(self) -> Tally:
        if self._rows:
            t = self.targets.take(np.concatenate(self._rows), 0)
            s = np.concatenate(self._scores, dtype=float).reshape(t.shape)
            misses = winners_of(s) != winners_of(t) if self.are_classes else squared_error(s, t)
            terms = np.array([self.loss.value(s, t), misses], np.float32)  # whose last bits no block size has touched
            sums = np.column_stack([self.tally[1:], terms]).cumsum(axis=1)[:, -1]
            self.tally, self._rows, self._scores = Tally(self.tally.rows + len(t), *sums.tolist()), [], []
        return self.tally
