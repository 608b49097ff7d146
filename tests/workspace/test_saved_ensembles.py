"""Trees accumulate, yet a run and its project hold each of them once."""

import io
import json
import zipfile

import numpy as np
import pytest

from mlexplorer.core.errors import InputError
from mlexplorer.engine.checkpoints import size_of
from mlexplorer.engine.race import Race
from mlexplorer.learners.ensembles.growth import Growth
from mlexplorer.workspace import project
from tests.helpers import run_of, same_state


def saved(run, folder):
    project.save(path := folder / "a.mlexp", project.Project(Race(run)))
    return path


def first_tree(path):
    with zipfile.ZipFile(path) as zipped:
        text = zipped.read("manifest.json").decode()
    return json.JSONDecoder().raw_decode(text[text.rindex('"trees":[') + 8 :])[0][0]


@pytest.mark.parametrize(
    ("model", "settings"), [("forest", {}), ("boosting", {}), ("boosting", {"method": "adaboost"})]
)
def test_a_project_rewinds_without_growing_a_tree_and_then_goes_on_alike(model, settings, tmp_path, monkeypatch):
    run = run_of("penguins", model, trees=200, **settings)
    run.advance(150)
    past = run.past()
    assert len(past.states) == 151
    assert sum(size_of(state, past.states[0]) for state in past.states.values()) < 50_000
    path = saved(run, tmp_path)
    with zipfile.ZipFile(path) as zipped:
        assert 150 < len(zipped.namelist()) < 200
    with monkeypatch.context() as patch:
        patch.setattr(Growth, "extend", lambda self, count, *_: count <= len(self.trees) or pytest.fail("it grew"))
        again = project.load(path).race.run
        for step in 77, 0, 3, 149:
            for each in run, again:
                each.seek(step)
            assert same_state(again.state, run.state)
            assert again.snapshot().scores == run.snapshot().scores
    for each in run, again:
        each.finish()
    assert again.step == 200
    assert same_state(again.state, run.state)


@pytest.mark.parametrize(("column", "value"), [(1, 0), (4, 99), (0, 5), (6, np.nan), (8, None)])
def test_a_damaged_tree_is_refused(column, value, tmp_path):
    run = run_of("moons", "forest", trees=3)
    run.finish()
    path = saved(run, tmp_path)
    name = first_tree(path)
    with zipfile.ZipFile(path) as zipped:
        entries = {each: zipped.read(each) for each in zipped.namelist()}
    nodes = np.load(io.BytesIO(entries[name]))
    if value is None:
        nodes = np.delete(nodes, column, axis=1)
    else:
        nodes[:2, column] = value
    np.save(changed := io.BytesIO(), nodes)
    with zipfile.ZipFile(path, "w") as zipped:
        for each, content in (entries | {name: changed.getvalue()}).items():
            zipped.writestr(each, content)
    with pytest.raises(InputError, match="a saved tree does not fit its model"):
        project.load(path)
