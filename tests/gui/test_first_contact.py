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


def test_a_students_file_gives_the_textbook_line(app, tmp_path):
    rng = np.random.default_rng(1)
    height = rng.normal(78, 3, 300).round(2)
    wingspan = (0.99 * height + 5.4 + rng.normal(0, 2, 300)).round(2)
    rows = [
        f"{2000 + i % 20},{'CF'[i % 2]},{h},{w},{200 + i % 37}"
        for i, (h, w) in enumerate(zip(height, wingspan, strict=True))
    ]
    path = tmp_path / "combine.csv"
    path.write_text("\n".join(["season,position,height,wingspan,weight", *rows, "2001,C,80,,210"]))
    app.open(path)
    app.choose("Predict", "wingspan")
    app.click("none")
    assert app.window.banner.text.text() == "Choose at least one feature."
    app.click("height")
    app.choose("Split", "All for training")
    app.play_to_end()
    slope, intercept = np.polyfit(height, wingspan, 1)
    assert app.view("data").layers.equation.text.startswith(f"wingspan = {slope:.3f} × height")
    (table, _) = app.view("coefficients").sheet.blocks
    shown_slope, shown_intercept = table.column("coefficient")
    assert shown_slope == pytest.approx(slope, rel=1e-4)
    assert shown_intercept == f"{intercept:.3f}"


def test_spirals_switch_the_model_and_a_network_draws_their_boundary(app):
    app.click("Three spirals")
    assert app.snapshot.learner.name == "logistic"
    app.choose("Model", "Neural network")
    app.play_to_end()
    data = app.view("data")
    picture, dots = data.picture, data.layers.dots.dots
    rows, columns = picture.winners.shape
    across = ((dots.points[:, 0] - picture.bounds.left) / picture.bounds.width * columns).astype(int)
    up = ((dots.points[:, 1] - picture.bounds.bottom) / picture.bounds.height * rows).astype(int)
    assert (picture.winners[up, across] == dots.classes).mean() > 0.97
    on_line = data.layers.boundary.points[np.isfinite(data.layers.boundary.points[:, 0])]
    chances = np.sort(
        app.snapshot.model.probabilities(app.snapshot.table.features.at({"x1": on_line[:, 0], "x2": on_line[:, 1]}))
    )
    assert np.median(chances[:, -1] - chances[:, -2]) < 0.1, "the line runs where the two likeliest classes tie"
    counts = app.view("confusion").scene
    assert counts.trace() / counts.sum() == app.snapshot.scores["validation"]["accuracy"]
