import io
import pickle

import numpy as np
import pytest
from PIL import Image
from sklearn.base import is_classifier, is_regressor
from sklearn.datasets import load_diabetes, load_iris
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import mlexplorer
from mlexplorer import InputError, api


def test_dir_lists_the_api():
    assert {"train", "show", "estimator"} < set(dir(mlexplorer))
    assert all(getattr(mlexplorer, name).__doc__ for name in dir(mlexplorer))


@pytest.mark.parametrize(
    ("model", "settings"),
    [
        ("linear", {}),
        ("logistic", {"penalty": "l2"}),
        ("tree", {}),
        ("svm", {}),
        ("naive-bayes", {}),
        ("mlp", {"epochs": 40}),
        ("forest", {"trees": 10}),
        ("knn", {"target_kind": "numbers"}),
        ("boosting", {"target_kind": "numbers", "trees": 30}),
    ],
)
def test_scikit_learns_own_checks(model, settings):
    expected = {"check_class_weight_classifiers": "class_weight takes 'balanced', and no weights of one's own"}
    results = check_estimator(mlexplorer.estimator(model, **settings), expected_failed_checks=expected, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_a_pipeline_in_a_grid_search():
    x, y = load_iris(return_X_y=True)
    pipeline = make_pipeline(StandardScaler(), mlexplorer.estimator("tree"))
    search = GridSearchCV(pipeline, {"treeclassifier__max_depth": [1, 3]}, scoring="roc_auc_ovr").fit(x, y)
    assert search.best_params_ == {"treeclassifier__max_depth": 3}
    assert pickle.loads(pickle.dumps(search)).score(x, y) > 0.98


def test_an_estimator_learns_from_every_row():
    x, y = load_diabetes(return_X_y=True)
    ours = mlexplorer.estimator("linear").fit(x, y)
    np.testing.assert_allclose(ours.predict(x), LinearRegression().fit(x, y).predict(x), rtol=1e-5)
    assert is_regressor(ours) and is_classifier(mlexplorer.estimator("knn"))
    with pytest.raises(InputError, match="target_kind='numbers'"):
        mlexplorer.estimator("knn").fit(x, y + 0.5)
    with pytest.raises(InputError, match="no estimator"):
        mlexplorer.estimator("kmeans")


def test_a_run_shows_as_a_table_and_a_picture():
    page = mlexplorer.train({"<x>": [*range(40)], "y": [*range(0, 80, 2)]}, model="linear", target="y")._repr_html_()
    assert "RMSE" in page and "data:image/png" in page
    assert "&lt;x&gt;" in page and "<x>" not in page


def test_any_view_is_a_figure(tmp_path):
    run = mlexplorer.train("iris", model="tree")
    figure = run.figure("importance", size=(500, 400))
    picture = Image.open(io.BytesIO(figure._repr_png_()))
    assert picture.size == (1000, 800) and len(picture.getcolors(10**6)) > 200
    figure.save(tmp_path / "f.png")
    assert (tmp_path / "f.png").read_bytes() == figure.png
    with pytest.raises(InputError, match="no view named 'surf'"):
        run.figure("surf")


def test_show_returns_while_the_window_stays_open(monkeypatch, tmp_path):
    for name, value in {"QT_QPA_PLATFORM": "offscreen", "XDG_DATA_HOME": tmp_path, "XDG_CONFIG_HOME": tmp_path}.items():
        monkeypatch.setenv(name, str(value))
    mlexplorer.show(load_iris(as_frame=True).frame, target="target")
    window = api._windows.pop()
    try:
        assert window.poll() is None
    finally:
        window.kill()
        window.wait()
