import numpy as np
import pandas as pd
import pytest

import mlexplorer
from mlexplorer.cli import main


def test_arrays():
    x = np.random.default_rng(0).normal(size=(50, 2))
    fit = mlexplorer.train(x, x @ [2, -1] + 5, model="linear")
    assert fit.report()["coefficients"] == pytest.approx({"x1": 2, "x2": -1}, rel=1e-4)
    assert fit.predict([[1, 1]]) == pytest.approx([6], rel=1e-4)


def test_a_data_frame_is_matched_by_column_name():
    frame = pd.DataFrame({"size": range(40), "color": ["red", "blue"] * 20, "kind": ["small"] * 20 + ["big"] * 20})
    fit = mlexplorer.train(frame, target="kind", model="logistic", penalty="l2")
    new = pd.DataFrame({"color": ["green", None], "size": [1, 38]})
    with pytest.warns(mlexplorer.InputWarning) as warned:
        assert fit.predict(new).tolist() == ["small", "big"]
        assert fit.probabilities(new).sum(axis=1) == pytest.approx(1)
    assert sum("not seen in training (green)" in str(each.message) for each in warned) == 2
    assert {each.filename for each in warned} == {__file__}


def test_numbered_classes_come_back_as_numbers():
    fit = mlexplorer.train(np.arange(20), np.arange(20) // 10 * 2 - 1, model="logistic", epochs=50)
    assert fit.predict([0, 19]).tolist() == [-1, 1]


def test_a_target_of_the_wrong_length_is_refused():
    with pytest.raises(mlexplorer.InputError, match="one value for each of the 5 rows"):
        mlexplorer.train(np.zeros((5, 2)), [1, 2], model="linear")


def test_a_file_gets_an_answer_for_each_row_and_every_note_of_the_command(tmp_path, capsys):
    frame = pd.DataFrame({"size": range(40), "color": ["red", "blue"] * 20, "kind": ["small"] * 20 + ["big"] * 20})
    fit, new = mlexplorer.start(frame, target="kind", model="tree").advance(0), tmp_path / "new.csv"
    new.write_text("size;color\n1;green\n;\nlots;red\n38;red\n")
    fit.save(tmp_path / "a.mlexp")
    main(["predict", str(tmp_path / "a.mlexp"), str(new)])
    with pytest.warns(mlexplorer.InputWarning) as warned:
        fit.predict(new)
    assert [f"Note: {each.message}" for each in warned] == capsys.readouterr().err.splitlines()
    with pytest.warns(mlexplorer.InputWarning):
        assert fit.finish().predict(new)[[0, 1, 3]].tolist() == ["small", "", "big"]
        assert np.isnan(fit.probabilities(new)).any(axis=1).tolist() == [False, True, False, False]


def test_a_fraction_is_not_taken_for_a_percentage():
    frame = pd.DataFrame({"rate": [f"{i}%" for i in range(5, 60)], "y": np.arange(5, 60) * 2.0})
    fit = mlexplorer.train(frame, target="y", model="linear")
    with pytest.raises(mlexplorer.InputError, match=r"0\.25% or 25%"):
        fit.predict([[0.25]])
    assert fit.predict([[25]]) == pytest.approx([50], abs=0.01)


def test_save_replaces_a_project_and_nothing_else(tmp_path):
    fit, path = mlexplorer.start("line", model="linear"), tmp_path / "a.mlexp"
    fit.save(path)
    fit.advance(2).save(path)
    assert mlexplorer.load(path).step == 2
    path.write_text("a,b\n1,2\n")
    with pytest.raises(mlexplorer.InputError, match="not a sound project"):
        fit.save(path)
    assert path.read_text() == "a,b\n1,2\n"


def test_a_worked_example_is_learned_as_typed():
    result = mlexplorer.train("worked-example", model="linear").report()
    assert result["intercept"] + result["coefficients"]["x1"] + 2 * result["coefficients"]["x2"] == pytest.approx(1.5)
    assert not any("no better" in note for note in result["notes"])
