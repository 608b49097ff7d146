"""A view's request for something to draw."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mlexplorer.engine.snapshot import Snapshot


@dataclass(frozen=True)
class Scene:
    """`function(snapshot, *arguments)`, to be called on the training thread. Equal requests are built once."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...] = ()
    period: float = 0.0
    """The least seconds between two builds while training runs. Numbers cannot be read 60 times a second."""

    def build(self, snapshot: Snapshot) -> Any:
        return self.function(snapshot, *self.arguments)


READABLE = 1 / 12
