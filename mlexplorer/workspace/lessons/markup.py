"""A lesson's text: plain, but for **bold**, $formulas$, blank lines between paragraphs, and "- " before list items."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from inspect import CO_GENERATOR
from itertools import count
from types import FrameType
from typing import Literal

from mlexplorer.scenes.typeset import SIZE, Typeset, typeset

LONGEST_FORMULA, MOST_FORMULAS = 300, 40
FORMULA = re.compile(r"(?<!\\)\$(?=\S)((?:\\.|[^$\\])+?)(?<=\S)\$(?!\d)")
"""As in Pandoc, a $ with a space on its inner side or a digit after it is money."""
_PIECES = re.compile(rf"{FORMULA.pattern}|(\*\*)")
_MACROS_AND_LENGTHS = re.compile(
    r"\\(def|let|[A-Za-z]*(command|environment|Declare\w*|href|graphics|space|kern|skip|[Rr]ule|genfrac|above\w*)"
    r"|raise\w*|lower\w*)(?![a-z])|\\\\\s*\["
)
_MOST_CALLS = 1_500_000
_WIDEST, _TALLEST = 100 * SIZE, 12 * SIZE


@dataclass(frozen=True)
class Span:
    text: str
    kind: Literal["plain", "bold", "formula"] = "plain"


def paragraphs(text: str) -> list[list[Span]]:
    blocks = re.split(r"\n\s*\n|\n(?=\s*- )", text.strip())
    found, formulas = [], 0
    for block in filter(None, (re.sub(r"^- ", "• ", " ".join(block.split())) for block in blocks)):
        spans, end, is_bold = [], 0, False
        for piece in *_PIECES.finditer(block), None:
            if words := block[end : piece.start() if piece else None]:
                spans.append(Span(words.replace(r"\$", "$"), "bold" if is_bold else "plain"))
            if piece and piece[1]:
                formulas += 1
                spans.append(Span(piece[1], "formula") if formulas <= MOST_FORMULAS else Span(piece[0]))
            end, is_bold = (piece.end(), is_bold != bool(piece[2])) if piece else (end, is_bold)
        found.append(spans)
    return found


def formulas_in(text: str) -> list[str]:
    return [span.text for spans in paragraphs(text) for span in spans if span.kind == "formula"]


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
