"""Grid worlds in the window: the picture, the editor, driving and demonstrations."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from mlexplorer.core.worksheet import Formula, Table
from mlexplorer.data.worlds import worlds
from mlexplorer.gui.views.worlds import routes
from mlexplorer.gui.widgets.theme import DARK, theme
from mlexplorer.numerics import bellman

KEYS = Qt.Key.Key_Up, Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Left
UP, RIGHT, DOWN, LEFT = range(4)


def canvas(app):
    return app.view("world").canvas


def world(app):
    return app.snapshot.experiment.data


def stroke(app, *cells, brush=None):
    if brush:
        app.click(brush)
    target = canvas(app)
    target.grab()
    app.drag(target, *map(target.grid.point, cells))


def color_at(app, cell, lane=(0, 0)):
    image = canvas(app).grab().toImage()
    return image.pixelColor(canvas(app).grid.point(cell, lane).toPoint())


def drive(app, *actions):
    """Through the window system's own path, on which shortcuts get their chance first."""
    for action in actions:
        QTest.keyClick(app.window.windowHandle(), KEYS[action])
    app.settle()


def take_the_wheel(app):
    app.window.activateWindow()
    app.wait_until(app.window.isActiveWindow)
    at = canvas(app).mapTo(app.window, canvas(app).grid.point(world(app).start).toPoint())
    QTest.mouseClick(app.window.windowHandle(), Qt.MouseButton.LeftButton, pos=at)
    app.settle()
    assert QApplication.focusWidget() is canvas(app)


def best_actions(app):
    mdp = app.snapshot.problem.mdp
    exact = bellman.solution(mdp, mdp.discount)
    return [int(exact.policy[cell].argmax()) for cell in exact.route[:-1]]


def blocks(app, view, kind):
    return [block for block in app.view(view).sheet.blocks if isinstance(block, kind)]


def test_the_values_follow_the_timeline_and_a_clicked_cell_shows_its_backup(app):
    app.open("grid-4x3")
    assert app.board.names == ["world", "backup", "curves", "drive"]
    blank = color_at(app, (0, 2), (0.3, -0.3))
    app.press("Right")
    assert canvas(app).picture.numbers[2] == pytest.approx(0.76)
    assert color_at(app, (0, 2), (0.3, -0.3)) != blank
    assert color_at(app, (1, 1)) == QColor(theme().muted)
    stroke(app, (0, 2))
    assert blocks(app, "backup", Formula)[0].result == "= 0.8320 (now 0.7600)"
    assert canvas(app).described((0, 2)) == "Row 0, column 2\nV(s) = 0.7600"
    app.choose("Show", "Exact solution")
    assert canvas(app).picture.numbers[8] == pytest.approx(0.705, abs=1e-3)
    assert canvas(app).picture.best_route == (8, 4, 0, 1, 2, 3)
    app.choose("Show", "Gap to exact")
    assert canvas(app).picture.numbers[2] == pytest.approx(0.76 - 0.918, abs=1e-3)
    app.choose("Show", "Q of each action")
    assert canvas(app).picture.numbers[2].max() == pytest.approx(0.832)


def test_a_stroke_is_one_undo_step_and_a_finished_planner_solves_again(app):
    app.open("maze")
    app.play_to_end()
    stroke(app, (0, 3), (0, 4), brush="Erase")
    assert app.snapshot.outcome.status == "converged"
    assert canvas(app).picture.numbers[0] == pytest.approx(0.95**16)
    stroke(app, (0, 0), (0, 8), brush="Wall")
    assert [world(app).tile((0, column)) is not None for column in range(9)] == [False] + [True] * 8
    app.command("undo")
    assert canvas(app).picture.numbers[0] == pytest.approx(0.95**16)
    app.command("undo")
    assert canvas(app).picture.world == worlds()["maze"].world


