"""Spares a loop over middle-sized arrays from asking the system for their memory in every step."""

from functools import cache

import numpy as np


@cache
def keep_freed_memory() -> None:
    """glibc hands memory back unless it has seen a larger block freed: see M_MMAP_THRESHOLD in mallopt(3)."""
    np.empty(30 * 2**20, np.uint8)
