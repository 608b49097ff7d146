"""What each of the first rows of a table looks like: names, units or data."""

import re
from itertools import pairwise
from statistics import median_high

from mlexplorer.data.tables.cells import Row, as_text, tidy
from mlexplorer.data.tables.dates import is_date
from mlexplorer.data.tables.grid import NoTableError
from mlexplorer.data.tables.markers import SHEET_ERRORS, is_gap
from mlexplorer.data.tables.numbers import is_number, read_number
from mlexplorer.data.tables.options import ReadOptions

BRACKETED = re.compile(r"\[(.*)\]|\((.*)\)")


class TopRows:
    """The first rows that are not empty, by row number, and what the table under them looks like."""

    def __init__(self, head: list[Row], options: ReadOptions) -> None:
        rows = ((number, [tidy(as_text(cell)) for cell in row]) for number, row in enumerate(head, 1))
        self.rows = {number: row for number, row in rows if any(row)}
        for (number, row), next_row in zip(list(self.rows.items()), list(self.rows.values())[1:], strict=False):
            if row[0] == "#" and len(row) == len(next_row) + 1 > 1 and is_value(next_row[0]):
                self.rows[number] = row[1:]  # NumPy writes its header as a comment
        if not self.rows:
            raise NoTableError
        self._markers = {"", *options.markers, *SHEET_ERRORS}
        below = [row for number, row in self.rows.items() if number > (options.header_row or 0)]
        self.usual_fill = median_high([filled(row) for row in below[-200:]] or [1])
        data = [row for row in below[1:] if self.is_wide(row)][-min(60, 5 + 20_000 // self.usual_fill) :]
        self.valued = [
            index
            for index in range(max(map(len, data), default=0))
            if (cells := [row[index] for row in data if index < len(row) and not self._is_missing(row[index])])
            and sum(map(is_value, cells)) >= len(cells) / 2
        ]
        """The columns of numbers or dates."""

    def after(self, number: int) -> list[list[str]]:
        return [row for other, row in self.rows.items() if other > number]

    def is_wide(self, row: list[str]) -> bool:
        if row[0].startswith(("# ", "```")) and filled(row) != self.usual_fill:
            return False
        return filled(row) + (not row[0] and len(row) == self.usual_fill) > self.usual_fill / 2

    def in_valued(self, row: list[str]) -> list[str]:
        return [row[index] for index in self.valued if index < len(row) and not self._is_missing(row[index])]

    def names_columns(self, number: int) -> bool:
        """Whether a row has words, or a series such as years, where the rows under it have numbers."""
        cells = self.in_valued(self.rows[number])
        values = [cell for cell in cells if is_value(cell)]
        words = len(cells) - len(values)
        if words and words >= len(values):
            return True
        if not _is_series(values, beside_words=words > 0):
            return False
        positions = [index for index, cell in enumerate(self.rows[number]) if cell in values]
        below = [[row[index] for index in positions if index < len(row)] for row in self.after(number)[:20]]
        if len(values) == 1:  # a lone 2000 may well be one of the column's values
            others = [read_number(cell)[0] for row in below for cell in row]
            if any(200 <= other <= 20_000 for other in others):
                return False
        return bool(words) or not any(_is_series(row, beside_words=False) for row in below)

    def recurs(self, number: int) -> int:
        """How many of a row's words come again in their own column, as those of a data row do."""
        row, below = self.rows[number], self.after(number)
        return sum(
            any(other[index : index + 1] == [cell] for other in below if other != row or len(row) == 1)
            for index, cell in enumerate(row[:50])
            if not self._is_missing(cell) and index not in self.valued
        )

    def continues_the_columns(self, number: int) -> bool:
        """Whether a row of words has, in most columns whose values repeat, one of those values."""
        row, below = self.rows[number], self.after(number)
        columns = ([other[index] for other in below if index < len(other)] for index in range(min(len(row), 50)))
        return self.recurs(number) > sum(len(set(cells)) <= len(cells) / 2 for cells in columns) / 2

    def gives_labels(self, number: int) -> bool:
        """Whether a row under the header holds units, or longer names such as a survey's questions."""
        row = self.rows[number]
        cells = [cell for cell in self.in_valued(row) if cell != "1"]  # the unit of a pure number
        if not cells or any(map(is_value, cells)) or self.recurs(number):
            return False
        others = [cell for index, cell in enumerate(row) if index not in self.valued and not self._is_missing(cell)]
        if all(map(is_gap, cells)) or (len(cells) < len(self.in_valued(row)) and (others or len(cells) < 2)):
            return False
        if all(map(BRACKETED.fullmatch, cells)):
            return True
        is_remark = all(re.search(r"\d[.,]\d|\d\d\d|^[<>~≈]?\d+ ?\w*$| \d+$", cell) for cell in cells)
        return not is_remark and (len(cells) > 1 or not others)

    def _is_missing(self, cell: str) -> bool:
        return cell in self._markers or (is_gap(cell) and not cell.isalpha())


def filled(row: list[str]) -> int:
    return len(row) - row.count("")


def is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def _is_series(cells: list[str], beside_words: bool) -> bool:
    """Years, dates or evenly spaced whole numbers, in order: names of columns rather than measurements."""
    if len(cells) > 2 and all(map(is_date, cells)):
        return True
    values = [read_number(cell)[0] for cell in cells]
    steps = {second - first for first, second in pairwise(values)}
    rising = all(step > 0 for step in steps)
    if not cells or not all(cell.isdecimal() for cell in cells):
        return beside_words and rising and len(cells) > 2
    if all(1900 <= value <= 2100 for value in values):
        return rising or all(step < 0 for step in steps)
    return rising and len(cells) > 2 and (beside_words or (len(steps) == 1 and (values[0] == 0 or len(cells) > 5)))
