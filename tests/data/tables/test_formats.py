"""Workbooks, ARFF, Orange, pasted cells and encodings."""

import datetime

import pytest

from mlexplorer.core.errors import InputError
from mlexplorer.data.tables.reader import read_pasted
from tests.data.tables.helpers import contents, ods, said, xls, xlsx

DAY = datetime.date(2024, 1, 31)
WORKBOOKS = pytest.mark.parametrize("save", [xlsx, xls, ods])


@WORKBOOKS
def test_a_workbook_as_people_lay_it_out(read, save):
    rows = [["x", "day", "kind"], [1.5, DAY, "a"], ["2.5", DAY, 1], ["oops", None, "b"], [4, DAY, "a"]]
    placed = [[], [None, "Results"], [], *([None, *row] for row in rows), [None, 8, None, "Total"]]
    table = read(save(Empty=[], Notes=[["Read me"]], Data=placed), "misnamed.csv")
    day = "2024-01-31"
    assert contents(table) == {"x": [1.5, 2.5, None, 4], "day": [day, day, None, day], "kind": ["a", "1", "b", "a"]}
    assert "sheet 'Data'" in said(table)
    assert "'oops' in row 7" in said(table)


@WORKBOOKS
def test_the_sheet_can_be_chosen(read, save):
    book = save(One=[["a"], [1], [2]], Two=[["b"], [3]], Blank=[])
    assert contents(read(book, sheet="two")) == contents(read(book, sheet="2")) == {"b": [3]}
    with pytest.raises(InputError, match="The sheets are One, Two and Blank"):
        read(book, sheet="Three")
    with pytest.raises(InputError, match="empty"):
        read(book, sheet="Blank")


def test_errors_truths_and_side_remarks_in_a_sheet(read):
    rows = [["x", "ok"], ["#DIV/0!", True], [1, False, None, "ask Ann"], *[[2, True]] * 4]
    table = read(xlsx(Data=rows))
    assert contents(table) == {"x": [None, 1, 2, 2, 2, 2], "ok": ["TRUE", "FALSE", *["TRUE"] * 4]}
    assert "'#DIV/0!' in row 2" in said(table)
    assert "'ask Ann'" in said(table)


def test_arff(read):
    table = read(
        "% weather\n@RELATION w\n@attribute 'wind speed' REAL\n@attribute note string\n@attribute day date\n"
        "@attribute play {0, 1}\n@DATA\n1.5, 'it\\'s, dry', \"2024-01-31\", 1 % checked\n\n?,x,?,0,{2}\n{1 'a b'}\n"
    )
    assert contents(table) == {
        "wind speed": [1.5, None, 0],
        "note": ["it's, dry", "x", "a b"],
        "day": ["2024-01-31", None, None],
        "play": ["1", "0", "0"],
    }
    assert table.target == "play"


@pytest.mark.parametrize("header", ["x\ty\tz\nc\t0 1\td\n\tclass\tmeta\n", "C#x\tcD#y\tmD#z\n"])
def test_orange(read, header):
    table = read(header + "1.5\t0\ta\n?\t1\ta\n", "table.tab")
    assert contents(table) == {"x": [1.5, None], "y": ["0", "1"], "z": ["a", "a"]}
    assert (table.target, table.column("z").is_identifier) == ("y", True)


def test_letters_are_not_taken_for_orange_types(read):
    assert read("p,q\nc,d\nm,c\nd,d\n").rows == 3


def test_pasted_cells():
    table = read_pasted('city\tx\r\n"New\nYork"\t1,5\r\nSan José, CR\t2\r\n')
    assert contents(table) == {"city": ["New\nYork", "San José, CR"], "x": [1.5, 2]}


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        *((name, ["Größe", "Zürich", "Köln"]) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        ("cp1251", ["Город проживания", "Москва", "Новосибирск"]),
        ("shift_jis", ["住んでいる都市", "東京都", "さいたま市"]),
    ],
)
def test_encodings(read, encoding, words):
    data = "{},x\r\n{},1\r\n{},2\r\n".format(*words).encode(encoding)
    assert contents(read(data)) == contents(read(data, encoding=encoding)) == {words[0]: words[1:], "x": [1, 2]}


def test_an_accent_far_down_the_file(read):
    assert read("city,x\n" + "Bern,1\n" * 60_000 + "Zürich,2\n").column("city").levels == ("Bern", "Zürich")
