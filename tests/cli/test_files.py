"""No command loses a file or its own work, and trouble with the machine gets one sentence."""

import errno
import io
import os
import subprocess
import sys

import pytest

from mlexplorer.cli import main
from mlexplorer.workspace.project import load

TRAIN = ["train", "line", "--model", "linear", "--epochs", "3"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, or names that are not text")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Terminal(io.StringIO):
    def isatty(self):
        return True


def process(*words, **streams):
    return subprocess.Popen([sys.executable, "-m", "mlexplorer", *words], stderr=subprocess.PIPE, text=True, **streams)


@pytest.mark.parametrize(
    ("words", "name"), [([*TRAIN, "--save"], "b.mlexp"), *((["export", "a.mlexp"], f"b.{e}") for e in ("csv", "py"))]
)
def test_a_file_is_replaced_only_with_force_or_a_yes(words, name, tmp_path, capsys, monkeypatch):
    main([*TRAIN, "--save", "a.mlexp"])
    (mine := tmp_path / name).write_bytes(b"mine")
    assert main([*words, name]) == 2 and "--force" in capsys.readouterr().err and mine.read_bytes() == b"mine"
    assert main([*words, name, "--force"]) == 0 and mine.read_bytes() != b"mine"
    mine.write_bytes(b"mine")
    for answer, status in ("\n", 2), ("no\n", 2), ("Y\n", 0):
        monkeypatch.setattr(sys, "stdin", Terminal(answer))
        monkeypatch.setattr(sys, "stderr", Terminal())
        assert main([*words, name]) == status and (mine.read_bytes() == b"mine") == bool(status)
        assert sys.stderr.getvalue().count("Replace it?") == 1


def test_nor_one_that_appears_during_the_training(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("mlexplorer.engine.run.Run.finish", lambda *_: (tmp_path / "a.mlexp").write_text("mine"))
    assert main([*TRAIN, "--save", "a.mlexp"]) == 2
    assert (tmp_path / "a.mlexp").read_text() == "mine" and "Linear regression" in capsys.readouterr().out


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_closed_pipe_loses_no_project(options):
    with process(*TRAIN, "--save", "a.mlexp", *options, stdout=subprocess.PIPE) as running:
        running.stdout.close()
        said = running.stderr.read()
    assert (running.returncode, said) == (141, "The output was cut short: the program reading it has stopped.\n")
    assert load("a.mlexp").race.run.step == 3


@on_linux
def test_a_full_disk():
    with open("/dev/full", "w") as full, process("list", stdout=full) as running:  # noqa: PTH123
        said = running.stderr.read()
    assert (running.returncode, said) == (2, "The output cannot be written: no space left on device.\n")


def test_a_folder_without_permission(monkeypatch, capsys):
    stat = os.stat

    def refusing(path, **options):
        if "closed" in str(path):
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return stat(path, **options)

    monkeypatch.setattr(os, "stat", refusing)
    for words in (
        ["inspect", "closed/a.csv"],
        ["predict", "closed/a.mlexp", "line"],
        [*TRAIN, "--save", "closed/a.mlexp"],
    ):
        assert main(words) == 2
        (line,) = capsys.readouterr().err.splitlines()
        assert line.endswith("permission denied.")


@on_linux
def test_a_name_that_is_not_utf8_works_like_any_other(tmp_path, capsys):
    data, project = os.fsdecode(b"caf\xe9.csv"), os.fsdecode(b"caf\xe9.mlexp")
    (tmp_path / data).write_text("x,y\n" + "".join(f"{x % 7},{x}\n" for x in range(20)))
    for words in (
        ["inspect", data, "--json"],
        ["train", data, "--model", "tree", "--target", "y", "--save", project],
        ["predict", project, data],
        ["export", project, os.fsdecode(b"\xff.py")],
    ):
        assert main(words) == 0
    assert main(["inspect", f"no {data}"]) == 2 and "no caf?.csv" in capsys.readouterr().err
