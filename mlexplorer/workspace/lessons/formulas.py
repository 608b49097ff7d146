"""Typesets a formula that anyone may have written, unless it would take too long or come out too large."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from inspect import CO_GENERATOR
from itertools import count
from types import FrameType

from mlexplorer.scenes.explanations.typeset import SIZE, Typeset, typeset

LONGEST_FORMULA = 300
_MACROS_AND_LENGTHS = re.compile(
    r"\\(def|let|[A-Za-z]*(command|environment|Declare\w*|href|graphics|space|kern|skip|[Rr]ule|genfrac|above\w*)"
    r"|raise\w*|lower\w*)(?![a-z])|\\\\\s*\["
)
_MOST_CALLS = 1_500_000
_WIDEST, _TALLEST = 100 * SIZE, 12 * SIZE


@lru_cache(maxsize=1_024)
def drawn(latex: str) -> Typeset | None:
    """None for a formula that is shown as typed."""
    if len(latex) > LONGEST_FORMULA or _MACROS_AND_LENGTHS.search(latex):
        return None
    typeset("x")  # loading the typesetter is not this formula's doing
    try:
        with _at_most(_MOST_CALLS):
            result = typeset(latex)
    except (Exception, _TooMuchWork):  # the typesetter has no error of its own
        return None
    return result if 0 < result.width < _WIDEST and 0 < result.height < _TALLEST else None


class _TooMuchWork(BaseException):
    pass


@contextmanager
def _at_most(calls: int) -> Iterator[None]:
    """The typesetter's work multiplies with each level of nesting, so a short formula could take for ever."""
    made, before = count(), sys.getprofile()

    def watch(frame: FrameType, event: str, _: object) -> None:
        # Elsewhere it could be lost in a finalizer, or leave a font half read.
        is_spent = next(made) > calls and event == "call" and not frame.f_code.co_flags & CO_GENERATOR
        if is_spent and frame.f_globals.get("__name__", "").startswith("ziamath"):
            raise _TooMuchWork

    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(before)
