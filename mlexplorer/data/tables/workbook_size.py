"""Refuses a workbook that is small as a file but would fill the memory once it is opened."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from mlexplorer.core.limits import refuse_above
from mlexplorer.data.tables import limits
from mlexplorer.data.tables.cells import Tick

# Only cells with contents count: formatting alone takes no room.
_EXCEL_CELL = re.compile(rb""" r=["']([A-Z]{1,7})(\d{1,10})["'][^>/]*>(?!</)""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[ />])([^>]*)>")
_ODS_REPEATS = re.compile(rb"""-repeated=["'](\d{1,18})""")
_ODS_SPAN = re.compile(rb"""rows-spanned=["'](\d{1,18})""")

Merge = tuple[int, int, int]
"""The top row, the column and the bottom row of a merged cell, counted from 0."""


def check_workbook(path: Path, tick: Tick) -> list[list[Merge]] | None:
    """For ODS, also the merged cells of each sheet, which calamine does not give."""
    if not zipfile.is_zipfile(path):  # an .xls file, whose sheets end at 65,536 x 256
        limits.check_bytes(path.stat().st_size, limits.UNPACKED_BYTES, f"'{path.name}'")
        return None
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        limits.check_bytes(sum(each.file_size for each in members), limits.UNPACKED_BYTES, f"Unpacked, '{path.name}'")
        for member in members:
            if member.filename == "content.xml":
                return _check_ods(_blocks(archive, member, tick))
            if "worksheets/" in member.filename.lower():
                _check_excel(_blocks(archive, member, tick))
    return None


def _blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo, tick: Tick) -> Iterator[bytes]:
    """Pieces of XML that do not end inside a tag."""
    with archive.open(member) as file:
        rest = b""
        while block := file.read(1 << 18):
            tick()
            whole, mark, tail = (rest + block).rpartition(b"<")
            rest = (mark + tail)[: 1 << 16]
            yield whole
        yield rest


def _check_extent(rows: int, columns: int) -> None:
    advice = "Delete any stray cells far from the table, or save it as CSV."
    refuse_above(rows * columns, limits.SHEET_CELLS, "cells in a sheet, from A1 to the last one in use", advice)


def _check_excel(blocks: Iterator[bytes]) -> None:
    rows = columns = 0
    for block in blocks:
        if cells := _EXCEL_CELL.findall(block):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows = max(rows, *map(int, numbers))
            columns = max(columns, *(sum((c - 64) * 26**i for i, c in enumerate(name[::-1])) for name in letters))
            _check_extent(rows, columns)


def _check_ods(blocks: Iterator[bytes]) -> list[list[Merge]]:
    row = column = widest = 0
    merges: list[list[Merge]] = []
    for block in blocks:
        for tag, attributes in _ODS_TAG.findall(block):
            repeats = int(match[1]) if (match := _ODS_REPEATS.search(attributes)) else 1
            if tag == b"table":
                row = widest = 0
                merges.append([])
            elif tag == b"table-row":
                row, column = row + repeats, 0
            else:
                if merges and (spanned := _ODS_SPAN.search(attributes)):
                    merges[-1].append((row - 1, column, row + int(spanned[1]) - 2))
                column += repeats
                if b"value" in attributes:
                    widest = max(widest, column)
                    _check_extent(row, widest)
    return merges
