"""Excel and OpenDocument workbooks."""

import datetime
import io
import threading
import zipfile
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from itertools import islice
from pathlib import Path
from typing import Any

from mlexplorer.core.errors import InputError
from mlexplorer.core.wording import listed
from mlexplorer.data.notes import quoting
from mlexplorer.data.tables.cells import Cell, Row, T, Tick
from mlexplorer.data.tables.grid import Grid, NoTableError
from mlexplorer.data.tables.options import ReadOptions
from mlexplorer.data.tables.workbook_size import Merge, check_workbook

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Workbook:
    def __init__(self, path: Path, tick: Tick) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        self._name, self._tick = path.name, tick
        try:
            self._ods_merges = check_workbook(path, tick)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
            raise self._unreadable() from None
        # From its bytes, because a path would be judged by its ending.
        self._book = self._patiently(lambda: CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes())))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.names = tuple(sheet.name for sheet in sheets)
        self._visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def sheet(self, wanted: str | None) -> Any:
        """The one asked for; or else the first that is a table of numbers; or else the largest."""
        if wanted is not None:
            return self._load(self._spelled(wanted))
        largest = None
        for name in self._visible or self.names:
            sheet = self._load(name)
            rows = list(islice(rows_of(sheet), sheet.start[0], sheet.start[0] + 50)) if sheet.height else []
            if sheet.width > 1 and sum(any(isinstance(cell, float) for cell in row) for row in rows) > max(
                2, len(rows) / 2
            ):
                return sheet
            if sheet.height and (largest is None or sheet.height * sheet.width > largest.height * largest.width):
                largest = sheet
        if largest is None:
            raise NoTableError
        return largest

    def _spelled(self, wanted: str) -> str:
        by_number = {str(number): name for number, name in enumerate(self.names, 1)}
        known = by_number | {name.strip().casefold(): name for name in self.names}
        if wanted.strip().casefold() not in known:
            raise InputError(f"There is no sheet named '{wanted}'. The sheets are {listed(self.names, most=20)}.")
        return known[wanted.strip().casefold()]

    def _load(self, name: str) -> Any:
        return self._patiently(lambda: self._book.get_sheet_by_name(name, load_merged_cells=self._ods_merges is None))

    def merges(self, sheet: Any) -> list[Merge]:
        if self._ods_merges is not None:
            return self._ods_merges[self._book.sheet_names.index(sheet.name)]
        return [(top, left, bottom) for (top, left), (bottom, _) in sheet.merged_cell_ranges]

    def _patiently(self, work: Callable[[], T]) -> T:
        """calamine cannot be interrupted, but it releases the GIL, so a cancelled load leaves it to finish alone."""
        result: Future[T] = Future()

        def run() -> None:
            try:
                result.set_result(work())
            except BaseException as error:  # a panic in Rust is no Exception
                result.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        while not wait([result], timeout=0.05).done:
            self._tick()
        if result.exception():
            raise self._unreadable() from result.exception()
        return result.result()

    def _unreadable(self) -> InputError:
        return InputError(
            f"'{self._name}' cannot be opened as a workbook: it is damaged, locked with a password, or of another kind."
        )


class SheetGrid(Grid):
    def __init__(self, book: Workbook, options: ReadOptions) -> None:
        sheet, notes = book.sheet(options.sheet), []
        self.sheets = book.names
        self.expected_rows = sheet.end[0] + 1 if sheet.height else 0
        if options.sheet is None and (others := [name for name in book.names if name != sheet.name]):
            notes.append(quoting(f"Read the sheet '{sheet.name}'", f"; the workbook also has {listed(others)}"))
        super().__init__(_filled_down(rows_of(sheet), book.merges(sheet)), options.edit(sheet=sheet.name), notes)


def rows_of(sheet: Any) -> Iterator[Row]:
    if sheet.height:
        for row in sheet.iter_rows(preserve_errors=True):
            yield [cell if isinstance(cell, str | float) else _cell(cell) for cell in row]


def _filled_down(rows: Iterator[Row], merges: list[Merge]) -> Iterator[Row]:
    """A cell that is merged over several rows holds for each of them."""
    waiting, running = sorted(merges, reverse=True), dict[int, tuple[int, Cell]]()
    for number, row in enumerate(rows):
        while waiting and waiting[-1][0] <= number:
            _, column, bottom = waiting.pop()
            running[column] = bottom, row[column] if column < len(row) else ""
        running = {column: merge for column, merge in running.items() if merge[0] >= number}
        yield [running[j][1] if j in running else cell for j, cell in enumerate(row)] if running and any(row) else row


def _cell(value: Any) -> Cell:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        return float(value)
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    if isinstance(value, datetime.date | datetime.time):
        return str(value)
    return str(value.value)  # an error, such as #DIV/0!
