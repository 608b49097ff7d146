"""The numbers that a student is shown, against the same sums done by hand."""

from math import exp, log

import numpy as np
import pytest

from mlexplorer.core.worksheet import Formula, Table
from mlexplorer.engine.changes import Move
from mlexplorer.numerics.optimizers import OPTIMIZERS
from tests.helpers import run_of, table

LINE = table(x=[1, 2, 3], y=[2, 3, 7])


def model_at(parameters, data=LINE, model="linear", **settings):
    run = run_of(data, model, split="100/0/0", features={"scale": "none"}, **settings)
    run.revise(run.experiment.with_change(Move(step=0, handle="parameters", values=parameters)))
    return run.snapshot().model


def tables(sheet):
    return [block for block in sheet if isinstance(block, Table)]


def results(sheet):
    return [block.result for block in sheet if isinstance(block, Formula) and block.result]


def test_a_step_of_gradient_descent():
    # At w = 1, b = 0.5 the residuals are -0.5, -0.5 and -3.5.
    sheet = model_at((1, 0.5), learning_rate=0.1).this_step()
    (step,) = tables(sheet)
    assert results(sheet) == ["= 4.250"]
    assert step.column("gradient g") == pytest.approx([2 / 3 * (-0.5 - 1 - 10.5), 2 / 3 * -4.5])
    assert step.column("update") == pytest.approx([0.8, 0.3])
    assert step.column("next") == pytest.approx([1.8, 0.8])


def test_the_penalty_is_shown_apart():
    sheet = model_at((1, 0.5), learning_rate=0.1, penalty="l2", strength=2).this_step()
    assert results(sheet) == ["= 4.250", "= 2.000", "= 6.250"]
    assert tables(sheet)[0].column("gradient g") == pytest.approx([-8 + 4, -3])
    (lasso,) = tables(model_at((1, 0.5), learning_rate=0.1, penalty="l1", strength=2).this_step())
    assert lasso.column("L1 shrink") == pytest.approx([-0.2, 0])
    assert lasso.column("next") == pytest.approx([1.6, 0.8])


def test_adams_first_step_is_the_learning_rate():
    (step,) = tables(model_at((1, 0.5), optimizer="adam", learning_rate=0.1).this_step())
    assert step.column("new m") == pytest.approx([-0.8, -0.3])
    assert step.column("new r") == pytest.approx([0.064, 0.009])
    assert step.column("update") == pytest.approx([0.1, 0.1])


@pytest.mark.parametrize("optimizer", [*OPTIMIZERS, "newton"])
def test_next_is_what_the_run_then_does(optimizer):
    extras = {} if optimizer == "newton" else {"batch_size": 9, "decay": 0.1}
    run = run_of("blobs", "logistic", optimizer=optimizer, **extras)
    for _ in range(3):
        step, *_ = tables(run.snapshot().model.this_step())
        run.advance(1)
        assert step.column("next") == run.state.parameters.tolist()
        assert np.add(step.column("now"), step.column("update")) == pytest.approx(run.state.parameters)


def test_newtons_step_shows_its_second_derivatives():
    _, hessian = tables(model_at((1, 0.5), optimizer="newton").this_step())
    assert [row[1:] for row in hessian.rows] == [pytest.approx((28 / 3, 4)), pytest.approx((4, 2))]


def test_why_a_class_is_predicted():
    data = table(x=[0, 1, 2], kind=["a", "b", "c"])
    sheet = model_at((1, 0, -1, 0, 0.5, 0), data, "logistic").why(np.array([[2.0]]), 1)
    shares, verdict = sorted(tables(sheet), key=lambda found: "probability" in found.headers)
    total = exp(2) + exp(0.5) + exp(-2)
    assert shares.column("adds to a") == pytest.approx([2, 0, 2])
    assert verdict.column("exp(s)") == pytest.approx([exp(2), exp(0.5), exp(-2)])
    assert verdict.column("probability") == pytest.approx([exp(2) / total, exp(0.5) / total, exp(-2) / total])
    assert verdict.column("truth") == [0, 1, 0]
    assert results(sheet) == [f"= {-log(exp(0.5) / total):.3f}"]


def test_deep_sigmoids_have_vanishing_gradients_and_relus_can_die():
    run = run_of("rings", "mlp", hidden="4,4,4,4,4", activation="sigmoid", optimizer="sgd", learning_rate=0.3)
    for steps in 0, 300:
        run.advance(steps)
        sizes = [layer.gradient_size for layer in run.snapshot().model.layers()]
        assert sizes[0] < sizes[-1] / 1_000
    data = table(x=[1, 2, 3], y=[0.5, 3, 7])
    assert model_at((1, -1, 0, 0, 1, 1, 0), data, "mlp", hidden=2, activation="relu").layers()[0].dead == (1,)
