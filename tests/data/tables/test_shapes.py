"""Separators, headers, and rows that are not data."""

import pytest

from tests.data.tables.helpers import contents, said

HEADER, ROWS = "kind,mass,n\n", "oak,1.5,3\nelm,1200.25,4\noak,-2,9\nash,7,1\n"
CLEAN = HEADER + ROWS
TREES = {"kind": ["oak", "elm", "oak", "ash"], "mass": [1.5, 1200.25, -2, 7], "n": [3, 4, 9, 1]}
LINES = CLEAN.splitlines()

# The file, and words of the note that it must get.
SAME_TABLE = {
    "clean": (CLEAN, ""),
    "semicolons": (CLEAN.replace(",", ";"), "semicolons"),
    "tabs": (CLEAN.replace(",", "\t"), "tabs"),
    "aligned with spaces": (CLEAN.replace(",", "   "), "spaces"),
    "decimal commas": (CLEAN.replace(",", ";").replace(".", ","), "decimal comma"),
    "spaces and decimal commas": (CLEAN.replace(",", " ").replace(".", ","), "decimal comma"),
    "quoted decimal commas": (CLEAN.replace("1.5", '"1,5"').replace("1200.25", '"1.200,25"'), "decimal comma"),
    "sep line": ("sep=:\n" + CLEAN.replace(",", ":"), "':'"),
    "stray spaces": (CLEAN.replace(",", " ,\xa0 "), ""),
    "windows line ends": (CLEAN.replace("\n", "\r\n"), ""),
    "old mac line ends": (CLEAN.replace("\n", "\r"), ""),
    "doubled returns": (CLEAN.replace("\n", "\r\r\n"), ""),
    "title": ("Trees of the park\n\n" + CLEAN, "row 1 above"),
    "padded title": ("Trees,,\n,,\n" + CLEAN, "row 1 above"),
    "title with a comma": ("Trees, 2024\n" + CLEAN.replace(",", ";"), "row 1 above"),
    "export details": ("Exported,2024-01-05\nRows,4\n\n" + CLEAN, "rows 1 and 2 above"),
    "comments": ("# trees, by kind\n# 2024\n" + CLEAN.replace("ash", "# checked\nash"), "row 7: a comment"),
    "group names": ("Tree,Measured,\n" + CLEAN, "row 1 above"),
    "units": (HEADER + ",kg,count\n" + ROWS, "Row 2 holds units"),
    "units in brackets": (HEADER + "[-],[kg],[1]\n" + ROWS, "Row 2 holds units"),
    "dashes for units": (HEADER + ",-,-\n" + ROWS, "Row 2 holds only dashes"),
    "empty rows": ("\n" + HEADER + "\n" + ROWS.replace("elm", ",,\n  \nelm") + ",,\n,,\n", ""),
    "empty columns": ("".join(f",{line},,\n" for line in LINES), ""),
    "separator after data rows only": (HEADER + ROWS.replace("\n", ",\n"), ""),
    "row numbers": ("".join(f'"{i or ""}",{line}\n' for i, line in enumerate(LINES)), "numbers the rows"),
    "R's short header": (HEADER + "".join(f"{i},{line}\n" for i, line in enumerate(LINES) if i), "3 names for 4"),
    "total": (CLEAN + "Total,1206.75,17\n", "row 6"),
    "total without a label": (CLEAN + ",1206.75,17\n", "row 6"),
    "total on top": (HEADER + "Total,1206.75,17\n" + ROWS, "row 2"),
    "subtotal": (CLEAN.replace("oak,-2", "Subtotal,1201.75,7\noak,-2"), "row 4"),
    "average and footnote": (CLEAN + "Average,301.69,4.25\n\nSource: the park\n", "row 8"),
    "header again": (CLEAN.replace("ash", HEADER + "ash"), "header again"),
    "too many cells": (CLEAN.replace("ash", "fir,red,2,5\nash"), "row 5: more cells"),
    "markdown": (
        "```\n|kind|mass|n|\n|---|--:|---|\n" + "".join(f"|{x}|\n" for x in LINES[1:]).replace(",", "|"),
        "bar",
    ),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_an_awkward_file_gives_the_clean_table(read, form):
    text, note = SAME_TABLE[form]
    table = read(text)
    assert contents(table) == TREES
    assert note in said(table) if note else not table.notes


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.5,a\n2,b\n", {"column 1": [1.5, 2], "column 2": ["a", "b"]}),
        ("1,5;2,5\n3,5;4\n", {"column 1": [1.5, 3.5], "column 2": [2.5, 4]}),
        ("?,2\n3,4\n5,6\n", {"column 1": [None, 3, 5], "column 2": [2, 4, 6]}),
        ("1,2,3\n4,5,6\n", {"column 1": [1, 4], "column 2": [2, 5], "column 3": [3, 6]}),
        ("a,x\nb,y\na,y\nb,x\n", {"column 1": list("abab"), "column 2": list("xyyx")}),
        ('1 2\t"a b"\n3 4\t"c"\n', {"column 1": [1, 3], "column 2": [2, 4], "column 3": ["a b", "c"]}),
        ("sky,play\nsun,no\nrain,no\n", {"sky": ["sun", "rain"], "play": ["no", "no"]}),
        ("land,2019,2020\nA,5,6\nB,7,3\n", {"land": ["A", "B"], "2019": [5, 7], "2020": [6, 3]}),
        ("0,1,2\n.5,.1,3\n.2,.7,1\n", {"0": [0.5, 0.2], "1": [0.1, 0.7], "2": [3, 1]}),
        ("x\n1,5\n2,25\n3\n", {"x": [1.5, 2.25, 3]}),
        ("full name\nAnn Lee\nBo Ek\n", {"full name": ["Ann Lee", "Bo Ek"]}),
        ("x y\n1 200\n2 300\n", {"x": [1, 2], "y": [200, 300]}),
        ("# x y\n1 2\n3 4\n", {"x": [1, 3], "y": [2, 4]}),
        ("# x,y\n1,2\n3,4\n", {"x": [1, 3], "y": [2, 4]}),
        ("x,y\nmg/100g,m2\n1,2\n3,4\n", {"x": [1, 3], "y": [2, 4]}),
        ("Ann,2000\nBo,3500\n", {"column 1": ["Ann", "Bo"], "column 2": [2000, 3500]}),
        ("a,b\n1,2\n", {"a": [1], "b": [2]}),
        ("a,a,,a (2)\n1,2,3,4\n", {"a": [1], "a (3)": [2], "column 3": [3], "a (2)": [4]}),
        ("A,,B,\nlo,hi,lo,hi\n1,2,3,4\n5,6,7,9\n", {"A lo": [1, 5], "A hi": [2, 6], "B lo": [3, 7], "B hi": [4, 9]}),
        ("who,x\nAnn,absent\nBo,3\nCy,4\n", {"who": ["Ann", "Bo", "Cy"], "x": [None, 3, 4]}),
        ("x,y\n1,2\n3,oops\n5,6\n7,9\n", {"x": [1, 3, 5, 7], "y": [2, None, 6, 9]}),
        ("x,y\n1,2\n3,4\nlost,lost\n5,6\n7,9\n", {"x": [1, 3, None, 5, 7], "y": [2, 4, None, 6, 9]}),
        ("x,y\n1,2\n3,4\n\n5,oops\n7,9\n", {"x": [1, 3, 5, 7], "y": [2, 4, None, 9]}),
        ("x,y\n1,1\n2,2\n3,3\n6,6\n", {"x": [1, 2, 3, 6], "y": [1, 2, 3, 6]}),
        ("grade,x\nGood,1\nPoor,2\nAverage,9\n", {"grade": ["Good", "Poor", "Average"], "x": [1, 2, 9]}),
        ("film,x\nUp,1\nHer,2\nTotal Recall,9\n", {"film": ["Up", "Her", "Total Recall"], "x": [1, 2, 9]}),
        ('a,b\n"x\ny, ""z""",1\n5\'10",2\n', {"a": ['x\ny, "z"', "5'10\""], "b": [1, 2]}),
        ("a,b\n1,\n2,\n", {"a": [1, 2], "b": [None, None]}),
    ],
)
def test_headers_and_data_are_told_apart(read, text, expected):
    assert contents(read(text)) == expected


