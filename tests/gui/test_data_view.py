import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from mlexplorer.data.split import Part


def test_residuals_join_each_training_point_to_the_curve(app):
    app.open("sine")
    app.type("Degree", 5)
    app.play_to_end()
    layers = app.view("data").layers
    ends = layers.residuals.points.reshape(-1, 3, 2)
    assert ends[:, 0] == pytest.approx(layers.dots.dots.points[:60])
    assert ends[:, 1, 1] == pytest.approx(np.interp(ends[:, 1, 0], *layers.curve.points.T), abs=0.01)
    assert app.snapshot.scores["train"]["r2"] > 0.8


def test_squares_let_a_line_divide_the_rings(app):
    app.click("Rings")
    app.click("x1²")
    app.click("x2²")
    app.play_to_end()
    radii = np.hypot(*app.view("data").layers.boundary.points.T)
    assert 2 < np.nanmin(radii) < np.nanmax(radii) < 4


def test_a_number_over_two_inputs_is_a_heat_map(app):
    app.open("hills")
    app.play_to_end()
    heights = app.view("data").picture.heights
    assert heights[-1, -1] > 1 > -1 > heights[0, 0]


def test_more_inputs_give_a_labeled_slice_and_predicted_against_actual(app):
    app.open("iris")
    app.choose("Predict", "petal width")
    assert app.snapshot.learner.name == "linear"
    app.play_to_end()
    assert app.board.names[0] == "predicted"
    app.board.show_view("data", 0)
    app.settle()
    app.choose("Across", "sepal width")
    data, problem = app.view("data"), app.snapshot.table
    assert data.caption.isVisible()
    assert app.board.panes[2].height() == pytest.approx(app.board.height() * 0.4, abs=10)
    assert f"petal length = {problem.features.typical['petal length']:.4g}" in data.caption.text()
    x, y = data.layers.curve.points[7]
    assert y == pytest.approx(app.snapshot.model.predict(problem.features.at({"sepal width": np.array([x])}))[0])
    assert np.corrcoef(app.view("predicted").dots.dots.points.T)[0, 1] > 0.95


def test_a_slice_marks_the_points_that_are_really_wrong(app):
    app.open("iris")
    app.press("Right", times=3)
    ((_, crosses),) = app.view("data").picture.drawn.markers
    scores = app.snapshot.scores
    assert (
        len(crosses) == round(90 * (1 - scores["train"]["accuracy"]) + 30 * (1 - scores["validation"]["accuracy"])) > 0
    )


def test_rings_look_round(app):
    app.click("Rings")
    plot = app.view("data").plot
    across, up = plot.to_pixels(np.array([[0, 0], [1, -1]])).T
    assert np.diff(across) == pytest.approx(np.diff(up), rel=0.02)


