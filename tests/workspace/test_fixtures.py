"""Files saved by earlier releases must go on opening. If one of these fails, write a migration: see
mlexplorer/workspace/project/migrations.py."""

import json
from pathlib import Path

import numpy as np
import pytest

import mlexplorer
from mlexplorer.engine.report import report
from mlexplorer.learners import registry
from mlexplorer.learners.own import loading
from mlexplorer.workspace.lessons import file as lessons
from mlexplorer.workspace.project import load, save
from mlexplorer.workspace.project.migrations import PROJECT
from tests.workspace import observations

FIXTURES = Path(__file__).parent / "fixtures"
OBSERVED = [path for path in sorted(FIXTURES.glob("*/*.json")) if not path.name.startswith("learners-")]


def assert_alike(now, saved, where=""):
    """A later release may show more, and another machine may round otherwise."""
    if isinstance(saved, dict):
        saved = with_the_svms_optimum_alone(saved)
        for key in saved:
            assert_alike(now[key], saved[key], f"{where} {saved.get('model', '')} {key}")
    elif isinstance(saved, list):
        for index, pair in enumerate(zip(now, saved, strict=True)):
            assert_alike(*pair, f"{where} {index}")
    else:
        assert now == (pytest.approx(saved, rel=1e-5, abs=1e-7) if isinstance(saved, float) else saved), where


def with_the_svms_optimum_alone(run):
    """Rounding breaks the ties between its pairs, so each processor takes its own way to the same optimum."""
    if run.get("model") != "svm" or "ends" not in run:
        return run
    ends = run["ends"]
    return run | {"ends": {"status": ends["status"], "scores": {"train": {"dual": ends["scores"]["train"]["dual"]}}}}


def test_every_learner_has_a_fixture_of_this_version():
    projects = (FIXTURES / f"v{PROJECT.version}").glob("*.mlexp")
    seen = [json.loads(path.read_text()) for each in projects if (path := each.with_suffix(".json")) in OBSERVED]
    assert {run["model"] for runs in seen for run in runs} >= set(registry()), "run scripts/add_project_fixtures.py"


@pytest.mark.parametrize("path", OBSERVED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_saved_file_shows_what_it_showed_and_still_does_when_saved_again(path, tmp_path):
    (saved,) = (other for other in path.parent.glob(f"{path.stem}.*") if other != path)
    expected = json.loads(path.read_text())
    if saved.suffix == ".mlexp":
        save(tmp_path / "again.mlexp", load(saved))
        for project in load(saved), load(tmp_path / "again.mlexp"):
            assert project.notes == ()
            assert_alike(observations.of_race(project.race), expected)
    else:
        lessons.save(tmp_path / "again.mllesson", lessons.load(saved))
        for lesson in lessons.load(saved), lessons.load(tmp_path / "again.mllesson"):
            assert_alike(observations.of_lesson(lesson), expected)


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*/learners-*.mlexp")), ids=lambda p: f"{p.parent.name}-{p.stem}")
def test_saved_learners_have_their_scores_rewind_and_go_on(path):
    project, saved = load(path), json.loads(path.with_suffix(".json").read_text())
    runs = [project.race.run, *(pin.run for pin in project.race.pins)]
    assert project.notes == ()
    for run, (model, numbers) in zip(runs, saved.items(), strict=True):
        assert run.step == numbers["step"], model
        for part, scores in numbers["scores"].items():
            assert {key: run.snapshot().scores[part][key] for key in scores} == pytest.approx(scores), model
        run.seek(0)
        for (part, measure), values in run.snapshot().curves.series.items():
            assert run.snapshot().scores[part].get(measure, np.nan) == pytest.approx(values[0], nan_ok=True), model
        run.advance(8)
        assert run.step == 8 or run.outcome.status == "converged", model


@pytest.mark.parametrize("kind", ["agent", "network", "clusterer"])
def test_a_saved_learner_of_ones_own_opens_even_after_being_saved_again_unrun(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "_has_run", {})
    save(tmp_path / "again.mlexp", load(path := FIXTURES / "v2" / f"own-{kind}.mlexp"))
    expected = json.loads((FIXTURES / "v2" / "learners-own.json").read_text())[kind]
    for each in path, tmp_path / "again.mlexp":
        run = mlexplorer.load(each, trust_code=True).run
        seen = {"opens": observations.moment(run)} if kind == "network" else observations.of_run(run)
        assert_alike(seen, expected)


def test_a_large_network_of_format_2_goes_on_in_double_precision_with_its_exact_curve():
    learner = load(FIXTURES / "v2" / "large-mlp.mlexp").race.run.stage.learner
    assert (learner.precision, learner.training_curve) == ("double", "exact")


def test_a_version_1_project_with_every_kind_of_content():
    project = load(FIXTURES / "v1" / "every-kind.mlexp")
    run, (early, words) = project.race.run, project.race.pins
    data = run.dataset
    assert [column.kind for column in data.columns] == ["number", "category", "date", "text", "image", "number"]
    assert [c.text_of(c.values[0]) for c in data.columns[:4]] == ["0", "dark", "2024-01-01", "good café"]
    assert data.column("picture").values[1].ravel().tolist() == [28, 35, 42, 49]
    assert (data.column("x").unit, data.column("shade").missing.sum(), data.notes) == ("cm", 2, ("A note.",))
    assert (run.step, run.frontier, run.snapshot().learner.learning_rate) == (7, 10, 0.3)
    assert run.snapshot().table.table.column("y").values.tolist() == [2 * x + 1 for x in range(9)]
    assert (early.name, early.run.step, early.run.dataset) == ("early", 4, data)
    assert words.run.state["priors"] == pytest.approx([4 / 6, 2 / 6])
    assert (project.layout.enlarged, project.layout.query_row) == (2, 3)
    assert (project.layout.views[2].choices, project.kept) == ({"log": True}, {"example": [1, "two"]})
    run.finish()
    result = report(run.snapshot())
    assert (result["intercept"], result["coefficients"]["x"]) == pytest.approx((1, 2), abs=1e-3)
