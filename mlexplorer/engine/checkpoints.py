"""Saved states. Rewinding is the nearest checkpoint plus a replay."""

from bisect import bisect_right
from typing import Any, Self

import numpy as np

BUDGET = 128 * 2**20
_PLAIN = {int, float, bool, str, type(None)}


class Checkpoints:
    def __init__(self, budget: int = BUDGET) -> None:
        self._budget = budget
        self._kept: list[tuple[int, Any, int]] = []
        self._offered, self._every = 0, 1
        self.bytes = 0

    def offer(self, step: int, state: Any) -> None:
        """Over the budget every other checkpoint is dropped, and from then on only every other offer is taken."""
        self._offered += 1
        if self._kept and (self._offered % self._every or step <= self._kept[-1][0]):
            return
        self._kept.append((step, state, size_of(state, self._kept[0][1] if self._kept else None)))
        self.bytes += self._kept[-1][2]
        if self.bytes > self._budget and len(self._kept) > 2:
            self._keep(self._kept[::2])
            self._every *= 2

    def at_or_before(self, step: int) -> tuple[int, Any]:
        return self._kept[bisect_right(self._kept, step, key=lambda kept: kept[0]) - 1][:2]

    def states(self) -> list[tuple[int, Any]]:
        return [kept[:2] for kept in self._kept]

    def through(self, step: int) -> Self:
        """A copy without the checkpoints after `step`."""
        copy = type(self)(self._budget)
        copy._every = self._every
        copy._keep([kept for kept in self._kept if kept[0] <= step])
        return copy

    def _keep(self, kept: list[tuple[int, Any, int]]) -> None:
        self._kept, self.bytes = kept, sum(size for _, _, size in kept)


def size_of(state: Any, first: Any = None) -> int:
    """Without what it shares with the `first` state, such as the training rows."""
    if state is first or type(state) in _PLAIN:
        return 0
    if isinstance(state, np.ndarray):
        return state.nbytes + 112
    if isinstance(state, tuple | list):
        return 64 + 32 * len(state) + (0 if not state or type(state[0]) in _PLAIN else sum(map(size_of, state)))
    if not isinstance(state, dict):
        return size_of(getattr(state, "__dict__", {}), getattr(first, "__dict__", None))
    shared = first if isinstance(first, dict) else {}
    return 64 + 32 * len(state) + sum(map(size_of, state.values(), map(shared.get, state)))
