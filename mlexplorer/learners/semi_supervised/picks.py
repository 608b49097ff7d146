"""Which rows show their labels: some drawn by lot, and some picked by hand.

A row's number changes when another is erased, so a row is known by a mark that is made from its values.
"""

import zlib
from collections import Counter
from typing import Annotated, Literal, TypeAlias

import numpy as np
from pydantic import BeforeValidator

from mlexplorer.core.arrays import Indices, is_sparse
from mlexplorer.core.randomness import generator
from mlexplorer.core.settings import Control
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import counted

Pick: TypeAlias = tuple[Literal["shown", "hidden", "by lot"], int, int, int]
"""Whether the label is shown, and the marks of the row before, the row itself and the row after.

A row that was only dragged stays "by lot", with the ticket that it had before.
"""
_START, _END = -1, -2


class _Counted(Control):
    def show(self, value: object) -> str:
        return counted(len(value), "row") if isinstance(value, tuple) and value else "none"


ByHand = Annotated[
    tuple[Pick, ...],
    BeforeValidator(lambda value: () if value in ("", "none") else value),
    _Counted(
        "Picked by hand",
        "The rows whose labels you showed, hid or dragged; type none to forget them.",
        rare=True,
        when=lambda learner: bool(learner.by_hand),
    ),
]


def marks(task: Samples) -> list[int]:
    """Copies of a row are told apart by their order."""

    def compute() -> list[int]:
        x, seen, found = task.x, Counter[int](), []
        for row in range(task.rows):
            values = x.indices[x.indptr[row] : x.indptr[row + 1]] if is_sparse(x) else task.space.to_original(x[row])
            mark = zlib.crc32((values.round(6) + 0.0).tobytes())  # adding 0 turns −0 into 0
            found.append(mark + (seen[mark] << 32))
            seen[mark] += 1
        return found

    return task.remember("marks", compute)


def by_lot(task: Samples, seed: int, picks: tuple[Pick, ...]) -> Indices:
    """The rows in a random order that holds when some are erased or added."""
    tickets = np.array(marks(task), dtype=np.uint64)
    for pick in picks:
        if (row := row_of(task, pick)) is not None:
            tickets[row] = max(pick[2], 0) % 2**64
    for factor in generator(seed, "labels").integers(2**64, size=3, dtype=np.uint64):
        tickets = (tickets ^ tickets >> np.uint64(29)) * (factor | np.uint64(1))  # a hash that the seed picks
    return np.argsort(tickets, kind="stable")


def with_pick(task: Samples, picks: tuple[Pick, ...], row: int, shown: bool | None) -> tuple[Pick, ...]:
    before, own, after = [_START, *marks(task), _END][row : row + 3]
    earlier = [pick for pick in picks if row_of(task, pick) == row]
    state, _, own, _ = earlier[-1] if earlier else ("by lot", before, own, after)
    if shown is not None:
        state = "shown" if shown else "hidden"
    new: Pick = state, before, own, after
    return *(pick for pick in picks if pick not in earlier), new


def row_of(task: Samples, pick: Pick) -> int | None:
    """None once it is erased. A row that was dragged has a new mark, but still lies between the same two."""
    rows: dict[int, int] = task.remember(
        "rows by mark", lambda: {mark: row for row, mark in enumerate([_START, *marks(task), _END], -1)}
    )
    before, own, after = (rows.get(mark) for mark in pick[1:])
    if own is None and before is not None and after == before + 2:
        return before + 1
    return own if own is not None and 0 <= own < task.rows else None
