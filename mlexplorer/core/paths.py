"""Asking whether a file is there."""

from pathlib import Path


def is_there(path: Path) -> bool:
    """Raises OSError if that cannot be told. From Python 3.14 on, `Path.exists` would answer no."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return False
    return True
