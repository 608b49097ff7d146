"""A lesson's text: plain, but for **bold**, $formulas$, [links](https://…), paragraphs, and "- " before list items."""

import re
from dataclasses import dataclass
from typing import Literal

MOST_FORMULAS = 40
FORMULA = re.compile(r"(?<!\\)\$(?=\S)((?:\\.|[^$\\])+?)(?<=\S)\$(?!\d)")
"""As in Pandoc, a $ with a space on its inner side or a digit after it is money."""
_PIECES = re.compile(rf"{FORMULA.pattern}|\*\*|\[([^][]+)\]\((https?://(?:[^\s()]|\([^\s()]*\))+)\)")


@dataclass(frozen=True)
class Span:
    text: str
    kind: Literal["plain", "bold", "formula"] = "plain"
    link: str = ""
    """A web address, and never any other kind."""


def paragraphs(text: str) -> list[list[Span]]:
    blocks = re.split(r"\n\s*\n|\n(?=\s*- )", text.strip())
    found, formulas = [], 0
    for block in filter(None, (re.sub(r"^- ", "• ", " ".join(block.split())) for block in blocks)):
        spans, end, is_bold = [], 0, False
        for piece in _PIECES.finditer(block):
            spans += _words(block[end : piece.start()], is_bold)
            end, latex = piece.end(), piece[1]
            if latex:
                formulas += 1
                spans.append(Span(latex, "formula") if formulas <= MOST_FORMULAS else Span(piece[0]))
            elif piece[3]:
                spans.append(Span(piece[2], "bold" if is_bold else "plain", piece[3]))
            else:
                is_bold = not is_bold
        spans += _words(block[end:], is_bold)
        found.append(spans)
    return found


def _words(text: str, is_bold: bool) -> list[Span]:
    return [Span(text.replace(r"\$", "$"), "bold" if is_bold else "plain")] if text else []


def formulas_in(text: str) -> list[str]:
    return [span.text for spans in paragraphs(text) for span in spans if span.kind == "formula"]
