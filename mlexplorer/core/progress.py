"""How long work reports on itself and gets cancelled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

Progress: TypeAlias = Callable[[float], None]
"""Called often with the share done, from 0 to 1. It raises `Cancelled` to stop the work."""


def unwatched(share: float) -> None:
    """The progress callback for when nobody is looking."""


_watcher = ContextVar[Progress]("watcher", default=unwatched)


@contextmanager
def watched_by(progress: Progress) -> Iterator[None]:
    """For work that is seldom long, and lies too deep to be handed a callback: see `report_progress`."""
    token = _watcher.set(progress)
    try:
        yield
    finally:
        _watcher.reset(token)


def report_progress(share: float) -> None:
    _watcher.get()(share)
