"""One picture's way through a classifier."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, dense
from mlexplorer.core.capabilities.differentiable import Deep
from mlexplorer.core.model import Classifier, Linear
from mlexplorer.data.features.images import PictureEncoder
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.pictures.class_weights import scored_classes


@dataclass(frozen=True, eq=False)
class Answer:
    sums: dict[int, tuple[float, float]]
    """By class: w·x and b, for a linear model."""
    probabilities: Array
    predicted: int
    unaltered: Array | None
    """The probabilities of the row that the picture was made from."""


@dataclass(frozen=True, eq=False)
class PicturePath:
    query: Query
    encoder: PictureEncoder
    raw: Array
    """The picture's features before scaling: brightnesses, say, or shares of its pixels."""
    x: Array
    """The same, as the model gets them."""
    hidden: list[Array]
    answer: Answer


def answer_for(snapshot: Snapshot, query: Query, compare: bool) -> Answer:
    model, problem = snapshot.model, snapshot.table
    assert isinstance(model, Classifier)
    x, sums = query.features(problem), {}
    if isinstance(model, Linear):
        weights = model.weights()
        parts = zip(scored_classes(problem, weights), dense(x)[0] @ weights.matrix, weights.bias, strict=True)
        sums = {k: (float(product), float(bias)) for k, product, bias in parts if k is not None}
    compare = compare and bool(query.changed) and query.row_in(problem) is not None
    unaltered = model.probabilities(Query(query.row).features(problem))[0] if compare else None
    return Answer(sums, model.probabilities(x)[0], int(model.predict(x)[0]), unaltered)


def picture_path(snapshot: Snapshot, query: Query, compare: bool) -> PicturePath:
    model, features, x = snapshot.model, snapshot.table.features, query.features(snapshot.table)
    (encoder, place), vector = features.blocks(type(features.picture))[0], dense(x)[0]
    hidden = [np.nan_to_num(layer[0]) for layer in model.responses(x)] if isinstance(model, Deep) else []
    raw = features.space.to_original(vector)[place].round(9)
    return PicturePath(query, encoder, raw, vector[place], hidden, answer_for(snapshot, query, compare))
