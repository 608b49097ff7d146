"""LaTeX to SVG."""

from dataclasses import dataclass
from functools import lru_cache

from mlexplorer.core.worksheet import Formula, Worksheet
from mlexplorer.engine import right_of_way

SIZE = 20
INK = "#010203"
"""Stands for the text color, which is put in when the formula is drawn."""


@dataclass(frozen=True, eq=False)
class Typeset:
    svg: str
    width: float
    height: float
    baseline: float
    """From the top. All three are for a font of SIZE."""


@lru_cache(maxsize=512)
def typeset(latex: str) -> Typeset:
    import ziamath

    ziamath.config.svg2 = False  # Qt draws only fragments of SVG 2
    drawing = ziamath.Latex(latex, size=SIZE, inline=True, color=INK)
    _, top, width, height = map(float, drawing.svgxml().attrib["viewBox"].split())
    return Typeset(drawing.svg(), width, height, -top)


def prepared(sheet: Worksheet) -> Worksheet:
    """Typesetting is slow. Doing it here, in a scene, leaves the window only a look-up."""
    for block in sheet:
        if isinstance(block, Formula):
            right_of_way.give_way()
            typeset(block.latex)
    return sheet
