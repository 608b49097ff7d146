"""Finds the header among the first rows, with any titles above it and units below."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median_high

from mlexplorer.core.errors import InputError
from mlexplorer.data.tables.cells import Row, as_text, quoted, rows_named, tidy
from mlexplorer.data.tables.dates import is_date
from mlexplorer.data.tables.doubts import doubt
from mlexplorer.data.tables.grid import Heading, Layout, NoTableError
from mlexplorer.data.tables.identifiers import is_identifier_name
from mlexplorer.data.tables.markers import SHEET_ERRORS, is_gap
from mlexplorer.data.tables.numbers import is_number, read_number
from mlexplorer.data.tables.options import NO_HEADER, ReadOptions

_MOST_TITLE_ROWS = 100
_RULE = re.compile(r":?[-=–]+:?|\[-\]|")
_BRACKETED = re.compile(r"\[(.*)\]|\((.*)\)")


class _Top:
    """The first rows that are not empty, by row number, and what the table under them looks like."""

    def __init__(self, head: list[Row], options: ReadOptions) -> None:
        rows = ((number, [tidy(as_text(cell)) for cell in row]) for number, row in enumerate(head, 1))
        self.rows = {number: row for number, row in rows if any(row)}
        for (number, row), next_row in zip(list(self.rows.items()), list(self.rows.values())[1:], strict=False):
            if row[0] == "#" and len(row) == len(next_row) + 1 > 1 and _is_value(next_row[0]):
                self.rows[number] = row[1:]  # NumPy writes its header as a comment
        if not self.rows:
            raise NoTableError
        self._markers = {"", *options.markers, *SHEET_ERRORS}
        below = [row for number, row in self.rows.items() if number > (options.header_row or 0)]
        self.usual_fill = median_high([_fill(row) for row in below[-200:]] or [1])
        data = [row for row in below[1:] if self.is_wide(row)][-min(60, 5 + 20_000 // self.usual_fill) :]
        self.valued = [
            index
            for index in range(max(map(len, data), default=0))
            if (cells := [row[index] for row in data if index < len(row) and not self._is_missing(row[index])])
            and sum(map(_is_value, cells)) >= len(cells) / 2
        ]
        """The columns of numbers or dates."""

    def after(self, number: int) -> list[list[str]]:
        return [row for other, row in self.rows.items() if other > number]

    def is_wide(self, row: list[str]) -> bool:
        if row[0].startswith(("# ", "```")) and _fill(row) != self.usual_fill:
            return False
        return _fill(row) + (not row[0] and len(row) == self.usual_fill) > self.usual_fill / 2

    def in_valued(self, row: list[str]) -> list[str]:
        return [row[index] for index in self.valued if index < len(row) and not self._is_missing(row[index])]

    def names_columns(self, number: int) -> bool:
        """Whether a row has words, or a series such as years, where the rows under it have numbers."""
        cells = self.in_valued(self.rows[number])
        values = [cell for cell in cells if _is_value(cell)]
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

    def gives_units(self, number: int) -> bool:
        row = self.rows[number]
        cells = [cell for cell in self.in_valued(row) if cell != "1"]  # the unit of a pure number
        if not cells or any(_is_value(cell) or len(cell) > 25 for cell in cells) or self.recurs(number):
            return False
        others = [cell for index, cell in enumerate(row) if index not in self.valued and not self._is_missing(cell)]
        if all(map(is_gap, cells)) or (len(cells) < len(self.in_valued(row)) and (others or len(cells) < 2)):
            return False
        if all(map(_BRACKETED.fullmatch, cells)):
            return True
        is_remark = all(re.search(r"\d[.,]\d|\d\d\d|^[<>~≈]?\d+ ?\w*$| \d+$", cell) for cell in cells)
        return not is_remark and (len(cells) > 1 or not others)

    def _is_missing(self, cell: str) -> bool:
        return cell in self._markers or (is_gap(cell) and not cell.isalpha())


def find_layout(head: list[Row], options: ReadOptions) -> Layout:
    top, notes = _Top(head, options), []
    first = next((number for number, row in top.rows.items() if top.is_wide(row)), next(iter(top.rows)))
    header = _find_header(top, first) if options.header_row is None else options.header_row
    if header and header not in top.rows:
        raise InputError(f"Row {header} is empty or past the end of the table, so it cannot be the header.")
    skipped = header or _first_data_row(top, first) - 1
    if titles := [number for number in top.rows if number < header or (not header and number <= skipped)]:
        text = quoted(next(filter(None, top.rows[titles[0]])))
        notes.append(f"Left out {rows_named(titles)} above the table, starting with {text}.")
    if not header and options.header_row is None:
        notes.append("The first row looks like data rather than a header, so the columns are numbered.")
    elif options.header_row is None and any(map(_is_value, top.rows[header])):
        notes.append(doubt("header_row", f"Row {header} is taken for the header, although it holds numbers."))

    units: list[str] = []
    while header and skipped + 1 in top.rows and skipped < header + 3:
        row = top.rows[skipped + 1]
        if top.gives_units(skipped + 1) and len(top.after(skipped + 1)) > 1:
            notes.append(f"Row {skipped + 1} holds units or labels, such as {quoted(top.in_valued(row)[0])}, not data.")
            units = units or [cell if (m := _BRACKETED.fullmatch(cell)) is None else m[1] or m[2] or "" for cell in row]
        elif all(map(_RULE.fullmatch, row)):
            notes.append(f"Row {skipped + 1} holds only dashes, not data.")
        else:
            break
        skipped += 1

    data = top.after(skipped)
    names = _names(top, header) if header else []
    width = max(len(names), _usual_width(data, names))
    if header and width > len(names):
        names, note = _aligned(names, data, width)
        notes.append(note if options.header_row else doubt("header_row", note))
    padding = [""] * width
    headings = tuple(
        Heading(name, unit) for name, unit in zip((names + padding)[:width], units + padding, strict=False)
    )
    return Layout(headings, header, skipped, tuple(notes))


def _first_data_row(top: _Top, first: int) -> int:
    """Without a header, rows with gaps may come first. Only rows without a value are titles."""
    return next((n for n, row in top.rows.items() if n < first and any(map(_is_value, top.in_valued(row)))), first)


def _find_header(top: _Top, first: int) -> int:
    if not top.valued:
        wide = [number for number, row in top.rows.items() if _fill(row) >= top.usual_fill or not row[0]]
        first = next((number for number in wide if number >= first), first)
        return NO_HEADER if top.recurs(first) > min(len(top.rows[first]), 50) / 2 else first
    candidates: list[int] = []
    lookalikes = False  # details such as "Rows,150" can pass for data
    for number, row in list(top.rows.items())[:_MOST_TITLE_ROWS]:
        if not top.is_wide(row) or all(map(_RULE.fullmatch, row)):
            continue
        if top.names_columns(number) and not top.recurs(number):
            stands_apart = number - 1 not in top.rows
            names = sum(not _is_value(cell) for cell in top.in_valued(row))
            if lookalikes and not (_fill(row) > 2 or (stands_apart and number < 12 and names == 2)):
                continue
            if candidates and row == top.rows[candidates[0]]:
                break
            candidates = [number] if stands_apart or lookalikes else [*candidates, number]
            lookalikes = False
        elif not candidates and top.names_columns(number):
            candidates = [number]
        elif _fill(row) > 2 or (candidates and _fill(row) >= top.usual_fill):
            break
        else:
            lookalikes = True

    def fullness(number: int) -> tuple[int, int]:
        row = top.rows[number]
        return _fill(row[1:]), len(set(row[1:]) - {""})

    # A dirty first row of data must not outdo a header that has a blank.
    candidates = [n for n in candidates if n == candidates[0] or not any(map(is_number, top.rows[n]))] or candidates
    return max(candidates, key=fullness, default=NO_HEADER)


def _names(top: _Top, header: int) -> list[str]:
    """A row of group names above the header fills its blanks, and tells its repeated names apart."""
    names = [" ".join(name.split()) for name in top.rows[header]]
    names[0] = names[0] if names[0].startswith("# of ") else names[0].removeprefix("# ")
    above = top.rows.get(header - 1, [])
    if len(above) != len(names) or _fill(above) < 2:
        return names
    groups = above.copy()
    for index in range(1, len(groups)):
        groups[index] = groups[index] or groups[index - 1]
    counts = Counter(names)
    return [
        f"{group} {name}".strip() if name and counts[name] > 1 else name or own
        for name, own, group in zip(names, above, groups, strict=True)
    ]


def _usual_width(data: list[list[str]], names: list[str]) -> int:
    """Rows that are longer than the header widen the table only if most are."""
    extents = [max(index for index, cell in enumerate(row, 1) if cell) for row in data]
    if not names:
        widths = Counter(map(len, data))
        return max(widths, key=lambda width: (widths[width], width), default=1)
    longer = [extent for extent in extents if extent > len(names)]
    return median_high(longer) if longer and sum(len(row) > len(names) for row in data) > len(data) / 2 else len(names)


def _aligned(names: list[str], data: list[list[str]], width: int) -> tuple[list[str], str]:
    """Names for a header that is too short, and what to say about it."""
    problem = f"The header has {len(names)} names for {width} columns"
    labels = [row[0] for row in data]
    are_row_names = len(set(labels)) == len(labels) and all(text.isdecimal() or not is_number(text) for text in labels)
    if width == len(names) + 1 and are_row_names and not is_identifier_name(names[0]) and any(names):
        unnamed = "first column is" if names[0] else "first two columns are"
        name = next(filter(None, names))
        return ["", *names], (
            f"{problem}. As in a file from R, the {unnamed} taken to have no name, so {quoted(name)} names column "
            f"{names.index(name) + 2}; check that the names fit their values."
        )
    return names, f"{problem}. They are given to the columns from the left; check that the names fit their values."


def _fill(row: list[str]) -> int:
    return len(row) - row.count("")


def _is_value(cell: str) -> bool:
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
