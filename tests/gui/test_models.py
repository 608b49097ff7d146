"""The pictures of neighbors, trees, kernels, distributions and generative models, used by mouse."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from scipy import stats

from mlexplorer.core.worksheet import Table
from mlexplorer.data.split import Part
from mlexplorer.gui.widgets.theme import theme


def training_points(app, *names):
    problem = app.snapshot.table
    return np.column_stack([problem.table.column(name).values[problem.rows(Part.TRAIN)] for name in names])


def finite(points):
    return points[np.isfinite(points).all(axis=1)]


def strokes(data, style):
    return [finite(stroke.points) for stroke in data.picture.drawn.strokes if stroke.style == style]


def key_text(view):
    return ", ".join(entry.text for entry in view.key.entries)


def table_in(sheet):
    return next(block for block in sheet.blocks if isinstance(block, Table))


def as_set(points):
    return set(map(tuple, points.round(9)))


def test_a_dragged_query_takes_its_neighbors_ball_and_vote_along(app):
    app.open("moons", "k nearest neighbors")
    data, near = app.view("data"), app.view("neighbors")
    assert strokes(data, "faint") and len(near.dots.dots.points) == 11, "the first picture is not blank"
    assert len(near.unasked.points)
    app.play_to_end()
    app.drag_on(data.plot, data.picture.query_at, (0, 0), (0.5, -0.9))
    points = training_points(app, "x1", "x2")
    distances = np.linalg.norm((points - (0.5, -0.9)) / points.std(axis=0), axis=1)
    nearest = distances.argsort()[:11]
    votes = np.bincount(app.snapshot.table.task.y[nearest])
    assert as_set(data.layers.rings[0].points) == as_set(points[nearest])
    ball = np.linalg.norm((strokes(data, "dashed")[0] - (0.5, -0.9)) / points.std(axis=0), axis=1)
    assert ball == pytest.approx(distances[nearest[-1]])
    assert f"{votes[0]} × A" in data.layers.remark.text and f"{votes[1]} × B" in data.layers.remark.text
    assert near.dots.dots.points[:, 1] == pytest.approx(distances[nearest])
    assert [share for _, share in near.bar.shares.values()] == pytest.approx(votes / 11)
    assert not len(near.unasked.points)


def test_pictures_have_thumbnails_for_neighbors_and_a_click_asks_about_one(app):
    app.open("digits", "k nearest neighbors")
    app.press("Right", times=2)
    grid = app.view("neighbors").grid
    assert [example.caption == "not yet" for example in grid.examples[:4]] == [False, False, False, True]
    assert all(example.picture.shape[:2] == (8, 8) for example in grid.examples)
    row = grid.examples[1].row
    app.drag(grid, grid.cells()[1].center())
    assert grid.examples[0].row == grid.examples[1].row == row, "a training row is its own nearest neighbor"


def test_the_tree_and_its_regions_light_each_other(app):
    app.open("moons", "Decision tree")
    data, view = app.view("data"), app.view("tree")
    coming = strokes(data, "dashed")[0]
    app.press("Right")
    threshold = float(view.scene.nodes[0].text.removeprefix("x2 ≤ "))
    assert coming[:, 1] == pytest.approx(threshold, abs=1e-3)
    for y, leaf in (threshold - 3, 1), (threshold + 1.5, 2):
        app.drag_on(data.plot, (-4.5 if leaf == 1 else 4.5, y))
        assert view.scene.path == {0, leaf}

    app.hover(view, view.boxes[2].center())
    bounds, signed = data.picture.bounds, data.picture.signed
    assert (signed[-1] > 0).all() and (signed[0] < 0).all()
    assert (signed > 0).mean() == pytest.approx((bounds.top - threshold) / bounds.height, abs=0.03)
    app.hover(view, QPointF(1, 1))
    assert data.picture.signed is None


def test_a_tree_of_thousands_of_nodes_is_folded_and_opens_by_clicks(app):
    app.open("bikes", "Decision tree")
    app.play_to_end()
    view, size = app.view("tree"), app.snapshot.model.tree.size
    nodes, boxes = view.scene.nodes, list(view.boxes.values())
    assert size > 5_000 and len(nodes) < 100
    assert len(nodes) + sum(node.folded for node in nodes.values()) == size
    assert not any(box.intersects(other) for i, box in enumerate(boxes) for other in boxes[:i])
    folded = max(nodes.values(), key=lambda node: node.folded)
    app.drag(view, view.boxes[folded.number].center())
    assert sum(1 + node.folded for node in view.scene.nodes.values()) == 1 + folded.folded
    app.click("Up", within=view.parent())
    assert view.scene.top == folded.parent
    app.click("Whole tree")
    assert view.scene.top == 0


def test_only_support_vectors_hold_the_margin(app):
    app.open("blobs", "Support vector machine")
    app.choose("Kernel", "Linear")
    app.play_to_end()
    data, model, points = app.view("data"), app.snapshot.model, training_points(app, "x1", "x2")
    assert as_set(data.layers.rings[0].points) == as_set(points[model.support])
    assert f"{2 / np.linalg.norm(model.weights().matrix):.3f} wide" in key_text(data)
    space = app.snapshot.table.features.space
    slack_ends = np.vstack(strokes(data, "solid"))[1::2]
    assert np.abs(model.score((slack_ends - space.offset) / space.scale)) == pytest.approx(1)

    def shift_in_pixels():
        edge = finite(data.layers.boundary.points)
        return (
            np.abs(np.polyval(before, edge[:, 0]) - edge[:, 1]).max()
            * data.plot.area.height()
            / data.plot.bounds.height
        )

    before = np.polyfit(*finite(data.layers.boundary.points).T, 1)
    scores = model.score(model.task.x)
    app.click("Move")
    far = points[scores.argmin()]
    app.drag_on(data.plot, far, far + 0.3, far + 0.7)
    assert training_points(app, "x1", "x2")[scores.argmin()] == pytest.approx(far + 0.7)
    assert shift_in_pixels() < 0.5
    holding = points[np.abs(scores + 1).argmin()]
    app.drag_on(data.plot, holding, (1, 1), (3, -4))
    assert shift_in_pixels() > 1


def test_rings_part_when_lifted_and_two_clicked_points_are_compared_both_ways(app):
    app.open("rings", "Support vector machine")
    app.choose("Kernel", "Polynomial")
    view = app.view("lift")
    plot, scene = view.plot, view.plot.scene
    assert ((scene.points[:, 2] > scene.cut) == (scene.classes == 1)).all()

    before = plot.pixels(scene.points)
    app.drag(plot, QPointF(100, 100), QPointF(160, 120))
    places = plot.pixels(scene.points)
    assert np.abs(places - before).max() > 20
    for index in 3, 40:
        app.drag(plot, QPointF(*places[index, :2]))
    x, z = app.snapshot.table.task.x[[3, 40]]
    assert plot.scene.pair == (3, 40)
    shown = [float(part.split("=")[1].replace(",", "")) for part in view.result.text().split("     ")]
    assert shown == pytest.approx([(x @ z / 2 + 1) ** 3] * 2, rel=1e-3)

    kept = view.choices()
    app.slide("Lift", 0)
    assert plot.pixels(scene.points) == pytest.approx(plot.pixels(scene.points * (1, 1, 0) - (0, 0, 1)))
    app.click("Term by term")
    *terms, total = table_in(view.sheet).column("product")
    assert view.sheet.isVisible() and len(terms) == 10 and sum(terms) == pytest.approx(total)
    view.restore(kept, app.snapshot)
    assert view.choices() == kept


def test_both_forms_of_lms_stand_side_by_side_and_draw_one_curve(app):
    app.open("sine", "Kernel LMS")
    forms, data = app.view("forms"), app.view("data")
    coming = [table_in(sheet).column("next") for sheet in forms.sheets]
    app.press("Right")
    assert [table_in(sheet).column(name) for sheet, name in zip(forms.sheets, ("θ", "βᵢ"), strict=True)] == coming
    assert forms.sheets[0].geometry().right() < forms.sheets[1].geometry().left()
    assert strokes(data, "over")[0] == pytest.approx(data.layers.curve.points)


def test_the_predicted_distribution_is_drawn_along_the_fit_and_at_the_query(app):
    app.open("bikes", "Generalized linear model")
    app.press("Right", times=3)
    app.board.set_views(["data", "distribution"])
    app.settle()
    app.choose("Across", "temperature")
    data, view = app.view("data"), app.view("distribution")
    app.drag_on(data.plot, (0.1, 600))
    mean, (eta, log_partition) = data.picture.query_at[1], view.here.points[0]
    assert (np.exp(eta), log_partition, view.mean.points[0, 0]) == pytest.approx([mean] * 3)
    counts, heights = view.shapes.layers[0].points[1:-1].T
    assert heights == pytest.approx(stats.poisson.pmf(counts, mean))
    assert np.polyfit(*view.tangent.points.T, 1)[0] == pytest.approx(mean)
    shapes = next(stroke.points for stroke in data.picture.drawn.strokes if stroke.style == "filled")
    for shape in map(finite, np.split(shapes, np.flatnonzero(np.isnan(shapes[:, 0]))[:-1])):
        fit = np.interp(shape[0, 0], *data.layers.curve.points.T)
        assert shape[shape[:, 0].argmax(), 1] == pytest.approx(fit, abs=2)


def test_class_ellipses_and_new_points_follow_the_chosen_axes(app):
    app.open("iris", "Gaussian discriminant analysis")
    app.choose("Covariance", "One for each class")
    app.choose("Across", "sepal width")
    app.choose("Up", "petal width")
    data, view = app.view("data"), app.view("samples")
    own = training_points(app, "sepal width", "petal width")[app.snapshot.table.task.y == 2]
    offsets = strokes(data, "solid")[2] - own.mean(axis=0)
    squared = (offsets @ np.linalg.inv(np.cov(own.T, bias=True)) * offsets).sum(axis=1)
    assert set(squared.round(6)) == {1, 4}

    app.choose("Class to generate", "virginica")
    first = view.dots.dots.points
    assert first.mean(axis=0) == pytest.approx(own.mean(axis=0), abs=0.1)
    app.click("Draw again")
    assert not as_set(first) & as_set(view.dots.dots.points)


def test_bayes_rule_follows_a_drag_on_the_densities(app):
    app.open("blobs", "Naive Bayes")
    view = app.view("bayes")
    app.drag_on(view.plot, (-2, view.plot.home.top / 2), (0.5, view.plot.home.top / 2))
    query, points, y = app.view("data").picture.query_at, training_points(app, "x1", "x2"), app.snapshot.table.task.y
    wanted = np.array([stats.norm.pdf(query, points[y == k].mean(0), points[y == k].std(0)).prod() for k in (0, 1)])
    table, marks = table_in(view.sheet), view.marks.dots
    assert query[0] == pytest.approx(0.5)
    assert table.column("p(x|y)") == pytest.approx(wanted)
    assert marks.points[:, 1] == pytest.approx((wanted * np.bincount(y) / len(y))[marks.classes])
    assert table.column("p(y|x)") == pytest.approx(wanted * np.bincount(y) / (wanted @ np.bincount(y)))


def test_digits_words_and_mixtures_are_generated_too(app):
    app.open("digits", "Gaussian discriminant analysis")
    view = app.view("samples")
    app.choose("Class to generate", "7")
    assert {(example.picture.shape[:2], example.caption) for example in view.grid.examples} == {((8, 8), "7")}
    chances = table_in(app.view("bayes").sheet).column("p(y|x)")
    assert chances == sorted(chances, reverse=True), "of many classes, the likeliest comes first"
    app.choose("Model", "Naive Bayes")
    app.open("reviews")
    words = [word for example in app.view("samples").grid.examples for word in example.text.split()]
    assert len(words) > 100 and set(words) <= set(app.snapshot.table.features.space.names)
    app.open("faithful", "Gaussian mixture")
    app.play_to_end()
    made = app.view("samples").dots.dots.points
    assert made.mean(axis=0) == pytest.approx(training_points(app, "eruption", "waiting").mean(axis=0), rel=0.1)


def test_a_pinned_generative_boundary_stays_beside_that_of_logistic_regression(app):
    app.open("blobs", "Gaussian discriminant analysis")
    layers = app.view("data").layers
    pinned = np.polyfit(*finite(layers.boundary.points).T, 1)
    app.click("Pin run")
    app.choose("Model", "Logistic regression")
    app.play_to_end()
    layers = app.view("data").layers
    ghost = layers.ghosts.layers[0]
    assert np.polyfit(*finite(ghost.points).T, 1) == pytest.approx(pinned, abs=1e-3)
    assert ghost.item.pen().color().name() in theme().pins
    assert 1e-3 < np.abs(np.polyfit(*finite(layers.boundary.points).T, 1) - pinned).max() < 1


def test_a_class_painted_later_can_be_generated(app):
    app.open("canvas-3", "Gaussian discriminant analysis")
    for name, (x, y) in zip("ABC", [(-3, -3), (3, -3), (0, 2)], strict=True):
        app.choose("Class to paint", f"class: {name}")
        app.drag_on(app.view("data").plot, (x, y), (x + 1, y), (x, y + 1))
    app.choose("Class to generate", "C")
    assert set(app.view("samples").dots.dots.classes) == {2}


def test_the_distribution_survives_a_far_query_and_a_run_that_blows_up(app):
    app.open("bikes", "Generalized linear model")
    app.press("Right", times=2)
    view = app.view("distribution")
    app.view("why")
    app.type("temperature", "1e14")
    assert np.isfinite(view.plot.bounds).all() and np.isfinite(view.partition.bounds).all()
    app.session.set_setting("learning_rate", 10)
    app.play_to_end()
    assert app.snapshot.outcome.status == "diverged"
    assert np.isfinite(view.plot.bounds).all() and "nan" not in key_text(view)
    app.window.grab()
