"""Texts for language models. The real ones are kept under resources/datasets with their credits."""

from collections.abc import Callable
from functools import partial

from mlexplorer.core.randomness import generator
from mlexplorer.core.resources import RESOURCES
from mlexplorer.data.builtin import Entry, Recipe
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.plain_text import text_dataset

_SECTION = "Text to continue"
_ITEMS, _DIGITS = 5_000, 8


def _real(name: str, title: str, recipe: Recipe | None) -> Dataset:
    return text_dataset(title, (RESOURCES / "datasets" / f"{name}.txt").read_text("utf-8"))


def _simulated(answer: Callable[[str], str], name: str, title: str, recipe: Recipe | None) -> Dataset:
    questions = (f"{n:0{_DIGITS}}" for n in generator(0, f"data/{name}").choice(10**_DIGITS, _ITEMS, replace=False))
    return text_dataset(title, "\n".join(f"{question}={answer(question)}" for question in questions))


ENTRIES = tuple(
    Entry(name, title, teaches, partial(load, name, title), section=_SECTION)
    for name, title, teaches, load in (
        ("names", "First names", "29,910 names: watch gibberish turn into new ones.", _real),
        ("novel", "Pride and Prejudice", "Jane Austen's novel, as running text.", _real),
        (
            "reverse",
            "Reversing (simulated)",
            "Eight digits, then the same backwards: attention finds the mirror.",
            partial(_simulated, lambda digits: digits[::-1]),
        ),
        (
            "sorting",
            "Sorting (simulated)",
            "Eight digits, then the same in order: no fixed place to look at.",
            partial(_simulated, lambda digits: "".join(sorted(digits))),
        ),
    )
)
