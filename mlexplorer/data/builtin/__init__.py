"""The datasets that come with the program. Each module here lists its own in `ENTRIES`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

from mlexplorer.core.discovery import modules_in
from mlexplorer.data.dataset import Dataset


@dataclass(frozen=True)
class Recipe:
    points: int
    noise: float
    seed: int = 0


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    teaches: str
    load: Callable[[Recipe | None], Dataset]
    recipe: Recipe | None = None
    """The usual size and noise of a simulated dataset."""
    section: str = "Real tables"
    """The heading it stands under in the gallery."""


@cache
def catalog() -> Mapping[str, Entry]:
    """Simulated data first."""
    entries: list[Entry] = [entry for module in modules_in(__name__) for entry in getattr(module, "ENTRIES", ())]
    return {entry.name: entry for entry in sorted(entries, key=lambda entry: entry.recipe is None)}
