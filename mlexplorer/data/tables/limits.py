"""Sizes past which a table is refused."""

from mlexplorer.core.errors import InputError
from mlexplorer.core.limits import refuse_above

FILE_BYTES = 1_000_000_000
ROWS = 5_000_000
COLUMNS = 10_000
CELLS = 100_000_000
LINE_BYTES = 2_000_000
UNPACKED_BYTES = 300_000_000
SHEET_CELLS = 20_000_000
"""From A1 to the last row and column in use, since the empty cells between take memory too."""


def check_bytes(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(f"{what} takes {-(-size // 10**6):,} MB; the limit is {limit // 10**6:,} MB.")


def check_shape(rows: int, columns: int) -> None:
    refuse_above(columns, COLUMNS, "columns")
    refuse_above(rows, ROWS, "rows")
    refuse_above(rows * columns, CELLS, "cells")
