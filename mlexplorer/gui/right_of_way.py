"""While the window paints or lays out a frame in Python, the other threads stand aside.

Each call into Qt gives up the GIL and must win it back. Against a thread that runs plain Python, a paint of a few
thousand calls would take ten times as long, and the other thread gains little by it.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_WAIT = 0.1
_free = threading.Event()
_free.set()


@contextmanager
def taken() -> Iterator[None]:
    """For the window's thread. It never waits."""
    is_outermost = _free.is_set()
    _free.clear()
    try:
        yield
    finally:
        if is_outermost:
            _free.set()


def give_way() -> None:
    """For any other thread, between two short pieces of work."""
    if not _free.is_set():
        _free.wait(_LONGEST_WAIT)
