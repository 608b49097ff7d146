import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF

from mlexplorer.core.worksheet import Table


def table_of(view, header):
    return next(block for block in view.sheet.blocks if isinstance(block, Table) and header in block.headers)


def line_through(app):
    return np.polyfit(*app.view("data").layers.curve.points.T, 1)


def test_dragging_the_line_moves_the_dot_and_training_goes_on_from_there(app):
    data, surface = app.view("data"), app.view("surface")
    fixed, held = sorted(data.layers.grips.points.tolist())
    app.drag_on(data.plot, held, (held[0], 80), (held[0], 88))
    slope = (88 - fixed[1]) / (held[0] - fixed[0])
    assert line_through(app)[0] == pytest.approx(slope)
    assert surface.dot.points[0, 1] == pytest.approx(slope * app.snapshot.table.features.space.scale[0])
    start = surface.dot.points[0]
    app.press("Right")
    assert surface.dot.points[0] == pytest.approx(start + 0.2 * (surface.minimum.points[0] - start))


def test_clicking_or_dragging_on_the_surface_moves_the_line(app):
    surface, space = app.view("surface"), app.snapshot.table.features.space
    app.drag_on(surface.plot, (80, 1))
    assert np.polyval(line_through(app), space.offset[0]) == pytest.approx(80)
    app.drag_on(surface.plot, (80, 1), (81, 2), (83, 4))
    assert line_through(app)[0] == pytest.approx(4 / space.scale[0])
    app.press("Ctrl+Z")
    assert surface.dot.points[0] == pytest.approx([80, 1])


def test_a_boundary_slides_and_keeps_its_sides(app):
    app.open("blobs")
    app.press("Right", times=20)
    data, before = app.view("data"), app.snapshot.model.parameters
    grips = data.layers.grips.points
    middle = grips.mean(axis=0)
    app.drag_on(data.plot, middle, middle + np.array([1, 0]))
    moved = app.snapshot.table.features.at({"x1": grips[:, 0] + 1, "x2": grips[:, 1]})
    assert app.snapshot.model.probabilities(moved)[:, 1] == pytest.approx(0.5)
    assert app.snapshot.model.parameters[:2] == pytest.approx(before[:2])


def test_contours_are_of_the_real_loss_and_without_scaling_the_bowl_is_a_ravine(app):
    def stretch():
        surface = app.view("surface")
        ring = np.split(surface.rings.points, np.flatnonzero(np.isnan(surface.rings.points[:, 0])))[0]
        losses = app.snapshot.model.objective_at(ring[:, ::-1])
        assert np.ptp(losses) < 0.05 * losses.mean()
        sizes = np.linalg.svd(ring - ring.mean(axis=0), compute_uv=False)
        return sizes[0] / sizes[1]

    assert stretch() < 1.1
    app.choose("Scaling", "None")
    assert stretch() > 100


def test_more_parameters_give_a_labeled_slice(app):
    app.open("blobs")
    app.press("Right", times=12)
    surface = app.view("surface")
    assert "plane that holds" in surface.caption.text()
    app.choose(surface.across, "weight of x2")
    assert "other parameters" in surface.caption.text()
    assert surface.dot.points[0] == pytest.approx(app.snapshot.model.parameters[1:])


def test_the_lit_batch_is_the_one_behind_this_steps_numbers(app):
    app.choose("Scaling", "None")
    app.type("Batch size", 4)
    app.press("Right", times=2)
    x, y = app.view("data").layers.rings[0].points.T
    step = table_of(app.view("step"), "gradient g")
    w, b = step.column("now")
    assert len(x) == 4
    assert step.column("gradient g") == pytest.approx([2 * np.mean((w * x + b - y) * x), 2 * np.mean(w * x + b - y)])


def test_walking_round_the_loop_takes_one_step(app):
    update = app.view("loop").scene[-1].lines[0]
    for phase in range(6):
        app.click("Next phase ▸")
        assert (app.session.focus.phase, app.snapshot.step) == (phase, 0)
    app.click("Next phase ▸")
    assert app.snapshot.step == 1
    assert app.snapshot.model.parameters[0] == pytest.approx(float(update.split(" → ")[1]), abs=1e-4)


def test_plus_and_minus_reshape_the_network(app):
    app.open("moons", "Neural network")
    app.click("Add a unit to layer 1.")
    app.click("Remove a unit from layer 2.")
    app.click("+ layer")
    assert [column.size for column in app.view("network").scene] == [2, 9, 7, 7, 1]
    app.type("Hidden units", "64")
    assert [column.pictures is None for column in app.view("network").scene] == [False, True, False]
    app.click("− layer")
    assert app.snapshot.learner.hidden == ()


def test_hovering_a_unit_shows_it_in_the_data_view(app):
    app.open("moons", "Neural network")
    network, data = app.view("network"), app.view("data")
    app.hover(network, network.unit_box(1, 2).center())
    bounds, shading = data.picture.bounds, data.picture.signed
    corner = {
        "x1": np.array([bounds.left + bounds.width / shading.shape[1] / 2]),
        "x2": np.array([bounds.bottom + bounds.height / shading.shape[0] / 2]),
    }
    layer = app.snapshot.model.layers()[0]
    response = np.tanh(app.snapshot.table.features.at(corner) @ layer.weights + layer.bias)[0, 2]
    assert shading[0, 0] == pytest.approx(response, rel=0.2)
    assert "unit h₁,₃" in data.key.entries[0].text
    app.hover(network, QPointF(1, 1))
    assert data.picture.signed is None


