import json

import pytest

from mlexplorer.cli import main


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "plots.csv"
    path.write_text("id;x;zone;day;y\n1;1.000;1;2024-01-31;2\n2;2.000;2;2024-02-01;4\n3;3.000;1;;6\n4;-1;2;;9\n")
    return str(path)


def test_an_ambiguous_file_names_the_option(path, capsys):
    assert main(["inspect", path]) == 2
    assert "--decimal" in capsys.readouterr().err


def test_overrides_reach_the_report(path, capsys):
    assert main(["inspect", path, "--decimal", ",", "--missing-markers=-1", "--kind", "zone,y=category", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    number, x, zone, day, y = report["columns"]
    assert (report["rows"], number["identifier"], x["mean"], x["missing"]) == (4, True, 2000, 1)
    assert (zone["levels"], y["kind"], day["last"]) == (["1", "2"], "category", "2024-02-01")


def test_the_readable_report(path, capsys):
    assert main(["inspect", path, "--decimal", "point"]) == 0
    text = capsys.readouterr().out
    assert "4 rows, 5 columns" in text
    assert "2024-01-31 to 2024-02-01" in text
    assert "Note: The cells are separated by semicolons." in text


def test_train_takes_the_same_overrides(path, capsys):
    options = "--model linear --target y --features x --split 100/0/0 --missing drop --set optimizer=newton --json"
    assert main(["train", path, "--decimal", "comma", "--missing-markers=-1", *options.split()]) == 0
    assert json.loads(capsys.readouterr().out)["coefficients"]["x"] == pytest.approx(0.002)


@pytest.mark.parametrize(
    ("options", "cause"), [("--kind x", "COLUMN=KIND"), ("--kind x=colour", "colour"), ("--sheet 2", "built in")]
)
def test_bad_overrides(options, cause, capsys):
    assert main(["inspect", "iris", *options.split()]) == 2
    assert cause in capsys.readouterr().err


def test_a_world_is_described_as_one(capsys):
    assert main(["inspect", "grid-4x3"]) == 0
    text = capsys.readouterr().out
    assert "is a world" in text
    assert "0 rows" not in text
