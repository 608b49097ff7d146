"""Texts as word counts and TF-IDF."""

import tracemalloc
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from mlexplorer.core.errors import InputError
from mlexplorer.core.resources import RESOURCES
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.features import FeatureChoice, Features, Words, words_of
from mlexplorer.data.split import Part
from tests.helpers import run_of


def corpus(texts, *others):
    return Dataset("corpus", (Column("text", "text", np.array(texts, dtype=object)), *others))


def fitted(dataset, **choice):
    return Features.fit(dataset, FeatureChoice(**choice).spelled_out(dataset))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I DON'T like it, 'really'_2x!", "i don't like it really 2x"),
        ("I DON’T like it, ‘really’_2x!", "i don't like it really 2x"),
        (unicodedata.normalize("NFD", "Très BON café"), "très bon café"),
        ("Очень ХОРОШО, İyi ﬁlm", "очень хорошо iyi film"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("كَتَبَ الدرس", "كَتَبَ الدرس"),
        ("좋은 영화", "좋은 영화"),
        ("喜欢iPhone。好", "喜 欢 喜欢 iphone 好"),
        ("ｶﾞｽが", "ガ ス が ガス スが"),
        ("ดีมาก", "ดี ม า ก ดีม มา าก"),
        ("won\u00adderful😀❤️", "wonderful 😀 ❤"),
        ("… !", ""),
    ],
)
def test_words_in_any_script(text, words):
    assert words_of(text) == words.split()


@pytest.mark.parametrize("size", [50, 100_000])
@pytest.mark.parametrize(("weighting", "oracle"), [("counts", CountVectorizer), ("tfidf", TfidfVectorizer)])
def test_features_match_scikit_learn(weighting, oracle, size):
    problem = run_of("reviews", "logistic", features={"weighting": weighting, "vocabulary": size}).stage.problem
    texts, names = problem.table.column("text").values, list(problem.features.space.names)
    vectorizer = oracle(token_pattern=r"[a-z0-9]+(?:'[a-z0-9]+)*", max_features=size)
    vectorizer.fit(texts[problem.rows(Part.TRAIN)])
    assert sorted(names) == list(vectorizer.get_feature_names_out())
    order = [vectorizer.vocabulary_[name] for name in names]
    for part in Part.TRAIN, Part.VALIDATION:
        assert abs(problem.samples(part).x - vectorizer.transform(texts[problem.rows(part)])[:, order]).max() < 1e-12


def test_held_out_texts_change_neither_vocabulary_nor_idf():
    run = run_of("reviews", "logistic", features={"weighting": "tfidf"})
    problem, text = run.stage.problem, run.dataset.column("text")
    spoiled = replace(text, values=np.where(problem.parts == Part.TRAIN, text.values, "leak leak great"))
    twin = run_of(run.dataset.with_columns(spoiled), "logistic", features={"weighting": "tfidf"}).stage.problem
    assert twin.task.space.names == problem.task.space.names
    assert (twin.task.x != problem.task.x).nnz == 0


def test_a_typed_sentence():
    features = fitted(corpus(["good good text", "bad text", ""]))
    assert features.space.names == ("good", "text", "bad")
    assert features.at({"text": "Bad, bad new text"}).toarray().tolist() == [[0, 1, 2]]
    assert features.transform({"text": "good"}, 1).toarray().tolist() == [[1, 0, 0]]
    assert fitted(corpus(["a", "b"]), weighting="tfidf").at({"text": "unknown"}).toarray().tolist() == [[0, 0]]
    assert features.position_of("text") is None


def test_beside_numbers_words_stay_counts():
    data = corpus(["price price", "low"], Column.of_numbers("price", [10, 30]))
    features = fitted(data, columns=["text", "price"])
    assert features.space.names == ("price", "text:price", "text:low")
    assert features.of_table(data).toarray().tolist() == [[-1, 2, 0], [1, 0, 1]]
    assert features.blocks(Words)[0][1] == slice(1, 3)
    assert features.at({"price": np.array([40.0])}).toarray().tolist() == [[2, 0, 0]]


def test_text_is_a_default_input_only_when_nothing_else_is():
    alone, mixed = corpus(["a", "b"]), corpus(["a", "b"], Column.of_numbers("x", [1, 2]))
    assert FeatureChoice().spelled_out(alone).columns == ("text",)
    assert FeatureChoice().spelled_out(mixed).columns == ("x",)
    assert FeatureChoice(target="x").spelled_out(mixed).columns == ("text",)
    assert list(FeatureChoice().offered(alone)) == ["vocabulary", "weighting"]


def test_texts_without_words_are_an_obstacle():
    data = replace(corpus(["?", "!", "...", "-"] * 3, Column.of_labels("y", list("ab" * 6))), target="y")
    with pytest.raises(InputError, match="'text' holds no words"):
        run_of(data, "logistic")


def test_forty_thousand_words_over_twenty_thousand_texts_stay_sparse():
    words = np.random.default_rng(0).permutation(np.arange(200_000) % 40_000).reshape(20_000, 10)
    others = Column.of_numbers("x", range(20_000)), Column.of_labels("y", list("ab" * 10_000))
    data = replace(corpus([" ".join(f"w{word}" for word in row) for row in words], *others), target="y")
    tracemalloc.start()
    try:
        choice = {"columns": ["text", "x"], "vocabulary": 40_000, "weighting": "tfidf"}
        run = run_of(data, "logistic", split="100/0/0", features=choice)
        run.advance(3)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    x = run.snapshot().problem.task.x
    assert (x.format, x.shape) == ("csr", (20_000, 40_001))
    assert peak < 100e6  # dense, it would take 6,400e6


def test_a_file_of_sentences_and_labels_learns_from_its_text():
    run = run_of(str(RESOURCES / "datasets" / "reviews.csv"), "logistic", features={"target": "sentiment"})
    assert run.stage.problem.task.space.names == run_of("reviews", "logistic").stage.problem.task.space.names
