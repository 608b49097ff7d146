import numpy as np
import pytest
from PySide6.QtWidgets import QLineEdit

from mlexplorer.data.split import Part
from mlexplorer.engine.experiment import Experiment

MODEL = "Label propagation"


@pytest.fixture
def data(app):
    app.open("moons", MODEL)
    return app.view("data")


def ringed(data):
    return {tuple(point) for point in data.layers.rings[0].points}


def place(data, index):
    return tuple(data.layers.dots.dots.points[index])


def test_hidden_labels_are_gray_and_one_label_a_moon_beats_the_line(app, data):
    app.click("One per class")
    assert (data.layers.dots.dots.classes[:144] >= 0).sum() == len(ringed(data)) == 2
    app.play_to_end()
    view, truth = app.view("few-labels"), app.snapshot.problem.task.y
    spread, line = ((half.dots.dots.classes == truth).mean() for half in (view.spread, view.line))
    assert spread > 0.97 and line < 0.9
    assert (data.layers.dots.dots.classes[:144] == truth).mean() == spread
    assert f"{100 * line:.1f}".removesuffix(".0") in view.line.score.text()


def test_a_click_in_either_picture_shows_a_label_or_hides_it(app, data):
    app.click("None")
    assert (data.layers.dots.dots.classes == -1).all()
    app.drag_on(data.plot, place(data, 10))
    app.drag_on(app.view("few-labels").line.plot, place(data, 51))
    assert ringed(data) == {place(data, 10), place(data, 51)}
    app.drag_on(data.plot, place(data, 10))
    assert ringed(data) == {place(data, 51)}
    app.press("Ctrl+Z")
    assert len(ringed(data)) == 2


def test_labels_stay_with_their_points(app, data):
    app.click("One per class")
    picked = next(place(data, index) for index in range(100, 144) if place(data, index) not in ringed(data))
    app.drag_on(data.plot, picked)
    labeled = ringed(data)
    far = next(p for p in map(tuple, data.layers.dots.dots.points) if np.hypot(*(np.array([*labeled]) - p).T).min() > 1)
    app.click("Erase")
    app.drag_on(data.plot, far)
    assert app.snapshot.problem.task.rows < 144 and ringed(data) == labeled
    app.type("Neighbors", 10)
    app.click("↺ Reset")
    assert ringed(data) == labeled
    app.click("Move")
    app.drag_on(data.plot, picked, (0, 0), (4, 2))
    (moved,) = ringed(data) - labeled
    assert moved == pytest.approx((4, 2), abs=0.05) and len(ringed(data)) == 3


def test_a_row_with_no_label_can_be_given_one(app, tmp_path):
    kinds = {0: "ant", 1: "ant", 10: "bee", 11: "bee"}
    lines = [f"{10 * (i // 10) + i % 10 * 0.7:.1f},{i * 7 % 10 + 0.5},{kinds.get(i, '')}" for i in range(30)]
    (tmp_path / "few.csv").write_text("\n".join(["u,v,label", *lines]))
    app.open(tmp_path / "few.csv", MODEL)
    data, rows = app.view("data"), app.snapshot.table.rows(Part.TRAIN).tolist()
    first, second = rows.index(22), rows.index(27)
    app.drag_on(data.plot, place(data, first))
    app.click("It is bee")
    app.choose("Label to give", "a click gives: ant", within=data)
    app.drag_on(data.plot, place(data, second))
    assert ringed(data) >= {place(data, first), place(data, second)}
    assert data.layers.dots.dots.classes[[first, second]].tolist() == [1, 0]


def test_pictures_are_labeled_in_a_projection(app):
    app.open("digits", MODEL)
    view = app.view("few-labels")
    app.click("None")
    app.drag_on(view.spread.plot, view.scene.floor.points[5])
    assert app.snapshot.model.labeled_rows().tolist() == [5] and "needs two classes" in view.line.score.text()


def test_picks_are_counted_in_the_sidebar_and_survive_json(app, data):
    app.drag_on(data.plot, place(data, 10))
    experiment = app.session.experiment
    assert Experiment.model_validate_json(experiment.model_dump_json()) == experiment
    (field,) = (w for w in app.window.findChildren(QLineEdit) if w.accessibleName() == "Picked by hand")
    assert field.text() == "1 row"
    app.type(field, "none")
    assert not app.snapshot.learner.by_hand


def test_one_input_is_not_drawn_with_the_class_as_height(app, data):
    app.click("x2")
    assert "data" not in app.board.names
    assert not app.view("few-labels").spread.dots.dots.points[:, 1].any()


def test_a_validation_point_keeps_its_label_to_itself(app, data):
    dots, before = data.layers.dots.dots, ringed(data)
    lonely = max(dots.points[dots.hollow], key=lambda point: data.plot.distances(dots.points[:144], *point).min())
    app.drag_on(data.plot, lonely)
    assert ringed(data) == before and "validation" in app.window.banner.text.text()
