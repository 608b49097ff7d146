"""Pictures in the window: their way through a classifier, the weights, and the mistakes."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from mlexplorer.core.arrays import thinned
from mlexplorer.data.split import Part
from mlexplorer.gui.widgets.theme import DARK
from mlexplorer.scenes.data.query import Query
from tests.handwriting import written


def train(app, data, model, steps):
    app.open(data, model)
    app.session.apply(app.session.experiment, "train", afresh=True, step=steps)
    app.settle()


@pytest.fixture
def digits(app):
    train(app, "digits", "Logistic regression", 300)
    return app


def path_of(app):
    return app.view("picture").stages.shown[1]


def picture_of(app):
    return app.view("picture").bench.pad.picture[..., 0]


def test_pictures_open_with_their_own_views(digits):
    assert digits.board.names == ["picture", "weight-pictures", "curves", "confusion"]
    digits.choose("Model", "Neural network")
    assert digits.board.names == ["picture", "weight-pictures", "curves", "confusion"]


def test_stepping_through_pictures_shows_each_ones_way(digits):
    first = digits.session.focus.query.row
    digits.click("Next picture")
    row, problem = digits.session.focus.query.row, digits.snapshot.table
    assert row != first
    assert problem.parts[row] == Part.VALIDATION
    assert np.array_equal(picture_of(digits), problem.table.column("image").values[row, ..., 0])
    assert np.allclose(path_of(digits).raw, picture_of(digits).ravel())
    pad = digits.view("picture").bench.pad
    digits.hover(pad, pad.point((0.55, 0.3)))
    assert digits.view("picture").stages.vector_caption().startswith(f"pixel[2,4] = {picture_of(digits)[2, 4]},")
    digits.click("Previous picture")
    assert digits.session.focus.query.row == first


def test_pictures_can_be_stepped_through_with_no_validation_rows(digits):
    digits.choose("Split", "All for training")
    first = digits.session.focus.query.row
    digits.click("Next picture")
    assert digits.session.focus.query.row != first


def test_altering_a_picture_changes_the_prediction_everywhere(digits):
    pad, original, before = digits.view("picture").bench.pad, picture_of(digits), path_of(digits)
    digits.drag(pad, pad.point((0.4, 0.5)), pad.point((0.65, 0.5)))
    assert np.array_equal(picture_of(digits)[:, 2:], original[:, :-2])
    assert np.array_equal(digits.session.focus.query.changed["image"][0, ..., 0], picture_of(digits))
    assert path_of(digits).answer.probabilities[before.answer.predicted] < before.answer.probabilities.max() / 2
    assert np.array_equal(path_of(digits).answer.unaltered, before.answer.probabilities)

    digits.click("Original")
    digits.slide("Rotate", 1)
    assert np.array_equal(picture_of(digits), original[::-1, ::-1])
    digits.click("Original")
    digits.slide("Darken", 1)
    assert not path_of(digits).raw.any()
    digits.click("Original")
    digits.click("Cover")
    digits.drag(pad, pad.point((0.01, 0.01)), pad.point((0.99, 0.45)))
    assert not picture_of(digits)[:4].any()
    assert np.array_equal(picture_of(digits)[4:], original[4:])


def test_an_alteration_is_kept_with_the_layout_and_through_a_change_of_theme(digits):
    digits.slide("Rotate", 0.6)
    turned, layout = picture_of(digits), digits.board.current_layout()
    digits.window.set_theme(DARK)
    digits.settle()
    assert np.array_equal(picture_of(digits), turned)
    digits.click("Next picture")
    assert not digits.session.focus.query.changed
    digits.board.restore(type(layout).model_validate_json(layout.model_dump_json()))
    digits.settle()
    assert np.array_equal(picture_of(digits), turned)


def test_drawn_digits_are_recognized(digits):
    pad, rng = digits.view("picture").bench.pad, np.random.default_rng(1)
    for digit in "147":
        digits.click("Draw")
        assert not path_of(digits).raw.any()
        for stroke in written(digit, rng):
            digits.drag(pad, *map(pad.point, stroke))
        assert digits.view("picture").status.text().endswith(f"predicted {digit}")


def test_the_color_histogram_is_the_vector(app):
    train(app, "tiles", "Logistic regression", 0)
    app.choose("Picture as", "Histogram")
    assert path_of(app).raw.shape == (64,)
    assert path_of(app).raw.sum() == pytest.approx(1)
    assert all(example.bars for example in app.view("weight-pictures").grid.examples)
    app.window.grab()


def test_weight_pictures_follow_the_timeline(digits):
    grid = digits.view("weight-pictures").grid
    assert [example.caption for example in grid.examples] == list("0123456789")
    assert len(grid.cells()) == 10
    assert grid.examples[0].picture[3:5, 3:5].mean() < -0.2, "ink in the middle speaks against a 0"
    digits.press("Home")
    assert not any(example.picture.any() for example in grid.examples)


def test_a_first_layer_is_shown_with_or_without_its_random_start(app):
    train(app, "digits", "Neural network", 0)
    grid = app.view("weight-pictures").grid
    assert len(grid.examples) == 32
    assert not any(example.picture.any() for example in grid.examples)
    app.choose("Weights shown", "weights")
    weights = app.snapshot.model.layers()[0].weights
    assert np.corrcoef(grid.examples[5].picture.ravel(), weights[:, 5])[0, 1] > 0.99


@pytest.mark.parametrize("data", ["digits", "reviews", "iris"])
def test_a_confusion_cell_opens_its_rows_and_each_can_be_inspected(app, data):
    train(app, data, "Logistic regression", 2)
    confusion, problem = app.view("confusion"), app.snapshot.table
    wrong = confusion.scene * (1 - np.eye(len(problem.classes), dtype=int))
    truth, predicted = np.unravel_index(wrong.argmax(), wrong.shape)
    app.drag(confusion, confusion.cell(truth, predicted).center())
    assert {"mistakes", "confusion"} <= set(app.board.names)
    view = app.view("mistakes")
    assert view.tally.text().startswith(f"{wrong.max()} validation")
    app.drag(view.grid, view.grid.cells()[0].center())
    query = app.session.focus.query
    assert query.row == view.grid.examples[0].row == view.grid.chosen_row
    assert (query.truth(problem), app.snapshot.model.predict(query.features(problem))[0]) == (truth, predicted)
    app.click("All mistakes")
    assert view.tally.text().startswith(f"{wrong.sum()} validation")


def test_mistakes_come_in_pages(app):
    train(app, "digits", "Logistic regression", 0)
    grid = app.view("mistakes").grid
    last = grid.examples[len(grid.cells()) - 1].row
    app.click("Next page")
    assert grid.examples[0].row > last


def test_texts_open_with_words_and_a_sentence_to_type(app):
    train(app, "reviews", "Logistic regression", 60)
    assert app.board.names == ["sentence", "words", "curves", "confusion"]
    lists = {words.title: words.words for words, _ in app.view("words").page()}
    assert "poor" in lists["negative"]
    assert "excellent" in lists["positive"]

    view = app.view("sentence")
    app.type("Sentence", "Great, great <b>zzyzx sound")
    assert not app.session.frame.playing, "a space belongs to the sentence"
    assert dict(zip(view.scene.words, view.scene.counts, strict=True)).items() >= {"great": 2, "sound": 1}.items()
    assert "zzyzx" in view.status.text()
    assert view.scene.columns[view.scene.predicted] == "positive"
    assert len(view.shown_words()) == len(view.scene.words)
    app.type("Sentence", " ")
    assert np.allclose(view.scene.scores, view.scene.bias)
    app.window.grab()
    app.click("Next text")
    assert view.field.text().split() == app.snapshot.dataset.column("text").values[app.session.focus.query.row].split()
    app.press("Home")
    assert not any(words.words for words, _ in app.view("words").page())


def test_the_projection_colors_by_truth_and_prediction_and_a_click_picks_a_row(digits):
    view = digits.view("projection")
    projection = view.projection
    assert np.array_equal(view.dots.dots.classes, projection.truth)
    assert [text.text for text in view.labels.layers] == list("0123456789")
    digits.choose("Color by", "prediction")
    predicted = digits.snapshot.model.predict(projection.x)
    assert np.array_equal(view.dots.dots.classes, predicted)
    digits.choose("Color by", "mistakes")
    assert (view.dots.dots.classes >= 0).sum() == (predicted != projection.truth).sum() > 0

    outermost = projection.points[:, 0].argmax()
    digits.drag(view.plot.viewport(), QPointF(view.plot.widget_point(*projection.points[outermost])))
    assert digits.session.focus.query.row == projection.rows[outermost]
    assert np.array_equal(view.card.example.picture[..., 0], picture_of(digits))
    digits.slide("Darken", 1)
    assert not np.allclose(view.ring.points[0], projection.points[outermost])


def test_the_projection_is_the_main_view_of_clusters_and_survives_other_data(app):
    train(app, "digits", "k-means", 4)
    assert app.board.names[0] == "projection"
    view = app.view("projection")
    drawn, clusters = view.dots.dots.classes, app.snapshot.model.memberships().argmax(axis=1)
    assert np.array_equal(drawn, clusters[thinned(len(clusters), len(drawn))])
    app.open("reviews", "k-means")
    app.session.focus.set(query=Query(int(app.snapshot.table.rows(Part.TRAIN)[0])))
    app.settle()
    assert app.view("projection").card.example.text
    app.open("diabetes", "Linear regression")
    assert len(np.unique(app.view("projection").dots.dots.colors)) > 5
