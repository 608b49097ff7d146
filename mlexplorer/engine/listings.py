"""A learner's code as text: a copy to edit, and the pages to read, with what the coming step does on each."""

import inspect
import sys
import textwrap
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePath
from types import FrameType, ModuleType
from typing import Any

from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import AnyLearner
from mlexplorer.core.wording import glimpse
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.learners.own.guard import looking_ahead

_MOST_LINES_WATCHED, _NUMBERS_SHOWN = 20_000, 6


@dataclass(frozen=True)
class Page:
    file: str
    first: int
    """The number in that file of its first line."""
    text: str

    @property
    def title(self) -> str:
        return (
            self.file.replace("\\", "/").rpartition("/mlexplorer/")[2]
            if "<" not in self.file
            else PurePath(self.file).name
        )


@dataclass(frozen=True)
class Listing:
    pages: tuple[Page, ...]
    coming: dict[tuple[str, int], dict[str, str]]
    """By file and number, each line that the coming step runs, with the value of each name once it has run."""


def copy_of(learner: type[AnyLearner]) -> str:
    return learner.source or inspect.getsource(sys.modules[learner.algorithm.__module__])


def listing(snapshot: Snapshot) -> Listing:
    learner, task = snapshot.learner, snapshot.problem.task
    if learner.is_unrun:
        return Listing((Page(f"<unrun>/{learner.name}", 1, learner.source or ""),), {})
    parts = [inspect.getmodule(learner.algorithm)] if snapshot.stage.obstacle else learner.code(task)
    pages = tuple(page for part in parts if (page := _page_of(part)))
    if snapshot.stage.obstacle:
        return Listing(pages, {})
    watcher, before = _Watcher({page.file for page in pages}), sys.gettrace()
    try:
        with looking_ahead():
            coming_step = learner.rehearsal(snapshot.state, task, snapshot.experiment.seed)
            sys.settrace(watcher.entered)
            coming_step()
    except InputError:  # the step itself will say so
        pass
    finally:
        sys.settrace(before)
    return Listing(pages, watcher.lines)


@lru_cache(maxsize=64)
def _page_of(part: Any) -> Page | None:
    try:
        lines, first = inspect.getsourcelines(part)
    except (OSError, TypeError):
        return None
    file = str(part.__file__) if isinstance(part, ModuleType) else part.__code__.co_filename
    return Page(file, max(first, 1), textwrap.dedent("".join(lines)))


class _Watcher:
    """Notes the lines that run. A name's value is the one that it had when the line had run for the first time."""

    def __init__(self, files: set[str]) -> None:
        self._files, self._count = files, 0
        self._last: dict[FrameType, int] = {}
        self.lines: dict[tuple[str, int], dict[str, str]] = {}

    def entered(self, frame: FrameType, event: str, argument: Any) -> Any:
        is_watched = frame.f_code.co_filename in self._files and frame.f_code.co_name not in ("done", "steps_per_epoch")
        return self._ran if is_watched and self._count < _MOST_LINES_WATCHED else None

    def _ran(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._count += 1
        if (line := self._last.pop(frame, None)) is not None and line != frame.f_code.co_firstlineno:
            place = frame.f_code.co_filename, line
            self.lines[place] = self.lines.get(place) or _values(frame.f_locals)
        if event == "line":
            self._last[frame] = frame.f_lineno
        return self._ran if self._count < _MOST_LINES_WATCHED else None


def _values(names: dict[str, Any]) -> dict[str, str]:
    """Also the keys of a dict and the settings of `self`, as they are written: state["w"], self.k."""
    found = {name: value for name, value in names.items() if name != "self"}
    for name, value in names.items():
        if isinstance(value, dict):
            found |= {f'{name}["{key}"]': item for key, item in list(value.items())[:30]}
    found |= {f"self.{key}": value for key, value in getattr(names.get("self"), "__dict__", {}).items()}
    return {name: glimpse(value, _NUMBERS_SHOWN) for name, value in found.items()}
