import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge

from tests.helpers import finished, run_of, table

DATA = table(x=[1, 2, 3], y=[2, 3.5, 7])


@pytest.mark.parametrize(
    ("loss", "reduction", "times"),
    [("squared", "mean", 1 / 3), ("half-squared", "mean", 1 / 6), ("squared", "sum", 1), ("half-squared", "sum", 0.5)],
)
def test_the_loss_the_gradient_and_the_step_follow_it(loss, reduction, times):
    plain = {"split": "100/0/0", "features": {"scale": "none"}, "start_from": "zeros", "learning_rate": 0.01}
    run = run_of(DATA, "linear", loss=loss, reduction=reduction, **plain)
    model, gradient = run.snapshot().model, -2 * times * np.array([2 + 7 + 21, 12.5])
    formula = model.this_step()[1]
    assert ("{1}{2}" in formula.latex, "{1}{N}" in formula.latex) == (loss != "squared", reduction == "mean")
    assert float(formula.result[2:]) == pytest.approx(65.25 * times, rel=1e-3)
    assert model.objective_at(model.parameters[None])[0] == pytest.approx(65.25 * times)
    assert model.gradient() == pytest.approx(gradient)
    run.advance(1)
    assert run.state.parameters == pytest.approx(-0.01 * gradient)


@pytest.mark.parametrize("optimizer", ["sgd", "newton"])
@pytest.mark.parametrize(
    ("data", "model", "oracle"),
    [("wingspan", "linear", Ridge(alpha=20)), ("blobs", "logistic", LogisticRegression(C=1 / 40, tol=1e-10))],
)
def test_a_penalty_stands_beside_the_sum_as_in_scikit_learn(data, model, oracle, optimizer):
    end = finished(data, model, reduction="sum", penalty="l2", strength=20, optimizer=optimizer)
    oracle.fit(end.table.task.x, end.table.task.y)
    assert end.outcome.status == "converged"
    assert end.model.parameters == pytest.approx(np.append(oracle.coef_, oracle.intercept_), abs=1e-4)
