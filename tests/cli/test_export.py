import os
import runpy
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PIL import Image

from mlexplorer.cli import main


@pytest.fixture
def project(tmp_path, capsys):
    source, path = tmp_path / "private.csv", tmp_path / "a.mlexp"
    source.write_text("x,y\n" + "".join(f"{x / 7},{x + x % 5}\n" for x in range(40)))
    assert main(["train", str(source), "--model", "linear", "--target", "y", "--epochs", "3", "--save", str(path)]) == 0
    source.unlink()
    capsys.readouterr()
    return path


def export(project, name, *options, then=""):
    """In a process of its own, with no display to be had."""
    code = f"import sys; from mlexplorer.cli import main; status = main(); {then}; sys.exit(status)"
    environment = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-c", code, "export", project, project.with_name(name), *options]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize("name", ["a.py", "a.CSV"])
def test_scripts_and_curves_need_no_qt(project, name):
    done = export(project, name, then="assert 'PySide6' not in sys.modules")
    assert (done.returncode, done.stderr) == (0, "")
    if name == "a.py":
        assert runpy.run_path(str(project.with_name(name)))["STEPS"] == 3
    else:
        assert len(project.with_name(name).read_text().splitlines()) == 5


def test_pictures_need_no_display(project):
    for name, *options in [
        ("a.gif",),
        ("a.png", "--size", "640x400", "--theme", "dark"),
        ("a.svg", "--view", "curves"),
    ]:
        done = export(project, name, *options, then="pass")
        assert (done.returncode, done.stderr) == (0, "")
    assert Image.open(project.with_name("a.gif")).n_frames == 4
    picture = Image.open(project.with_name("a.png"))
    assert picture.size == (1_280, 800) and max(picture.getpixel((2, 2))) < 50
    texts = {text.text for text in ElementTree.parse(project.with_name("a.svg")).iterfind(".//{*}text")}
    assert {"Step 3", "mean squared error"} <= texts and "x" not in texts


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["a.docx"], "must end in"),
        (["nowhere/a.py"], "folder does not exist"),
        (["a.png", "--size", "90000x2"], "Write the size"),
        (["a.py", "--theme", "dark"], "for pictures"),
        (["a.png", "--view", "nope"], "Its views are data"),
        (["a.png", "--theme", "nope"], "The themes are"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(project, words, cause, capsys):
    assert main(["export", str(project), str(project.parent / words[0]), *words[1:]]) == 2
    assert cause in capsys.readouterr().err
    assert list(project.parent.iterdir()) == [project]


def test_a_picture_is_no_failure_when_its_thread_is_slow_to_end(project):
    slowed = (
        "import sys, time; from mlexplorer.cli import main; from mlexplorer.gui.export.picture_job import PictureJob; "
        "save = PictureJob.save; PictureJob.save = lambda *given: (save(*given), time.sleep(0.5)); sys.exit(main())"
    )
    command = [sys.executable, "-c", slowed, "export", project, project.with_name("a.png")]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
