"""Keeps an exception in an override of a Qt method, such as `paintEvent`, from ending the process.

On Python 3.11, an exception raised by C code is only turned into an object when some Python handler sees it.
PySide 6.12 reads it as an object regardless, and crashes. Passing it through one handler is enough.
Each `paintEvent` is given the right of way here too.
"""

import functools
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import FunctionType, ModuleType
from typing import Any

from mlexplorer.engine import right_of_way


@functools.cache
def guard_package(package: str) -> None:
    """Every class in it: now, or as its file is imported, which for some is not until the user asks for them."""
    for name, module in list(sys.modules.items()):
        if name.startswith(f"{package}."):
            _guard_module(module)

    class Finder:
        def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
            spec = PathFinder.find_spec(name, path) if name.startswith(f"{package}.") else None
            if spec and spec.origin:
                spec.loader = _GuardingLoader(name, spec.origin)
            return spec

    sys.meta_path.insert(0, Finder())


class _GuardingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _guard_module(module)


def _guard_module(module: ModuleType) -> None:
    for member in vars(module).values():
        if isinstance(member, type) and member.__module__ == module.__name__:
            guard(member)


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
