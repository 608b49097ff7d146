import json

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.svm import SVC, SVR

from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.task import FeatureSpace, Samples
from mlexplorer.core.worksheet import Table
from mlexplorer.data.edits import PointEdit
from mlexplorer.data.split import Part
from mlexplorer.engine.changes import DataChange
from mlexplorer.engine.report import report
from mlexplorer.learners import learner_named
from tests.helpers import finished, run_of, table

KERNELS = "linear", "poly", "rbf"


def samples(x, y, classes=()):
    width = x.shape[1]
    return Samples(x, y, FeatureSpace(tuple(f"x{j}" for j in range(width)), np.zeros(width), np.ones(width)), classes)


def fitted(task, model="svm", **settings):
    learner = learner_named(model).create(**settings).settled(task)
    return learner.view(learner.advance(learner.start(task, 0), task, 20_000 if model == "svm" else 50), task)


def overlay(model, start):
    return next(item for item in model.overlays(None) if start in item.label)


@pytest.mark.parametrize("kernel", KERNELS)
def test_two_classes_agree_with_scikit_learn(kernel):
    last = finished("moons", "svm", kernel=kernel, c=3)
    task, grid = last.problem.task, np.random.default_rng(0).normal(size=(300, 2))
    oracle = SVC(kernel=kernel, C=3, coef0=1, tol=1e-8).fit(task.x, task.y)
    assert last.outcome.status == "converged"
    np.testing.assert_allclose(last.model.score(grid), oracle.decision_function(grid), atol=0.01, rtol=0.01)
    np.testing.assert_allclose(last.model.score(task.x), last.model.score(task.x.copy()), atol=1e-9)
    assert set(last.model.support) == set(oracle.support_)


@pytest.mark.parametrize("kernel", KERNELS)
def test_many_classes_agree_with_scikit_learn(kernel):
    rng = np.random.default_rng(1)
    y = np.arange(150) % 5
    x, grid = rng.normal(size=(5, 2))[y] + rng.normal(0, 0.6, (150, 2)), rng.normal(size=(500, 2))
    model = fitted(samples(x, y, tuple("abcde")), kernel=kernel, gamma=0.5)
    oracle = SVC(kernel=kernel, gamma=0.5, coef0=1, tol=1e-8, decision_function_shape="ovo").fit(x, y)
    duels = np.column_stack([model.score(grid, index) for index in range(10)])
    np.testing.assert_allclose(duels, -oracle.decision_function(grid), atol=0.02, rtol=0.02)
    votes = np.sort(model.standings(grid)[0], axis=1)
    clear = (votes[:, -1] > votes[:, -2]) & (np.abs(duels).min(axis=1) > 0.02)
    assert clear.mean() > 0.7
    np.testing.assert_array_equal(model.predict(grid)[clear], oracle.predict(grid)[clear])


@pytest.mark.parametrize("kernel", KERNELS)
def test_regression_agrees_with_scikit_learn(kernel):
    last = finished("sine", "svm", kernel=kernel, epsilon=0.4)
    task, grid = last.problem.task, np.linspace(-1.6, 1.6, 50)[:, None]
    oracle = SVR(kernel=kernel, epsilon=0.4, coef0=1, tol=1e-8).fit(task.x, task.y)
    np.testing.assert_allclose(last.model.predict(grid), oracle.predict(grid), atol=0.01)
    ends = overlay(last.model, "slack").points[:, 1]
    np.testing.assert_allclose(np.abs(ends[:, 1] - last.model.predict(ends[:, :1])), 0.4)


def test_the_margin_between_two_points_is_their_distance():
    data = table(a=[0, 3, -1, 5], b=[0, 4, -2, 6], y=["n", "p", "n", "p"])
    result = report(finished(data, "svm", kernel="linear", split="100/0/0", features={"scale": "none"}))
    assert (result["margin_width"], result["support_vectors"]) == (pytest.approx(5), 2)
    assert result["coefficients"] == pytest.approx({"a": 0.24, "b": 0.32})
    assert result["intercept"] == pytest.approx(-1)


def test_slack_lines_end_on_the_margin():
    model = finished("blobs", "svm", kernel="linear").model
    slack = overlay(model, "slack")
    assert len(slack.points) > 5
    np.testing.assert_allclose(model.score(slack.points[:, 1]), 2 * slack.groups - 1, atol=1e-9)


