import numpy as np
import pytest

from mlexplorer.data.split import Part


def slope_and_intercept(line):
    return np.polyfit(line[:, 0], line[:, 1], 1)


def test_it_opens_drawn_on_simulated_heights(app):
    data = app.view("data")
    assert "simulated" in app.window.sidebar.panels[0].summary.text()
    assert app.board.names == ["data", "surface", "curves", "step"]
    assert len(data.layers.dots.dots.points) == 96, "the 24 test rows stay out of sight"
    assert data.layers.dots.dots.hollow.sum() == 24
    assert len(data.layers.curve.points) > 1


def test_play_settles_the_line_on_least_squares_while_the_loss_falls(app):
    app.play_to_end()
    problem, rows = app.snapshot.table, app.snapshot.table.rows(Part.TRAIN)
    wanted = np.polyfit(*(problem.table.column(name).values[rows] for name in ("height", "wingspan")), 1)
    assert slope_and_intercept(app.view("data").layers.curve.points) == pytest.approx(wanted, rel=1e-4)
    assert (np.diff(app.view("curves").lines["train"].points[:, 1]) <= 0).all()
    assert "converged" in app.window.transport.status.text()
