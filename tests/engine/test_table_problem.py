import numpy as np
import pytest

from mlexplorer.core.errors import InputError
from mlexplorer.data.sources import Given
from mlexplorer.data.split import Part, Split
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.report import report
from mlexplorer.engine.run import Run
from tests.helpers import finished, run_of, table

NAN = float("nan")


def test_the_split_is_stratified_and_a_rare_class_is_trained_on():
    labels = ["a"] * 70 + ["b"] * 29 + ["c"]
    problem = run_of(table(x=range(100), kind=labels), "logistic").stage.problem
    counts = {part: np.bincount(problem.samples(part).y, minlength=3) for part in list(Part)[1:]}
    assert [count.sum() for count in counts.values()] == [60, 20, 20]
    assert counts[Part.TRAIN][2] == 1
    assert counts[Part.VALIDATION][:2] == pytest.approx([14, 6], abs=1)


def test_gaps_levels_and_scaling_come_from_the_training_rows():
    rng = np.random.default_rng(0)
    x = np.where(np.arange(40) % 7 == 0, NAN, rng.normal(size=40))
    problem = run_of(table(x=x, kind=["b", "a", "c", ""] * 10, y=rng.normal(size=40)), "linear").stage.problem
    training = x[problem.rows(Part.TRAIN)]
    assert problem.features.space.names == ("x", "kind=b", "kind=c", "kind=(missing)")
    assert problem.features.typical["x"] == pytest.approx(np.nanmean(training))
    assert problem.task.x.mean(axis=0) == pytest.approx(0, abs=1e-12)
    assert problem.task.x.std(axis=0) == pytest.approx(1)


def test_rows_without_a_target_or_a_feature_are_counted():
    data = table(x=[1, 2, 3, NAN, 5, 6], y=[2, 4, NAN, 100, 10, 12])
    result = report(finished(data, "linear", split="100/0/0", features={"missing": "drop"}))
    assert result["coefficients"]["x"] == pytest.approx(2, rel=1e-5)
    assert result["notes"][:2] == ["Left out 1 row with no y.", "Left out 1 row with a missing feature."]


def test_a_constant_column_is_left_out_with_a_note():
    result = report(finished(table(x=[1, 2, 3, 4], same=[5] * 4, y=[1, 3, 5, 8]), "linear", split="100/0/0"))
    assert list(result["coefficients"]) == ["x"]
    assert "not varying among the training rows: same" in result["notes"][0]


def test_derived_terms_are_named_and_computed_in_original_units():
    a, b = np.random.default_rng(0).uniform(-3, 3, (2, 50))
    terms = [{"columns": ("a", "a")}, {"columns": ("a", "b")}, {"kind": "sine", "columns": ("b",)}]
    data = table(a=a, b=b, y=2 * a**2 - a * b + 3 * np.sin(b) + 4)
    result = report(finished(data, "linear", features={"columns": (), "terms": terms}))
    assert result["coefficients"] == pytest.approx({"a^2": 2, "a*b": -1, "sin(b)": 3}, rel=1e-4)


def test_numbers_that_are_classes_sort_as_numbers():
    assert run_of(table(x=range(12), y=[10, 9, -1] * 4), "logistic").stage.problem.classes == ("-1", "9", "10")


@pytest.mark.parametrize(
    ("data", "model", "features", "complaint"),
    [
        (table(x=[1, 2, 3, 4], y=["a"] * 4), "logistic", {}, "only one class"),
        (table(x=[1], y=[2]), "linear", {}, "at least 2 training rows"),
        (table(x=[1, 1, 1, 1], y=[1, 2, 3, 4]), "linear", {}, "x never varies"),
        (table(x=[1, 2, 3, 4], y=[7] * 4), "linear", {}, "nothing to predict"),
        (table(x=[1, 2, 3, 4], y=[NAN] * 4), "linear", {}, "there are none"),
        (table(x=[1, 2, 3, 4], y=list("abab")), "linear", {}, "predicts numbers, and 'y' holds classes"),
        (table(x=[1, 2, 3, 4], y=[0.1, 0.2, 0.3, 0.4]), "logistic", {}, "predicts classes"),
        (table(x=[1, 2, 3, 4], y=[1, 2, 3, 5]), "linear", {"columns": ("y",)}, "cannot also be a feature"),
        (table(x=[1e20, 2e20, 3e20, 4e20], y=[1, 2, 3, 5]), "linear", {"degree": 20}, "too large"),
        (table(x=[1e-200, 2e-200, 3e-200, 4e-200], y=[1, 2, 3, 5]), "linear", {}, "too small"),
        (table(**{f"x{j}": [1, 2, 4, 8] for j in range(40)}), "linear", {"degree": 9}, "polynomial terms"),
    ],
)
def test_bad_input_gets_a_sentence_that_names_the_cause(data, model, features, complaint):
    with pytest.raises(InputError, match=complaint):
        run_of(data, model, split="100/0/0", features=features)


@pytest.mark.parametrize(
    ("model", "degree", "settings"),
    [("linear", 6, {}), ("mlp", 1, {"hidden": "500"}), ("knn", 1, {"k": 90}), ("kmeans", 1, {"k": 90})],
)
def test_the_memory_limits_count_the_rows_that_a_sample_leaves_held_out(model, degree, settings, monkeypatch):
    monkeypatch.setattr("mlexplorer.core.limits.FEATURE_CELLS", 100_000)
    monkeypatch.setattr("mlexplorer.core.limits.HELD_OUT_CELLS", 100_000)
    data = table(**dict(zip("abcy", np.random.default_rng(0).normal(size=(4, 10_000)), strict=True)))
    parts = {"data": Given(), "learner": {"name": model, **settings}, "features": {"degree": degree}}
    with pytest.raises(InputError, match=r"[Hh]eld-out rows"):
        Run(Experiment.create(**parts, split=Split(sample=100).with_shares("60/20/20")), data)
    few = Run(Experiment.create(**parts, split=Split(sample=100).with_shares("98/1/1")), data)
    assert few.snapshot().table.task.rows == 100
