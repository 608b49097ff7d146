import csv
import io

import numpy as np
import pytest
from PIL import Image

from mlexplorer.cli import main

PRICES = "size,zone,price\n" + "".join(
    f"{size},{zone},{2 * size - 30 + extra}\n"
    for size in range(10, 20)
    for zone, extra in (("01", 0), ("B", 5), ("B", 5))
)


@pytest.fixture
def call(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def call(line, status=0, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.csv").write_text(text, encoding="utf-8")
        assert main(line.split()) == status
        out, err = capsys.readouterr()
        return list(csv.DictReader(io.StringIO(out))), err

    return call


@pytest.fixture
def prices(call, tmp_path):
    options = "--set optimizer=newton --split 100/0/0 --missing-markers=-999"
    call(f"train a.csv --model linear --target price {options} --save a.mlexp", a=PRICES)
    (tmp_path / "a.csv").unlink()
    return lambda text, status=0: call("predict a.mlexp b.csv", status, b=text)


def answers(rows):
    return pytest.approx([float(row["prediction"]) for row in rows], abs=1e-6)


def test_columns_match_by_name_and_a_level_that_looks_like_a_number_is_still_a_level(prices):
    rows, notes = prices(" ZONE ,Size\n01,11\n01,20\n")
    assert answers(rows) == [-8, 10] and notes == ""
    assert rows[0]["prediction"].startswith("-") and rows[0]["ZONE"] == "01"


def test_unseen_and_missing_values_are_filled_and_noted(prices):
    rows, notes = prices("size,zone\n20,Z\n,01\n-999,01\n")
    assert answers(rows) == [15, -1, -1]
    assert "not seen in training (Z)" in notes and "the commonest, B" in notes
    assert "Filled 2 missing values of 'size' with the training rows' mean, 14.5." in notes


def test_the_files_own_columns_come_through_as_they_were_but_never_as_formulas(prices):
    rows, notes = prices(
        "size,zone,zip,card,debt,=title,prediction\n"
        "10,B,02134,12345678901234567891,-2.5,=1+1,old\n11,B,10001,2,3,@home,older\n"
    )
    assert list(rows[0]) == ["size", "zone", "zip", "card", "debt", "'=title", "prediction (2)", "prediction"]
    assert list(rows[0].values())[2:7] == ["02134", "12345678901234567891", "-2.5", "'=1+1", "old"]
    assert "kept as 'prediction (2)'" in notes


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("size,area\n1,2\n", "no column named 'zone'"),
        ("size,zone\nbig,B\nsmall,B\n", "numbers in 'size'"),
        ("", "empty"),
    ],
)
def test_a_file_that_does_not_suit_is_refused(prices, text, words):
    rows, error = prices(text, status=2)
    assert not rows and words in error


def test_classes_come_with_probabilities(call):
    call("train blobs --model logistic --save a.mlexp")
    rows, _ = call("predict a.mlexp b.csv", b="x2,x1\n-3,-3\n3,3\n")
    assert [row["prediction"] for row in rows] == ["A", "B"]
    assert float(rows[0]["P(A)"]) > 0.95 and float(rows[0]["P(A)"]) + float(rows[0]["P(B)"]) == pytest.approx(1)


def test_the_only_text_need_not_match_by_name(call):
    texts = "".join(f"this film is really {w} number {i},{w}\n" for i in range(20) for w in ("good", "awful"))
    call("train a.csv --model naive-bayes --features review --target mood --save a.mlexp", a=f"review,mood\n{texts}")
    rows, _ = call("predict a.mlexp b.csv", b="seat,comment\n4,what a really awful film\n5,it is a good one\n")
    assert [row["prediction"] for row in rows] == ["awful", "good"]


def test_a_folder_of_pictures_of_another_size(call, tmp_path):
    for folder, shade, side in ("shots/dark", 20, 8), ("shots/pale", 220, 8), ("new", 200, 12):
        (tmp_path / folder).mkdir(parents=True)
        for index in range(5):
            Image.fromarray(np.full((side, side), shade + index, np.uint8)).save(tmp_path / folder / f"{index}.png")
    call("train shots --model knn --set k=1 --save a.mlexp")
    rows, _ = call("predict a.mlexp new")
    assert [(row["file"], row["prediction"]) for row in rows] == [(f"{index}.png", "pale") for index in range(5)]


def test_a_world_makes_no_predictions(call):
    call("train grid-4x3 --model value-iteration --save a.mlexp")
    assert "acts in a world" in call("predict a.mlexp iris", status=2)[1]


@pytest.mark.parametrize(("name", "words"), [("a.csv", "must end in .mlexp"), ("no/a.mlexp", "does not exist")])
def test_a_save_that_must_fail_is_refused_before_training(call, tmp_path, name, words):
    report, error = call(f"train a.csv --model linear --target price --save {name}", status=2, a=PRICES)
    assert not report and words in error and (tmp_path / "a.csv").read_text() == PRICES


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("size,zone\n20,B\n,\n30,B\n", [15, None, 35]),
        ("size,zone\n\n20,B\n\n30,B\n,\n\n\n", [None, 15, None, 35, None]),
        ("size,zone\n20,B\n1,000,B\n30,B\nsize,zone\n40,B\n", [15, None, 35, None, 55]),
        ("size,zone\n" + "20,B\n" * 20_000 + ",\n30,B\n", [15] * 20_000 + [None, 35]),
        ("20,B\n", [15]),
        ("20,B,0\n30,B,0\n", [15, 35]),
    ],
    ids=["separators", "blank lines", "left out", "long", "one bare row", "bare rows with a target"],
)
def test_one_row_comes_out_for_each_that_goes_in(prices, text, expected):
    rows, _ = prices(text)
    assert [round(float(row["prediction"])) if row["prediction"] else None for row in rows] == expected


@pytest.mark.parametrize(
    ("trained", "new", "cause"),
    [
        ("{}%", "0.25", "0.25% or 25%"),
        ("0.{}", "25%", "had no unit in training"),
        ("${}", "€25", "was in $ in training, and is in €"),
        ("${}", "0.025", "could be in another unit"),
        ("{}%", "25", None),
        ("${}", "25", None),
        ("{}", "$25", None),
    ],
)
def test_a_change_of_unit_is_refused(call, trained, new, cause):
    table = "x,y\n" + "".join(f"{trained.format(i)},{2 * i}\n" for i in range(10, 60))
    call("train a.csv --model linear --target y --save a.mlexp", a=table)
    rows, said = call("predict a.mlexp b.csv", 2 if cause else 0, b=f"x\n{new}\n")
    assert cause in said if cause else float(rows[0]["prediction"]) == pytest.approx(50, abs=0.01)


def test_import_settings_are_saved_and_settle_what_a_new_file_leaves_open(call):
    table = "x;y\n" + "".join(f"{i},500;{2 * i + 1}\n" for i in range(10, 60))
    call("train a.csv --model linear --target y --decimal comma --save a.mlexp", a=table)
    for new in "x;z\n20,500;a\n", "x,z\n20.5,a\n":
        assert float(call("predict a.mlexp b.csv", b=new)[0][0]["prediction"]) == pytest.approx(41, abs=0.01)


def test_a_code_that_was_missing_in_training_is_missing_in_new_rows(call):
    rows = "".join(f"{n + 0.5},{3 * n + n % 2}\n" for n in range(20)) + "-999,30\n-999,31\n"
    call("train a.csv --model linear --target y --save a.mlexp", a="x,y\n" + rows)
    coded, empty = call("predict a.mlexp b.csv", b="x,note\n-999,a\n,b\n")[0]
    assert coded["prediction"] == empty["prediction"]
