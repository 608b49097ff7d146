"""Text with a separator between its cells.

The first rows, and any block with something irregular in it, are read row by row. Regular blocks go through pandas,
a few megabytes at a time, so that a load stays quick and can still be cancelled.
"""

import io
import re
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlexplorer.core.progress import Progress
from mlexplorer.data.tables.cells import Row, as_text, rows_named
from mlexplorer.data.tables.decoding import count
from mlexplorer.data.tables.grid import BATCH_CELLS, Body, Grid
from mlexplorer.data.tables.numbers import Readings
from mlexplorer.data.tables.options import SEPARATORS, ReadOptions, separator_name
from mlexplorer.data.tables.records import Lines, Records, quote_of
from mlexplorer.data.tables.separators import ONE_COLUMN, find_separator

BLOCK_BYTES = 3_000_000
_PARSERS = 2  # pandas lets go of the GIL while it parses
_NO_MARK = "\x01"  # so that pandas parses only whole numbers, and hands over the rest as text
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n?', re.IGNORECASE)
_PLAIN = {
    mark: re.compile(rf"[+-]?(?!0\d)\d*[{character}]?\d+[{character}]?([eE][+-]?\d+)?")
    for mark, character in (("point", "."), ("comma", ","))
}


@dataclass(frozen=True)
class _Plan:
    """How pandas is to read a block, judged from the head."""

    decimal: str
    types: dict[int, str]
    """For the columns that are not plain numbers."""
    markers: list[str]


