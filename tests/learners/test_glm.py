import dataclasses

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from mlexplorer.core.errors import InputError
from mlexplorer.data.edits import PointEdit
from mlexplorer.engine.changes import DataChange
from mlexplorer.engine.report import report
from mlexplorer.learners.supervised.glm.usual_family import family_by_shape
from mlexplorer.numerics.families import FAMILIES
from tests.helpers import finished, run_of, table

RNG = np.random.default_rng(0)
X = RNG.normal(3, 2, (200, 2))
S = 0.3 * X[:, 0] - 0.2 * X[:, 1]
CASES = {
    "measurements": ("gaussian", S + RNG.normal(size=200), sm.families.Gaussian()),
    "yes or no": ("bernoulli", RNG.binomial(1, 1 / (1 + np.exp(-S))), sm.families.Binomial()),
    "small counts": ("poisson", RNG.poisson(np.exp(S - 1)), sm.families.Poisson()),
    "hundreds": ("poisson", RNG.poisson(400 * np.exp(S)), sm.families.Poisson()),
    "billions": ("poisson", RNG.poisson(1e9 * np.exp(S)), sm.families.Poisson()),
    "amounts": ("gamma", RNG.gamma(3, 5e4 * np.exp(S)), sm.families.Gamma(sm.families.links.Log())),
}


def fit(y, **settings):
    return finished(table(a=X[:, 0], b=X[:, 1], y=y), "glm", split="100/0/0", **settings)


@pytest.mark.parametrize("optimizer", [None, "newton"])
@pytest.mark.parametrize("case", CASES)
def test_it_finds_the_family_and_agrees_with_statsmodels(case, optimizer):
    name, y, family = CASES[case]
    result, oracle = report(fit(y, optimizer=optimizer)), sm.GLM(y, sm.add_constant(X), family).fit()
    assert (result["family"], result["status"]) == (name, "converged")
    np.testing.assert_allclose([result["intercept"], *result["coefficients"].values()], oracle.params, atol=1e-4)
    assert result["metrics"]["train"]["loss"] == pytest.approx(oracle.deviance / 400, rel=1e-3)
    assert result.get("dispersion", 1) == pytest.approx(oracle.scale, rel=1e-4)


def test_multinomial_agrees_with_statsmodels():
    last = finished("three-blobs", "glm", optimizer="newton")
    x, y = last.problem.task.x, last.problem.task.y
    np.testing.assert_allclose(
        last.model.probabilities(x), sm.MNLogit(y, sm.add_constant(x)).fit(disp=0).predict(), atol=1e-5
    )
    assert last.model.distribution(x[:1]).log_partition.slope == pytest.approx(last.model.probabilities(x[:1]).max())


@pytest.mark.parametrize("case", CASES)
def test_the_distribution_is_scipys_and_its_mean_is_the_slope_of_the_log_partition(case):
    name, y, _ = CASES[case]
    last = fit(y, optimizer="newton")
    model, query = last.model, last.problem.task.x[:1]
    shown = model.distribution(query)
    curve, mean, phi = shown.log_partition, shown.log_partition.slope, getattr(model, "dispersion", 1)
    oracle = {
        "gaussian": stats.norm(mean, phi**0.5),
        "bernoulli": stats.bernoulli(mean),
        "poisson": stats.poisson(mean),
        "gamma": stats.gamma(1 / phi, scale=mean * phi),
    }[name]
    expected = oracle.pdf(shown.values) if shown.kind == "density" else oracle.pmf(shown.values)
    np.testing.assert_allclose(shown.heights, expected, rtol=1e-3)
    assert np.interp(curve.eta, curve.etas, np.gradient(curve.values, curve.etas)) == pytest.approx(mean, rel=2e-3)
    if name != "bernoulli":
        assert [model.quantile(q, query)[0] for q in (0.05, 0.95)] == pytest.approx(oracle.ppf([0.05, 0.95]))


