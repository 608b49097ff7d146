"""A saved run comes back as it was, and goes on as it would have."""

import numpy as np
import pytest

from mlexplorer.engine.race import Race
from mlexplorer.engine.report import report
from mlexplorer.learners import registry
from mlexplorer.workspace.project import Project, load, save
from tests.helpers import run_of, same_state
from tests.learners.test_contract import examples_for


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
