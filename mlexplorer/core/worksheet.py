"""Arithmetic laid out for a student to check: formulas, tables of numbers and sentences."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self, TypeAlias

from mlexplorer.core.arrays import Array


@dataclass(frozen=True)
class Formula:
    """Typeset once and cached, so `latex` holds no live number and never the user's text."""

    latex: str
    result: str = ""
    """Plain text that follows it, such as "= 10.69". What follows a → is the value after the coming step."""
    is_answer: bool = False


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
class Handle:
    """What typing over a cell does to the model."""

    name: str
    """For `Learner.moved`."""
    values: Callable[[Array], Array]
    """From the typed numbers to all of the handle's."""
    tip: str = "Type another value."
    count: int = 1

    @classmethod
    def of(cls, name: str, values: Array, index: int) -> Self:
        """For one number, or for one row of a matrix."""

        def with_typed(typed: Array) -> Array:
            changed = values.reshape(len(values), -1).copy()
            changed[index] = typed
            return changed.ravel()

        return cls(name, with_typed, count=values[index].size)


class Answer(str):
    """A sentence that gives away what comes next."""


@dataclass(frozen=True)
class Table:
    headers: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    bold: int | None = None
    """The column that holds the answer."""
    handles: Mapping[tuple[int, int], Handle] = field(default_factory=dict, compare=False)
    """By row and column."""
    answers: tuple[int, ...] = ()
    """The columns that give away what comes next, beside any whose header begins with "next"."""

    def column(self, header: str) -> list[Cell]:
        return [row[self.headers.index(header)] for row in self.rows]


Block: TypeAlias = Formula | Table | str
Worksheet: TypeAlias = tuple[Block, ...]
"""Formulas that follow each other share a line where they fit. A string is a plain-text sentence."""


HIDDEN = "?"


def without_answers(sheet: Worksheet) -> Worksheet:
    def masked(block: Block) -> Block:
        if isinstance(block, Table):
            hidden = {*block.answers, *(j for j, header in enumerate(block.headers) if header.startswith("next"))}
            rows = (tuple(HIDDEN if j in hidden else cell for j, cell in enumerate(row)) for row in block.rows)
            return replace(block, rows=tuple(rows))
        if isinstance(block, Formula) and (block.is_answer or "→" in block.result):
            return replace(
                block, result=f"= {HIDDEN}" if block.is_answer else f"{block.result.split('→')[0]}→ {HIDDEN}"
            )
        return block

    return tuple(masked(block) for block in sheet if not isinstance(block, Answer))
