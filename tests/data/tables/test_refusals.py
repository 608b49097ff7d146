"""Files that hold no table, bad options, and the limits."""

import io
import zipfile

import openpyxl
import pytest

from mlexplorer.core.errors import InputError
from mlexplorer.data.tables import limits
from mlexplorer.data.tables.options import ReadOptions
from mlexplorer.data.tables.reader import read_table
from tests.data.tables.helpers import ods, xlsx


def archive():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as zipped:
        zipped.writestr("a.csv", "a,b\n1,2\n")
        zipped.writestr("b.csv", "a,b\n3,4\n")
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf", "is empty"),
        (b"\n \n,,\n", "is empty"),
        (b"a,b\n", "no rows of data"),
        (bytes(range(256)) * 8, "binary data"),
        (b"<!DOCTYPE html><html>", "web page"),
        (b'[\n{"a": 1}]', "JSON"),
        (archive(), "a.csv and b.csv"),
        (xlsx(Data=[["a"], [1]])[:900], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (b"@relation r\n@attribute bag relational\n@data\n", "Row 2"),
        (b"@relation r\n@attribute x real\n@data\n{7 1}\n", "row 4"),
        (b"a,b\n" + b"x" * 2_100_000, "line is longer"),
        (b'a,b\n1,"' + b"x" * 140_000 + b'"\n', "cell in row 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_is_named(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_paths_that_cannot_be_read(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="not an ordinary file"):
        read_table(tmp_path)


def test_options_that_do_not_fit_the_file(read):
    with pytest.raises(InputError, match="not utf-8 text"):
        read("a\nKöln\n".encode("cp1252"), encoding="utf-8")
    with pytest.raises(InputError, match="Row 9 is empty or past the end"):
        read("a\n1\n", header_row=9)


@pytest.mark.parametrize(
    "option", [{"encoding": "hex"}, {"encoding": "runes"}, {"separator": "ab"}, {"decimal": "x"}, {"header_row": -1}]
)
def test_bad_options(option):
    with pytest.raises(InputError, match=str(*option.values())):
        ReadOptions.create(**option)


@pytest.mark.parametrize(
    ("limit", "what"), [("ROWS", "rows"), ("COLUMNS", "columns"), ("CELLS", "cells"), ("FILE_BYTES", "MB")]
)
def test_limits(read, monkeypatch, limit, what):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(InputError, match=f"{what}; the limit"):
        read("a,b,c,d\n" + "1,2,3,4\n" * 4)


def test_a_small_workbook_that_would_fill_the_memory(read, monkeypatch):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["ZZ40000"] = 1
    book.save(stream)
    for content in stream.getvalue(), ods(repeated=1_000_000, Data=[[1] * 21]):
        with pytest.raises(InputError, match="cells in a sheet"):
            read(content)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1_000)
    with pytest.raises(InputError, match="Unpacked"):
        read(xlsx(Data=[["a"], [1]]))
