"""Gaussian discriminant analysis and naive Bayes."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import multivariate_normal
from sklearn.datasets import load_digits, load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB, MultinomialNB

from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.worksheet import Table
from mlexplorer.engine.report import report
from tests.helpers import finished, table
from tests.learners.arrays import cloud, fitted, samples, word_counts

IRIS_X, IRIS_Y = (part[:130] for part in load_iris(return_X_y=True))
each_gaussian = pytest.mark.parametrize(
    ("model", "settings"), [("gda", {}), ("gda", {"covariance": "separate"}), ("naive-bayes", {})]
)


def as_table(x, y):
    return table(**{f"x{j}": column for j, column in enumerate(x.T)}, y=[f"c{k}" for k in y])


def tables_of(sheet):
    return [block for block in sheet if isinstance(block, Table)]


@pytest.mark.parametrize("scale", ["standard", "minmax", "none"])
@pytest.mark.parametrize(
    ("model", "settings", "oracle"),
    [
        ("gda", {}, LinearDiscriminantAnalysis(solver="lsqr")),
        ("gda", {"covariance": "separate"}, QuadraticDiscriminantAnalysis(solver="eigen")),
        ("naive-bayes", {}, GaussianNB(var_smoothing=0)),
        ("naive-bayes", {"distribution": "multinomial", "alpha": 0.5}, MultinomialNB(alpha=0.5)),
    ],
)
def test_it_agrees_with_scikit_learn_however_it_is_scaled(model, settings, oracle, scale):
    last = finished(as_table(IRIS_X, IRIS_Y), model, split="100/0/0", features={"scale": scale}, **settings)
    expected = oracle.fit(IRIS_X, IRIS_Y).predict_proba(IRIS_X)
    np.testing.assert_allclose(last.model.probabilities(last.problem.task.x), expected, atol=1e-9)
    assert (last.step, last.stage.notes) == (0, ())


def test_a_shared_covariance_gives_coefficients_in_the_users_units():
    x, y = IRIS_X[50:], IRIS_Y[50:]
    result, oracle = report(finished(as_table(x, y), "gda", split="100/0/0")), LinearDiscriminantAnalysis("lsqr")
    np.testing.assert_allclose(list(result["coefficients"].values()), oracle.fit(x, y).coef_[0])
    assert result["intercept"] == pytest.approx(oracle.intercept_[0])


@each_gaussian
def test_the_worksheet_is_bayes_rule_in_the_users_units(model, settings):
    last = finished(as_table(IRIS_X, IRIS_Y), model, split="100/0/0", **settings)
    evidence, rule = tables_of(last.model.why(last.problem.task.x[70:71], 1))
    gaussians = zip(*last.model.marginals((0, 1, 2, 3)), strict=True)
    densities = [multivariate_normal(mean, matrix).pdf(IRIS_X[70]) for mean, matrix in gaussians]
    products = np.multiply(densities, [50 / 130, 50 / 130, 30 / 130])
    np.testing.assert_allclose(rule.column("p(x|y)"), densities)
    np.testing.assert_allclose(rule.column("product"), products)
    np.testing.assert_allclose(rule.column("p(y|x)"), products / products.sum())
    if model == "gda":
        np.testing.assert_allclose(evidence.column("ln p(x|y)"), np.log(densities[1:]))
    else:
        assert evidence.rows[-1][4] == pytest.approx(abs(np.log(densities[1] / densities[2])))


@each_gaussian
def test_samples_follow_the_priors_and_the_gaussians(model, settings):
    fit = fitted(model, samples(IRIS_X, IRIS_Y), **settings)
    x, classes = fit.sample(30_000, seed=1)
    np.testing.assert_allclose(np.bincount(classes) / 30_000, fit.priors, atol=0.01)
    for k, (mean, matrix) in enumerate(zip(*fit.marginals((0, 1, 2, 3)), strict=True)):
        np.testing.assert_allclose(x[classes == k].mean(axis=0), mean, atol=0.03)
        np.testing.assert_allclose(np.cov(x[classes == k].T), matrix, atol=0.03)
    assert np.array_equal(x, fit.sample(30_000, seed=1)[0])


@each_gaussian
@pytest.mark.parametrize("ridge", [None, 0])
def test_singular_covariances_are_mended_and_explained(model, settings, ridge):
    data = table(x=[0, 1, 2, 10, 11, 12, 30], twice=[0, 2, 4, 20, 22, 24, 60], y=list("aaabbbc"))
    last = finished(data, model, split="100/0/0", ridge=ridge, **settings)
    assert last.scores["train"]["accuracy"] == 1
    assert "Each variance is raised by" in last.stage.notes[0]


@each_gaussian
def test_constant_pixels_do_no_harm_and_stay_dark_in_samples(model, settings):
    x, y = load_digits(return_X_y=True)
    fit = fitted(model, samples(x[::2], y[::2], (8, 8, 1)), **settings)
    assert fit.scores(samples(x[1::2], y[1::2]))["accuracy"] > 0.9
    pictures, classes = fit.sample(200, seed=0)
    assert np.abs(pictures[:, 0]).max() < 1e-9
    assert (fit.predict(pictures) == classes).mean() > 0.9


@each_gaussian
def test_a_class_with_no_training_row_is_never_predicted(model, settings):
    x, y = cloud(60, 2, 2)
    fit = fitted(model, samples(x, 2 * y), **settings)
    assert not fit.probabilities(x)[:, 1].any()
    assert 1 not in fit.sample(100, seed=0)[1]
    assert tables_of(fit.why(x[:1], 1))[-1].column("p(y|x)")[1] == 0


@each_gaussian
def test_thousands_of_features_in_a_few_rows(model, settings):
    x, y = word_counts(90, 4_000, 3)
    x = csr_array(x + 3.0 * (np.arange(4_000) == y[:, None]))
    task = samples(x, y)
    fit = fitted(model, task, **settings or ({} if model == "gda" else {"distribution": "gaussian"}))
    assert fit.scores(task)["accuracy"] > 0.9
    assert "ln p(x|y)" in tables_of(fit.why(x[:1], None))[-1].headers


@each_gaussian
def test_too_many_rows_are_refused(model, settings):
    with pytest.raises(TooManyRowsError):
        fitted(model, samples(np.broadcast_to(0.0, (200_000, 3_072)), np.arange(200_000) % 2), **settings)


def test_words_are_counted_as_scikit_learn_counts_them():
    x, y = word_counts(300, 200, 3)
    fit, oracle = fitted("naive-bayes", samples(x, y)), MultinomialNB().fit(x, y)
    np.testing.assert_allclose(np.log(fit.word_probabilities()), oracle.feature_log_prob_)
    np.testing.assert_allclose(fit.log_likelihoods(x) + np.log(fit.priors), oracle.predict_joint_log_proba(x))
    texts = fit.sample_of(np.zeros(5_000, int), seed=0)
    np.testing.assert_allclose(texts.sum(axis=0) / texts.sum(), fit.word_probabilities()[0], atol=0.005)
    empty = csr_array((1, 200))
    np.testing.assert_allclose(fit.probabilities(empty)[0], fit.priors)
    assert "the priors alone decide" in fit.why(empty, None)[1]


def test_negative_counts_are_refused_by_name():
    with pytest.raises(InputError, match="Counts cannot be negative, and debt can"):
        finished(
            table(debt=[-1, 2, 3], n=[0, 1, 7], y=list("aab")),
            "naive-bayes",
            split="100/0/0",
            distribution="multinomial",
        )
