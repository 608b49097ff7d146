"""Files saved by earlier releases must go on opening. If one of these fails, write a migration: see
mlexplorer/workspace/project/migrations.py."""

import json
from pathlib import Path

import numpy as np
import pytest

from mlexplorer.engine.report import report
from mlexplorer.learners import registry
from mlexplorer.workspace.project import load
from mlexplorer.workspace.project.migrations import PROJECT

FIXTURES = Path(__file__).parent / "fixtures"


def test_every_learner_has_a_fixture_of_this_version():
    files = (FIXTURES / f"v{PROJECT.version}").glob("learners-*.json")
    covered = {model for path in files for model in json.loads(path.read_text())}
    assert covered >= set(registry()), "run scripts/add_project_fixtures.py"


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
    assert words.run.state.priors == pytest.approx([4 / 6, 2 / 6])
    assert (project.layout.enlarged, project.layout.query_row) == (2, 3)
    assert (project.layout.views[2].choices, project.kept) == ({"log": True}, {"example": [1, "two"]})
    run.finish()
    result = report(run.snapshot())
    assert (result["intercept"], result["coefficients"]["x"]) == pytest.approx((1, 2), abs=1e-3)