def test_each_brush_paints_its_amount_on_a_blank_world(app):
    app.open("cliff")
    app.choose("Choose a world", "Blank world")
    for brush, amount, cells in ("End", 7, [(0, 6)]), ("Reward", -2, [(1, 1)]), ("Jump", 3, [(2, 2), (4, 4)]):
        app.click(brush)
        app.type("Amount", amount)
        stroke(app, *cells)
    stroke(app, (3, 3), brush="Cliff")
    stroke(app, (0, 0), (1, 0), brush="Start")
    tiles = [(tile.at, tile.kind, tile.reward, tile.to) for tile in canvas(app).picture.world.tiles]
    assert tiles == [
        ((0, 6), "end", 7, None),
        ((1, 1), "reward", -2, None),
        ((2, 2), "jump", 3, (4, 4)),
        ((3, 3), "cliff", -100, None),
    ]
    assert world(app).start == (1, 0)
    stroke(app, (1, 0), brush="End")
    assert "start cannot be on the end" in app.window.banner.notice.text
    app.type("Amount", "lots")
    assert "'lots' will not do" in app.window.banner.notice.text
    assert app.view("world").brushes.amount == 7


def test_a_world_with_no_solution_is_drawn_and_can_be_mended(app):
    app.open("grid-4x3")
    app.play_to_end()
    stroke(app, (0, 1), (2, 1), brush="Wall")
    assert "No end can be reached" in app.window.banner.notice.text
    assert canvas(app).picture.numbers is None
    assert color_at(app, (0, 1)) == QColor(theme().muted)
    stroke(app, (0, 1), brush="Erase")
    assert app.snapshot.outcome.status == "converged"
    assert app.board.names == ["world", "backup", "curves", "drive"]


def test_the_panel_changes_the_size_and_the_rules(app):
    app.open("grid-4x3")
    app.play_to_end()
    app.session.set_setting("discount", 0.1)
    for name, value in ("Slip", 0), ("Discount", 0.5), ("Step cost", 0), ("Columns", 6):
        app.type(name, value)
    assert canvas(app).grid.columns == 6
    assert canvas(app).picture.numbers[2 * 6] == pytest.approx(0.5**5)
    app.type("Rows", 50)
    assert app.window.banner.notice.text == "Rows must be from 1 to 20, not 50."
    panel = next(panel for panel in app.window.sidebar.panels if panel.title == "World")
    slider = panel.form.editors["columns"].slider
    app.drag(slider, *(QPointF(x, 5) for x in (0, 0, 0, 0, 0, slider.width() / 2)))
    assert world(app).tiles == worlds()["grid-4x3"].world.tiles, "shrinking on the way loses nothing"


def test_arrow_keys_drive_only_while_the_world_has_the_focus(app):
    app.open("cliff")
    take_the_wheel(app)
    drive(app, UP, RIGHT, DOWN)
    stations = dict(app.view("drive").controller.drive.stations())
    assert stations == {"state": "(2, 1)", "action": "down", "reward": "−100", "next": "(3, 0)", "payoff": "−102"}
    assert blocks(app, "drive", Table)[1].column("payoff") == [-102, -2, -1]
    assert app.snapshot.step == 0
    app.click("Take back")
    assert color_at(app, (2, 1), routes.DRIVER) == QColor(theme().accent)
    QTest.keyClick(app.window.windowHandle(), Qt.Key.Key_Escape)
    drive(app, RIGHT)
    assert app.snapshot.step == 1
    assert len(app.view("drive").controller.drive.moves) == 2


def test_the_buttons_drive_and_an_unfinished_drive_can_be_kept(app):
    app.open("grid-4x3")
    app.click("Drive up")
    assert blocks(app, "drive", Table)[0].column("probability") == ["0.8", "0.1", "0.1"]
    app.click("Keep")
    assert app.view("drive").count.text() == "1 demonstration, 1 move"
    assert world(app).demonstrations == (((2, 0, UP),),)


def test_recording_a_drive_leaves_another_learner_where_it_was(app):
    app.open("cliff", "Q-learning")
    app.press("Right", times=5)
    before = canvas(app).picture.numbers
    take_the_wheel(app)
    drive(app, *best_actions(app))
    assert len(world(app).demonstrations) == 1
    assert app.snapshot.step == 5
    np.testing.assert_array_equal(canvas(app).picture.numbers, before)
    app.click("Record")
    drive(app, *best_actions(app))
    assert app.view("drive").controller.drive.has_ended
    assert len(world(app).demonstrations) == 1


