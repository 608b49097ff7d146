"""A saved run comes back as it was, and goes on as it would have."""

import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import mlexplorer
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.edits import PointEdit
from mlexplorer.data.sources import DataFile
from mlexplorer.data.split import Part
from mlexplorer.engine.changes import DataChange, Move, SettingChange
from mlexplorer.engine.race import Race
from mlexplorer.engine.report import report
from mlexplorer.engine.run import Run
from mlexplorer.engine.setups import with_learner
from mlexplorer.engine.studies.folds import Folds
from mlexplorer.learners import registry
from mlexplorer.workspace.project import Format, Project, load, reading, restore_dataset, save, store_dataset, writing
from mlexplorer.workspace.project import runs as stored_runs
from tests.helpers import run_of, same_state, table
from tests.learners.test_contract import examples_for

seeded = settings(derandomize=True, deadline=None, max_examples=30, database=None)


def reopened(run, folder):
    save(folder / "a.mlexp", Project(Race(run)))
    project = load(folder / "a.mlexp")
    assert project.notes == ()
    return project.race.run


def assert_same_run(first, second):
    assert (first.step, first.frontier, first.outcome) == (second.step, second.frontier, second.outcome)
    assert same_state(first.state, second.state)
    one, two = first.snapshot().curves, second.snapshot().curves
    assert same_state((one.steps, one.traces), (two.steps, two.traces))
    np.testing.assert_equal(dict(one.series), dict(two.series))
    assert report(first.snapshot()) == report(second.snapshot())


@pytest.mark.parametrize("model", registry())
def test_every_learner_opens_untrained_rewinds_and_continues(model, tmp_path, monkeypatch):
    run = run_of(examples_for(model)[-1], model)
    run.advance(5)
    run.seek(3)
    with monkeypatch.context() as patch:
        patch.setattr("mlexplorer.engine.run.Run._walk", None)
        patch.setattr("mlexplorer.engine.run.Run._record", None)
        twin = reopened(run, tmp_path)
    assert twin.experiment == run.experiment
    for move in lambda r: None, lambda r: r.seek(1), lambda r: r.advance(9):
        move(run), move(twin)
        assert_same_run(run, twin)


@st.composite
def datasets(draw):
    rows, columns = draw(st.integers(0, 6)), []
    words = st.text(st.characters(), max_size=8)
    for name in draw(st.lists(st.text(), min_size=1, max_size=5, unique=True)):
        kind = draw(st.sampled_from(["number", "date", "category", "text", "image"]))
        levels = tuple(draw(st.lists(st.text(), max_size=3, unique=True))) if kind == "category" else ()
        values = {
            "category": arrays(np.intp, rows, elements=st.integers(-1, len(levels) - 1)),
            "text": st.lists(words, min_size=rows, max_size=rows).map(lambda texts: np.array(texts, dtype=object)),
            "image": arrays(np.uint8, (rows, 3, 2, 3)).map(lambda pictures: pictures[:, ::-1]),
        }.get(kind, arrays(float, rows))
        columns.append(Column(name, kind, draw(values), levels, draw(st.text(max_size=3)), draw(st.booleans())))
    return Dataset(draw(st.text()), tuple(columns), tuple(draw(st.lists(st.text(), max_size=2))), columns[0].name)


@seeded
@given(dataset=datasets())
def test_any_dataset_comes_back(dataset, tmp_path_factory):
    path, kind = tmp_path_factory.mktemp("data") / "a.zip", Format("sample")
    with writing(path, kind) as archive:
        archive.manifest["data"] = store_dataset(archive, dataset)
    with reading(path, kind) as archive:
        assert same_state(restore_dataset(archive, archive.manifest["data"]), dataset)


