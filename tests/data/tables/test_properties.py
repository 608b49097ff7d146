"""A table saved in any usual way reads back the same, and no text causes anything but an InputError."""

import csv
import io

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mlexplorer.core.errors import InputError
from mlexplorer.data.tables.markers import _CODES
from mlexplorer.data.tables.reader import read_pasted
from tests.data.tables.helpers import contents, ods, xls, xlsx

SEEDED = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
NUMBERS = st.integers(-(10**9), 10**9).map(lambda cents: cents / 100).filter(lambda number: number not in _CODES)
WORDS = st.sampled_from(["oak", "red fir", "a, b", "x; y", 'the "elm"', "Zoë", "<b>", "@home", "two\nlines"])


@st.composite
def tables(draw):
    """The first column is whole, so that no row is empty."""
    rows = draw(st.integers(3, 12))
    kinds = [NUMBERS, *draw(st.lists(st.sampled_from([NUMBERS, WORDS, NUMBERS | st.none()]), min_size=1, max_size=4))]
    names = draw(st.permutations(["mass", "leaf size", "price, net", "Höhe", "y"]))
    return {name: draw(st.lists(kind, min_size=rows, max_size=rows)) for name, kind in zip(names, kinds, strict=False)}


@settings(SEEDED, max_examples=300)
@given(
    table=tables(),
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([(".", ""), (".", ","), (",", ""), (",", "."), (",", "\xa0")]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    gap=st.sampled_from(["", "NA", "?", "#N/A"]),
    title=st.sampled_from([[], [["Field notes"], []]]),
)
def test_text_reads_back(read, table, separator, marks, quoting, end, encoding, gap, title):
    def typed(value):
        if isinstance(value, float):
            return f"{value:,.2f}".translate({ord("."): marks[0], ord(","): marks[1]})
        return gap if value is None else value

    stream = io.StringIO()
    rows = [*title, list(table), *(map(typed, row) for row in zip(*table.values(), strict=True))]
    csv.writer(stream, delimiter=separator, quoting=quoting, lineterminator=end).writerows(rows)
    assert contents(read(stream.getvalue().encode(encoding))) == table


@settings(SEEDED, max_examples=40)
@given(table=tables(), save=st.sampled_from([xlsx, xls, ods]))
def test_a_workbook_reads_back(read, table, save):
    assert contents(read(save(Data=[list(table), *zip(*table.values(), strict=True)]))) == table


PIECES = [*',,;\t "\n\n\n\r|#-.', "1", "2.5", "1e999", "a", "NA", "Total", "1/2/2024", "\0", "sep=", "c", "(", "2020"]


@settings(SEEDED, max_examples=500)
@given(st.sampled_from(["", "a,b\n", "@attribute a {x}\n@data\n{"]), st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_text_is_a_table_or_a_sentence(start, pieces):
    try:
        table = read_pasted(start + "".join(pieces))
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert table.rows
        assert {len(column.values) for column in table.columns} == {table.rows}
        assert len(set(table.names)) == len(table.columns)
