"""Linear regression, logistic regression and the network, against scikit-learn and statsmodels."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import huber
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, QuantileRegressor, Ridge
from sklearn.neural_network import MLPClassifier

from mlexplorer.core.errors import InputError
from mlexplorer.engine.report import report
from mlexplorer.numerics.optimizers import OPTIMIZERS
from tests.helpers import finished, run_of, table

RNG = np.random.default_rng(3)
X = RNG.normal(size=(200, 4)) * [1, 50, 0.01, 5] + [0, 300, 1, -20]
Z = (X - X.mean(axis=0)) / X.std(axis=0)
Y = 40 + Z @ [3, -2, 0, 0.05] + RNG.normal(size=200)
TWO = (Y + 3 * RNG.normal(size=200) > 40).astype(int)
THREE = np.digitize(Y + 3 * RNG.normal(size=200), [38, 42])


def fit(y, model, x=X, **options):
    columns = {f"x{j}": values for j, values in enumerate(x.T)}
    return finished(table(**columns, y=y), model, split="100/0/0", **options)


def coefficients(snapshot):
    result = report(snapshot)
    return [*result["coefficients"].values(), result["intercept"]]


@pytest.mark.parametrize("scale", ["standard", "minmax"])
def test_least_squares_in_original_units(scale):
    ours, theirs = fit(Y, "linear", features={"scale": scale}), LinearRegression().fit(X, Y)
    assert ours.outcome.status == "converged"
    assert coefficients(ours) == pytest.approx([*theirs.coef_, theirs.intercept_], rel=1e-3)


@pytest.mark.parametrize("size", [1e-6, 1, 1e6])
@pytest.mark.parametrize("optimizer", [*OPTIMIZERS, "newton"])
def test_every_optimizer_has_a_rate_that_works_in_any_units(optimizer, size):
    ours = fit(Y * size, "linear", optimizer=optimizer, stop={"epochs": 1 if optimizer == "newton" else 1_500})
    assert ours.scores["train"]["r2"] == pytest.approx(LinearRegression().fit(X, Y).score(X, Y), abs=2e-3)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_every_optimizer_trains_a_network_with_its_own_rate(optimizer):
    assert finished("moons", "mlp", optimizer=optimizer, stop={"epochs": 1_500}).scores["train"]["accuracy"] > 0.97


@pytest.mark.parametrize("batch_size", [1, 7, 64])
def test_small_batches_come_close_and_say_why_they_do_not_arrive(batch_size):
    ours = fit(Y, "linear", batch_size=batch_size)
    assert ours.scores["train"]["r2"] > LinearRegression().fit(X, Y).score(X, Y) - 0.03
    assert ours.outcome.status == "stopped"
    assert (ours.outcome.remedy.setting, ours.outcome.remedy.value) == ("batch_size", "all")


def test_an_epoch_sees_every_row_once():
    run = run_of("line", "linear", batch_size=7)
    seen = []
    for _ in range(run.stage.steps_per_epoch):
        seen += run.snapshot().model.overlays(None)[0].rows.tolist()
        run.advance(1)
    assert sorted(seen) == list(range(60))


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "nesterov", "adagrad", "adam", "newton"])
def test_the_lasso_has_exact_zeros(optimizer):
    ours, theirs = fit(Y, "linear", penalty="l1", strength=0.6, optimizer=optimizer), Lasso(0.3, tol=1e-12).fit(Z, Y)
    weights = ours.model.weights().matrix[:, 0]
    assert list(weights == 0) == list(theirs.coef_ == 0) == [False, False, True, True]
    assert weights == pytest.approx(theirs.coef_, abs=1e-4)


@pytest.mark.parametrize("optimizer", ["sgd", "newton"])
def test_ridge_leaves_the_bias_alone(optimizer):
    ours, theirs = fit(Y, "linear", penalty="l2", strength=0.5, optimizer=optimizer), Ridge(0.5 * len(Y)).fit(Z, Y)
    assert ours.model.parameters == pytest.approx([*theirs.coef_, theirs.intercept_], abs=1e-4)


def test_absolute_loss_finds_the_median_line():
    theirs = QuantileRegressor(alpha=0).fit(Z, Y)
    lowest = np.abs(theirs.predict(Z) - Y).mean()
    assert fit(Y, "linear", loss="absolute").scores["train"]["loss"] == pytest.approx(lowest, rel=2e-3)


@pytest.mark.parametrize("optimizer", ["sgd", "newton"])
def test_huber_loss(optimizer):
    theirs = minimize(lambda p: huber(0.7, Z @ p[:-1] + p[-1] - Y).mean(), np.append(np.zeros(4), 40), tol=1e-10)
    ours = fit(Y, "linear", loss="huber", delta=0.7, optimizer=optimizer)
    assert ours.outcome.status == "converged"
    assert ours.model.parameters == pytest.approx(theirs.x, abs=1e-4)


def test_newton_solves_least_squares_in_one_step_even_for_high_powers():
    x = np.linspace(-9, -3, 80)
    wanted = np.array([3.0, -2, 1, 0.5, -0.2, 0.03, 0.004, 0.0005])
    y = np.polynomial.polynomial.polyval(x, [7, *wanted])
    ours = finished(table(x=x, y=y), "linear", split="100/0/0", features={"degree": 8}, optimizer="newton")
    assert (ours.step, ours.outcome.status) == (1, "converged")
    assert coefficients(ours) == pytest.approx([*wanted, 7], rel=1e-4)


def test_strongly_correlated_features_converge_with_defaults():
    x = np.column_stack([Z[:, 0], Z[:, 0] + 1e-3 * Z[:, 1]])
    ours = fit(Y, "linear", x=x)
    assert ours.outcome.status == "converged"
    assert coefficients(ours)[:2] == pytest.approx(LinearRegression().fit(x, Y).coef_, rel=1e-5)


def test_a_copied_column_is_noted():
    ours = fit(Y, "linear", x=Z[:, [0, 0, 1]])
    assert ours.outcome.status == "converged"
    assert "combinations of others" in " ".join(ours.stage.notes)


def test_the_flat_floor_of_a_ravine_is_not_convergence():
    ours = finished("wingspan", "linear", features={"scale": "none"}, start_from="zeros")
    losses = ours.curves.series["train", "loss"]
    assert abs(losses[-1] - losses[-2]) < 1e-5 * losses[-1]
    assert ours.outcome.status == "stopped"
    assert "ravine" in ours.outcome.message


@pytest.mark.parametrize("optimizer", [None, "newton"])
def test_logistic_regression(optimizer):
    ours, theirs = fit(TWO, "logistic", optimizer=optimizer), LogisticRegression(C=np.inf, tol=1e-10).fit(Z, TWO)
    assert ours.outcome.status == "converged"
    assert ours.model.parameters == pytest.approx([*theirs.coef_[0], *theirs.intercept_], abs=1e-4)


@pytest.mark.parametrize("optimizer", [None, "newton"])
@pytest.mark.parametrize(("penalty", "c"), [("none", np.inf), ("l2", 1 / (2 * 0.01 * 200))])
def test_softmax_regression(optimizer, penalty, c):
    ours = fit(THREE, "logistic", optimizer=optimizer, penalty=penalty, strength=0.01)
    theirs = LogisticRegression(C=c, tol=1e-10).fit(Z, THREE)
    assert ours.outcome.status == "converged"
    np.testing.assert_allclose(ours.model.probabilities(Z), theirs.predict_proba(Z), atol=1e-4)


@pytest.mark.parametrize("optimizer", ["sgd", "newton"])
def test_separable_classes_never_converge_and_say_why(optimizer):
    labels = (Z[:, 0] > 0).astype(int)
    ours = fit(labels, "logistic", optimizer=optimizer)
    assert ours.outcome.status == "stopped"
    assert "perfectly separable, so no optimum exists" in " ".join(ours.stage.notes)
    assert fit(labels, "logistic", optimizer=optimizer, penalty="l2").outcome.status == "converged"


@pytest.mark.parametrize("strength", [0.01, 0.65])
def test_softmax_with_l1_converges(strength):
    assert finished("iris", "logistic", penalty="l1", strength=strength).outcome.status == "converged"


def test_newton_declines_a_loss_with_a_kink():
    with pytest.raises(InputError, match="kink"):
        run_of("line", "linear", optimizer="newton", loss="absolute")


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("activation", "their_name"), [("tanh",) * 2, ("relu",) * 2, ("sigmoid", "logistic")])
def test_a_network_takes_the_same_steps_as_scikit_learns(activation, their_name):
    run = run_of("three-blobs", "mlp", hidden="5,4", activation=activation, optimizer="sgd", learning_rate=0.1)
    task = run.stage.problem.task
    theirs = MLPClassifier(
        (5, 4), activation=their_name, solver="sgd", alpha=0, momentum=0, learning_rate_init=0.1, batch_size=task.rows
    ).partial_fit(task.x, task.y, classes=[0, 1, 2])
    for layer, weights, bias in zip(run.snapshot().model.layers(), theirs.coefs_, theirs.intercepts_, strict=True):
        weights[:], bias[:] = layer.weights, layer.bias
    for _ in range(20):
        theirs.partial_fit(task.x, task.y)
    run.advance(20)
    np.testing.assert_allclose(run.snapshot().model.probabilities(task.x), theirs.predict_proba(task.x), atol=1e-9)


def test_a_network_fits_numbers_of_any_size_and_reports_them_in_their_own_units():
    ours = fit(Y * 1e5, "mlp", stop={"epochs": 200})
    assert ours.scores["train"]["r2"] > 0.9
    assert ours.scores["train"]["loss"] == pytest.approx(np.mean((ours.model.predict(Z) - Y * 1e5) ** 2))


@pytest.mark.parametrize("seed", range(3))
def test_the_default_network_untangles_the_spirals(seed):
    assert finished("spirals", "mlp", seed=seed).scores["validation"]["accuracy"] > 0.95