@seeded
@given(
    model=st.sampled_from(["linear", "mlp"]),
    deeds=st.lists(st.tuples(st.sampled_from(["advance", "seek", "rate", "paint", "move"]), st.integers(0, 25))),
)
def test_any_history_comes_back(model, deeds, tmp_path_factory):
    run = run_of("sine", model, optimizer="adam", batch_size=7)
    for deed, amount in deeds[:8]:
        point = PointEdit(row=amount, cells=(("y", amount / 7),))
        change = {
            "rate": SettingChange(step=run.step, setting="learning_rate", value=10.0 ** (amount / 5 - 3)),
            "paint": DataChange(step=run.step, point=point),
            "move": Move(step=run.step, handle="parameters", values=(amount / 9,) * len(run.state.parameters)),
        }.get(deed)
        run.revise(run.experiment.with_change(change)) if change else getattr(run, deed)(amount)
    twin = reopened(run, tmp_path_factory.mktemp("run"))
    for move in lambda r: None, lambda r: r.seek(r.frontier // 2), lambda r: r.advance(40):
        move(run), move(twin)
        assert_same_run(run, twin)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"optimizer": "sgd", "learning_rate": 50}, "diverged"),
        ({"optimizer": "newton"}, "converged"),
        ({"optimizer": "sgd", "stop": {"epochs": 3}}, "stopped"),
        ({"optimizer": "sgd", "batch_size": 2, "stop": {"early": "on", "patience": 1}}, "stopped"),
    ],
)
def test_an_ending_is_kept_with_its_remedy_and_can_be_passed(options, status, tmp_path):
    run = run_of("sine", "linear", **options)
    run.finish()
    twin = reopened(run, tmp_path)
    assert twin.outcome.status == status
    for move in lambda r: None, lambda r: r.seek(0), lambda r: r.finish(), lambda r: (r.resume(), r.advance(9)):
        move(run), move(twin)
        assert_same_run(run, twin)


def test_a_long_run_keeps_few_checkpoints_and_still_rewinds_anywhere(tmp_path, monkeypatch):
    monkeypatch.setattr(stored_runs, "MOST_CHECKPOINTS", 4)
    run = run_of("moons", "mlp")
    run.advance(90)
    twin = reopened(run, tmp_path)
    assert len(twin.past().states) == 4
    for step in 89, 1, 47:
        run.seek(step), twin.seek(step)
        assert_same_run(run, twin)


def test_a_blank_canvas_still_waits_for_points(tmp_path):
    twin = reopened(run_of("canvas", "logistic"), tmp_path)
    assert (twin.outcome.status, twin.dataset.extent) == ("waiting", (-3, 3))


def test_simulated_data_gets_its_truth_back(tmp_path):
    assert reopened(run_of("line", "linear"), tmp_path).dataset.truth({"x": np.array([3.0])}) == [7]


def test_an_automatic_setting_that_a_later_release_chooses_otherwise_keeps_its_saved_value(tmp_path, monkeypatch):
    run, network = run_of("moons", "mlp"), registry()["mlp"]
    run.advance(5)
    save(tmp_path / "a.mlexp", Project(Race(run)))
    settled = network.settled
    monkeypatch.setattr(network, "settled", lambda self, task: settled(self.edit(hidden=self.hidden or (3,)), task))
    twin = load(tmp_path / "a.mlexp").race.run
    run.advance(5), twin.advance(5)
    assert same_state(run.state, twin.state)


@pytest.mark.parametrize("split", [{}, {"sample": 30}, {"fold": (1, 4)}])
def test_a_release_that_splits_and_scales_otherwise_uses_what_was_saved(split, tmp_path, monkeypatch):
    first = run_of("penguins", "logistic")
    run = Run(first.experiment.edit(split=first.experiment.split.edit(**split)), first.dataset)
    run.advance(3)
    save(tmp_path / "a.mlexp", Project(Race(run)))
    parts = run.snapshot().table.parts
    monkeypatch.setattr("mlexplorer.data.split.generator", lambda *_: np.random.default_rng(5))
    with monkeypatch.context() as patch:
        patch.setattr("mlexplorer.data.features.Features.fit", None)
        opened = load(tmp_path / "a.mlexp")
    twin = opened.race.run
    run.advance(3), twin.advance(3)
    assert opened.notes == () and same_state(run.state, twin.state)
    another_model = Run(with_learner(twin.experiment, registry()["tree"]()), twin.dataset).snapshot().table
    assert np.array_equal(another_model.parts == Part.TEST, parts == Part.TEST)
    assert not np.isin(Folds.of(twin.experiment, twin.dataset).pool, np.flatnonzero(parts == Part.TEST)).any()


def test_a_version_1_project_keeps_its_split_under_another_random_stream(monkeypatch):
    path = Path(__file__).parent / "fixtures" / "v1" / "kind-logistic.mlexp"
    parts = load(path).race.snapshot().table.parts
    monkeypatch.setattr("mlexplorer.data.split.generator", lambda *_: np.random.default_rng(5))
    again = load(path)
    assert again.notes == () and np.array_equal(again.race.snapshot().table.parts, parts)


@pytest.mark.parametrize("model", ["logistic", "svm"])
def test_a_run_saved_before_its_second_curve_point_opens(model, tmp_path):
    run = run_of("digits", model)
    run.advance(3)
    assert run.snapshot().curves.steps.tolist() == [0]
    assert_same_run(run, reopened(run, tmp_path))


