"""Values as people write them, and what a file declares about itself."""

import bz2
import datetime
import gzip
import io
import lzma
import zipfile

import numpy as np
import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text
from scipy.io import savemat

from mlexplorer.core.errors import InputError
from tests.data.tables.helpers import _saved, contents, said, xlsx

PLAIN = b"a,b\n1,2.5\n3,4.5\n"
USUAL = [20 + n % 17 + n / 8 for n in range(40)]


@pytest.fixture
def column(read):
    def values(*cells, **options):
        return contents(read("v\tw\n" + "".join(f"{cell}\t{n % 3}\n" for n, cell in enumerate(cells)), **options))["v"]

    return values


@pytest.mark.parametrize("code", [-999, -200, 999, 9999, -99, 999.9])
def test_a_repeated_code_far_outside_is_missing_unless_kept(column, code):
    assert column(*USUAL, code, code) == [*USUAL, None, None]
    assert column(*USUAL, code, code, missing_codes="keep") == [*USUAL, code, code]


@pytest.mark.parametrize("cells", [[*USUAL, 0, 0, 0], [*USUAL, 512.33, 512.33], [*USUAL, 95, 99, 99], [*USUAL, 999]])
def test_zeros_and_real_extremes_stay(column, cells):
    assert column(*cells) == cells


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["150 cm", "162cm", "171.5 cm"], [150, 162, 171.5]),
        (["20:07", "21:30", "9:45"], [20 + 7 / 60, 21.5, 9.75]),
        (["1:30:00", "45:00", "2:15:00"], [1.5, 0.75, 2.25]),
        (["9:30 AM", "12:15 PM", "1:00 pm"], [9.5, 12.25, 13]),
        (["<0.5", "0.8", "1.3", "2.25"], [0.5, 0.8, 1.3, 2.25]),
        (["8.4 p", "7.9", "8.1 e", "9.0"], [8.4, 7.9, 8.1, 9]),
    ],
)
def test_numbers_with_units_flags_limits_and_colons(column, cells, values):
    assert column(*cells) == pytest.approx(values)


def test_one_unit_is_never_taken_for_another(column):
    assert 1.6 not in column(*(f"{150 + n} cm" for n in range(40)), "1.6 m")


def test_codes_with_leading_zeros_are_no_amounts(column):
    assert column("02134", "90210", "02134", "00501") == ["02134", "90210", "02134", "00501"]
    assert column("0", "0.5", "10") == [0, 0.5, 10]


def test_single_quotes(read):
    assert contents(read("'name','size'\n'a, b','1'\n'c','2.5'\n")) == {"name": ["a, b", "c"], "size": [1, 2.5]}
    assert contents(read("name,size\nO'Neil,1\n'tis,2\nAl,4\n"))["name"] == ["O'Neil", "'tis", "Al"]


def test_labels_and_texts_without_a_header_keep_their_first_row(read):
    rows = [f"{'ham' if n % 3 else 'spam'}\tsee you at {n} by the old bridge, as we said\n" for n in range(30)]
    assert read("".join(rows)).rows == 30


def test_a_surveys_rows_of_questions_are_no_data(read):
    top = 'Q1,Q2\nHow old are you?,How many hours do you sleep?\n"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n'
    assert contents(read(top + "".join(f"{20 + n * n},{n % 4}\n" for n in range(8))))["Q1"] == [
        20 + n * n for n in range(8)
    ]


def test_a_mostly_ragged_file_is_refused(read):
    with pytest.raises(InputError, match="same columns in every row"):
        read("a,b\n" + "1,2\n" * 12 + "".join("1,2" + ",3" * (1 + n % 5) + "\n" for n in range(9)))


def merged_xlsx():
    book = openpyxl.Workbook()
    for row in ["site", "n"], ["north", 1], [None, 5], ["south", 2]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    return _saved(book)


def merged_xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for i, j, value in (0, 0, "site"), (0, 1, "n"), (1, 1, 1), (2, 1, 5), (3, 0, "south"), (3, 1, 2):
        sheet.write(i, j, value)
    sheet.write_merge(1, 2, 0, 0, "north")
    return _saved(book)


def merged_ods():
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")
    for row in ["site", "n"], ["north", "1"], [None, "5"], ["south", "2"]:
        line = table.TableRow()
        for value in row:
            cell = table.TableCell(valuetype="string") if value else table.CoveredTableCell()
            if value:
                cell.addElement(text.P(text=value))
                cell.setAttribute("numberrowsspanned", 2 if value == "north" else 1)
            line.addElement(cell)
        sheet.addElement(line)
    book.spreadsheet.addElement(sheet)
    return _saved(book)


@pytest.mark.parametrize("make", [merged_xlsx, merged_xls, merged_ods])
def test_a_merged_cell_holds_for_each_of_its_rows(read, make):
    assert contents(read(make())) == {"site": ["north", "north", "south"], "n": [1, 5, 2]}


def test_a_workbooks_times_and_durations_are_hours(read):
    rows = [[datetime.time(n, 30), datetime.timedelta(hours=20 + n * n, minutes=15)] for n in range(0, 24, 2)]
    assert contents(read(xlsx(Data=[["start", "took"], *rows]))) == {
        "start": [n + 0.5 for n in range(0, 24, 2)],
        "took": [20.25 + n * n for n in range(0, 24, 2)],
    }


def test_arff_levels_and_date_patterns_are_as_declared(read):
    head = '@relation r\n@attribute w {tap,tAp,NA}\n@attribute d date "dd/MM/yyyy"\n@data\n'
    found = contents(read(head + "tap,03/04/2020\ntAp,05/04/2020\nNA,?\n?,01/02/2021\n", "t.arff"))
    assert found == {"w": ["tap", "tAp", "NA", None], "d": ["2020-04-03", "2020-04-05", None, "2021-02-01"]}


def test_oranges_tilde_is_a_gap(read):
    assert contents(read("a\tb\nd\tc\nclass\t\nx\t1\n~\t~\ny\t4\n~\t2\n", "t.tab"))["a"][-2:] == ["y", None]


def zipped(content):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("folder/t.csv", content)
        archive.writestr("__MACOSX/folder/._t.csv", "junk")
    return stream.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zipped])
def test_a_packed_table_opens_and_a_cut_one_is_refused(read, pack):
    assert contents(read(pack(PLAIN), "t.packed")) == contents(read(PLAIN))
    with pytest.raises(InputError, match="damaged"):
        read(pack(PLAIN * 500)[:-30], "t.packed")


def matlab():
    savemat(stream := io.BytesIO(), {"x": np.eye(3)})
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"+1 1:0.5 3:2\n-1 2:1.5\n+1 1:1 2:1\n", "libsvm"),
        (matlab(), "MATLAB"),
        (b"PAR1\x15\x04\x15\x30" + bytes(40) + b"PAR1", "Parquet"),
        (b"\n\n<html><body>404</body></html>", "web page"),
    ],
)
def test_other_formats_are_refused_by_name(read, content, name):
    with pytest.raises(InputError, match=name):
        read(content)


@pytest.mark.parametrize("name", ["par1", "PAR1", "arrow1", "Matlab 2"])
def test_a_header_is_not_taken_for_the_mark_of_a_format(read, name):
    assert read(f"{name},b\n1,2\n5,3\n").names == (name, "b")


def test_what_was_done_to_a_value_is_said(read):
    assert "'<0.5' are read as numbers: that one is 0.5" in said(read("a,b\n<0.5,1\n0.7,5\n1.9,2\n"))
