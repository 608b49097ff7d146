"""Weka's ARFF: declared attributes, then dense or sparse rows. By Weka's custom the last attribute is the target."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from mlexplorer.core.errors import InputError
from mlexplorer.data.tables import limits
from mlexplorer.data.tables.cells import Row, quoted, tidy
from mlexplorer.data.tables.grid import Grid, Heading, TableLayout
from mlexplorer.data.tables.options import NO_HEADER, ColumnKind, ReadOptions
from mlexplorer.data.tables.records import Lines

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{|\w+)(.*)", re.IGNORECASE)
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[,{{}}]|[^\s,{{}}]+")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_KINDS: dict[str, ColumnKind | None] = {
    **dict.fromkeys(("numeric", "real", "integer"), "number"),
    "{": "category",
    "string": "text",
    "date": "date",
}
_DATE_FIELDS = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "EEEE": "%A", "EEE": "%a", "a": "%p", "S": "%f"}
_DATE_FIELDS |= {"M": "%m", "d": "%d", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "Z": "%z", "X": "%z", "z": "%Z"}
"""Java's letters, as `strptime` writes them."""


def is_arff(lines: list[str]) -> bool:
    first = next((line for line in map(str.strip, lines) if line and not line.startswith("%")), "")
    return first.lower().startswith(("@relation", "@attribute"))


class ArffGrid(Grid):
    def __init__(self, lines: Lines, options: ReadOptions, notes: list[str]) -> None:
        self._lines = lines
        self._zeros: list[str] = []  # what a sparse row leaves unsaid
        self._date_patterns: dict[int, str] = {}
        headings, number = [], 0
        for number, line in enumerate(map(str.strip, lines), 1):
            if line.lower().startswith("@data"):
                break
            if line.lower().startswith("@attribute"):
                headings.append(self._attribute(line, number))
                limits.check_shape(0, len(headings))
        if not headings:
            raise InputError("The ARFF file declares no attributes.")
        headings[-1] = replace(headings[-1], is_target=True)
        self.declared = TableLayout(tuple(headings), NO_HEADER, number)
        super().__init__(self._rows(number), options, notes)

    def _attribute(self, line: str, number: int) -> Heading:
        match = _ATTRIBUTE.match(line)
        if not match or match[2].lower() not in _KINDS:
            raise InputError(f"Row {number}, {quoted(line)}, declares no numeric, nominal, string or date attribute.")
        kind = _KINDS[match[2].lower()]
        given = _cells(_tokens(match[3]))
        if kind == "date" and given[0]:
            self._date_patterns[len(self._zeros)] = re.sub(r"'([^']*)'|([A-Za-z])\2*", _date_field, " ".join(given))
        self._zeros.append(given[0] if kind == "category" else "0" if kind == "number" else "")
        return Heading(tidy(_unquoted(match[1])), kind=kind, levels=tuple(given) if kind == "category" else ())

    def _rows(self, skipped: int) -> Iterator[Row]:
        yield from [()] * skipped
        for number, line in enumerate(self._lines, skipped + 1):
            tokens = _tokens(line)
            row = self._sparse(tokens[1:], number) if tokens[:1] == ["{"] else _cells(tokens)
            for index, pattern in self._date_patterns.items():
                with suppress(ValueError, IndexError, re.error):  # it is then reported as no date
                    row[index] = datetime.strptime(row[index], pattern).isoformat()
            yield row

    def _sparse(self, tokens: list[str], number: int) -> list[str]:
        row = self._zeros.copy()
        words = [token for token in tokens[: tokens.index("}") if "}" in tokens else None] if token != ","]
        for index, value in zip(words[::2], [*words[1::2], None], strict=False):
            if value is None or not index.isdecimal() or len(index) > 9 or int(index) >= len(row):
                raise InputError(f"In row {number}, {quoted(index)} is not an attribute's number with a value.")
            row[int(index)] = _unquoted(value)
        return row


def _date_field(run: re.Match[str]) -> str:
    return run[1] if run[2] is None else _DATE_FIELDS.get(run[0]) or _DATE_FIELDS.get(run[2], run[0])


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if not token.startswith("%")]


def _cells(tokens: list[str]) -> list[str]:
    """Up to any brace, which ends a list of levels or starts a row's weight."""
    end = next((index for index, token in enumerate(tokens) if token in ("{", "}")), len(tokens))
    if "," not in tokens[:end]:
        return [_unquoted(token) for token in tokens[:end]] or [""]
    cells = [""]
    for token in tokens[:end]:
        if token == ",":
            cells.append("")
        else:
            cells[-1] = f"{cells[-1]} {_unquoted(token)}" if cells[-1] else _unquoted(token)
    return cells


def _unquoted(token: str) -> str:
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])
    return token
