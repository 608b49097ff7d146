"""Forests and boosting, by mouse."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from tests.gui.test_pictures import train


def test_the_slider_shows_each_trees_own_resample(app):
    train(app, "moons", "Random forest", 12)
    assert app.board.names == ["data", "member", "curves", "votes"]
    view, model = app.view("member"), app.snapshot.model
    for share, index in (0, 0), (1, 11):
        app.slide("Which tree", share)
        times = model.times_drawn(index)
        assert view.readout.text() == f"Tree {index + 1} leaves out {np.sum(times == 0)} of 144 rows"
        np.testing.assert_array_equal(view.dots.dots.areas, times[times > 0])
        np.testing.assert_array_equal(
            view.left_out.dots.points, app.view("data").layers.dots.dots.points[:144][times == 0]
        )
    app.press("Right")
    assert view.picture.index == 12


@pytest.mark.parametrize("data", ["moons", "sine"])
def test_the_votes_follow_the_query_and_pointing_at_one_draws_its_tree(app, data):
    train(app, data, "Random forest", 20)
    votes, plane = app.view("votes"), app.view("data")
    app.drag_on(plane.plot, (2.4, -0.4) if data == "moons" else (-3.3, -2.5))
    model, query = app.snapshot.model, app.session.focus.query.features(app.snapshot.table)
    expected = model.probabilities(query)[0] if data == "moons" else model.predict(query)
    np.testing.assert_allclose(votes.scene.answers.mean(axis=0), expected)
    votes.grab()
    assert len(np.unique(votes.marks, axis=0)) == 20
    app.hover(votes, QPointF(*votes.marks[6]) * votes.magnification)
    assert "tree 7" in plane.picture.drawn.key
    app.hover(votes, QPointF(0, 0))
    assert "tree 7" not in plane.picture.drawn.key


def test_the_votes_are_drawn_before_there_is_a_tree(app):
    for data in "digits", "sine":
        app.open(data, "Random forest")
        app.view("votes").grab()
        app.settle()
        assert not len(app.view("votes").marks)


def test_the_residuals_and_the_tree_shown_are_what_the_next_step_adds(app):
    train(app, "sine", "Boosting", 5)
    assert app.board.names == ["data", "residuals", "curves", "step"]
    view, task = app.view("residuals"), app.snapshot.table.task
    before, (x, h) = app.snapshot.model.predict(task.x), view.curve.points.T
    np.testing.assert_allclose(view.dots.dots.points[:, 1], task.y - before)
    at_rows = np.interp(view.dots.dots.points[:, 0], x, h)
    app.press("Right")
    np.testing.assert_allclose(app.snapshot.model.predict(task.x), before + 0.1 * at_rows)


def test_stop_early_goes_back_to_the_best_tree_and_can_be_undone(app):
    train(app, "sine", "Boosting", 100)
    best = app.snapshot.curves.series["validation", "mse"].argmin()
    app.click("Stop early")
    app.wait_until(lambda: app.snapshot.outcome and app.snapshot.outcome.status == "stopped")
    assert app.snapshot.step == best < 80
    app.press("Ctrl+Z")
    assert not app.view("residuals").stop_early.isChecked()


def test_adaboosts_weights_size_the_points_until_the_method_is_another(app):
    app.open("moons", "Boosting")
    app.choose("Method", "AdaBoost")
    app.press("Right")
    task, dots = app.snapshot.table.task, app.view("data").layers.dots
    wrong, areas = app.snapshot.model.predict(task.x) != task.y, dots.dots.areas[: task.rows]
    assert areas[wrong].sum() == pytest.approx(areas[~wrong].sum())
    assert areas[wrong].min() > 2 * areas[~wrong].max()
    app.choose("Method", "Gradient boosting")
    assert app.view("data").layers.dots.dots.areas is None


def test_a_boosted_trees_leaves_say_what_they_add(app):
    train(app, "moons", "Boosting", 2)
    scene, tree = app.view("tree").scene, app.snapshot.model.member(2)
    assert scene.summary.startswith("tree 3")
    for leaf in np.flatnonzero(tree.is_leaf):
        name, amount = scene.nodes[leaf].text.split()
        assert float(amount) * (1 if name == "B" else -1) == pytest.approx(tree.values[leaf, 0], rel=0.01)
