"""A threshold belongs to the model: every answer and score uses it, and the training does not."""

import numpy as np
import pytest

import mlexplorer
from mlexplorer.data.split import Part
from mlexplorer.engine.experiment import Threshold
from mlexplorer.engine.race import Race
from mlexplorer.engine.setups import with_learner
from mlexplorer.engine.studies.sealed import final_score
from mlexplorer.learners import registry
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.explanations.sheets import why
from mlexplorer.scenes.scores.predictions import confusion
from mlexplorer.workspace.predictions import predicted_on_own_rows
from mlexplorer.workspace.project import Project, save
from tests.helpers import run_of

CLASSIFIERS = [name for name, kind in registry().items() if "supervised" in kind.paradigm.split("-")]
CLASSIFIERS = [name for name in CLASSIFIERS if "classes" in registry()[name]().predicts() and name != "convnet"]


def with_threshold(data, model, value, steps=3):
    run = run_of(data, model)
    run.advance(steps)
    before = run.snapshot()
    run.revise(run.experiment.edit(threshold=Threshold(positive=before.table.classes[1], value=value)))
    return before, run


@pytest.mark.parametrize(
    ("model", "data", "value"),
    [(model, "moons", value) for model in CLASSIFIERS for value in (1.0, 0.2)]
    + [(model, "three-blobs", 0.1) for model in CLASSIFIERS if model != "perceptron"]
    + [("convnet", "digits", 0.1)],
)
def test_scores_confusion_regions_and_reasons_agree(model, data, value):
    before, run = with_threshold(data, model, value)
    after, rows = run.snapshot(), before.table.samples(Part.VALIDATION)
    answers = after.model.predict(rows.x)
    assert np.array_equal(answers == 1, before.model.probabilities(rows.x)[:, 1] > value)
    assert after.scores["validation"]["accuracy"] == np.mean(answers == rows.y)
    assert confusion(after, Part.VALIDATION).trace() == np.sum(answers == rows.y)
    assert np.array_equal(after.model.claims(rows.x).argmax(axis=1), answers)
    assert np.array_equal(
        predicted_on_own_rows(after).column("prediction").values[after.table.rows(Part.VALIDATION)], answers
    )
    said = [block for block in why(after, Query(int(after.table.rows(Part.VALIDATION)[0]))) if isinstance(block, str)]
    (verdict,) = (sentence for sentence in said if "The prediction is" in sentence)
    assert verdict.startswith(f"The prediction is {after.table.classes[answers[0]]}:")
    assert (after.step, after.outcome) == (before.step, before.outcome)
    np.testing.assert_equal(dict(after.curves.series), dict(before.curves.series))


def test_it_is_saved_judges_the_test_rows_and_goes_with_its_model(tmp_path):
    before, run = with_threshold("moons", "logistic", 1.0, steps=50)
    save(tmp_path / "a.mlexp", Project(Race(run)))
    loaded = mlexplorer.load(tmp_path / "a.mlexp").finish()
    assert set(loaded.predict("moons")) == {before.table.classes[0]}
    assert loaded.report()["threshold"] == {"positive": before.table.classes[1], "value": 1.0}
    assert final_score(run.experiment, run.dataset, {}, with_validation=False).validation == 0.5
    assert with_learner(run.experiment, registry()["tree"]()).threshold is None
