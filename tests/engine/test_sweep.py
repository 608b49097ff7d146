import json

import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from mlexplorer.cli import main
from mlexplorer.core.errors import Cancelled
from mlexplorer.data.edits import PointEdit
from mlexplorer.data.split import Part
from mlexplorer.engine.changes import DataChange, SettingChange
from mlexplorer.engine.run import Run
from mlexplorer.engine.studies.fits import fit
from mlexplorer.engine.studies.folds import Folds
from mlexplorer.engine.studies.sweep_axes import SweepAxis
from mlexplorer.engine.studies.trials import baseline_of
from mlexplorer.engine.sweep import sweep
from mlexplorer.scenes.studies.study_words import verdict
from tests.helpers import finished, run_of, table


def swept(run, folds=5, **varied):
    axes = [SweepAxis.typed(run.experiment, key, text) for key, text in varied.items()]
    return list(sweep(run.experiment, run.dataset, axes, folds))[-1]


def searched(run, pipeline, grid):
    """scikit-learn, on the folds that `Split.fold` gives."""
    experiment = run.experiment
    folds = [
        Run(experiment.edit(split=experiment.split.edit(fold=(i, 5))), run.dataset).stage.problem for i in range(5)
    ]
    x = np.column_stack([run.dataset.column(name).values for name in folds[0].choice.inputs])
    cv = [(fold.rows(Part.TRAIN), fold.rows(Part.VALIDATION)) for fold in folds]
    search = GridSearchCV(pipeline, grid, cv=cv, scoring="neg_mean_squared_error", return_train_score=True)
    return search.fit(x, folds[0].target.values)


def test_a_sweep_of_degree_agrees_with_grid_search():
    run = run_of("sine", "linear")
    ours = swept(run, degree="1..6")
    pipeline = make_pipeline(PolynomialFeatures(), StandardScaler(), LinearRegression())
    theirs = searched(run, pipeline, {"polynomialfeatures__degree": range(1, 7)})
    assert [t.mean() for t in ours.trials] == pytest.approx(-theirs.cv_results_["mean_test_score"], rel=1e-4)
    assert [t.std() for t in ours.trials] == pytest.approx(theirs.cv_results_["std_test_score"], rel=1e-3)
    assert [t.mean("train") for t in ours.trials] == pytest.approx(-theirs.cv_results_["mean_train_score"], rel=1e-4)
    assert ours.best() is ours.trials[theirs.best_index_]
    assert ours.best("train").settings == {"degree": 6}


def test_gaps_and_scaling_are_refitted_in_every_fold_of_two_settings():
    a, b, y = np.random.default_rng(0).lognormal(size=(3, 80))
    run = run_of(table(a=np.where(np.arange(80) % 9, a, np.nan), b=b * 100, y=y + a), "knn")
    ours = swept(run, k="1,4", weights="equal,distance")
    grid = {"kneighborsregressor__n_neighbors": [1, 4], "kneighborsregressor__weights": ["uniform", "distance"]}
    theirs = searched(run, make_pipeline(SimpleImputer(), StandardScaler(), KNeighborsRegressor()), grid)
    assert [t.mean() for t in ours.trials] == pytest.approx(-theirs.cv_results_["mean_test_score"])


def test_one_fold_scores_the_very_model_that_the_setting_trains():
    result, alone = swept(run_of("diabetes", "linear"), 1, degree="1"), finished("diabetes", "linear")
    assert result.best().mean() == pytest.approx(alone.scores["validation"]["mse"], rel=1e-5)
    assert baseline_of(result.trials) == alone.table.baseline(Part.VALIDATION)["mse"]


def spoiled(run, rows):
    y = run.dataset.column("y").values.copy()
    y[rows] = -5 * y[rows]
    return table(x=run.dataset.column("x").values, y=y)


def test_the_test_rows_change_nothing():
    run = run_of("sine", "linear")
    other = run_of(spoiled(run, run.stage.problem.rows(Part.TEST)), "linear")
    assert swept(run, degree="1,3").trials == swept(other, degree="1,3").trials


def test_early_stopping_never_sees_the_rows_that_score_a_fold():
    run = run_of("sine", "mlp", stop={"early": "on", "patience": 3})
    division = Folds.of(run.experiment, run.dataset).divisions(4)[0]
    clean, dirty = (fit(run.experiment, d, division) for d in (run.dataset, spoiled(run, division == Part.VALIDATION)))
    assert "stopped early" in clean.outcome.message
    assert (clean.step, clean.scores) == (dirty.step, dirty.scores)


def test_painted_points_and_live_settings_take_part():
    run = run_of("canvas-curve", "linear")
    points = [DataChange(step=0, point=PointEdit(row=i, cells=(("x", i / 4), ("y", (i / 4) ** 2)))) for i in range(12)]
    run.revise(run.experiment.edit(changes=points))
    assert swept(run, 3, degree="1,2").best().mean() == pytest.approx(0, abs=1e-9)
    live = [SettingChange(step=5, setting="penalty", value="l2"), SettingChange(step=5, setting="strength", value=1.0)]
    run.revise(run.experiment.edit(changes=(*points, *live)))
    assert swept(run, 3, degree="2").best().mean() > 0.1
    assert swept(run, 3, degree="2", strength="0,1").best().settings["strength"] == 0


