"""An algorithm asks for its kernel matrix or its neighbor graph in every step. Here that is worked out only once.

A function whose result follows from the training data wraps its work in `reused`. Given any other arrays, or with no
task at hand, it simply does the work.
"""

from collections.abc import Callable, Hashable
from contextvars import ContextVar
from typing import Any, TypeVar

import numpy as np

from mlexplorer.core.arrays import Matrix, is_sparse
from mlexplorer.core.task import Task

T = TypeVar("T")
_at_hand = ContextVar[tuple[Task | None, set[int]]]("at hand", default=(None, set()))


class Reusing:
    """Within it, what follows from the task's arrays, or from the same data in these `others`, is kept in the task."""

    def __init__(self, task: Task, *others: Matrix) -> None:
        self._data = task, {*map(id, vars(task).values()), *map(id, others)}

    def __enter__(self) -> None:
        self._token = _at_hand.set(self._data)

    def __exit__(self, *_: object) -> None:
        _at_hand.reset(self._token)


def reused(data: tuple[Matrix, ...], what: str, settings: Hashable, compute: Callable[[], T], most: int = 1) -> T:
    """The results for the latest few settings are kept. An array among them cannot be written to."""
    task, known = _at_hand.get()
    if task is None or not known.issuperset(map(id, data)):
        return compute()
    kept: dict[Hashable, Any] = task.remember((what, is_sparse(data[0])), dict)
    result: T | None = kept.get(settings)  # each line is one operation, since several threads may be here
    if result is None:
        for stale in list(kept)[: max(0, len(kept) + 1 - most)]:
            kept.pop(stale, None)
        kept[settings] = result = compute()
        for part in result if isinstance(result, tuple) else (result,):
            if isinstance(part, np.ndarray):
                part.flags.writeable = False
    return result
