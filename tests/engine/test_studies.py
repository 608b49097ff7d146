from collections import deque
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import learning_curve as their_learning_curve
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlexplorer.data.sources import Builtin, Given
from mlexplorer.data.split import Part
from mlexplorer.engine.changes import SettingChange
from mlexplorer.engine.studies.bias_variance import bias_variance, decompose
from mlexplorer.engine.studies.folds import Folds
from mlexplorer.engine.studies.learning_curve import learning_curve
from mlexplorer.engine.studies.noise_columns import Distances, curse, with_noise
from mlexplorer.engine.studies.penalty_path import penalty_paths
from mlexplorer.engine.studies.sealed import Looks, final_score, model_key
from mlexplorer.engine.studies.sweep_axes import SweepAxis, offered, usual_axis
from mlexplorer.engine.studies.thresholds import Thresholds
from mlexplorer.learners import registry
from tests.helpers import run_of, table
from tests.learners.test_contract import examples_for


def last(results):
    return deque(results, maxlen=1)[0]


def raw(problem):
    return np.column_stack([problem.table.column(name).values for name in problem.choice.inputs]), problem.target.values


def test_the_learning_curve_agrees_with_scikit_learn():
    run = run_of("wine", "knn", k=3)
    folds, ours = Folds.of(run.experiment, run.dataset), last(learning_curve(run.experiment, run.dataset, 3))
    cv = [(folds.pool[d[folds.pool] == Part.TRAIN], np.flatnonzero(d == Part.VALIDATION)) for d in folds.divisions(3)]
    sizes = [trial.settings["rows"] for trial in ours.trials]
    pipeline = make_pipeline(StandardScaler(), KNeighborsClassifier(3))
    _, train, validation = their_learning_curve(pipeline, *raw(folds.problem), train_sizes=sizes[1:], cv=cv)
    assert [trial.mean() for trial in ours.trials[1:]] == pytest.approx(validation.mean(axis=1))
    assert [trial.mean("train") for trial in ours.trials[1:]] == pytest.approx(train.mean(axis=1))


def test_the_paths_agree_with_lasso_and_ridge():
    run = run_of("diabetes", "linear")
    paths, task = last(penalty_paths(run.experiment, run.dataset)).paths, run.stage.problem.task
    lasso = [Lasso(s / 2, tol=1e-12, max_iter=100_000).fit(task.x, task.y).coef_ for s in paths["l1"].strengths]
    ridge = [Ridge(s * task.rows).fit(task.x, task.y).coef_ for s in paths["l2"].strengths]
    assert paths["l1"].weights == pytest.approx(np.array(lasso), abs=1e-3)
    assert paths["l2"].weights == pytest.approx(np.array(ridge), abs=1e-3)
    assert np.array_equal(paths["l1"].weights == 0, np.array(lasso) == 0)
    assert paths["l1"].norms[0] == 0
    assert paths["l2"].norms == pytest.approx(np.linalg.norm(ridge, axis=1), abs=1e-3)


def test_a_logistic_path_agrees_too():
    run = run_of("blobs", "logistic")
    path, task = last(penalty_paths(run.experiment, run.dataset)).paths["l2"], run.stage.problem.task
    theirs = [LogisticRegression(C=1 / (2 * s * task.rows), tol=1e-10).fit(task.x, task.y) for s in path.strengths]
    assert path.weights == pytest.approx(np.array([model.coef_[0] for model in theirs]), abs=1e-3)


def test_a_line_through_a_line_has_no_bias_and_the_textbook_variance():
    run = run_of("line", "linear")
    axis = SweepAxis.typed(run.experiment, "degree", "1")
    study = last(bias_variance(Folds.of(run.experiment, run.dataset), axis, 150))
    assert study.noise == 1.5**2
    assert study.parts[0].variance == pytest.approx(2 * 1.5**2 / 60, rel=0.25)  # σ² p / n
    assert study.parts[0].bias < 0.003


def test_bias_falls_and_variance_rises_with_the_degree():
    run = run_of("sine", "linear")
    axis = SweepAxis.typed(run.experiment, "degree", "1,6,12")
    study = last(bias_variance(Folds.of(run.experiment, run.dataset), axis))
    x = np.linspace(-5, 5, 2_001)[:, None]
    best_line = LinearRegression().fit(x, 2 * np.sin(x)).predict(x)
    assert study.parts[0].bias == pytest.approx(metrics.mean_squared_error(2 * np.sin(x), best_line), rel=0.1)
    assert study.parts[2].variance > 3 * study.parts[1].variance
    assert study.error(1) < min(study.error(0), study.error(2), study.baseline)


def test_the_parts_add_up_to_the_error():
    predictions, truth = np.random.default_rng(0).normal(1, 1, (6, 30, 1)), np.zeros((30, 1))
    errors = [metrics.mean_squared_error(truth, each) for each in predictions]
    assert sum(decompose(predictions, truth)) == pytest.approx(np.mean(errors))