@pytest.mark.parametrize("model", ["knn", "gda", "naive-bayes", "logistic", "svm", "tree"])
def test_a_class_rarer_than_the_folds_is_explained(model):
    x = np.random.default_rng(0).normal(size=41) + np.repeat([0, 2, 9], [20, 20, 1])
    result = swept(run_of(table(x=x, y=["a"] * 20 + ["b"] * 20 + ["c"]), model), scale="standard")
    assert "c (1 row)" in result.notes[0]
    assert result.best().mean() > 0.6


def test_cancel_stops_it():
    def cancel(share):
        if share > 0.4:
            raise Cancelled

    run, seen = run_of("iris", "knn"), []
    with pytest.raises(Cancelled):
        seen.extend(sweep(run.experiment, run.dataset, [SweepAxis.typed(run.experiment, "k", "1..4")], 2, cancel))
    assert [trial.status for trial in seen[-1].trials] == ["scored", "waiting", "waiting", "waiting"]


def test_layers_can_be_typed_and_are_read_back():
    experiment = run_of("moons", "mlp").experiment
    axis = SweepAxis.typed(experiment, "hidden", "4; 8,8; none")
    assert axis.values == ((4,), (8, 8), ())
    assert SweepAxis.typed(experiment, "hidden", axis.text) == axis


def command(capsys, words):
    status = main(["sweep", *words.split()])
    return status, *capsys.readouterr()


def test_a_run_that_diverges_is_reported_and_never_best(capsys):
    status, out, _ = command(capsys, "line --model linear --vary learning_rate=50,0.3 --folds 2 --json")
    result = json.loads(out)
    assert status == 1
    assert (result["results"][0]["status"], result["results"][0]["mean"]) == ("diverged", None)
    assert result["best"] == result["results"][1]


def test_a_refused_run_is_reported_beside_the_baseline(capsys):
    status, out, _ = command(capsys, "line --model linear --set optimizer=newton --vary loss=absolute,squared")
    assert status == 0
    assert all(words in out for words in ("refused", "needs a smooth loss", "baseline", "Best: loss = Squared error"))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("iris --model kmeans --vary k=2,3", "predicts no target"),
        ("grid-4x3 --model sarsa --vary discount=0.5,0.9", "learns in a world"),
        ("iris --model knn --vary kay=1", "no setting named 'kay'"),
        ("iris --model knn --vary k=0,1", "must be from 1"),
        ("iris --model knn --vary k=", "Give some values"),
        ("iris --model knn --vary k=1 --vary k=2", "two different ones"),
        ("iris --model knn --vary k=1..999999999", "the limit is 2,000"),
        ("iris --model knn --vary k=1..500", "2,500 fits"),
        ("iris --model knn --vary k=1 --folds 121", "there are 120"),
        ("iris --model knn --vary k=1 --folds 0", "at least 2 folds"),
        ("iris --model knn --vary k=1 --folds 1 --split 100/0/0", "no validation rows"),
        ("line --model linear --vary strength=1,2", "strength has no effect"),
    ],
)
def test_bad_input_gets_one_sentence(capsys, words, cause):
    status, out, err = command(capsys, words)
    assert (status, out) == (2, "")
    assert cause in err


def test_a_value_that_only_equals_the_baseline_is_not_called_best():
    rng = np.random.default_rng(0)
    result = swept(
        run_of(table(x=rng.normal(size=100), y=rng.normal(size=100)), "linear", penalty="l1"), strength="5,50"
    )
    assert result.best().mean() == pytest.approx(baseline_of(result.trials))
    assert verdict(result).startswith("No value beats the baseline")


def test_a_leader_at_the_edge_of_the_range_is_only_the_best_so_far():
    assert "edge of the range" in verdict(swept(run_of("sine", "linear"), degree="1..3"))
    assert verdict(swept(run_of("sine", "knn"), k="1,5,50")).startswith("Best: ")


def test_values_that_the_folds_cannot_tell_apart_are_counted():
    assert "2 others are as good" in verdict(
        swept(run_of("line", "linear", penalty="l2"), strength="1e-6,1e-5,1e-4,10")
    )


def test_the_range_of_a_lasso_follows_the_scale_of_the_target():
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(2, 100))
    for scale in 1e-3, 1e5:
        data = table(x=x, y=scale * (x + noise))
        weakest, strongest = run_of(data, "linear", penalty="l1").stage.spans["strength"]
        ends = [
            finished(data, "linear", penalty="l1", strength=each).scores["train"]["r2"] for each in (weakest, strongest)
        ]
        assert ends == pytest.approx([finished(data, "linear").scores["train"]["r2"], 0], abs=1e-3)
