"""While the window works on a frame in Python, or is late for the next, the other threads stand aside.

Each call into Qt gives up the GIL and must win it back. Against a thread that runs plain Python, a paint of a few
thousand calls would take ten times as long, and the other thread gains little by it.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_WAIT = 0.1
_LATE, _POLL = 0.035, 0.002
_last_beat = 0.0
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


def beat() -> None:
    """For the window's thread, once a frame. Qt's own layout work shows only as a beat that fails to come."""
    global _last_beat
    _last_beat = time.perf_counter()


def give_way() -> None:
    """For any other thread, between two short pieces of work."""
    if threading.get_ident() == threading.main_thread().ident:
        return
    if not _free.is_set():
        _free.wait(_LONGEST_WAIT)
    while _LATE < time.perf_counter() - _last_beat < _LATE + _LONGEST_WAIT:
        time.sleep(_POLL)