def test_units_stay_with_their_columns(read):
    assert [column.unit for column in read("t,v\n(s),(m/s)\n1,2\n3,4\n").columns] == ["s", "m/s"]


def test_a_short_header_without_row_names_is_said(read):
    table = read("a,b\n1.5,2,3\n1.5,5,6\n")
    assert table.names == ("a", "b", "column 3")
    assert "header has 2 names for 3 columns" in said(table)


def test_a_short_row_is_padded_and_said(read):
    table = read("a,b,c\n1,2,3\n4,5\n6,7,8\n")
    assert contents(table)["c"] == [3, None, 8]
    assert "Too few cells in row 3" in said(table)


def test_an_unclosed_quote_swallows_no_rows(read):
    table = read('a,b\n"x,1\ny,2\n"z",3\n"w,4')
    assert contents(table) == {"a": ['"x', "y", "z", '"w'], "b": [1, 2, 3, 4]}
    assert "rows 2 and 5 is never closed" in said(table)


def test_a_total_that_does_not_add_up_is_kept_and_said(read):
    table = read("kind,x\na,1\nTotal,50\nb,2\nTotal,70\nc,4\n")
    assert table.rows == 5
    assert "rows 3 and 5" in said(table)


def test_the_header_and_separator_can_be_chosen(read):
    assert contents(read("a,b\nc,d\n1,2\n", header_row=2)) == {"c": [1], "d": [2]}
    assert contents(read("2019,2020\n5,6\n", header_row="none")) == {"column 1": [2019, 5], "column 2": [2020, 6]}
    assert contents(read("a;b,c\nx;y,1\n", separator=",")) == {"a;b": ["x;y"], "c": [1]}