def test_resamples_that_lack_a_class_still_name_the_others_rightly():
    run = run_of(table(x=[50.0] + [0.0, 10.0] * 20, y=["a"] + ["b", "c"] * 20), "knn")
    study = last(bias_variance(Folds.of(run.experiment, run.dataset), SweepAxis.typed(run.experiment, "k", "1")))
    assert (study.is_fresh, study.noise, study.error(0)) == (False, None, 0)
    assert study.baseline == pytest.approx(1 - run.stage.problem.baseline(Part.VALIDATION)["accuracy"])


def test_thresholds_agree_with_scikit_learn_even_with_ties():
    rng = np.random.default_rng(0)
    y = rng.random(200) < 0.3
    scores = (0.7 * rng.random(200) + 0.3 * y).round(1)
    ours = Thresholds.of(scores, y)
    false_alarm_rate, recall, _ = metrics.roc_curve(y, scores, drop_intermediate=False)
    assert (ours.false_alarm_rate, ours.recall) == (pytest.approx(false_alarm_rate), pytest.approx(recall))
    assert ours.precision[1:] == pytest.approx(metrics.precision_recall_curve(y, scores)[0][-2::-1])
    assert ours.area == pytest.approx(metrics.roc_auc_score(y, scores))
    assert ours.average_precision == pytest.approx(metrics.average_precision_score(y, scores))
    assert all(ours.place_of(ours.threshold_at(place)) == place for place in range(len(ours.hits)))


def test_noise_bunches_distances_and_wears_down_neighbors_before_a_tree():
    run = run_of("moons", "tree")
    result = last(curse(run.experiment, run.dataset, 2))
    tree, neighbors = result.trials.values()
    assert neighbors[0].mean() > 0.95 > 0.8 > neighbors[-1].mean()
    assert tree[-1].mean() > neighbors[-1].mean()
    assert result.distances[0].contrast < 0.1 < 0.7 < result.distances[-1].contrast
    x = run.stage.problem.task.x
    theirs, _ = NearestNeighbors(n_neighbors=len(x) - 1).fit(x).kneighbors()
    assert Distances.between(x).contrast == pytest.approx((theirs[:, 0] / theirs[:, -1]).mean())


def test_noise_columns_take_no_name_that_is_in_use():
    run = run_of(table(**{"Noise 1": [1.0, 2, 3, 4], "y": [1.0, 2, 4, 3]}), "linear")
    assert with_noise(run.experiment, run.dataset, np.zeros((1, 4)))[1].names[-1] == "more noise 1"


@pytest.mark.parametrize("with_validation", [False, True])
def test_the_final_score_is_of_the_test_rows(with_validation):
    run = run_of("diabetes", "linear")
    (x, y), parts = raw(run.stage.problem), run.stage.problem.parts
    fitted, test = (parts == Part.TRAIN) | (parts == Part.VALIDATION) & with_validation, parts == Part.TEST
    theirs = metrics.mean_squared_error(y[test], LinearRegression().fit(x[fitted], y[fitted]).predict(x[test]))
    ours = final_score(run.experiment, run.dataset, {"degree": 1}, with_validation)
    assert ours.validation == pytest.approx(theirs, rel=1e-5)
    assert ours.baseline == pytest.approx(((y[test] - y[fitted].mean()) ** 2).mean())


def test_looks_belong_to_the_data_and_each_model_counts_once():
    run, looks = run_of("moons", "mlp"), Looks()
    experiment, data = run.experiment, run.dataset
    later = experiment.with_change(SettingChange(step=9, setting="learning_rate", value=0.1))
    for same in experiment, experiment.edit(data=Given()), later:
        looks.add(data, model_key(same, replace(data), 5), "90%")
    assert looks.count(data) == 1
    for other, step in (experiment, 6), (later, 9), (experiment.edit(split=experiment.split.edit(seed=1)), 5):
        looks.add(data, model_key(other, data, step), "91%")
    assert looks.count(data) == 4
    assert looks.kept(Builtin(name="moons", seed=1).load()) == {}
    looks.merge({"test_looks": dict.fromkeys(looks.counts, 0) | {"other": "many"}})
    assert list(looks.counts.values()) == [4]


@pytest.mark.parametrize(
    "model",
    [
        name
        for name, kind in registry().items()
        if kind.paradigm.endswith("-supervised") or kind.paradigm == "supervised"
    ],
)
def test_every_offered_setting_has_usual_values_that_can_be_typed_back(model):
    snapshot = run_of(examples_for(model)[0], model).snapshot()
    for key in offered(snapshot):
        axis = usual_axis(snapshot, key)
        assert len(axis.values) > 1
        assert SweepAxis.typed(snapshot.experiment, key, axis.text) == axis


def test_the_usual_counts_to_sweep_skip_none_of_the_small_ones():
    depths = usual_axis(run_of("moons", "tree").snapshot(), "max_depth").values
    assert (depths[:5], depths[-1], len(depths)) == ((1, 2, 3, 4, 5), 15, 12)
