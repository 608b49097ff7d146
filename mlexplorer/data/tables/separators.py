"""Which character separates the cells: the one that gives rows of one length, and cells that make sense."""

from collections import Counter
from dataclasses import dataclass

from mlexplorer.data.tables.dates import is_date
from mlexplorer.data.tables.markers import is_gap
from mlexplorer.data.tables.numbers import is_number, is_quantity
from mlexplorer.data.tables.options import Mark
from mlexplorer.data.tables.records import Lines, Records, quote_of

ONE_COLUMN = "\n"


@dataclass(frozen=True)
class _Trial:
    separator: str
    first_width: int
    width: int
    """That of most rows."""
    regular: float
    """The share of rows that have it."""
    values: float
    """The share of cells that are numbers, dates or missing."""
    crowded: bool
    """Some cell holds several numbers with spaces between them."""


def find_separator(lines: list[str], decimal: Mark | None = None) -> str:
    lines = [line for line in lines if line.strip()]
    lines = [line for line in lines if not line.startswith(("# ", "```"))] or lines
    if not lines or _is_one_column(lines, decimal):
        return ONE_COLUMN
    text = "".join(lines)
    trials = [trial for separator in "\t;|," if (trial := _try(text, separator))]
    # Of those that are about as regular as the best, the first wins: a comma is often part of a cell.
    best = max(
        trials, key=lambda trial: trial.regular + trial.values / 2 - 0.2 * (trial.separator == ","), default=None
    )
    if best and best.regular < 0.6 and best.first_width < best.width:
        best = None
    spaces = _try(text, " ")
    if spaces and spaces.regular >= 0.7:
        if best is None and (spaces.values >= 0.2 or (spaces.regular == 1 and spaces.first_width == spaces.width > 2)):
            return " "
        if best and spaces.values > best.values and spaces.regular >= best.regular and best.crowded:
            return " "
    return best.separator if best else ONE_COLUMN


def _is_value(text: str) -> bool:
    return is_number(text) or is_gap(text) or is_date(text)


def _is_one_column(lines: list[str], decimal: Mark | None) -> bool:
    """A name over values such as 1,5 or 31 Jan 2024, which only look like several cells."""
    first, *rest = (line.strip() for line in lines)
    if any(mark in first for mark in "\t;|") or ("," in first and not (decimal == "comma" and is_number(first))):
        return False
    spaced = " " in first and all(len(line.split()) == len(first.split()) for line in rest)
    return (
        bool(rest)
        and all(_is_value(line) or is_quantity(line) for line in rest)
        and not (spaced and all(map(is_number, rest)))
    )


def _try(text: str, separator: str) -> _Trial | None:
    if separator not in text:
        return None
    rows = list(Records(Lines.of(text), separator, quote_of(text.splitlines())))
    titles = next((index for index, row in enumerate(rows) if len(row) > 1), len(rows))
    table = rows[titles:]
    widths = Counter(len(row) for row in table if len(row) > 1)
    if not widths or (len(table) < 3 and titles > len(table)) or (titles and widths.total() < len(table) / 2):
        return None
    width = max(widths, key=lambda width: (widths[width], width))
    cells = [cell.strip() for row in table[-20:] for cell in row[:50]]
    values = sum(map(_is_value, cells)) / max(sum(map(bool, cells)), 1)
    crowded = any(len(cell.split()) > 1 and all(map(is_number, cell.split()[:9])) for cell in cells)
    regular = widths[width] / (len(table) + titles / 4)
    return _Trial(separator, len(rows[0]), width, regular, values, crowded)