class DelimitedGrid(Grid):
    def __init__(self, lines: Lines, options: ReadOptions, notes: list[str]) -> None:
        self._lines = lines
        first = lines.peek(200)
        stated = _SEP_LINE.fullmatch(first[0]) if first else None
        if stated:
            lines.waiting[0] = "\n"  # it still counts as a row
        if options.separator:
            self._separator = SEPARATORS.get(options.separator, options.separator)
        else:
            self._separator = stated[1] if stated else find_separator(first, options.decimal)
            options = options.edit(separator=separator_name(self._separator))
            if self._separator not in (",", ONE_COLUMN):
                named = f"{options.separator}s" if options.separator in SEPARATORS else f"'{self._separator}'"
                notes = [*notes, f"The cells are separated by {named}."]
        self._quote = quote_of(first)
        self._records = Records(lines, self._separator, self._quote)
        super().__init__(self._records, options, notes)

    def read_rest(self, body: Body, progress: Progress) -> None:
        if self._lines.peek(1):
            with ThreadPoolExecutor(_PARSERS) as pool:
                self._read_blocks(body, pool, progress)
        if unclosed := self._records.unclosed:
            self.notes.append(f"A quotation mark in {rows_named(unclosed)} is never closed, so it is read as text.")

    def _read_blocks(self, body: Body, pool: ThreadPoolExecutor, progress: Progress) -> None:
        plan = self._plan(body)
        # Once glibc has freed a chunk this large, it reuses each block's buffers instead of mapping them anew.
        np.empty(10 * BLOCK_BYTES, np.uint8)
        # A first row of our own fixes the width, so that a longer row is an error rather than an index.
        cells = (2 * self._quote if index in plan.types else "0" for index in range(len(body.columns)))
        start = f"{self._separator.join(cells)}\n".encode()
        ahead: deque[tuple[bytes, Future[Any]]] = deque()
        while True:
            while len(ahead) <= _PARSERS and len(block := self._lines.block(BLOCK_BYTES, start)) > len(start):
                ahead.append((block, pool.submit(self._parse, block, plan)))
            if not ahead:
                return
            block, parsed = ahead.popleft()
            if not self._add_regular(block, parsed.result(), body):
                # A quoted cell may run on into the next block, so the ones read ahead are cut afresh.
                self._lines.unread(b"".join(later[len(start) :] for later, _ in ahead))
                while ahead:
                    ahead.pop()[1].cancel()
                self._add_row_by_row(block[len(start) :], body, progress)
            progress(self.share_read(body))

    def _add_row_by_row(self, block: bytes, body: Body, progress: Progress) -> None:
        self._lines.put_back_block(block)
        self._records.row = body.last_row
        batch = max(BATCH_CELLS // len(body.columns), 20)
        while self._lines.waiting:
            rows: list[Row] = []
            while self._lines.waiting and len(rows) < batch:
                rows.append(next(self._records))
            body.add_rows(rows)
            progress(self.share_read(body))

    def _plan(self, body: Body) -> _Plan:
        width, markers = len(body.columns), set(self.options.markers)
        rows = [row for row in self.head[body.layout.skipped :] if len(row) >= width][
            : min(300, 2 + BATCH_CELLS // width)
        ]
        columns = [{as_text(row[index]).strip() for row in rows} - {""} for index in range(width)]
        seen = [Readings.of(list(texts - markers), lambda: None) for texts in columns]
        evident = [readings.evident_mark for readings in seen]
        commas = self._separator != "," and evident.count("comma") > evident.count("point")
        mark = self.options.decimal or ("comma" if commas else "point")
        worded = {name.strip().casefold() for name, kind in self.options.kinds if kind != "number"}
        types = {}
        for index, (heading, texts) in enumerate(zip(body.layout.headings, columns, strict=True)):
            plain = sum(bool(_PLAIN[mark].fullmatch(text)) for text in texts - markers) >= 0.9 * len(texts - markers)
            sure = self.options.decimal or self._separator == "," or evident[index] == mark
            is_worded = heading.name.casefold() in worded or heading.kind not in (None, "number")
            is_worded = is_worded or any(text[:2].isdecimal() and text[0] == "0" and len(text) > 1 for text in texts)
            if is_worded or not plain or (seen[index].ambiguous.any() and not sure):
                types[index] = "category" if len(texts) < len(rows) / 4 else "object"
        is_known = self.options.decimal or mark in evident or self._separator == ","
        can_parse = is_known and not (mark == "comma" and self._separator in (",", ONE_COLUMN))
        decimal = _NO_MARK if not can_parse else "," if mark == "comma" else "."
        return _Plan(decimal, types, ["", *(markers & set().union(*columns))])

    def _add_regular(self, block: bytes, frame: Any, body: Body) -> bool:
        """Add the block if each of its lines is one row of the table's width. Says whether it did."""
        import pandas as pd

        if frame is None:
            return False
        width, rows = len(body.columns), len(frame) - 1
        columns = [each.array[1:] if each.dtype == "category" else each.to_numpy()[1:] for _, each in frame.items()]
        has_quotes = block.find(self._quote.encode(), block.index(b"\n")) >= 0  # after our own first row
        is_countable = not has_quotes and self._separator not in (" ", ONE_COLUMN)
        if not is_countable and rows != count("\n", block) - block.endswith(b"\n"):
            return False
        # pandas pads short and empty rows without a word; they show as gaps in the last column.
        gaps = np.flatnonzero(pd.isna(columns[-1]))
        if len(gaps):
            if is_countable:
                is_whole = count(self._separator, block) == len(frame) * (width - 1)
            else:
                lines = block.split(b"\n")[1:]
                suspects = Lines(io.BytesIO(b"\n".join([*(lines[row] for row in gaps), b""])))
                is_whole = all(len(cells) == width for cells in Records(suspects, self._separator, self._quote))
            if not is_whole or np.all([pd.isna(values[gaps]) for values in columns], axis=0).any():
                return False
        name = body.layout.headings[0].name
        if name and width > 1 and frame[0].dtype.kind not in "iuf" and (frame[0] == name).any():
            return False  # perhaps the header again
        for collector, values in zip(body.columns, columns, strict=True):
            if values.dtype.kind in "iuf":
                collector.add_numbers(values)
            else:
                collector.add_coded(*_coded(values))
        body.count_rows(rows)
        return True

    def _parse(self, block: bytes, plan: _Plan) -> Any:
        import pandas as pd

        if b"\0" in block or not self._separator.isascii() or (self._separator == ONE_COLUMN and b"," in block):
            return None
        separator = "," if self._separator == ONE_COLUMN else self._separator
        try:
            return pd.read_csv(
                io.BytesIO(block),
                sep=r"\s+" if separator == " " else separator,
                decimal=plan.decimal,
                quotechar=self._quote,
                header=None,
                dtype=plan.types or None,
                na_values=plan.markers,
                keep_default_na=False,
                skipinitialspace=b" " in block,
                skip_blank_lines=False,
                low_memory=False,
            )
        except (ValueError, OverflowError):
            return None


def _coded(values: Any) -> tuple[Any, list[str]]:
    import pandas as pd

    codes, texts = (values.codes, values.categories) if isinstance(values, pd.Categorical) else pd.factorize(values)
    return np.array(codes, np.min_scalar_type(-len(texts) - 1)), [
        text if isinstance(text, str) else str(text) for text in texts.tolist()
    ]
