"""Arithmetic laid out for a student to check: formulas, tables of numbers and sentences."""

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Formula:
    """Typeset once and cached, so `latex` holds no live number and never the user's text."""

    latex: str
    result: str = ""
    """Plain text that follows it, such as "= 10.69"."""


@dataclass(frozen=True)
class Bar:
    share: float
    """From 0 to 1, or from -1 to 1 for a signed bar."""
    class_index: int | None = None
    """The class whose color it takes. Without one it takes the color of its sign."""


@dataclass(frozen=True)
class ClassName:
    name: str
    index: int


Cell: TypeAlias = str | int | float | Bar | ClassName


@dataclass(frozen=True)
class Table:
    headers: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    bold: int | None = None
    """The column that holds the answer."""

    def column(self, header: str) -> list[Cell]:
        return [row[self.headers.index(header)] for row in self.rows]


Block: TypeAlias = Formula | Table | str
Worksheet: TypeAlias = tuple[Block, ...]
"""Formulas that follow each other share a line where they fit. A string is a plain-text sentence."""
