import numpy as np
import pytest
from PySide6.QtCore import QPointF
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_score


def dots(view):
    return (view.layers.dots if view.name == "data" else view.dots).dots


def centers(data):
    return data.picture.drawn.markers[0][1]


def test_assigning_recolors_and_moving_leaves_a_trail_and_a_center_can_be_dragged(app):
    app.open("three-blobs", "k-means")
    data = app.view("data")
    start = centers(data)
    assert (dots(data).classes == -1).all() and data.phase.text().startswith("Next: assign")
    assert data.phase.height() > 10 and set(data.picture.winners.ravel()) == {0, 1, 2}
    app.press("Right")
    assigned = dots(data).classes
    assert set(assigned) == {0, 1, 2} and (centers(data) == start).all() and "Next: move" in data.phase.text()
    app.press("Right")
    means = [dots(data).points[assigned == k].mean(axis=0) for k in range(3)]
    np.testing.assert_allclose(centers(data), means)
    assert (dots(data).classes == assigned).all() and "trails" in data.picture.drawn.key
    app.drag_on(data.plot, centers(data)[1], (0, 0), (1, 1))
    assert centers(data)[1] == pytest.approx((1, 1), abs=0.05)


def test_the_e_step_blends_colors_and_the_m_step_moves_the_ellipses(app):
    app.open("faithful", "Gaussian mixture")
    data = app.view("data")

    def ellipse():
        return next(s.points for s in data.picture.drawn.strokes if s.style == "solid" and s.group == 0)

    first = ellipse()
    app.press("Right")
    assert len(set(dots(data).colors)) > 3 and data.phase.text().startswith("E step")
    np.testing.assert_array_equal(ellipse(), first)
    app.press("Right")
    assert data.phase.text().startswith("M step") and not np.allclose(ellipse()[:5], first[:5])
    assert "density" in data.picture.drawn.key


def test_inertia_and_silhouette_are_plotted_against_k_and_a_click_sets_it(app):
    app.open("three-blobs", "k-means")
    view, x = app.view("choose-k"), app.snapshot.problem.task.x
    oracle = KMeans(3, n_init=10, random_state=0).fit(x)
    assert dict(view.cost.line.points)[3] == pytest.approx(oracle.inertia_, rel=1e-3)
    assert dict(view.silhouette.line.points)[3] == pytest.approx(silhouette_score(x, oracle.labels_), abs=0.01)
    assert "k = 3" in view.caption.text()
    trials = view.trials
    app.drag_on(view.cost, view.cost.line.points[4])
    assert len(centers(app.view("data"))) == 5 and view.cost.chosen.points[0, 0] == 5
    assert view.trials is trials, "another k needs no new trials"
    app.click("New seed")
    assert view.trials is not trials and len(view.cost.line.points) == 10


def test_cancelled_trials_can_be_taken_up_again(app, monkeypatch):
    app.open("digits")
    start = app.session.jobs.start

    def start_and_cancel(label, work, *handlers):
        def never_ending(progress):
            while True:
                progress(0)

        job = start(label, never_ending, *handlers)
        job.cancel()
        return job

    with monkeypatch.context() as patch:
        patch.setattr(app.session.jobs, "start", start_and_cancel)
        app.choose("Model", "k-means")
        view = app.view("choose-k")
        app.wait_until(lambda: "Stopped" in view.caption.text())
    app.click("Go on")
    assert len(view.cost.line.points) == 10
    assert [example.picture.shape for example in app.view("components").grid.examples] == [(8, 8, 1)] * 3


def test_spectral_clustering_shows_its_three_stages(app):
    app.open("rings", "Spectral clustering")
    app.press("Right")
    assert "strong links" in app.view("data").picture.drawn.key and app.view("embedding").waiting.isVisible()
    app.press("Right")
    assert app.view("embedding").plot.isVisible() and (dots(app.view("embedding")).classes == -1).all()
    app.press("Right")
    radii, found = np.hypot(*dots(app.view("data")).points.T), dots(app.view("embedding")).classes
    assert len(set(zip(radii > 3, found, strict=True))) == len(set(found)) == 2
    assert "k = 2" in app.view("choose-k").caption.text()


def test_projection_variance_loadings_and_errors_match_scikit_learn(app):
    app.open("iris", "Principal components")
    x = app.snapshot.problem.task.x
    oracle, variance, embedding = PCA().fit(x), app.view("variance"), app.view("embedding")
    np.testing.assert_allclose(dots(embedding).points, oracle.transform(x)[:, :2], atol=1e-9)
    np.testing.assert_allclose(variance.plot.line.points[:, 1], oracle.explained_variance_ratio_.cumsum())
    loadings = app.view("components").sheet.blocks[0].column("PC1")[:4]
    assert [float(text.replace("−", "-")) for text in loadings] == pytest.approx(oracle.components_[0], abs=5e-4)
    app.drag_on(variance.plot, (3, 0.5))
    app.choose("Embedding up", "PC3")
    np.testing.assert_allclose(dots(embedding).points, oracle.transform(x)[:, [0, 2]], atol=1e-9)
    errors = app.view("reconstruction").errors
    assert errors.chosen.points[0] == pytest.approx((3, oracle.explained_variance_[3] * 149 / 150))


def test_pictures_are_rebuilt_better_from_more_components_and_a_click_sets_k(app):
    app.open("digits", "Principal components")
    assert [example.caption for example in app.view("components").grid.examples[:2]] == ["mean", "PC1"]
    pictures = app.view("reconstruction").pictures
    original, *lines = (np.array([e.picture for e in line], dtype=float) for line in pictures.rebuilt.lines)
    misses = [((line - original) ** 2).mean() for line in lines]
    assert misses == sorted(misses, reverse=True) and misses[-1] < 1
    app.drag(pictures, QPointF(100, (len(lines) + 0.5) * pictures.line_height))
    assert app.snapshot.learner.k == pictures.rebuilt.kept == 64


def test_the_code_forms_as_it_learns_and_follows_the_timeline(app):
    app.open("iris", "Autoencoder")
    code, rebuilt = app.view("embedding"), app.view("reconstruction")
    start, missed = dots(code).points, np.diff(dots(rebuilt).points).std()
    app.press("Right", times=60)
    assert not np.allclose(dots(code).points, start) and np.diff(dots(rebuilt).points).std() < missed / 2
    assert all(code.plot.bounds.contains(*point) for point in dots(code).points)
    app.press("Home")
    np.testing.assert_array_equal(dots(code).points, start)
    app.drag_on(code.plot, start[7])
    assert app.session.focus.query.row == code.scene.rows[7]
