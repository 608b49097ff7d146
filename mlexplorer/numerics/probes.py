"""How the views look inside an algorithm, and reach into it, without its knowing them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeAlias

Prober: TypeAlias = Callable[[str, Any], Any]

_prober = ContextVar[Prober | None]("prober", default=None)


def probe(name: str, value: Any) -> Any:
    """The value itself. A view may read it under this name, or put another in its place to see what changes."""
    prober = _prober.get()
    return prober(name, value) if prober else value


@contextmanager
def probed_by(prober: Prober) -> Iterator[None]:
    token = _prober.set(prober)
    try:
        yield
    finally:
        _prober.reset(token)
