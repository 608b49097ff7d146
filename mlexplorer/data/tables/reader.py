"""Opens a table by what the file holds, whatever its ending, and reads it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from mlexplorer.core.arrays import Mask
from mlexplorer.core.errors import InputError, reason_of
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.settings import given
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.spelling import shown
from mlexplorer.data.tables import decoding, limits
from mlexplorer.data.tables.arff import ArffGrid, is_arff
from mlexplorer.data.tables.assembly import assemble
from mlexplorer.data.tables.cells import Tick
from mlexplorer.data.tables.delimited import DelimitedGrid
from mlexplorer.data.tables.doubts import doubt
from mlexplorer.data.tables.formats import refuse_other_formats, unpacked
from mlexplorer.data.tables.grid import Body, Grid, TableLayout
from mlexplorer.data.tables.layout import find_layout
from mlexplorer.data.tables.options import AUTOMATIC, PASTED, ReadOptions
from mlexplorer.data.tables.orange import orange_layout
from mlexplorer.data.tables.records import Lines
from mlexplorer.data.tables.spreadsheets import SIGNATURES, SheetGrid, Workbook

_GATHERING = 0.85  # of the progress bar


def read_table(path: Path, options: ReadOptions = AUTOMATIC, progress: Progress = unwatched) -> Dataset:
    with open_file(path, options, lambda: progress(0)) as grid:
        return _read(shown(path.name), grid, progress)[0]


def read_with_gaps(path: Path, options: ReadOptions, progress: Progress) -> tuple[Dataset, Mask]:
    """The table, and for each row under the file's header whether it is in the table."""
    with open_file(path, options, lambda: progress(0)) as grid:
        return _read(shown(path.name), grid, progress)


def read_pasted(text: str, options: ReadOptions = AUTOMATIC, progress: Progress = unwatched) -> Dataset:
    return _read(PASTED, open_pasted(text, options), progress)[0]


@contextmanager
def open_file(path: Path, options: ReadOptions, tick: Tick) -> Iterator[Grid]:
    try:
        with unpacked(path, _start_of(path), tick) as plain:
            if _start_of(plain)[:4] in SIGNATURES:
                yield SheetGrid(Workbook(plain, tick), options)
                return
            survey, notes = decoding.survey(plain, tick), list[str]()
            limits.check_shape(survey.lines, 1)
            if options.encoding is None:
                options = options.edit(encoding=decoding.encoding_of(survey.sample, path.name))
                if not survey.sample.isascii() and not str(options.encoding).startswith("utf-8"):
                    guess = f"The text is read as {options.encoding}; if letters look wrong, choose the encoding."
                    notes.append(doubt("encoding", guess))
            with decoding.as_utf8(plain, given(options.encoding), survey) as stream:
                yield _text_grid(Lines(stream), survey.lines, options, notes)
    except UnicodeError:
        problem = f"'{path.name}' is not {options.encoding} text throughout: choose its encoding."
        raise InputError(doubt("encoding", problem)) from None
    except OSError as error:
        raise InputError(f"'{path.name}' cannot be read: {reason_of(error)}.") from None


def _start_of(path: Path) -> bytes:
    """Of a file that can be a table at all."""
    size = path.stat().st_size
    if not path.is_file() or not size:
        raise InputError(f"'{path.name}' is {'empty' if path.is_file() else 'not an ordinary file'}.")
    limits.check_bytes(size, limits.FILE_BYTES, f"'{path.name}'")
    with path.open("rb") as file:
        refuse_other_formats((start := file.read(512)).decode("latin-1"))
    return start


def open_pasted(text: str, options: ReadOptions) -> Grid:
    limits.check_bytes(len(text), limits.FILE_BYTES, "The pasted text")
    limits.check_shape(rows := text.count("\n"), 1)
    return _text_grid(Lines.of(text), rows, options, [])


def layout_of(grid: Grid) -> TableLayout:
    orange = orange_layout(grid.head) if grid.options.header_row in (None, 1) else None
    return grid.declared or orange or find_layout(grid.head, grid.options)


def head_of(grid: Grid, layout: TableLayout, expected_rows: int = 0) -> Body:
    limits.check_shape(max(expected_rows - layout.skipped - 1, 0), len(layout.headings))
    body = Body(layout, expected_rows)
    body.add_rows(grid.head[layout.skipped :])
    return body


def with_notes(dataset: Dataset, grid: Grid, layout: TableLayout) -> Dataset:
    return replace(dataset, notes=(*grid.notes, *layout.notes, *dataset.notes))


def _text_grid(lines: Lines, rows: int, options: ReadOptions, notes: list[str]) -> Grid:
    first = lines.peek(2_000)
    if first:
        lines.waiting[0] = first[0] = first[0].removeprefix("\ufeff") or "\n"
    refuse_other_formats("".join(first).lstrip())
    grid = (ArffGrid if is_arff(first) else DelimitedGrid)(lines, options, notes)
    grid.expected_rows = rows + 1
    return grid


def _read(title: str, grid: Grid, progress: Progress) -> tuple[Dataset, Mask]:
    layout = layout_of(grid)
    body = head_of(grid, layout, grid.expected_rows)
    grid.read_rest(body, lambda share: progress(_GATHERING * share))
    dataset, _, rows = assemble(
        title, body, grid.options, lambda share: progress(_GATHERING + (1 - _GATHERING) * share)
    )
    progress(1)
    is_read = np.zeros(max(body.last_typed_row, rows.max(initial=0)) - layout.skipped, bool)
    is_read[rows - layout.skipped - 1] = True
    return with_notes(dataset, grid, layout), is_read
