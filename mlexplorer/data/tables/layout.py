"""Finds the header among the first rows, with any titles above it and units below."""

import re
from collections import Counter
from statistics import median_high

from mlexplorer.core.errors import InputError
from mlexplorer.data.notes import quoting
from mlexplorer.data.tables.cells import Row, quoted, rows_named
from mlexplorer.data.tables.doubts import doubt
from mlexplorer.data.tables.grid import Heading, TableLayout
from mlexplorer.data.tables.identifiers import is_identifier_name
from mlexplorer.data.tables.numbers import is_number
from mlexplorer.data.tables.options import NO_HEADER, ReadOptions
from mlexplorer.data.tables.top_rows import BRACKETED, TopRows, filled, is_value

_MOST_TITLE_ROWS, _LONGEST_UNIT = 100, 20
_RULE = re.compile(r":?[-=–]+:?|\[-\]|")


def find_layout(head: list[Row], options: ReadOptions) -> TableLayout:
    top, notes = TopRows(head, options), list[str]()
    first = next((number for number, row in top.rows.items() if top.is_wide(row)), next(iter(top.rows)))
    header = _find_header(top, first) if options.header_row is None else options.header_row
    if header and header not in top.rows:
        raise InputError(f"Row {header} is empty or past the end of the table, so it cannot be the header.")
    skipped = header or _first_data_row(top, first) - 1
    if titles := [number for number in top.rows if number < header or (not header and number <= skipped)]:
        text = quoted(next(filter(None, top.rows[titles[0]])))
        notes.append(quoting(f"Left out {rows_named(titles)} above the table", f", starting with {text}"))
    if not header and options.header_row is None:
        notes.append("The first row looks like data rather than a header, so the columns are numbered.")
    elif options.header_row is None and any(map(is_value, top.rows[header])):
        notes.append(doubt("header_row", f"Row {header} is taken for the header, although it holds numbers."))

    units: list[str] = []
    while header and skipped + 1 in top.rows and skipped < header + 3:
        row = top.rows[skipped + 1]
        if top.gives_labels(skipped + 1) and len(top.after(skipped + 1)) > 1:
            said = f"Row {skipped + 1} holds units or labels, not data"
            notes.append(quoting(said, f", such as {quoted(top.in_valued(row)[0])}"))
            bare = [cell if (m := BRACKETED.fullmatch(cell)) is None else m[1] or m[2] or "" for cell in row]
            units = units or (bare if max(map(len, top.in_valued(bare)), default=0) <= _LONGEST_UNIT else [])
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
    return TableLayout(headings, header, skipped, tuple(notes))


def _first_data_row(top: TopRows, first: int) -> int:
    """Without a header, rows with gaps may come first. Only rows without a value are titles."""
    return next((n for n, row in top.rows.items() if n < first and any(map(is_value, top.in_valued(row)))), first)


def _find_header(top: TopRows, first: int) -> int:
    if not top.valued:
        wide = [number for number, row in top.rows.items() if filled(row) >= top.usual_fill or not row[0]]
        first = next((number for number in wide if number >= first), first)
        return NO_HEADER if top.continues_the_columns(first) else first
    candidates: list[int] = []
    lookalikes = False  # details such as "Rows,150" can pass for data
    for number, row in list(top.rows.items())[:_MOST_TITLE_ROWS]:
        if not top.is_wide(row) or all(map(_RULE.fullmatch, row)):
            continue
        if top.names_columns(number) and not top.recurs(number):
            stands_apart = number - 1 not in top.rows
            names = sum(not is_value(cell) for cell in top.in_valued(row))
            if lookalikes and not (filled(row) > 2 or (stands_apart and number < 12 and names == 2)):
                continue
            if candidates and row == top.rows[candidates[0]]:
                break
            candidates = [number] if stands_apart or lookalikes else [*candidates, number]
            lookalikes = False
        elif not candidates and top.names_columns(number):
            candidates = [number]
        elif filled(row) > 2 or (candidates and filled(row) >= top.usual_fill):
            break
        else:
            lookalikes = True

    def fullness(number: int) -> tuple[int, int]:
        row = top.rows[number]
        return filled(row[1:]), len(set(row[1:]) - {""})

    # A dirty first row of data must not outdo a header that has a blank.
    candidates = [n for n in candidates if n == candidates[0] or not any(map(is_number, top.rows[n]))] or candidates
    return max(candidates, key=fullness, default=NO_HEADER)


def _names(top: TopRows, header: int) -> list[str]:
    """A row of group names above the header fills its blanks, and tells its repeated names apart."""
    names = [" ".join(name.split()) for name in top.rows[header]]
    names[0] = names[0] if names[0].startswith("# of ") else names[0].removeprefix("# ")
    above = top.rows.get(header - 1, [])
    if len(above) != len(names) or filled(above) < 2:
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
