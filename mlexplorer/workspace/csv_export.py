"""Curves and tables as CSV in which users' text cannot become a spreadsheet formula."""

import csv
import math
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.engine.snapshot import Snapshot

PLAIN_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
# Where the list separator is a semicolon or a tab, a spreadsheet starts a new cell after one.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t]))(?=[\s"]{0,50}[=+\-@＝＋－＠]|\s{50})""")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_ROWS_AT_ONCE = 2_000


def as_text(text: str) -> str:
    """With an apostrophe wherever a formula would start. A plain number, such as a class named -1, stays one."""
    if PLAIN_NUMBER.fullmatch(text):
        return text
    return _FORMULA_START.sub("'", _CONTROL.sub(" ", text.replace("\r\n", "\n")))


def as_number(value: float) -> str:
    """Every digit that it takes to read the same number back. No value is an empty cell."""
    return repr(float(value) + 0.0).removesuffix(".0") if math.isfinite(value) else ""


def rows_csv(rows: Iterable[Sequence[str | float]], file: TextIO, delimiter: str = ",") -> None:
    """Open the file with `newline=""`."""
    csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows(
        [as_text(cell) if isinstance(cell, str) else as_number(cell) for cell in row] for row in rows
    )


def curves_csv(snapshot: Snapshot, file: TextIO) -> None:
    """One row for each recorded step. With pins, their rows follow, and a first column names the run."""
    runs = [("this run", snapshot.curves), *((ghost.name, ghost.snapshot.curves) for ghost in snapshot.ghosts)]
    keys = list(dict.fromkeys(key for _, curves in runs for key in curves.series))
    if not keys:
        raise InputError("There are no curves yet: the model has no scores.")
    rows: list[list[str | float]] = [["run", "step", *(" ".join(key) for key in keys)]]
    for name, curves in runs:
        rows += [
            [name, step, *(curves.series[key][index] if key in curves.series else math.nan for key in keys)]
            for index, step in enumerate(curves.steps)
        ]
    rows_csv((row if snapshot.ghosts else row[1:] for row in rows), file)


def table_csv(table: Dataset, file: TextIO, progress: Progress = unwatched) -> None:
    """Pictures are left out."""
    columns = [column for column in table.columns if column.kind != "image"]
    rows_csv([[column.name for column in columns]], file)
    for start in range(0, table.rows, _ROWS_AT_ONCE):
        progress(start / table.rows)
        rows_csv(zip(*(_cells(column, start) for column in columns), strict=True), file)


def _cells(column: Column, start: int) -> list[str | float]:
    values: list[str | float] = column.values[start : start + _ROWS_AT_ONCE].tolist()
    return values if column.kind == "number" else [column.text_of(value) for value in values]