@pytest.mark.parametrize("data", ["moons", "three-blobs", "sine"])
def test_each_step_moves_the_ringed_pair_as_its_sheet_says_and_raises_the_dual(data):
    run = run_of(data, "svm")
    for _ in range(20):
        before, old = run.snapshot(), run.state["beta"]
        sheet = next(block for block in before.model.this_step() if isinstance(block, Table))
        run.advance(1)
        moved = np.flatnonzero(run.state["beta"] != old)
        rows = np.concatenate([dual.rows for dual in before.model.duals])
        assert set(rows[moved]) == set(overlay(before.model, "next pair").rows)
        assert sorted(run.state["beta"][moved]) == pytest.approx(sorted(sheet.column("next β")))
        assert run.snapshot().scores["train"]["dual"] > before.scores["train"]["dual"]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_moving_a_point_that_is_no_support_vector_moves_nothing(kernel):
    run = run_of("blobs", "svm", kernel=kernel)
    run.finish()
    before = run.snapshot()
    task, rows = before.problem.task, before.problem.rows(Part.TRAIN)
    safest = np.argsort(-before.model.score(task.x))[:6]
    place = task.space.to_original(task.x[safest[0]]) + 0.1
    edit = PointEdit(row=int(rows[safest[-1]]), cells=tuple(zip(task.space.names, place.tolist(), strict=True)))
    run.revise(run.experiment.with_change(DataChange(step=run.step, point=edit)))
    run.finish()
    after = run.snapshot()
    assert not np.array_equal(after.problem.task.x, task.x)
    assert after.learner == before.learner
    np.testing.assert_allclose(after.model.score(task.x), before.model.score(task.x), atol=0.01)


@pytest.mark.parametrize("model", ["svm", "kernel-ridge", "kernel-lms"])
@pytest.mark.parametrize("kernel", KERNELS)
def test_sparse_rows_give_the_same_model(model, kernel):
    x = np.random.default_rng(0).poisson(0.1, (70, 40)).astype(float)
    y, classes = (np.arange(70) % 3, tuple("abc")) if model == "svm" else (x[:, :5].sum(axis=1), ())
    plain, sparse = (fitted(samples(rows, y, classes), model, kernel=kernel) for rows in (x, csr_array(x)))
    answer = "probabilities" if classes else "predict"
    np.testing.assert_allclose(getattr(sparse, answer)(csr_array(x)), getattr(plain, answer)(x), atol=5e-3)
    assert sparse.why(csr_array(x[:1]), None) and sparse.why(x[:1], None) and sparse.this_step()
    assert sparse.compare(csr_array(x[:1]), x[1:2]).kernel == pytest.approx(plain.compare(x[:1], x[1:2]).kernel)


def test_a_class_with_no_training_rows_is_never_predicted():
    x = np.random.default_rng(0).normal(size=(30, 2))
    model = fitted(samples(x, 2 * (x[:, 0] > 0), tuple("abc")))
    assert set(model.predict(3 * x)) == {0, 2}
    assert model.why(x[:1], 1.0)


@pytest.mark.parametrize("kernel", KERNELS)
def test_duplicate_points_with_opposite_labels_converge(kernel):
    data = table(a=[0, 0, 1, 1, 2, 3], y=["n", "p", "n", "p", "p", "p"])
    last = finished(data, "svm", kernel=kernel, split="100/0/0")
    assert last.outcome.status == "converged"
    assert last.scores["train"]["accuracy"] == pytest.approx(4 / 6)


@pytest.mark.parametrize("model", ["svm", "kernel-ridge", "kernel-lms"])
@pytest.mark.parametrize("kernel", KERNELS)
def test_settings_at_their_ends_run_or_are_explained(model, kernel):
    learner = learner_named(model)
    for key, control in learner.controls().items():
        for value in () if control.choices else (control.low, control.high):
            for data in ["sine", "three-blobs"][: 1 + (model == "svm")]:
                try:
                    run = run_of(data, model, kernel=kernel, **{key: value})
                except InputError as error:
                    assert "too large" in str(error) or "so large" in str(error)
                    continue
                run.advance(15)
                last = run.snapshot()
                json.dumps(report(last), allow_nan=False)
                query = last.problem.task.x[:1]
                assert "nan" not in repr(
                    (last.model.this_step(), last.model.why(query, 0.0), last.model.overlays(query))
                )
                assert last.model.compare(query, query).kernel >= 0


def test_a_tube_that_holds_every_point_says_so():
    assert "so wide" in finished("sine", "svm", epsilon=50).outcome.message


def test_the_automatic_tube_suits_a_target_in_the_thousands():
    x = np.linspace(0, 6, 80)
    assert finished(table(x=x, y=4_000 + 900 * np.sin(x)), "svm").scores["validation"]["r2"] > 0.9


@pytest.mark.parametrize(("model", "most"), [("svm", 20_000), ("kernel-ridge", 4_000), ("kernel-lms", 3_000)])
def test_too_many_rows_are_refused_with_a_size_that_would_do(model, most):
    x = np.linspace(0, 1, most + 1)
    with pytest.raises(TooManyRowsError) as refusal:
        run_of(table(x=x, y=x), model, split="100/0/0")
    assert refusal.value.most == most
