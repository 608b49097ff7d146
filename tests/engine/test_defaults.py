"""What each model learns from a table when nothing is chosen. All the tables are simulated."""

import re

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KNeighborsRegressor

import mlexplorer
from mlexplorer.data.split import Part
from mlexplorer.engine.coefficients import as_written
from mlexplorer.engine.report import report
from tests.helpers import finished, run_of, table

EITHER_KIND = "knn", "tree", "svm", "mlp", "glm"


@pytest.fixture
def rng():
    return np.random.default_rng(7)


def words(rng, levels, rows, shares=None):
    return rng.choice(list(levels), rows, p=shares).tolist()


@pytest.mark.parametrize("model", EITHER_KIND)
@pytest.mark.parametrize(
    ("values", "classes"),
    [([1, 2, 3], 3), ([-1, 1], 2), ([10, 20, 40, 80], 4), ([0.5, 1.5, 2.5], 0), (range(30), 0)],
)
def test_every_model_reads_a_target_the_same_way(model, values, classes, rng):
    data = table(x=rng.normal(size=120), y=np.resize(values, 120))
    assert len(run_of(data, model).stage.problem.classes) == classes


def test_whole_numbers_that_do_not_repeat_are_amounts(rng):
    assert not run_of(table(x=rng.normal(size=7), y=[3, 9, 4, 1, 7, 7, 2]), "knn").stage.problem.classes


def test_the_kind_can_be_chosen_and_a_model_of_numbers_still_gets_numbers(rng):
    data = table(x=rng.normal(size=90), y=np.resize([1, 2, 3], 90))
    assert not run_of(data, "knn", features={"target_kind": "numbers"}).stage.problem.classes
    assert not run_of(data, "linear").stage.problem.classes
    wide = table(x=rng.normal(size=90), y=np.resize(range(15), 90))
    assert len(run_of(wide, "knn", features={"target_kind": "classes"}).stage.problem.classes) == 15


def test_rare_levels_do_not_swamp_the_distances(rng):
    x, street = rng.normal(size=400), [f"s{int(n)}" for n in rng.exponential(8, 400)]
    data = table(x=x, street=street, y=x + rng.normal(0, 0.2, 400))
    last = finished(data, "knn")
    training, held = (last.table.samples(part) for part in (Part.TRAIN, Part.VALIDATION))
    assert set(np.unique(training.x[:, 1:])) == {0, 1}
    peer = KNeighborsRegressor(last.learner.k).fit(training.x, training.y)
    assert last.scores["validation"]["r2"] == pytest.approx(peer.score(held.x, held.y), abs=0.01)
    assert (
        last.scores["validation"]["r2"]
        > finished(data, "knn", features={"levels": "scaled"}).scores["validation"]["r2"]
    )


def test_naive_bayes_counts_levels_and_fits_bells_to_numbers(rng):
    y = rng.integers(3, size=300)
    color, x = np.where(rng.random(300) < 0.6, y, rng.integers(4, size=300)), y + rng.normal(size=300)
    data = table(x=x, color=["abcd"[n] for n in color], y=["pqr"[n] for n in y])
    last = finished(data, "naive-bayes", split="100/0/0")
    rows = last.table.rows(Part.TRAIN)
    joint = CategoricalNB(alpha=1).fit(color[:, None], y).predict_proba(color[:, None])
    joint *= np.column_stack([norm.pdf(x, x[y == k].mean(), x[y == k].std()) for k in range(3)])
    expected = joint / joint.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(last.model.probabilities(last.table.task.x), expected[rows], atol=1e-3)


def test_a_gap_in_a_category_is_a_level_of_its_own(rng):
    pool = words(rng, ["good", "fair", ""], 200, [0.1, 0.1, 0.8])
    price = [{"good": 30, "fair": 20, "": 0}[each] + 100.0 for each in pool] + rng.normal(0, 0.1, 200)
    assert finished(table(pool=pool, price=price), "linear").scores["validation"]["r2"] > 0.99
    filled = finished(table(pool=pool, price=price), "linear", features={"missing": "commonest"})
    assert filled.scores["validation"]["r2"] < 0.9


