"""Notes that quote what was left out of a dataset, and so must not travel with it."""


class Quoting(str):
    """A note like any other, which also has a wording without the quotation."""

    bare: str


def quoting(sentence: str, quotation: str) -> Quoting:
    """`sentence` has no full stop, and `quotation` carries on from it."""
    return with_bare(f"{sentence}{quotation}.", f"{sentence}.")


def with_bare(whole: str, bare: str) -> Quoting:
    note = Quoting(whole)
    note.bare = bare
    return note


def shareable(note: str) -> str:
    return note.bare if isinstance(note, Quoting) else note
