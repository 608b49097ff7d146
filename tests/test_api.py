import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mlexplorer
from mlexplorer.data.sources import Builtin
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.run import Run

DOCS = Path(__file__).parent.parent / "docs"


def examples(page):
    return "\n".join(re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL))


def test_arrays():
    x = np.random.default_rng(0).normal(size=(50, 2))
    fit = mlexplorer.train(x, x @ [2, -1] + 5, model="linear")
    assert fit.report()["coefficients"] == pytest.approx({"x1": 2, "x2": -1}, rel=1e-4)
    assert fit.predict([[1, 1]]) == pytest.approx([6], rel=1e-4)


def test_a_data_frame_is_matched_by_column_name():
    frame = pd.DataFrame({"size": range(40), "color": ["red", "blue"] * 20, "kind": ["small"] * 20 + ["big"] * 20})
    fit = mlexplorer.train(frame, target="kind", model="logistic", penalty="l2")
    new = pd.DataFrame({"color": ["green", None], "size": [1, 38]})
    assert fit.predict(new).tolist() == ["small", "big"]
    assert fit.probabilities(new).sum(axis=1) == pytest.approx(1)


def test_numbered_classes_come_back_as_numbers():
    fit = mlexplorer.train(np.arange(20), np.arange(20) // 10 * 2 - 1, model="logistic", epochs=50)
    assert fit.predict([0, 19]).tolist() == [-1, 1]


def test_a_target_of_the_wrong_length_is_refused():
    with pytest.raises(mlexplorer.InputError, match="one value for each of the 5 rows"):
        mlexplorer.train(np.zeros((5, 2)), [1, 2], model="linear")


def test_the_examples_in_the_manual_do_what_they_say(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(examples("python-api.md"), names)
    assert names["fit"].report()["intercept"] == pytest.approx(1, abs=0.1)
    assert names["run"].step == 30


def test_the_learner_in_the_architecture_page_learns():
    names = {"__name__": __name__}
    exec(examples("architecture.md"), names)
    run = Run(Experiment(data=Builtin(name="line"), learner=names["Mean"]()), Builtin(name="line").load())
    run.finish()
    assert run.state.value == pytest.approx(run.stage.problem.task.y.mean())