def test_zoom_and_pan_work_while_it_trains_and_the_shading_follows(app):
    app.open("spirals", "Neural network")
    app.press("Space")
    data = app.view("data")
    plot, home = data.plot, data.plot.bounds
    at = plot.area.center()
    wheel = QWheelEvent(
        at,
        plot.mapToGlobal(at),
        QPoint(),
        QPoint(0, 480),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(plot.viewport(), wheel)
    zoomed = plot.bounds
    app.drag(plot.viewport(), at, at + QPointF(40, 0), at + QPointF(80, 0))
    app.wait_until(lambda: data.picture.bounds == plot.bounds)
    assert zoomed.width < 0.8 * home.width
    assert plot.bounds.left == pytest.approx(zoomed.left - 80 * zoomed.width / plot.area.width(), abs=0.05)
    app.click("Reset zoom")
    assert list(plot.bounds) == pytest.approx(list(home), rel=0.03)


def test_points_noise_and_seed_make_other_data(app):
    app.open("line")
    app.type("Points", 50)
    app.type("Noise", 0)
    dots = app.view("data").layers.dots.dots.points
    assert len(dots) == 40
    assert dots[:, 1] == pytest.approx(2 * dots[:, 0] + 1)
    app.click("▸ More settings")
    app.type("Data seed", 3)
    assert not np.isin(app.view("data").layers.dots.dots.points[:, 0], dots[:, 0]).any()


@pytest.mark.parametrize(
    ("action", "complaint"),
    [
        (lambda app: app.type("Learning rate", "fast"), "'fast' will not do"),
        (lambda app: app.choose("Model", "Logistic regression"), "predicts classes"),
        (lambda app: app.type("Points", 5), "Points must be from 10"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(app, action, complaint):
    app.press("Right", times=3)
    before = app.session.experiment
    action(app)
    assert complaint in app.window.banner.text.text()
    assert (app.session.experiment, app.snapshot.step) == (before, 3)


def test_a_model_that_is_too_large_is_refused_and_the_form_goes_back(app):
    app.open("moons", "Neural network")
    app.press("Right", times=3)
    app.type("Hidden units", "4000, 4000")
    assert "the limit is" in app.window.banner.text.text()
    assert (app.snapshot.learner.hidden, app.snapshot.step) == ((8, 8), 3)
    assert app.window.commands["undo"].text() == "&Undo choice of model"


def test_painting_a_blank_canvas_teaches_it(app):
    app.open("canvas")
    plot = app.view("data").plot
    app.drag_on(plot, (-2, -1), (-2, 0), (-2, 1))
    assert app.window.banner.text.text() == "Paint some points of another class."
    app.choose("Class to paint", "class: B")
    app.drag_on(plot, (2, -1), (2, 0), (2, 1))
    assert app.view("data").layers.dots.dots.points[3:] == pytest.approx(np.array([[2, -1], [2, 0], [2, 1]]), abs=0.02)
    app.play_to_end()
    assert np.nanmax(np.abs(app.view("data").layers.boundary.points[:, 0])) < 1


def test_a_painted_outlier_pulls_the_line_of_a_run_that_had_converged(app):
    app.play_to_end()
    slope, parts = app.snapshot.model.parameters[0], app.snapshot.table.parts
    app.click("Paint")
    app.drag_on(app.view("data").plot, (85, 70))
    app.wait_until(lambda: app.snapshot.outcome and app.window.is_settled)
    assert app.snapshot.model.parameters[0] < 0.95 * slope
    assert np.array_equal(app.snapshot.table.parts, [*parts, Part.TRAIN])


def test_move_relabel_erase_and_their_undo_never_touch_the_file(app, tmp_path):
    path = tmp_path / "points.csv"
    path.write_text("a,b,kind\n" + "".join(f"{i % 5 + 0.5},{i // 5 + 0.25},{'xy'[i % 5 > 2]}\n" for i in range(25)))
    saved = path.read_bytes()
    app.open(path)
    data = app.view("data")
    first = data.layers.dots.dots
    place = tuple(first.points[0])
    app.click("Move")
    app.drag_on(data.plot, place, (1.0, 2.7), (2.0, 2.7))
    assert data.layers.dots.dots.points[0] == pytest.approx([2, 2.7], abs=0.02)
    app.click("Relabel")
    app.choose("Class to paint", f"class: {'yx'[first.classes[0]]}")
    app.drag_on(data.plot, (2.0, 2.7))
    assert data.layers.dots.dots.classes[0] != first.classes[0]
    app.click("Erase")
    app.drag_on(data.plot, (2.0, 2.7))
    assert np.array_equal(data.layers.dots.dots.points, first.points[1:])
    assert np.array_equal(data.layers.dots.dots.hollow, first.hollow[1:])
    app.press("Ctrl+Z", times=3)
    assert np.array_equal(data.layers.dots.dots.points, first.points)
    app.command("redo")
    assert data.layers.dots.dots.points[0] == pytest.approx([2, 2.7], abs=0.02)
    assert path.read_bytes() == saved


def test_undoing_a_setting_returns_to_the_step_that_was_left(app):
    app.press("Right", times=7)
    equation = app.view("data").layers.equation.text
    app.choose("Optimizer", "Adam")
    assert app.snapshot.step == 0
    app.press("Ctrl+Z")
    assert (app.snapshot.step, app.view("data").layers.equation.text) == (7, equation)


def test_a_tangled_line_is_a_hairline_and_gets_its_pen_back(app):
    line = app.view("data").layers.curve
    bounds, usual = line.plot.bounds, line.item.pen()
    x = np.linspace(bounds.left, bounds.right, 2_000)
    line.show(np.column_stack([x, np.resize([bounds.bottom, bounds.top], len(x))]))
    assert (line.item.pen().widthF(), line.item.pen().color()) == (0, usual.color())
    line.show(np.column_stack([x, np.linspace(bounds.bottom, bounds.top, len(x))]))
    assert line.item.pen() == usual
