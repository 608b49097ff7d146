"""Which rows each step looks at, and with what noise. Both follow from the seed and the place in the run alone."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.randomness import generator
from mlexplorer.core.task import Samples
from mlexplorer.numerics.autodiff.modes import Training

_EPOCHS_AHEAD, _ROWS_AHEAD = 16, 8_000


@dataclass
class Batches:
    """Endless. None stands for all rows. `epoch` and `position` always stand just after the batch last given."""

    task: Samples
    size: int
    seed: int
    epoch: int
    position: int

    def __iter__(self) -> Iterator[Indices | None]:
        rows, size = self.task.rows, self.size
        while True:
            if self.position >= rows:
                self.epoch, self.position = self.epoch + 1, 0
            if size == rows:
                self.position += size
                yield None
                continue
            order = shuffled(self.task, self.seed, self.epoch)
            for start in range(self.position, rows, size):
                self.position = start + size
                yield order[start : start + size]


def picked(x: Matrix, targets: Array, rows: Indices | None) -> tuple[Matrix, Array]:
    if rows is None:
        return x, targets
    return x.take(rows, 0) if isinstance(x, np.ndarray) else x[rows], targets[rows]


def training_in(seed: int, step: int) -> Training:
    """Augmentation draws from its generator first, and then dropout."""
    return Training(generator(seed, "noise", step))


def shuffled(task: Samples, seed: int, epoch: int) -> Indices:
    """Only the newest orders are kept. Short ones are made several in a row, which takes half the time."""
    newest: dict[tuple[int, int], Indices] = task.remember("shuffle", dict)
    order = newest.get((seed, epoch))
    if order is None:
        coming = range(epoch, epoch + min(_EPOCHS_AHEAD, 1 + _ROWS_AHEAD // task.rows))
        orders = {(seed, each): generator(seed, "shuffle", each).permutation(task.rows) for each in coming}
        newest.clear()
        newest.update(orders)
        order = orders[seed, epoch]
    return order
