"""Loads Qt for a process that is about to become the application."""

import builtins


def load_qt() -> None:
    """PySide then reads the source of every module imported after it, looking for `from __feature__ import`.

    Nothing here has that line, and the search adds a tenth to the start and to the first use of pandas or SciPy.
    """
    plain_import = builtins.__import__
    import PySide6.QtCore  # noqa: F401

    builtins.__import__ = plain_import
