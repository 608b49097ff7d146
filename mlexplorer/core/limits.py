"""Sizes past which input is refused, before memory is taken for it."""

from mlexplorer.core.errors import InputError

FIGURE_SIDES = 300, 4_000
CLASSES = 100
ALPHABET = 6_000
CATEGORY_LEVELS = 1_000
DERIVED_TERMS = 5_000
FEATURE_CELLS = 200_000_000
PARAMETERS = 5_000_000
ACTIVATIONS = 200_000_000
HELD_OUT_CELLS = 100_000_000


def refuse_above(count: int, limit: int, what: str, advice: str = "") -> None:
    if count > limit:
        raise InputError(f"That makes {count:,} {what}; the limit is {limit:,}. {advice}".strip())