def test_the_automatic_family_takes_a_log_link_only_where_it_predicts(rng):
    size = rng.lognormal(0, 1, 400)
    straight = table(size=size, y=100 * size * rng.gamma(50, 1 / 50, 400))
    assert run_of(straight, "glm").stage.learner.family == "gaussian"
    x = rng.normal(size=400)
    assert run_of(table(x=x, y=np.exp(x) * rng.gamma(50, 1 / 50, 400)), "glm").stage.learner.family == "gamma"


def test_spectral_clustering_is_not_broken_up_by_repeated_rows(rng):
    side = np.repeat([0, 1], 100)
    points = rng.normal(0, 0.6, (200, 2)) + 3.0 * side[:, None]
    rows = np.concatenate([np.arange(200), np.repeat([3, 40, 150], 40)])
    last = finished(table(a=points[rows, 0], b=points[rows, 1], side=side[rows]), "spectral", k=2, split="100/0/0")
    assert adjusted_rand_score(side[rows][last.table.rows(Part.TRAIN)], last.model.memberships().argmax(axis=1)) > 0.9


def test_the_default_network_ends_at_its_best(rng):
    x = rng.normal(size=(120, 15))
    run = mlexplorer.train(x, x[:, 0] + rng.normal(size=120), model="mlp")
    assert "went back there" in run.report()["notes"][-1]
    assert run.report()["metrics"]["validation"]["loss"] <= 1.02 * np.min(run.curves["validation loss"])


def test_a_model_that_ends_under_the_baseline_says_so_and_when_it_was_best(rng):
    x = rng.normal(size=1_000)
    last = finished(table(x=x, y=0.6 * x + rng.normal(size=1_000)), "tree")
    assert last.scores["validation"]["r2"] < 0
    best = int(re.search(r"not on the validation rows. It did best there at split (\d+)", last.outcome.message)[1])
    assert 0 < best < 20
    assert "baseline" not in finished(table(x=x, y=x + rng.normal(0, 0.1, 1_000)), "tree").outcome.message


def test_logistic_regression_reaches_an_optimum_that_lies_down_a_ravine(rng):
    a = rng.normal(size=500)
    x = np.column_stack([a, a + rng.normal(0, 0.02, 500), rng.normal(size=500)])
    y = rng.random(500) < 1 / (1 + np.exp(-(30 * (x[:, 0] - x[:, 1]) + x[:, 2])))
    result = report(finished(table(a=x[:, 0], b=x[:, 1], c=x[:, 2], y=y), "logistic", split="100/0/0"))
    peer = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(x, y)
    assert result["status"] == "converged"
    assert list(result["coefficients"].values()) == pytest.approx(peer.coef_[0], rel=2e-3)


def test_every_digit_shown_after_convergence_is_the_optimums(rng):
    x = rng.uniform(0, 900, 40)
    y = -0.25 + 1.002 * x + rng.normal(0, 0.9, 40)
    written = as_written(finished(table(x=x, y=y), "linear", split="100/0/0"), 6)
    for text, right in zip((written(0, 0), written(None, 0)), np.polyfit(x, y, 1), strict=True):
        assert float(text.replace("−", "-")) == round(right, len(text.partition(".")[2]))


@pytest.mark.parametrize("model", ["kmeans", "gmm", "spectral", "pca"])
def test_clustering_and_pca_use_every_row_unless_asked(model):
    assert mlexplorer.start("iris", model=model).report()["rows"]["train"] == 150
    assert mlexplorer.start("iris", model=model, split="60/20/20").report()["rows"]["train"] == 90


def test_the_variances_of_standardized_components_add_up_to_their_number(rng):
    x = rng.normal(size=(30, 4)) @ rng.normal(size=(4, 4))
    last = finished(table(**{f"x{j}": x[:, j] for j in range(4)}, y=["a"] * 30), "pca", k=4, split="100/0/0")
    variances = last.model.components().variances
    assert variances == pytest.approx(np.linalg.eigvalsh(np.corrcoef(x.T))[::-1])
    assert variances / 4 == pytest.approx(PCA().fit(x / x.std(axis=0)).explained_variance_ratio_)
