"""Keeps an exception in an override of a Qt method, such as `paintEvent`, from ending the process.

On Python 3.11, an exception raised by C code is only turned into an object when some Python handler sees it.
PySide 6.12 reads it as an object regardless, and crashes. Passing it through one handler is enough.
Each `paintEvent` is given the right of way here too.
"""

import functools
import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any

from mlexplorer.core.discovery import modules_in
from mlexplorer.gui import right_of_way

_PACKAGE = "mlexplorer.gui"
_guarded_modules: set[str] = set()


def guard_imported() -> None:
    for name, module in list(sys.modules.items()):
        if name.startswith(f"{_PACKAGE}.") and name not in _guarded_modules:
            _guarded_modules.add(name)
            for member in vars(module).values():
                if isinstance(member, type) and member.__module__ == name:
                    guard(member)


def guard_all() -> None:
    """It imports the dialogs and editors that the first picture can do without."""
    modules_in(_PACKAGE)
    guard_imported()


def guard(kind: type) -> None:
    from_qt = [base for base in kind.__mro__ if base.__module__.startswith("PySide6")]
    for name, method in list(vars(kind).items()):
        if isinstance(method, FunctionType) and name[0] != "_" and any(hasattr(base, name) for base in from_qt):
            guarded = _through_a_handler(method)
            setattr(kind, name, right_of_way.taken()(guarded) if name == "paintEvent" else guarded)


def _through_a_handler(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def guarded(*arguments: Any, **keywords: Any) -> Any:
        try:
            return method(*arguments, **keywords)
        except Exception as error:
            raise error

    return guarded
