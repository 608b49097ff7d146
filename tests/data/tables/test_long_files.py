"""Past the first rows, a file is read in blocks, and mostly by pandas."""

import numpy as np
import pytest

from mlexplorer.core.errors import Cancelled, InputError
from mlexplorer.data.tables import delimited
from mlexplorer.data.tables.options import ReadOptions
from mlexplorer.data.tables.reader import read_table
from tests.data.tables.helpers import contents, said, xlsx


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 4_000)


def lines(count=3_000):
    return ["x,kind,n", *(f"{i % 97}.25,{'abc'[i % 3]},{i % 7}" for i in range(count))]


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), (" ", ".")])
def test_numbers_are_exact_to_the_last_bit(read, separator, mark):
    generator = np.random.default_rng(0)
    values = generator.normal(size=(3_000, 2)) * 10.0 ** generator.integers(-30, 30, (3_000, 2))
    text = "\n".join(separator.join(map(str, row)) for row in [["a", "b"], *values.tolist()]).replace(".", mark)
    assert np.array_equal(np.transpose([column.values for column in read(text).columns]), values)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "odd",
    [
        *("oops,a,1", "inf,a,1", "1,a", "1,a,", "1,a,1,9", "1,a,1,", "", ",,", "NA,NA,NA", " 1 , A ,True", '1,"a",'),
        *('1,"a\nb",1', '1,"a,1', '"1,234.5",a,1', "x,kind,n", "1,007,99999999999999999999999", "# note", '1,"a"'),
    ],
)
def test_an_odd_row_is_read_alike_wherever_it_stands(read, monkeypatch, odd, end):
    rows = lines()
    rows[2_500] = odd
    text = "\n".join(rows).replace("\n", end)
    in_blocks = read(text)
    monkeypatch.setattr(delimited.DelimitedGrid, "_add_regular", lambda *_: False)
    row_by_row = read(text)
    assert contents(in_blocks) == contents(row_by_row)
    assert in_blocks.notes == row_by_row.notes


def test_a_late_bad_cell_is_reported_with_its_row(read):
    rows = lines()
    rows[1_500], rows[2_500] = "", "oops,a,1"
    assert "'oops' in row 2501" in said(read("\n".join(rows)))


def test_quoted_line_breaks_across_blocks(read):
    table = read("text,n\n" + '"one\ntwo\nthree",1\n' * 2_500)
    assert contents(table) == {"text": ["one\ntwo\nthree"] * 2_500, "n": [1] * 2_500}


def test_a_column_that_turns_to_words_keeps_its_levels_whole(read):
    assert read("x,k\n" + "1.0,a\n" * 2_000 + "many,a\n" * 2_000).column("x").levels == ("1.0", "many")


@pytest.mark.parametrize(("last", "distinct"), [("new", 12_001), ("u7", 12_000), ("\xa0", 12_000)])
def test_very_many_names_are_text(read, last, distinct):
    names = [*(f"u{i}" for i in range(12_000)), last]
    table = read("who,x\n" + "".join(f"{name},1\n" for name in names))
    assert (table.columns[0].kind, table.columns[0].is_identifier) == ("text", True)
    assert list(table.columns[0].values) == [name.strip() for name in names]
    assert f"{distinct:,} different values" in said(table)


@pytest.mark.parametrize("content", ["\n".join(lines()).encode(), xlsx(Data=[["a"], [1]])], ids=["csv", "xlsx"])
def test_progress_rises_to_one_and_can_cancel(tmp_path, content):
    path, shares = tmp_path / "table", []
    path.write_bytes(content)
    read_table(path, ReadOptions(), shares.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)

    def cancel(share):
        if 0 < share < 1:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_table(path, ReadOptions(), cancel)


def test_a_mark_that_first_shows_late_is_judged_like_an_early_one(read):
    start = "a;b\n" + "1;2\n" * 2_500
    assert contents(read(start + "1.234;2,5\n"))["a"][-1] == 1234
    assert contents(read(start + "1.234;2.5\n"))["a"][-1] == 1.234
    with pytest.raises(InputError, match="row 2502"):
        read(start + "1.234;2\n")
