"""What each format offers the reader: its first rows to decide on, and then its columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from mlexplorer.core.arrays import Indices
from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress
from mlexplorer.data.tables import limits
from mlexplorer.data.tables.cells import Cell, Collector, Row, as_text, rows_named, tidy
from mlexplorer.data.tables.options import ColumnKind, ReadOptions

HEAD_ROWS = 1_000
HEAD_CELLS = 10_000
BATCH_CELLS = 20_000


@dataclass(frozen=True)
class Heading:
    name: str
    """Empty if the file gives none."""
    unit: str = ""
    kind: ColumnKind | None = None
    """Where the format declares it."""
    is_target: bool = False
    is_aside: bool = False
    """The format says that it is no feature."""
    levels: tuple[str, ...] = ()
    """Where the format lists them. They are levels whatever they look like, and no two of them are one."""


@dataclass(frozen=True)
class TableLayout:
    headings: tuple[Heading, ...]
    header_row: int
    """Counted from 1, like every row number that a user sees; NO_HEADER if there is none."""
    skipped: int
    """How many rows stand above the data."""
    notes: tuple[str, ...] = ()
    markers: tuple[str, ...] = ()
    """What the format itself writes for a missing value."""


@dataclass
class Body:
    """The rows under the header, gathered by column."""

    layout: TableLayout
    expected_rows: int = 0
    columns: list[Collector] = field(init=False)
    _rows: list[Indices] = field(default_factory=list)
    _left_out: dict[str, list[int]] = field(default_factory=dict)
    _short: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.columns = [Collector(self.expected_rows) for _ in self.layout.headings]
        self.last_row = self.last_typed_row = self.layout.skipped
        """Empty lines at the end are no rows of a table that has separators, while `,,` is one."""
        width = len(self.columns)
        self._too_long = f"more cells than the table's {width} columns, as when a cell holds an unquoted separator"
        self._names = [heading.name for heading in self.layout.headings]

    def add_rows(self, rows: Iterable[Row]) -> None:
        width, kept, numbers = len(self.columns), [], []
        for row in rows:
            self.last_row += 1
            if len(row) > 1 or width == 1 or not all(map(_is_blank, row)):
                self.last_typed_row = self.last_row
            if all(map(_is_blank, row)):
                continue
            if fault := self._fault(row):
                self._left_out.setdefault(fault, []).append(self.last_row)
                continue
            if len(row) < width and any(self._names[len(row) :]):
                self._short.append(self.last_row)
            kept.append(row if len(row) == width else [*row, *[""] * width][:width])
            numbers.append(self.last_row)
        limits.check_shape(self.last_row, width)
        if kept:
            self._rows.append(np.array(numbers))
            for column, cells in zip(self.columns, zip(*kept, strict=True), strict=True):
                column.add_cells(cells)

    def count_rows(self, count: int) -> None:
        """For regular rows that were added straight to the columns."""
        self._rows.append(np.arange(self.last_row + 1, self.last_row + count + 1))
        self.last_row += count
        limits.check_shape(self.last_row, len(self.columns))

    @property
    def row_numbers(self) -> Indices:
        return np.concatenate([np.empty(0, np.intp), *self._rows])

    def check_is_a_table(self) -> None:
        """What is left of a file of ragged rows would be an arbitrary part of it."""
        kept, long = sum(map(len, self._rows)), self._left_out.get(self._too_long, [])
        if len(long) > max(1, kept / 10) or (long and len(long) + len(self._short) > kept / 2 > 2):
            raise InputError(
                f"{len(long):,} of {kept + len(long):,} rows, such as row {long[0]}, have {self._too_long}. A table "
                "needs the same columns in every row: check the separator and the header row."
            )

    @property
    def notes(self) -> list[str]:
        notes = [f"Left out {rows_named(rows)}: {fault}." for fault, rows in self._left_out.items()]
        if self._short:
            notes.append(f"Too few cells in {rows_named(self._short)}: the last columns count as missing there.")
        return notes

    def _fault(self, row: Row) -> str:
        width, first = len(self.columns), tidy(row[0]) if isinstance(row[0], str) else None
        if len(row) > width and not all(map(_is_blank, row[width:])):
            return self._too_long
        if first is None:
            return ""
        if first.startswith("```") or (len(row) < width and first.startswith("#") and first[1:2] in " #"):
            return "a comment"
        if width > 1 and first == self._names[0] and any(self._names):
            names = [tidy(as_text(cell)) for cell in row[:width]]
            if names == self._names and not all(name[:1].isdigit() for name in names):
                return "the header again"
        return ""


class Grid:
    """One pass over a table."""

    declared: TableLayout | None = None
    """For a format that names its columns itself."""
    sheets: tuple[str, ...] = ()
    expected_rows = 0
    """About how many rows there are in all."""

    def __init__(self, rows: Iterator[Row], options: ReadOptions, notes: Sequence[str] = ()) -> None:
        self.options = options
        """With what has been decided so far filled in."""
        self.notes = list(notes)
        self.head: list[Row] = []
        self._rest = rows
        cells = filled = 0
        for row in rows:
            self.head.append(row)
            limits.check_shape(len(self.head), len(row))
            cells, filled = cells + len(row), filled + (not all(map(_is_blank, row)))
            is_enough = filled >= HEAD_ROWS or (filled > 30 and cells >= HEAD_CELLS) or cells >= 10 * HEAD_CELLS
            if is_enough and filled >= 10 and len(self.head) >= (options.header_row or 0) + 10:
                break
            if len(self.head) > 100 * HEAD_ROWS:
                break

    def share_read(self, body: Body) -> float:
        return min(body.last_row / max(self.expected_rows, 1), 1)

    def read_rest(self, body: Body, progress: Progress) -> None:
        """Add the rows after the head."""
        batch = max(BATCH_CELLS // len(body.columns), 20)
        while rows := list(islice(self._rest, batch)):
            body.add_rows(rows)
            progress(self.share_read(body))


class NoTableError(InputError):
    def __init__(self) -> None:
        super().__init__("The table is empty: it has no cells with anything in them.")


def _is_blank(cell: Cell) -> bool:
    return isinstance(cell, str) and not cell.strip()
