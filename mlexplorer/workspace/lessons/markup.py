"""A lesson's text: plain, but for **bold**, $formulas$, blank lines between paragraphs, and "- " before list items."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Literal

from mlexplorer.scenes.typeset import SIZE, Typeset, typeset

LONGEST_FORMULA, DEEPEST_FORMULA, MOST_FORMULAS = 300, 6, 40
FORMULA = re.compile(r"(?<!\\)\$(?=\S)((?:\\.|[^$\\])+?)(?<=\S)\$(?!\d)")
"""As in Pandoc, a $ with a space on its inner side or a digit after it is money."""
_PIECES = re.compile(rf"{FORMULA.pattern}|(\*\*)")
_DEFINES = re.compile(r"\\(def|let|[A-Za-z]*(command|environment|Declare|href|include|style|class)[A-Za-z]*)(?![a-z])")
_NESTING = re.compile(r"(\{|\\left(?![a-z])|\\begin)|\}|\\right(?![a-z])|\\end")
_TAKES_ARGUMENTS = re.compile(r"\\(?:[a-z]?frac|sqrt|binom|over|under)")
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


@lru_cache(maxsize=512)
def drawn(latex: str) -> Typeset | None:
    """None for a formula that is shown as typed. Typesetting time doubles with each level, and macros can explode."""
    depths = accumulate(1 if mark[1] else -1 for mark in _NESTING.finditer(latex))
    if len(latex) > LONGEST_FORMULA or max(depths, default=0) > DEEPEST_FORMULA or _DEFINES.search(latex):
        return None
    if len(_TAKES_ARGUMENTS.findall(latex)) > 2 * DEEPEST_FORMULA:
        return None
    try:
        result = typeset(latex)
    except Exception:  # the typesetter has no error of its own
        return None
    return result if 0 < result.width < _WIDEST and 0 < result.height < _TALLEST else None
