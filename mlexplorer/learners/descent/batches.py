"""Which rows each step looks at. They are shuffled once in each epoch, by (seed, epoch) alone."""

from collections.abc import Iterator
from dataclasses import dataclass

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.randomness import generator
from mlexplorer.core.task import Samples

_GATHERED_VALUES = 8_000


@dataclass
class Batches:
    """Endless. `epoch` and `position` always stand just after the batch last given."""

    task: Samples
    targets: Array
    size: int
    seed: int
    epoch: int
    position: int

    def __iter__(self) -> Iterator[tuple[Matrix, Array]]:
        x, rows, size = self.task.x, self.task.rows, self.size
        # Picking rows out costs as much as a small step, so several batches are picked at a time.
        at_a_time = size * max(1, _GATHERED_VALUES // (size * self.task.width))
        while True:
            if self.position >= rows:
                self.epoch, self.position = self.epoch + 1, 0
            if size == rows:
                self.position += size
                yield x, self.targets
                continue
            picked = shuffled(self.task, self.seed, self.epoch)[self.position : self.position + at_a_time]
            some_x, some_targets = x[picked], self.targets[picked]
            for start in range(0, len(picked), size):
                self.position += size
                yield some_x[start : start + size], some_targets[start : start + size]


def shuffled(task: Samples, seed: int, epoch: int) -> Indices:
    """Only the newest order is kept: it is asked for again and again while its epoch lasts."""
    newest: dict[tuple[int, int], Indices] = task.remember("shuffle", dict)
    order = newest.get((seed, epoch))
    if order is None:
        order = generator(seed, "shuffle", epoch).permutation(task.rows)
        newest.clear()
        newest[seed, epoch] = order
    return order
