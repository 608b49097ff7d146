"""The numbers behind the views of pictures and texts."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge

from mlexplorer.core.arrays import dense
from mlexplorer.core.progress import unwatched
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.split import Part
from mlexplorer.scenes.data.projection import project
from mlexplorer.scenes.data.query import Query, first_query
from mlexplorer.scenes.pictures.alteration import Alteration, altered
from mlexplorer.scenes.pictures.class_weights import strongest_words
from mlexplorer.scenes.pictures.drawing import Hand
from mlexplorer.scenes.pictures.examples import of_features, of_rows
from mlexplorer.scenes.pictures.picture_path import picture_path
from mlexplorer.scenes.text.sentence import sentence
from tests.handwriting import DIGITS, written
from tests.helpers import finished, run_of


def after(steps, data, model, **options):
    run = run_of(data, model, **options)
    run.advance(steps)
    return run.snapshot()


def texts(*labels):
    lines = ["good fine film", "bad dull film", "plain long film"][: len(labels)] * 10
    target = Column.of_labels if isinstance(labels[0], str) else Column.of_numbers
    return Dataset("texts", (Column("text", "text", np.array(lines, object)), target("y", labels * 10)), target="y")


def typed(text):
    return Query(None, {"text": np.array([text], object)})


@pytest.fixture(scope="module")
def digits():
    return finished("digits", "logistic")


def test_the_shown_sums_give_the_shown_probabilities(digits):
    path = picture_path(digits, first_query(digits.table), compare=True)
    assert softmax([sum(path.answer.sums[k]) for k in range(10)]) == pytest.approx(path.answer.probabilities)


def test_features_fold_back_into_their_picture(digits):
    problem = digits.table
    folded, own = of_features(problem, problem.task.x[:3]), of_rows(problem, problem.rows(Part.TRAIN)[:3])
    assert all(np.array_equal(a.picture, b.picture) for a, b in zip(folded, own, strict=True))


def test_drawings_of_any_size_and_place_are_recognized(digits):
    hand, rng = Hand.of(digits.table, "image"), np.random.default_rng(7)
    for truth, digit in enumerate(DIGITS):
        pictures = np.array([hand.redrawn(written(digit, rng)) for _ in range(10)])
        assert (digits.model.predict(digits.table.features.at({"image": pictures})) == truth).sum() >= 8, digit


def test_a_drawing_takes_the_ink_and_paper_of_the_data(digits):
    dataset = digits.dataset
    inverted = dataset.with_columns(replace(dataset.column("image"), values=255 - dataset.column("image").values))
    light, dark = (Hand.of(after(0, data, "logistic").table, "image") for data in (dataset, inverted))
    for strokes in DIGITS["3"], [[(0.5, 0.5)]], [[(0.1, 0.5), (0.9, 0.5)]]:
        assert light.redrawn(strokes).max() > 100
        assert np.allclose(light.redrawn(strokes), 255 - dark.redrawn(strokes), atol=1)


def test_alterations_go_the_way_that_they_say():
    picture = np.zeros((5, 5, 3), np.uint8)
    picture[1, 2] = 200, 100, 0
    for alteration, place in (Alteration(right=1, down=2), (3, 3)), (Alteration(turn=90), (2, 3)):
        assert altered(picture, alteration)[place].tolist() == [200, 100, 0]
    assert altered(picture, Alteration(darken=25))[1, 2].tolist() == [150, 75, 0]
    assert not altered(picture, Alteration(covers=(((1, 0.3), (0.5, 0)),))).any()


@pytest.mark.parametrize("model", ["logistic", "naive-bayes"])
@pytest.mark.parametrize("labels", [("yes", "no"), ("yes", "no", "so-so")])
@pytest.mark.parametrize("weighting", ["counts", "tfidf"])
def test_pulls_and_bias_add_up_to_the_probabilities(model, labels, weighting):
    snapshot = after(20, texts(*labels), model, features={"weighting": weighting})
    shown = sentence(snapshot, typed("Good good dull unheard"))
    assert (shown.words, shown.counts.tolist(), shown.unknown) == (("good", "dull"), [2, 1], ("unheard",))
    scores = shown.pulls.sum(axis=0) + shown.bias
    assert scores == pytest.approx(shown.scores, nan_ok=True)
    assert shown.prediction[-1] == pytest.approx(expit(scores[1]) if len(labels) == 2 else softmax(scores)[-1])
    lists = {words.title: set(words.words[:2]) for words in strongest_words(snapshot)}
    assert (lists["yes"], lists["no"]) == ({"good", "fine"}, {"bad", "dull"})


def test_pulls_add_up_to_a_predicted_number():
    shown = sentence(after(20, texts(5.0, 1.0, 3.0), "linear"), typed("good film"))
    assert shown.pulls.sum() + shown.bias == pytest.approx(shown.prediction)


def test_a_networks_pull_is_what_leaving_the_word_out_costs():
    snapshot = after(20, texts("yes", "no", "so-so"), "mlp")
    both, one = (sentence(snapshot, typed(text)) for text in ("good dull", "dull"))
    assert both.pulls[0] == pytest.approx(both.prediction - one.prediction)


@pytest.mark.parametrize("data", ["wine", "reviews"])
def test_the_projection_is_pca_of_the_training_rows(data):
    problem = after(0, data, "logistic", split="30/30/40", features={"vocabulary": 100}).table
    projection = project(problem, False, None, unwatched)
    expected = PCA(2, svd_solver="full").fit(dense(problem.task.x)).transform(dense(projection.x))
    assert np.abs(projection.points) == pytest.approx(np.abs(expected), abs=1e-6)
    assert Part.TEST not in problem.parts[projection.rows]


@pytest.mark.parametrize("vocabulary", [50, 1_000])
def test_class_directions_span_the_answers_of_ridge_regression(vocabulary):
    problem = after(0, "reviews", "logistic", split="10/10/80", features={"vocabulary": vocabulary}).table
    x, directions = dense(problem.task.x), project(problem, True, None, unwatched).plane.directions
    weights = Ridge(x.var(axis=0).sum() * len(x) / min(x.shape)).fit(x, np.eye(3)[problem.task.y]).coef_
    assert weights @ np.linalg.pinv(directions) @ directions == pytest.approx(weights, abs=1e-8)
