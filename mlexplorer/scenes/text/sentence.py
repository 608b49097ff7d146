"""One text's histogram of words, and what each word does to the prediction."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, dense
from mlexplorer.core.model import Classifier, Linear, Model, Regressor
from mlexplorer.data.features import Words, words_of
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.pictures.class_weights import scored_classes

_MOST_LEFT_OUT = 40


@dataclass(frozen=True, eq=False)
class Sentence:
    query: Query
    words: tuple[str, ...]
    """Those in the vocabulary, in the order of the text."""
    counts: Indices
    x: Array
    unknown: tuple[str, ...]
    columns: tuple[str, ...]
    """The classes, or the number that is predicted."""
    pulls: Array
    """(words, columns). For a linear model w × x; otherwise what the prediction loses when that x is set to 0.
    NaN for the first of two classes, which has no score of its own, and for a long text's lesser words."""
    bias: Array | None
    scores: Array | None
    prediction: Array
    """Each class's probability, or the number."""
    predicted: int | None


def encoder_of(snapshot: Snapshot) -> Words:
    return snapshot.table.features.blocks(Words)[0][0]


def text_of(snapshot: Snapshot, query: Query) -> str:
    inputs, column = query.inputs(snapshot.table), encoder_of(snapshot).column
    return str(inputs[column][0]) if column in inputs else ""


def sentence(snapshot: Snapshot, query: Query) -> Sentence:
    model, problem = snapshot.model, snapshot.table
    encoder, place = problem.features.blocks(Words)[0]
    uses, x = Counter(words_of(text_of(snapshot, query))), query.features(problem)
    words = tuple(word for word in uses if word in encoder.index)
    places = np.array([place.start + encoder.index[word] for word in words], np.intp)
    vector, columns = dense(x)[0], problem.classes or (problem.task.target,)
    pulls, prediction = np.full((len(words), len(columns)), np.nan), _answers(model, x)[0]
    bias, scores = None, None
    if isinstance(model, Linear):
        weights = model.weights()
        matrix, scored = weights.matrix, [k or 0 for k in scored_classes(problem, weights)]
        bias, scores = np.full((2, len(columns)), np.nan)
        pulls[:, scored] = matrix[places] * vector[places, None]
        bias[scored], scores[scored] = weights.bias, vector @ matrix + weights.bias
    elif words:
        some = np.argsort(-vector[places], kind="stable")[:_MOST_LEFT_OUT]
        without = x[np.zeros(len(some), np.intp)]  # sparse copies of the row, each of which then loses one word
        without.data[without.indices == np.repeat(places[some], np.diff(without.indptr))] = 0
        without.eliminate_zeros()
        pulls[some] = prediction - _answers(model, without)
    counts = np.array([uses[word] for word in words], np.intp)
    unknown = tuple(word for word in uses if word not in encoder.index)
    predicted = int(model.predict(x)[0]) if isinstance(model, Classifier) else None
    return Sentence(query, words, counts, vector[places], unknown, columns, pulls, bias, scores, prediction, predicted)


def _answers(model: Model, x: Matrix) -> Array:
    if isinstance(model, Classifier):
        return model.probabilities(x)
    assert isinstance(model, Regressor)
    return model.predict(x)[:, None]