@pytest.mark.parametrize("name", ["gaussian", "poisson", "gamma"])
def test_each_loss_is_the_log_partition_less_eta_y_with_matching_derivatives(name):
    family, s, t = FAMILIES[name], np.linspace(-2, 3, 9)[:, None], np.full((9, 1), 4.0)
    eta, loss = family.natural(s), family.loss
    assert np.ptp(loss.value(s, t) - (family.log_partition(eta) - (eta * t)[:, 0])) < 1e-12
    for function, derivative in (loss.value, loss.slope), (loss.slope, loss.curvature):
        slopes = (function(s + 1e-6, t) - function(s - 1e-6, t)) / 2e-6
        np.testing.assert_allclose(derivative(s, t).ravel(), slopes.ravel(), atol=1e-6)


@pytest.mark.parametrize("case", ["measurements", "small counts", "billions", "amounts"])
def test_the_distribution_is_drawn_along_the_fit_and_stays_finite_far_away(case):
    model = finished(table(x=S, y=CASES[case][1]), "glm").model
    low, high, spread = model.overlays(None)
    for row in model.task.x[:4, None]:
        values, _ = spread.density(row)
        assert values.min() < model.predict(row)[0] < values.max()
    far = np.array([[-1e4], [-30.0], [30.0], [1e4]])
    assert (low.function(far) <= high.function(far)).all()
    assert all(np.isfinite(model.distribution(row[None]).heights).all() for row in far)


@pytest.mark.parametrize(
    ("family", "y", "says"),
    [
        ("poisson", [3, -2, 5, 1], r"negative in 1 training row \(as low as -2\)"),
        ("gamma", [3, 0, 5, 1], "0 or less in 1 training row"),
        ("bernoulli", ["a", "b", "c", "a"], "takes two classes"),
    ],
)
def test_an_impossible_target_is_explained(family, y, says):
    with pytest.raises(InputError, match=says):
        run_of(table(x=[1, 2, 3, 4], y=y), "glm", family=family, split="100/0/0")


def test_a_group_of_zero_counts_has_no_optimum_and_says_so():
    last = finished(table(g=list("aaabbb"), y=[0, 0, 0, 3, 5, 4]), "glm", optimizer="newton", split="100/0/0")
    assert last.outcome.status == "stopped"
    assert any("no optimum" in note for note in last.stage.notes)


def test_counts_that_vary_too_much_for_poisson_are_pointed_out():
    assert any("too narrow" in note for note in fit(CASES["amounts"][1].round(), family="poisson").stage.notes)
    assert not any("too narrow" in note for note in fit(CASES["hundreds"][1]).stage.notes)


@pytest.mark.parametrize(("data", "family"), [("bikes", "poisson"), ("ames", "gamma"), ("diabetes", "gaussian")])
def test_only_whole_numbers_that_behave_like_counts_are_taken_for_counts(data, family):
    assert family_by_shape(run_of(data, "glm").stage.problem.task) == family


@pytest.mark.parametrize("case", ["hundreds", "amounts"])
def test_an_impossible_held_out_target_gets_no_loss(case):
    last = fit(CASES[case][1], optimizer="newton")
    held_out = dataclasses.replace(last.problem.task, y=-last.problem.task.y)
    assert set(last.model.scores(held_out)) == {"mse", "r2"}
    assert any("cannot give" in str(block) for block in last.model.why(held_out.x[:1], -1.0))


def test_dragging_a_count_below_zero_is_refused_and_loses_nothing():
    run = run_of(table(x=S, y=CASES["small counts"][1]), "glm", split="100/0/0")
    run.advance(5)
    before = run.snapshot()
    with pytest.raises(InputError, match="negative"):
        run.revise(run.experiment.with_change(DataChange(step=5, point=PointEdit(row=0, cells=(("y", -1.0),)))))
    assert (run.experiment, run.snapshot().scores) == (before.experiment, before.scores)
