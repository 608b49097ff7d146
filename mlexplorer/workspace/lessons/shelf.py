"""Which lessons are bundled, and their covers. A chooser needs no more, and reading all their steps is a pause."""

import tomllib
from functools import cache

from mlexplorer.core.resources import RESOURCES

_LESSONS, _ASSIGNMENTS = RESOURCES / "lessons", RESOURCES / "assignments"


def bundled_names() -> list[str]:
    return sorted(path.stem for path in _LESSONS.glob("*.toml"))


def assignment_names() -> list[str]:
    return sorted(path.stem for path in _ASSIGNMENTS.glob("*.toml"))


def text_of(name: str) -> str:
    return ((_ASSIGNMENTS if name in assignment_names() else _LESSONS) / f"{name}.toml").read_text("utf-8")


@cache
def title_and_summary(name: str) -> tuple[str, str]:
    cover = tomllib.loads(text_of(name).partition("\n[[steps]]")[0])
    return cover["title"], cover["summary"]