def manifest_of(path):
    with zipfile.ZipFile(path) as archive:
        return archive.read("manifest.json").decode()


def test_what_was_left_out_of_a_table_is_not_in_its_project(tmp_path):
    rows = "".join(f"{x},{'secret' if x == 3 else x * x},{'secret' * (x == 5)}\n" for x in range(20))
    (source := tmp_path / "a.csv").write_text(f"A secret title\n\nx,y,\n{rows}\nSource: a secret one\n")
    training = mlexplorer.start(source, model="linear", target="y")
    assert sum("secret" in note for note in training.report()["notes"]) == 4
    training.save(tmp_path / "a.mlexp")
    assert "secret" not in manifest_of(tmp_path / "a.mlexp")
    assert "Left out row 1 above the table." in mlexplorer.load(tmp_path / "a.mlexp").report()["notes"]


@pytest.mark.parametrize(("name", "secret"), [("window", "salaries"), ("amount-linear", "A. Client")])
def test_nor_when_a_version_1_project_is_saved_again(name, secret, tmp_path):
    project = load(Path(__file__).parent / "fixtures" / "v1" / f"{name}.mlexp")
    assert secret in " ".join(project.race.run.dataset.notes)
    save(tmp_path / "a.mlexp", project)
    assert secret not in manifest_of(tmp_path / "a.mlexp")


def test_nor_are_the_names_of_skipped_files(tmp_path):
    for name in "a/1.txt", "a/2.txt", "a/3.txt", "b/1.txt", "b/2.txt", "b/3.txt", "secret.pdf", "secret.txt":
        (path := tmp_path / "texts" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"words {name[0] * 3}")
    mlexplorer.start(tmp_path / "texts", model="naive-bayes").save(tmp_path / "a.mlexp")
    assert "secret" not in manifest_of(tmp_path / "a.mlexp") and "Skipped 1 file" in manifest_of(tmp_path / "a.mlexp")


def test_pins_on_a_file_stay_beside_it_and_no_folder_is_named(tmp_path):
    source = tmp_path / "private-folder" / "grades.csv"
    source.parent.mkdir()
    source.write_text("x,y\n" + "".join(f"{x},{x * x}\n" for x in range(20)))
    race = Race(mlexplorer.start(source, model="linear", target="y").advance(3).run)
    assert isinstance(race.run.experiment.data, DataFile)
    race.pin(name="first", racing=True)
    save(tmp_path / "a.mlexp", Project(race))
    source.unlink()
    with zipfile.ZipFile(tmp_path / "a.mlexp") as archive:
        content = b"".join(archive.read(name) for name in archive.namelist())
    assert b"grades.csv" in content
    assert not any(word in content for word in (b"private-folder", b"mlexplorer.", b"DescentState"))
    again = load(tmp_path / "a.mlexp").race
    again.pin()
    assert [(g.key, g.color, g.racing) for g in again.snapshot().ghosts] == [(0, 0, True), (1, 1, False)]
    assert again.pins[0].name == "first"


def test_a_pin_on_a_file_that_was_open_earlier_does_not_carry_it_along(tmp_path):
    race, public = Race(run_of(table(age=range(9), salary=range(9)), "linear")), run_of("line", "linear")
    race.pin()
    race.open(public.experiment, public.dataset)
    save(tmp_path / "a.mlexp", Project(race))
    with zipfile.ZipFile(tmp_path / "a.mlexp") as archive:
        assert race.pins and b"salary" not in archive.read("manifest.json")


def test_races_on_one_dataset_after_another_leave_a_project_that_opens(tmp_path):
    race = Race(run_of("line", "linear"))
    for name in "sine", "wingspan", "hills", "line":
        run = run_of(name, "linear")
        race.open(run.experiment, run.dataset)
        race.start_race([run.experiment.edit(seed=seed) for seed in range(5)])
    save(tmp_path / "a.mlexp", Project(race))
    assert len(load(tmp_path / "a.mlexp").race.pins) == len(race.pins)


def test_the_python_api_saves_and_loads(tmp_path):
    x = np.linspace(0, 1, 30)[:, None]
    trained = mlexplorer.train(x, 3 * x[:, 0] - 1, model="linear")
    trained.save(str(tmp_path / "a.mlexp"))
    loaded = mlexplorer.load(tmp_path / "a.mlexp")
    assert loaded.report() == trained.report()
    assert loaded.predict([[2.0]]) == pytest.approx([5], abs=1e-3)
