"""Diffusion, by mouse."""

import csv

import numpy as np

from tests.gui.test_pictures import train


def test_the_level_moves_the_points_and_flow_carries_them_to_the_end(app):
    train(app, "moons", "Diffusion", 100)
    assert app.board.names == ["noise", "samples", "curves", None]
    view = app.view("noise")
    first = view.points.dots.points
    assert len(view.arrows.points)
    app.slide("Noise level", 0.7)
    assert 0.6 < view.level < 0.8
    assert np.abs(view.points.dots.points - first).max() > 0.1
    assert app.snapshot.step == 100
    app.click("Add")
    assert not len(view.arrows.points)
    app.click("▶ Flow")
    app.wait_until(lambda: view.level == 1)
    app.slide("Noise level", 0)
    np.testing.assert_allclose(view.points.dots.points, view.rows.dots.points)


def test_the_readouts_keep_clear_of_a_loss_that_stays_high(app):
    train(app, "spirals", "Diffusion", 100)
    view = app.view("curves")
    ends = view.plot.to_pixels(np.array([[100, scores["loss"]] for scores in app.snapshot.scores.values()]))
    assert not any(layer.box.top() < y < layer.box.bottom() for layer in view.readouts.values() for _, y in ends)


def test_generated_rows_are_exported(app, tmp_path, monkeypatch):
    train(app, "faithful", "Diffusion", 50)
    monkeypatch.setattr("mlexplorer.gui.tools.predicting.ask_to_save", lambda *asked: asked[-1](tmp_path / "new.csv"))
    app.command("generated-csv")
    header, *rows = csv.reader((tmp_path / "new.csv").read_text("utf-8-sig").splitlines())
    assert header == list(app.snapshot.table.features.inputs)
    np.testing.assert_allclose(np.array(rows, float).mean(axis=0), [3.49, 70.9], rtol=0.1)


def test_a_canvas_stays_under_the_brush_as_the_model_appears(app):
    app.open("canvas", "Diffusion")
    app.drag_on(app.view("data").plot, *((x, x * x / 2 - 2) for x in np.linspace(-2.5, 2.5, 30)))
    assert app.board.names[:2] == ["data", "noise"]
    assert len(app.view("noise").rows.dots.points) == app.snapshot.table.task.rows > 5
