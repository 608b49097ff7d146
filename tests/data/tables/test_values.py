"""Numbers, dates, categories, text and identifiers."""

import pytest

from mlexplorer.core.errors import InputError
from tests.data.tables.helpers import contents, said


@pytest.fixture
def column(read):
    """Reads cells as the column x of a table."""

    def read_cells(*cells, **options):
        table = read("x\tk\n" + "".join(f"{cell}\ta\n" for cell in cells), **options)
        return contents(table)["x"], table.columns[0].kind, said(table)

    return read_cells


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,234,567.5", 1234567.5),
        ("1.234.567,5", 1234567.5),
        ("1\u202f234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("12,34,567", 1234567),
        ("−2.5", -2.5),
        ("(2.5)", -2.5),
        ("2.5-", -2.5),
        ("１２", 12),
        ("1,5E-3", 0.0015),
        ("-$1,200.50", -1200.5),
        ("12,5 %", 12.5),
        ("0,125", 0.125),
        ("0.30000000000000004", 0.1 + 0.2),
    ],
)
def test_spellings_of_a_number(column, text, value):
    assert column(text, 7)[0] == [value, 7]


@pytest.mark.parametrize("text", ["about 3", "1.2.3", "10²", "1_000", "--3", "inf", "1e999", "#DIV/0!", "2024-01-05"])
def test_one_bad_cell_is_missing_and_reported_with_its_row(column, text):
    values, _, notes = column(1, text, 3)
    assert values == [1, None, 3]
    assert f"'{text}' in row 3" in notes


def test_a_mark_that_could_be_either_is_asked_for(column, read):
    with pytest.raises(InputError, match=r"'1,234' in row 2 of 'x' could be 1234 or 1.234.*decimal mark"):
        column("1,234", 5)
    with pytest.raises(InputError, match="decimal mark"):
        read("a;b\n1.234;2\n")
    assert column("1,234", 5, decimal=",")[0] == [1.234, 5]
    assert column("1,234", 5, decimal=".")[0] == [1234, 5]


def test_other_columns_settle_the_mark(read):
    assert contents(read("a;b\n1.234;2,5\n"))["a"] == [1234]
    assert contents(read("a;b\n1.234;2.5\n"))["a"] == [1.234]


def test_missing_markers(column):
    assert column(1, "?", "NA", "#N/A", "-", "n/a", "")[0] == [1, *[None] * 6]
    assert column("None", "-", "NA", "?", "full")[0] == ["None", "-", None, None, "full"]
    assert column("NA", "ZA", missing_markers="none")[0] == ["NA", "ZA"]
    assert column(1, "-200.0", -200, missing_markers="-200")[0] == [1, None, None]
    assert "One -999 lies far outside" in column(1, -999, 2)[2]


def test_counts_with_an_open_end_are_categories(column):
    assert column(*[1, 2, "3+"] * 4)[:2] == (["1", "2", "3+"] * 4, "category")


def test_letter_case_is_ignored_but_for_short_codes(column):
    values, _, notes = column("Setosa", "setosa", "setosa", "Rosa")
    assert values == ["setosa"] * 3 + ["Rosa"]
    assert "'Setosa' as 'setosa'" in notes
    assert column("AA", "Aa", "aa")[0] == ["AA", "Aa", "aa"]
    assert column("e\u0301", "é")[0] == ["é", "é"]


def test_a_closing_full_stop_or_full_width_letters_make_no_new_label(column):
    values, _, notes = column(">50K", ">50K", ">50K.", "home", "home", "\uff48\uff4f\uff4d\uff45", "a.m.", "a.m")
    assert values == [">50K"] * 3 + ["home"] * 3 + ["a.m.", "a.m"]
    assert "'>50K.' as '>50K'" in notes


@pytest.mark.parametrize(
    "text",
    ["2024-01-31", "31/01/2024", "1/31/24", "31.01.2024", "2024/1/31", "31 Jan 2024", "January 31, 2024", "31-Jan-24"],
)
def test_spellings_of_a_date(column, text):
    assert column(text, "NA")[:2] == (["2024-01-31", None], "date")


def test_times_of_day(column):
    assert column("2024-01-31T01:30:00+01:00", "1/31/2024 1:05 PM")[0] == ["2024-01-31 00:30:00", "2024-01-31 13:05:00"]


def test_ambiguous_dates_are_not_numbers_until_the_order_is_chosen(column):
    _, kind, notes = column("01/02/2024", "03/02/2024")
    assert kind == "text"
    assert "'01/02/2024' in row 2 could have the day or the month first" in notes
    assert column("01/02/2024", date_order="month-first")[0] == ["2024-01-02"]
    assert column("01/02/2024", "13/02/2024")[0] == ["2024-02-01", "2024-02-13"]
    assert column("13/02/2024", "02/14/2024", "01/02/2024")[1] == "text"


def test_sentences_are_text(column):
    assert column("It broke after two days", "Works well, and it is cheap")[1] == "text"
    assert column("这个产品的质量非常好", "用了两天就已经坏掉了")[1] == "text"
    assert column(*["Neither agree nor disagree at all", "I could not say either way"] * 3)[1] == "category"


def test_kinds_can_be_chosen(column):
    assert column("007", "12", kinds=[("X ", "category")])[:2] == (["007", "12"], "category")
    assert column("a", "b", 3, kinds=[("x", "number")])[0] == [None, None, 3]
    assert column(45322, kinds=[("x", "date")])[0] == ["2024-01-31"]
    with pytest.raises(InputError, match="no column named 'z'"):
        column(1, kinds=[("z", "text")])


@pytest.mark.parametrize(
    ("name", "cell", "others", "expected"),
    [
        ("row.names", lambda i: i + 1 + (i > 5), 2, True),
        ("PassengerId", lambda i: 900 - 7 * i, 2, True),
        ("who", lambda i: f"person {i}", 1, True),
        ("sample", lambda i: i + 1, 2, True),
        ("sample", lambda i: i + 1, 1, False),
        ("x", lambda i: i + 1, 2, False),
        ("year", lambda i: 1990 + i, 2, False),
        ("height", lambda i: 150 + 2 * i, 2, False),
        ("acid", lambda i: i * i, 2, False),
    ],
)
def test_identifiers(read, name, cell, others, expected):
    text = name + ",a,b"[: 2 * others] + "".join(f"\n{cell(i)}" + f",{i % 3}.5" * others for i in range(12))
    assert read(text).columns[0].is_identifier == expected
    assert not read(text, kinds=[(name, "category")]).columns[0].is_identifier


def test_serial_dates_are_pointed_out(read):
    assert "serial dates" in said(read("date,x\n45322,1\n45323,2\n"))
    assert not read("price,x\n45322,1\n45323,2\n").notes
