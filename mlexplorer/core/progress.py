"""How long work reports on itself and gets cancelled."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float], None]
"""Called often with the share done, from 0 to 1. It raises `Cancelled` to stop the work."""


def unwatched(share: float) -> None:
    """The progress callback for when nobody is looking."""
