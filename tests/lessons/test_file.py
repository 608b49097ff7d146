import json
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from mlexplorer.cli import main
from mlexplorer.core.errors import InputError
from mlexplorer.data.sources import DataFile
from mlexplorer.engine.race import Race
from mlexplorer.engine.run import Run
from mlexplorer.engine.setups import experiment_on
from mlexplorer.workspace.arrangement import Arrangement
from mlexplorer.workspace.lessons import drafts, file
from mlexplorer.workspace.lessons.checker import faults
from mlexplorer.workspace.lessons.conditions import is_met
from mlexplorer.workspace.lessons.handwritten import bundled
from mlexplorer.workspace.lessons.lesson import Action, Lesson
from mlexplorer.workspace.lessons.playing import acted, opened
from mlexplorer.workspace.lessons.shelf import bundled_names

FIXTURE = Path(__file__).parent / "fixtures" / "version-1.mllesson"


def test_a_lesson_carries_its_data_once_and_no_path(tmp_path):
    table = tmp_path / "private-folder" / "marks.csv"
    table.parent.mkdir()
    table.write_text("hours,mark\n" + "".join(f"{i},{3 * i + i % 4}\n" for i in range(30)))
    source = DataFile(path=str(table))
    dataset = source.load()
    race = Race(Run(experiment_on(source, dataset), dataset))
    race.advance(3)
    race.pin(name="early")
    race.advance(4)
    step, path = drafts.captured(race, Arrangement(), 8), tmp_path / "marks.mllesson"
    file.save(path, Lesson("Marks", steps=(step, step)))
    table.unlink()
    manifest = zipfile.ZipFile(path).read("manifest.json").decode()
    assert "private-folder" not in manifest
    assert len(json.loads(manifest)["datasets"]) == 1
    again = opened(file.load(path).steps[1]).snapshot()
    assert (again.step, again.scores) == (7, race.snapshot().scores)
    assert [(ghost.name, ghost.snapshot.step) for ghost in again.ghosts] == [("early", 3)]


@pytest.mark.parametrize("name", bundled_names())
def test_a_copy_of_a_bundled_lesson_survives_saving(name, tmp_path):
    lesson = drafts.copy_of(bundled(name))
    file.save(path := tmp_path / "copy.mllesson", lesson)
    again = file.load(path)
    assert [replace(step, carried=None) for step in again.steps] == list(lesson.steps)


def test_a_version_1_file_still_plays():
    own, world = file.load(FIXTURE).steps
    assert own.dataset().names == ("hours", "mark")
    assert own.script.question.answer == "Up"
    race = opened(own)
    assert (race.run.step, len(race.pins)) == (0, 1)
    assert not is_met(own, race.snapshot())
    assert is_met(own, acted(own, race.run, [Action(set={"learning_rate": 0.4}, play=5)]).snapshot())
    assert opened(world).run.step == 2
    assert faults(world) == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda manifest: manifest.update(version=99), "newer mlexplorer"),
        (lambda manifest: manifest.update(format="mlexplorer project"), "not an mlexplorer lesson"),
        (lambda manifest: manifest["lesson"]["steps"][0].update(dataset=None), "lacks its data"),
        (lambda manifest: manifest["lesson"]["steps"][0]["script"].update(text="x" * 9_999), "damaged"),
        (lambda manifest: manifest["lesson"]["steps"][0]["experiment"]["data"].update(kind="file"), "outside itself"),
    ],
)
def test_a_faulty_file_is_refused(change, cause, tmp_path):
    with zipfile.ZipFile(FIXTURE) as good, zipfile.ZipFile(path := tmp_path / "bad.mllesson", "w") as bad:
        change(manifest := json.loads(good.read("manifest.json")))
        for name in good.namelist():
            bad.writestr(name, json.dumps(manifest) if name == "manifest.json" else good.read(name))
    with pytest.raises(InputError, match=cause):
        file.load(path)


def test_list_names_the_lessons(capsys):
    assert main(["list", "--json"]) == 0
    assert "02-learning-loop" in json.loads(capsys.readouterr().out)["lessons"]
