"""Convolutional networks, the ladder of features and t-SNE, by mouse."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from mlexplorer.data.features import pretrained_weights
from mlexplorer.gui.widgets.type_over import TypeOver
from mlexplorer.scenes.pictures.convolution import KNOWN_FILTERS
from tests.gui.test_pictures import train


@pytest.fixture
def convnet(app):
    train(app, "digits", "Convolutional network", 60)
    return app


@pytest.fixture
def photos(app, tmp_path):
    """A folder of simulated ones, open with logistic regression."""
    from PIL import Image

    rng = np.random.default_rng(0)
    for index in range(30):
        (folder := tmp_path / "photos" / "ab"[index % 2]).mkdir(parents=True, exist_ok=True)
        Image.fromarray(rng.integers(100 + 150 * (index % 2), size=(12, 16, 3), dtype=np.uint8)).save(
            folder / f"{index}.png"
        )
    app.open(str(tmp_path / "photos"), "Logistic regression")
    return app


def cell_of(view, column, index):
    return view.maps.columns()[column].cells[index].center() * view.maps.magnification


def test_it_opens_on_its_own_views_with_the_network_across_the_top(convnet):
    assert convnet.board.names == ["through", "filter", "excitations", "curves"]
    top, *below = (pane.geometry() for pane in convnet.board.panes)
    assert top.width() == convnet.board.width()
    assert {box.top() for box in below} == {below[0].top()}
    assert convnet.view("excitations").patches.rows()


def test_dragging_the_square_and_clicking_a_filter_change_the_sum(convnet):
    view = convnet.view("through")
    pad = view.bench.pad
    convnet.drag(pad, (0.9, 0.9), (2.5 / 8, 4.5 / 8), to_widget=pad.point)
    convnet.drag(view.maps, cell_of(view, 0, 5))
    shown = convnet.view("filter").scene
    assert shown.index == 5
    np.testing.assert_allclose(shown.pixels, pad.picture[3:6, 1:4] / 255)
    np.testing.assert_array_equal(shown.weights, convnet.snapshot.model.first_filters().weights[..., 5])


def test_pointing_at_a_deep_unit_frames_its_pixels(convnet):
    view = convnet.view("through")
    convnet.hover(view.maps, cell_of(view, -1, 3))
    assert len(view.bench.pad.frames) == 2
    assert "filter 4" in view.hint.text()


def test_typing_over_a_filter_setting_it_and_undoing(convnet):
    view, before = convnet.view("filter"), convnet.snapshot.model.first_filters().weights[..., 0, 0]
    convnet.drag(view, view.in_pixels(view.cell(1, 0, 1)).center())
    for text, key in ("2", Qt.Key.Key_Tab), ("-3", Qt.Key.Key_Return):
        field = next(field for field in view.findChildren(TypeOver) if field.isVisible())
        QTest.keyClicks(field, text)
        QTest.keyClick(field, key)
    convnet.settle()
    assert convnet.snapshot.model.first_filters().weights[0, :, 0, 0].tolist() == [before[0, 0], 2, -3]
    view.known.menu().actions()[0].trigger()
    convnet.settle()
    np.testing.assert_array_equal(view.scene.weights[..., 0], KNOWN_FILTERS["Upright edge"])
    for _ in range(3):
        convnet.command("undo")
    np.testing.assert_array_equal(view.scene.weights[..., 0], before)


def test_shifting_reaches_the_maps(convnet):
    view = convnet.view("through")
    before = view.maps.inside.maps[0].values
    convnet.click("Shift")
    convnet.drag(view.bench.pad, (0.5, 0.5), (0.5 + 1 / 8, 0.5), to_widget=view.bench.pad.point)
    np.testing.assert_allclose(view.maps.inside.maps[0].values[:, :, 2:7], before[:, :, 1:6], atol=1e-5)


def test_the_curve_of_shifts_sets_a_pin_beside_the_run(app):
    train(app, "digits", "Logistic regression", 100)
    linear = app.snapshot.scores["validation"]["accuracy"]
    app.click("Pin run")
    app.choose("Model", "Convolutional network")
    own, pinned = app.view("shifts").chart.series
    assert (own.values[0], pinned.values[0]) == (app.snapshot.scores["validation"]["accuracy"], linear)
    assert pinned.values[-1] < linear / 2


def test_dropout_is_turned_on_from_its_picture(convnet):
    view = convnet.view("dropout")
    assert not view.scene[1]
    convnet.click("Turn on")
    assert convnet.snapshot.step == 60
    assert view.scene[1][0].kept.mean() == pytest.approx(0.7, abs=0.05)


def test_the_projection_shows_a_hidden_layer(convnet):
    view = convnet.view("projection")
    inputs = view.shown
    convnet.choose("Layer", "layer 2")
    assert view.shown.plane.directions.shape == (2, 2 * 2 * 16)
    convnet.choose("Layer", "inputs")
    assert view.shown is inputs


def test_learned_features_are_found_in_a_job(photos):
    labels = []
    start = photos.session.jobs.start
    photos.session.jobs.start = lambda label, *rest: (labels.append(label), start(label, *rest))[1]
    photos.choose("Picture as", "Learned")
    assert "Finding the pictures' features" in labels
    assert photos.snapshot.table.task.width == 32
    assert photos.board.names[0] == "through"


def test_pretrained_features_wait_for_a_yes(hub, photos):
    photos.choose("Picture as", "Pretrained")
    assert "huggingface.co" in photos.window.banner.text.text()
    assert photos.snapshot.table.choice.image_features == "pixels"
    assert not hub.requests
    hub.is_down = True
    photos.click("Download 47 MB")
    assert "offline" in photos.window.banner.text.text()
    hub.is_down = False
    photos.click("Download 47 MB")
    assert photos.snapshot.table.choice.image_features == "pretrained"
    assert [maps.layer for maps in photos.view("through").maps.inside.maps] == [1, 1, 5, 9, 13, 17]


def test_without_the_weights_each_view_offers_to_get_them(hub, photos, tmp_path):
    pretrained_weights.download()
    photos.choose("Picture as", "Pretrained")
    (tmp_path / "cache").rename(tmp_path / "gone")
    photos.board.set_views(["through", "filter", "excitations", "saliency"])
    photos.click("Next picture")
    photos.board.rebuild()
    photos.settle()
    assert all(pane.view.missing.isVisible() for pane in photos.board.panes)
    assert photos.view("through").maps.shown[1].answer
    assert not photos.window.banner.isVisible()


def test_tsne_fills_the_left_with_thumbnails_and_exports_its_coordinates(app, tmp_path, monkeypatch):
    train(app, "digits", "t-SNE", 130)
    assert app.board.names[0] == "embedding"
    assert app.board.panes[0].height() == app.board.height()
    view = app.view("embedding")
    assert len(view.thumbnails.item.thumbnails) > 5
    app.click("Pictures")
    assert not view.thumbnails.item.thumbnails
    monkeypatch.setattr("mlexplorer.gui.tools.predicting.ask_to_save", lambda *asked: asked[-1](tmp_path / "map.csv"))
    app.command("predictions-csv")
    rows = list(csv.DictReader((tmp_path / "map.csv").open(encoding="utf-8-sig")))
    np.testing.assert_allclose([float(row["coordinate 1"]) for row in rows], app.snapshot.model.points[:, 0], rtol=1e-5)