def test_demonstrations_and_the_slider_rescue_the_policy_network(app):
    app.open("maze", "Policy gradient")
    app.play_to_end()
    assert "No episode has reached an end" in app.window.banner.notice.text
    assert canvas(app).picture.numbers[0] < 1e-3
    app.slide("Imitation", 0)
    app.click("↺ Reset")
    take_the_wheel(app)
    drive(app, *best_actions(app))
    drive(app, *best_actions(app))
    assert app.view("drive").count.text() == "2 demonstrations, 72 moves"
    shown = color_at(app, (2, 1), (0, routes.DRIVER[1]))
    app.click("Show", within=app.view("drive"))
    assert color_at(app, (2, 1), (0, routes.DRIVER[1])) != shown
    for _ in range(60):
        app.session.step_forward()
    app.settle()
    assert canvas(app).picture.numbers[0] < 1e-3, "at 0 the demonstrations count for nothing"
    app.slide("Imitation", 0.5)
    app.play_to_end()
    assert canvas(app).picture.numbers[0] > 0.9 * 0.95**36
    app.click("Clear")
    assert world(app).demonstrations == ()


def test_stepping_by_move_names_its_steps_and_marks_exploring(app):
    app.open("grid-4x3", "Q-learning")
    assert app.window.transport.status.text().startswith("Episode 0")
    app.choose("Step by", "Move")
    assert app.window.transport.speed_name.text() == "Speed: 4/s"
    app.press("Right")
    assert app.window.transport.status.text().startswith("Move 1")
    picture = canvas(app).picture
    assert picture.numbers.shape == (12, 4)
    assert np.nansum(picture.numbers) == pytest.approx(-0.02)
    assert {"episode 1: 1 move", "explored", "slipped"} <= {text for _, text in canvas(app).key()}
    assert color_at(app, picture.mdp.place(picture.position), routes.AGENT) == QColor(theme().model)
    app.choose("Show", "Visit counts")
    assert np.nansum(canvas(app).picture.numbers) == 2
    app.type("Head start", 300)
    app.press("Right")
    assert canvas(app).picture.progress == "episode 301: 1 move"
    app.type("Head start", 100_000)
    assert "head start can be at most" in app.window.banner.notice.text


def test_a_pinned_run_leaves_its_route_and_choices_survive_a_change_of_theme(app):
    app.open("cliff")
    app.play_to_end()
    app.click("Pin run")
    app.choose("Model", "SARSA")
    (ghost,) = canvas(app).picture.ghosts
    assert ghost.cells == (36, *range(24, 36), 47)
    app.choose("Show", "Visit counts")
    app.click("End")
    app.type("Amount", 4)
    app.window.set_theme(DARK)
    app.settle()
    assert (canvas(app).picture.scale.name, app.view("world").brushes.amount) == ("visits", 4)


def test_the_first_falls_from_the_cliff_leave_room_to_compare_the_returns(app):
    app.open("cliff", "Q-learning")
    app.play_to_end()
    app.click("Pin run")
    app.choose("Model", "SARSA")
    app.session.pause()
    app.settle()
    if not app.snapshot.outcome:
        app.play_to_end()
    curves = app.view("curves")
    app.choose(curves.measures, "Return")
    runs = app.snapshot, app.snapshot.ghosts[0].snapshot
    returns = np.array([run.curves.series["train", "return"] for run in runs])
    later = returns[:, app.snapshot.curves.steps >= 100]
    sarsa, q_learning = later.mean(axis=1)
    assert sarsa - q_learning > 0.1 * curves.plot.home.height
    assert curves.plot.home.bottom <= later.min()
    assert curves.cut_off.text == f"down to {np.nanmin(returns):,.0f}"
    app.session.seek(3)
    app.settle()
    assert curves.plot.home.bottom <= app.snapshot.scores["train"]["return"] < -500, "the step on screen is in view"