def test_why_follows_a_click_a_drag_and_typed_values(app):
    app.open("three-blobs", "Neural network")
    app.press("Right", times=30)

    def expect(x1, x2):
        features = app.snapshot.table.features.at({"x1": np.array([x1]), "x2": np.array([x2])})
        chances = table_of(app.view("why"), "probability").column("probability")
        assert chances == pytest.approx(app.snapshot.model.probabilities(features)[0])

    data = app.view("data")
    empty = data.plot.bounds.left + 0.2, data.plot.bounds.top - 0.2
    app.drag_on(data.plot, empty)
    assert "why" in app.board.names
    expect(*empty)
    app.drag_on(data.plot, empty, (0, 0), (1, -1))
    expect(1, -1)
    app.type("x2", "2.5")
    expect(1, 2.5)
    assert data.layers.query.points[0] == pytest.approx([1, 2.5])
    app.drag_on(data.plot, data.layers.dots.dots.points[0])
    assert table_of(app.view("why"), "truth").column("truth").index(1) == data.layers.dots.dots.classes[0]


def test_a_pin_stays_as_a_named_ghost_in_curves_surface_and_fit(app):
    app.press("Right", times=6)
    line = app.view("data").layers.curve.points
    app.click("Pin run")
    app.click(f"Rename {app.snapshot.ghosts[0].name}")
    app.type("Name of a pinned run", "<b>first</b>")
    app.choose("Optimizer", "Momentum")
    ((_, name, ghost),) = app.view("data").picture.ghosts
    assert name == "<b>first</b>"
    assert np.polyfit(*ghost.T, 1) == pytest.approx(np.polyfit(*line.T, 1))
    assert len(app.view("surface").ghosts.layers[0].points) == 7
    assert table_of(app.view("runs"), "optimizer").column("optimizer") == ["Momentum", "Gradient descent"]
    app.click("Remove <b>first</b>")
    assert not app.view("data").picture.ghosts


def test_the_pins_view_does_not_follow_to_other_data(app):
    app.click("Pin run")
    app.open("line")
    assert "runs" not in app.board.names


def test_one_click_races_six_optimizers_in_step(app):
    app.click("Race")
    app.wait_until(lambda: app.snapshot.clock >= 4)
    app.session.pause()
    app.settle()
    app.press("Left")
    paths = [layer.points for layer in app.view("surface").ghosts.layers] + [app.view("surface").path.points]
    assert [len(path) for path in paths] == [app.snapshot.clock + 1] * 6
    assert len({tuple(path[0]) for path in paths}) == 1
    assert len({tuple(path[-1]) for path in paths}) == 6
    app.command("undo")
    assert not app.snapshot.ghosts


def test_a_change_after_a_rewind_forks(app):
    app.press("Right", times=10)
    app.press("Left", times=6)
    app.type("Learning rate", 0.5)
    (ghost,) = app.snapshot.ghosts
    assert (ghost.name, ghost.snapshot.step, app.snapshot.frontier) == ("learning rate 0.1", 10, 4)


def test_early_stopping_and_decay_are_under_more_settings(app):
    app.open("blobs", "Neural network")
    app.click("▸ More settings")
    app.type("Rate decay", 0.01)
    app.choose("Early stop", "If not improving")
    app.type("Patience", 12)
    app.play_to_end()
    assert app.snapshot.frontier == app.snapshot.step + 12
    assert "stopped early" in app.window.banner.text.text()
    rate = 0.02 / (1 + 0.01 * app.snapshot.step)
    assert f"α = {rate:.4g}" in app.view("step").sheet.blocks[-1]


def test_a_double_click_enlarges_a_view_and_the_hidden_ones_stop_computing(app):
    pane = app.board.panes[1]
    app.mouse(pane, QEvent.Type.MouseButtonDblClick, QPointF(200, 8))
    app.press("Right")
    assert [pane.isVisible() for pane in app.board.panes] == [False, True, False, False]
    assert list(app.session.frame.scenes) == [1]
    app.click("Show all the views again")
    assert all(pane.drawn.snapshot.step == 1 for pane in app.board.panes)


def test_a_typed_value_whose_comma_could_mark_thousands_is_not_guessed_at(app):
    app.open("moons", "Logistic regression")
    why = app.view("why")
    app.type("x2", "1,5", within=why)
    app.type("x2", "2,500", within=why)
    assert "Type 2500 or 2.500" in app.window.banner.notice.text
    assert app.session.focus.query.value(app.snapshot.table, "x2") == 1.5


def test_nor_is_it_guessed_at_in_a_setting(app):
    app.open("moons", "Logistic regression")
    app.type("Learning rate", "0,125")
    app.type("Learning rate", "1,000")
    assert "Type 1000 or 1.000" in app.window.banner.notice.text
    assert app.snapshot.learner.learning_rate == 0.125


def race_a_while(app):
    app.click("Race")
    app.wait_until(lambda: app.snapshot.clock >= 4)
    app.session.pause()
    app.settle()


def test_the_end_of_a_race_brings_along_a_run_that_was_started_again(app):
    race_a_while(app)
    end = app.snapshot.horizon
    app.click("New seed")
    app.press("End")
    assert [runner.step for runner in app.snapshot.runners] == [end] * 6


def test_another_model_ends_a_race(app):
    race_a_while(app)
    app.choose("Model", "Decision tree")
    assert (app.snapshot.ghosts, app.snapshot.horizon) == ((), 0)
