"""Calls a student's code: a mistake becomes a sentence with its line, a loop can be stopped, and prints are kept."""

import ast
import inspect
import io
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, TypeVar

import numpy as np

from mlexplorer.core.errors import CodeError

T = TypeVar("T")
TICK = "_may_go_on"
_LINES_KEPT, _LONGEST_LINE = 500, 2_000

printed: deque[str] = deque(maxlen=_LINES_KEPT)
echo = True
"""Whether what is printed also goes to standard error. Standard output may be a command's JSON or CSV."""
_is_muted = ContextVar("muted", default=False)
_patience = ContextVar("patience", default=float("inf"))
_SECONDS_TO_LOOK = 1.5


class _Stopped(BaseException):
    """No `except Exception` of the student's can swallow it."""


@dataclass
class _Call:
    since: float
    deadline: float


_calls: dict[int, _Call] = {}
"""By thread."""


def longest_call() -> float:
    """The seconds for which some function has been running without returning."""
    return max((time.monotonic() - call.since for call in list(_calls.values())), default=0.0)


def stop_all() -> None:
    for call in list(_calls.values()):
        call.deadline = 0


def may_go_on() -> bool:
    if (call := _calls.get(threading.get_ident())) and time.monotonic() > call.deadline:
        raise _Stopped
    return True


class Stoppable(ast.NodeTransformer):
    """Puts a call of `may_go_on` into every loop and function."""

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        tick = ast.Call(ast.Name(TICK, ast.Load()), [], [])
        if isinstance(node, ast.While | ast.For | ast.FunctionDef):
            has_docstring = isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None
            node.body.insert(has_docstring, ast.copy_location(ast.Expr(tick), node))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, ast.copy_location(tick, node.iter))
        return node


def kept_print(
    *values: Any, sep: str | None = " ", end: str | None = "\n", file: Any = None, flush: bool = False
) -> None:
    if file not in (None, sys.stdout, sys.stderr):
        return print(*values, sep=sep, end=end, file=file, flush=flush)
    print(*values, sep=sep, end=end, file=(text := io.StringIO()))
    if not _is_muted.get():
        printed.extend(line[:_LONGEST_LINE] for line in text.getvalue().splitlines())
        if echo:
            sys.stderr.write(text.getvalue())
    return None


@contextmanager
def muted() -> Iterator[None]:
    """For a step that is only tried out."""
    token = _is_muted.set(True)
    try:
        yield
    finally:
        _is_muted.reset(token)


@contextmanager
def looking_ahead() -> Iterator[None]:
    """For a step that is only shown. It gives up on a long one, which may be the endless one that was just stopped."""
    token = _patience.set(_SECONDS_TO_LOOK)
    try:
        with muted():
            yield
    finally:
        _patience.reset(token)


def called(function: Callable[..., T], *arguments: Any, file: str = "") -> T:
    thread = threading.get_ident()
    if is_outermost := thread not in _calls:
        _calls[thread] = _Call(now := time.monotonic(), now + _patience.get())
    try:
        return function(*arguments)
    except CodeError:
        raise
    except (Exception, SystemExit, _Stopped) as error:
        file = file or function.__code__.co_filename
        lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
        if not lines and hasattr(function, "__code__"):
            lines = [function.__code__.co_firstlineno]
        raise CodeError(PurePath(file).name, lines[-1] if lines else 1, _in_words(error)) from error
    finally:
        if is_outermost:
            del _calls[thread]


def _in_words(error: BaseException) -> str:
    if isinstance(error, _Stopped):
        return "it was still running here when it was stopped"
    if "read-only" in str(error):
        return "this array is not the method's to change: make a copy of it first"
    return f"{type(error).__name__}: {error}"


def bad_result(function: Callable[..., Any], problem: str) -> CodeError:
    """At the function's last return, or its first line if it has none."""
    try:
        lines, first = inspect.getsourcelines(function)
    except OSError:
        lines, first = [], function.__code__.co_firstlineno
    line = first + max((index for index, text in enumerate(lines) if text.lstrip().startswith("return")), default=0)
    return CodeError(PurePath(function.__code__.co_filename).name, line, f"{function.__name__} {problem}")


def not_a_number(function: Callable[..., Any], what: str, *arguments: Any) -> CodeError:
    """Runs it again with NumPy raising, to find the line that made the NaN."""
    try:
        with muted(), np.errstate(invalid="raise", over="raise"):
            called(function, *arguments)
    except CodeError as error:
        return CodeError(error.file, error.line, f"this makes {what} NaN ({error.__cause__})")
    return bad_result(function, f"makes {what} NaN")
