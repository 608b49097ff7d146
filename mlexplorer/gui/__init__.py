"""The window. The only package that imports Qt."""

import builtins

import PySide6.QtCore  # noqa: F401

from mlexplorer.gui.overrides import guard_on_import

guard_on_import(__name__)

# PySide reads the source of every module imported after it, looking for `from __feature__ import`. Nothing here has
# that line, and the search adds a tenth to the start and to the first use of pandas or SciPy.
builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
