import numpy as np
import pytest
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

from mlexplorer.core.errors import InputError
from mlexplorer.core.exhibits import Markers
from mlexplorer.core.worksheet import Table
from mlexplorer.data.split import Part
from mlexplorer.numerics.cluster_scores import adjusted_rand_index, silhouette
from mlexplorer.numerics.fast.centers import Cloud
from tests.helpers import finished, run_of, table
from tests.learners.without_labels import drag, end_of, run_on, sentences


@pytest.mark.parametrize("data", ["iris", "three-blobs", "line", "digits"])
@pytest.mark.parametrize("start", ["random", "k-means++"])
def test_it_ends_where_scikit_learn_does_from_the_same_start(data, start):
    run = run_of(data, "kmeans", k=4, start_from=start)
    oracle = KMeans(4, init=run.state["centers"], n_init=1, tol=0).fit(run.stage.problem.task.x)
    end, held_out = end_of(run), run.stage.problem.samples(Part.VALIDATION).x
    np.testing.assert_allclose(run.state["centers"], oracle.cluster_centers_, atol=1e-9)
    assert end.scores["train"]["inertia"] == pytest.approx(oracle.inertia_)
    assert end.scores["validation"]["inertia"] == pytest.approx(-oracle.score(held_out))
    assert (end.model.predict(held_out) == oracle.predict(held_out)).all()


def test_assigning_and_moving_are_separate_steps_that_lower_the_true_inertia():
    run = run_of("three-blobs", "kmeans", start_from="random")
    x, last = run.stage.problem.task.x, np.inf
    assert not run.snapshot().model.memberships().any()
    while not run.outcome:
        before, sheet = run.state, run.snapshot().model.this_step()
        run.advance(1)
        now = run.state
        if run.step % 2:
            assert sentences(sheet).startswith("Assign") and (now["centers"] == before["centers"]).all()
        else:
            assert sentences(sheet).startswith("Move") and (now["cluster"] == before["cluster"]).all()
        assert next(b for b in sheet if isinstance(b, Table)).column("rows n") == np.bincount(now["cluster"]).tolist()
        assert now["inertia"] == pytest.approx(((x - now["centers"][now["cluster"]]) ** 2).sum())
        assert now["inertia"] <= last + 1e-9
        last = now["inertia"]
    assert run.state["trail"].shape[1] == run.step // 2 + 1 > 2


def test_a_center_dragged_out_of_reach_is_explained_and_comes_back():
    run = run_of("three-blobs", "kmeans")
    markers = next(o for o in end_of(run).model.overlays(None) if isinstance(o, Markers))
    drag(run, markers.handle, np.vstack([markers.points[:2], [90, 90]]))
    assert run.outcome is None
    assert "No row is nearest to center 2" in sentences(run.snapshot().model.this_step())
    assert min(end_of(run).model.report()["sizes"]) > 20


@pytest.mark.parametrize("seed", range(5))
def test_copies_of_three_points_make_three_clusters_from_any_start(seed):
    end = end_of(run_on([0] * 20 + [1, 5], "kmeans", start_from="random", seed=seed))
    assert sorted(end.model.report()["sizes"]) == [1, 1, 20]
    assert end.model.candidates() == (1, 2, 3)


@pytest.mark.parametrize("model", ["kmeans", "gmm", "spectral"])
def test_more_clusters_than_different_rows_are_refused(model):
    with pytest.raises(InputError, match="4 clusters need at least 4 different training rows, and the data has 3"):
        run_on([0, 0, 1, 1, 2, 2], model, k=4)


def test_rows_far_from_zero_lose_no_digits():
    x = np.random.default_rng(0).normal(size=(200, 2))
    near, far = (end_of(run_on(x + shift, "kmeans")).scores["train"]["inertia"] for shift in (0, 1e9))
    assert far == pytest.approx(near, rel=1e-5)


def test_sparse_rows_give_what_dense_ones_do():
    x = sparse.random_array((900, 40), density=0.2, format="csr", rng=0)
    centers, clouds = np.random.default_rng(0).random((4, 40)) / 5, (Cloud(x), Cloud(x.toarray()))
    (members, squared), (same, also) = (cloud.nearest(centers) for cloud in clouds)
    assert (members == same).all()
    np.testing.assert_allclose(squared, also)
    np.testing.assert_allclose(clouds[0].sums(members, 4), clouds[1].sums(members, 4))
    assert silhouette(x, members) == pytest.approx(silhouette_score(x.toarray(), members))


def test_labels_only_score_and_may_be_missing():
    x = [0.0, 0.1, 0.2, 5.0, 5.1, 5.2]
    ends = [
        finished(table(x=x, y=labels), "kmeans", k=2, split="100/0/0")
        for labels in (["a", "a", None, "b", None, "b"], list("ababab"))
    ]
    assert ends[0].model.report() == ends[1].model.report()
    assert ends[0].scores["train"]["ari"] == 1 > ends[1].scores["train"]["ari"]


def test_the_silhouette_peaks_at_the_number_of_blobs():
    model = run_of("three-blobs", "kmeans").snapshot().model
    trials = [model.trial(k) for k in model.candidates()]
    assert trials[0].silhouette is None
    assert max(trials[1:], key=lambda trial: trial.silhouette).k == 3
    assert (np.diff([trial.cost for trial in trials]) < 0).all()


def test_the_scores_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    x, groups, truth = rng.normal(size=(60, 3)), np.append(rng.integers(3, size=59), 7), rng.integers(4, size=60)
    assert silhouette(x, groups) == pytest.approx(silhouette_score(x, groups))
    for first, second in (groups, truth), (groups, groups), (groups * 0, truth), (np.arange(60), np.arange(60)):
        assert adjusted_rand_index(first, second) == pytest.approx(adjusted_rand_score(first, second))


def test_among_many_rows_it_stops_when_scikit_learn_does():
    x = np.random.default_rng(0).normal(size=(5_000, 6))
    run = run_on(x, "kmeans", k=5)
    oracle = KMeans(5, init=run.state["centers"], n_init=1).fit(x)
    assert "all but stopped" in end_of(run).outcome.message
    np.testing.assert_allclose(run.state["centers"], oracle.cluster_centers_, atol=1e-9)
