"""Notes and refusals that only the user can settle."""

from collections.abc import Iterable


class Doubt(str):
    """A sentence like any other note, which also knows the field of `ReadOptions` that settles it."""

    option: str
    marker: str
    """The value that is taken for a missing one, where that is the doubt."""


def doubt(option: str, sentence: str, marker: str = "") -> Doubt:
    note = Doubt(sentence)
    note.option, note.marker = option, marker
    return note


def doubts_among(notes: Iterable[object]) -> list[Doubt]:
    return [note for note in notes if isinstance(note, Doubt)]


def questions_among(notes: Iterable[object]) -> list[Doubt]:
    """Those worth stopping for. A code for missing values has been dealt with, and can be put back later."""
    return [note for note in doubts_among(notes) if not note.marker]
