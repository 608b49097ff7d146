import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from mlexplorer.core.errors import InputError
from mlexplorer.core.exhibits import Lines
from mlexplorer.data.split import Part
from tests.helpers import finished, run_of
from tests.learners.without_labels import drag, end_of, run_on, sentences

SHAPES = {"separate": "full", "shared": "tied", "diagonal": "diag", "spherical": "spherical"}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("data", ["iris", "line"])
@pytest.mark.parametrize("shape", SHAPES)
def test_five_rounds_match_scikit_learn(data, shape):
    run = run_of(data, "gmm", covariance=shape, tolerance=1e-12)
    x, first = run.stage.problem.task.x, run.state
    inverse = first["covariances"][0].units ** -2
    precisions = {
        "separate": np.array([np.diag(inverse)] * 3),
        "shared": np.diag(inverse),
        "diagonal": np.array([inverse] * 3),
        "spherical": np.full(3, inverse[0]),
    }
    start = {"weights_init": first["weights"], "means_init": first["centers"], "precisions_init": precisions[shape]}
    oracle = GaussianMixture(3, covariance_type=SHAPES[shape], reg_covar=0, tol=0, max_iter=5, **start).fit(x)
    run.advance(10)
    end, held_out = run.snapshot(), run.stage.problem.samples(Part.VALIDATION).x
    np.testing.assert_allclose(run.state["centers"], oracle.means_, atol=1e-9)
    np.testing.assert_allclose(end.model.probabilities(held_out), oracle.predict_proba(held_out), atol=1e-9)
    assert end.scores["validation"]["log_likelihood"] == pytest.approx(oracle.score(held_out))
    assert end.model.bic() == pytest.approx(oracle.bic(x))


@pytest.mark.parametrize("data", ["three-blobs", "penguins", "digits"])
def test_e_and_m_take_turns_and_the_likelihood_never_falls(data):
    run = run_of(data, "gmm", start_from="random")
    first = run.state
    assert sentences(run.snapshot().model.this_step()).startswith("E step")
    assert not run.snapshot().model.memberships().any()
    run.advance(1)
    assert run.state["centers"] is first["centers"]
    np.testing.assert_allclose(run.snapshot().model.memberships().sum(axis=1), 1)
    assert sentences(run.snapshot().model.this_step()).startswith("M step")
    curve = end_of(run).curves.series["train", "log_likelihood"]
    assert np.diff(curve).min() > -1e-9 and curve[-1] > curve[0]


def test_a_component_on_copies_of_one_point_is_held_up_and_explained():
    x = np.vstack([np.random.default_rng(0).normal(size=(60, 2)), np.full((8, 2), 9.0)])
    end = end_of(run_on(x, "gmm", k=2))
    assert end.outcome.status == "converged"
    assert "variance floor stops a collapse" in end.outcome.message


def test_a_component_dragged_away_is_explained_and_can_be_dragged_back():
    run = run_of("three-blobs", "gmm")
    home = run.state["centers"]
    drag(run, "centers", np.vstack([home[:2], [500, 500]]))
    assert "Almost no row belongs to component 2" in end_of(run).outcome.message
    drag(run, "centers", home)
    assert min(end_of(run).model.report()["weights"]) > 0.15


def test_samples_and_ellipses_follow_the_reported_components():
    end = finished("faithful", "gmm", k=2)
    report, space = end.model.report(), end.problem.task.space
    rows, sources = end.model.sample(40_000, seed=1)
    ellipses = next(o for o in end.model.overlays(None) if isinstance(o, Lines) and "deviations" in o.label)
    for j in range(2):
        drawn = space.to_original(rows[sources == j])
        assert len(drawn) / len(rows) == pytest.approx(report["weights"][j], abs=0.01)
        np.testing.assert_allclose(drawn.mean(axis=0), report["means"][j], rtol=0.01)
        np.testing.assert_allclose(np.cov(drawn.T), report["covariances"][j], rtol=0.1)
        offsets = space.to_original(ellipses.points[j]) - report["means"][j]
        np.testing.assert_allclose((offsets @ np.linalg.inv(report["covariances"][j]) * offsets).sum(axis=1), 4)


def test_bic_finds_the_two_kinds_of_eruption():
    model = run_of("faithful", "gmm").snapshot().model
    assert min(range(1, 6), key=lambda k: model.trial(k).cost) == 2


def test_what_does_not_suit_is_declined():
    with pytest.raises(InputError, match="k-means can cluster them"):
        run_of("reviews", "gmm")
    with pytest.raises(InputError, match="Use diagonal covariances"):
        run_on(np.random.default_rng(0).random((5, 1_001)), "gmm", covariance="separate")
