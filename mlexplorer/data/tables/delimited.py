"""Text with a separator between its cells.

The first rows, and any block with something irregular in it, are read row by row. Regular blocks go through pandas,
a few megabytes at a time, so that a load stays quick and can still be cancelled.
"""

import io
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlexplorer.core.progress import Progress
from mlexplorer.data.tables.cells import Row, as_text, rows_named
from mlexplorer.data.tables.grid import BATCH_CELLS, Body, Grid
from mlexplorer.data.tables.numbers import Readings
from mlexplorer.data.tables.options import SEPARATORS, Mark, ReadOptions, separator_name
from mlexplorer.data.tables.records import Lines, Records
from mlexplorer.data.tables.separators import ONE_COLUMN, find_separator

BLOCK_CHARACTERS = 2_000_000
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n?', re.IGNORECASE)
_PLAIN = {
    mark: re.compile(rf"[+-]?(?!0\d)\d*[{character}]?\d+[{character}]?([eE][+-]?\d+)?")
    for mark, character in (("point", "."), ("comma", ","))
}


@dataclass(frozen=True)
class _Plan:
    """How pandas is to read a block, judged from the head."""

    mark: Mark
    types: dict[int, str]
    """For the columns that are not plain numbers."""
    markers: list[str]


class DelimitedGrid(Grid):
    def __init__(self, lines: Lines, characters: int, options: ReadOptions, notes: list[str]) -> None:
        self._lines, self._characters = lines, characters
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
        self._records = Records(lines, self._separator)
        super().__init__(self._records, options, notes)

    def share_read(self, body: Body) -> float:
        return min(self._lines.characters / max(self._characters, 1), 1)

    def read_rest(self, body: Body, progress: Progress) -> None:
        plan = None
        while block := self._lines.block(BLOCK_CHARACTERS):
            plan = plan or self._plan(body)
            if not self._add_regular(block, plan, body):
                self._add_row_by_row(block, body, progress)
            progress(self.share_read(body))
        if unclosed := self._records.unclosed:
            self.notes.append(f"A quotation mark in {rows_named(unclosed)} is never closed, so it is read as text.")

    def _add_row_by_row(self, block: str, body: Body, progress: Progress) -> None:
        self._lines.put_back(io.StringIO(block).readlines())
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
        rows = [row for row in self.head[body.layout.skipped :] if len(row) >= width][:300]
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
            if is_worded or not plain or (seen[index].ambiguous.any() and not sure):
                types[index] = "category" if len(texts) < len(rows) / 4 else "object"
        return _Plan(mark, types, ["", *(markers & set().union(*columns))])

    def _add_regular(self, block: str, plan: _Plan, body: Body) -> bool:
        """Add the block if each of its lines is one row of the table's width. Says whether it did."""
        width = len(body.columns)
        frame = self._parse(block, plan, width)
        if frame is None:
            return False
        columns = [
            series.array[1:] if series.dtype == "category" else series.to_numpy()[1:] for _, series in frame.items()
        ]
        rows = len(frame) - 1
        if ('"' in block or self._separator == " ") and rows != block.count("\n") + (not block.endswith("\n")):
            return False
        # pandas pads short and empty rows without a word; they show as gaps in the last column.
        if frame[width - 1].iloc[1:].isna().any():
            if '"' in block or self._separator == " ":
                widths = map(len, Records(Lines(io.StringIO(block)), self._separator))
                is_whole = all(found == width for found in widths)
            else:
                is_whole = block.count(self._separator) == rows * (width - 1)
            if not is_whole or frame.iloc[1:].isna().all(axis=1).any():
                return False
        name = body.layout.headings[0].name
        if name and width > 1 and frame[0].dtype.kind not in "iuf" and (frame[0] == name).any():
            return False  # perhaps the header again
        for collector, values in zip(body.columns, columns, strict=True):
            if values.dtype.kind in "iuf":
                collector.add_numbers(np.asarray(values, float))
            else:
                collector.add_coded(*_coded(values))
        body.count_rows(rows)
        return True

    def _parse(self, block: str, plan: _Plan, width: int) -> Any:
        import pandas as pd

        if "\0" in block or not self._separator.isascii() or (self._separator == ONE_COLUMN and "," in block):
            return None
        separator = "," if self._separator == ONE_COLUMN else self._separator
        # A first row of our own fixes the width, so that a longer row is an error rather than an index.
        first = separator.join('""' if index in plan.types else "0" for index in range(width))
        try:
            return pd.read_csv(
                io.BytesIO(f"{first}\n{block}".encode(errors="replace")),
                sep=r"\s+" if separator == " " else separator,
                decimal="," if plan.mark == "comma" and separator != "," else ".",
                header=None,
                dtype=plan.types or None,
                na_values=plan.markers,
                keep_default_na=False,
                skipinitialspace=True,
                skip_blank_lines=False,
                low_memory=False,
            )
        except (ValueError, OverflowError):
            return None


def _coded(values: Any) -> tuple[Any, list[str]]:
    import pandas as pd

    codes, texts = (values.codes, values.categories) if isinstance(values, pd.Categorical) else pd.factorize(values)
    return codes, list(map(str, texts.tolist()))
