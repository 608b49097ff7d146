"""The networks behind learned and pretrained features. Each is slow, so its work is kept with the dataset."""

import numpy as np

from mlexplorer.core.arrays import Values
from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.learner import Paradigm
from mlexplorer.core.progress import report_progress
from mlexplorer.core.task import FeatureSpace, Samples
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.features import FeatureChoice
from mlexplorer.data.features.extracted import Known, Pretrained
from mlexplorer.data.features.ladder import picture_encoder
from mlexplorer.data.split import Part
from mlexplorer.learners.supervised.convnet.defaults import ConvolutionalNetwork
from mlexplorer.numerics.extractors import FilterStack

NOTES = {
    "learned": "The features are the last layer of a convolutional network that learned the training rows' classes.",
    "pretrained": "The features are the last layer of ResNet-18, which learned from ImageNet's photos.",
}
MOST_PRETRAINED = 20_000
_TEACHER = ConvolutionalNetwork(filters=(8, 16, 32), head="global")
_STEPS, _STEPS_AT_ONCE, _MOST_EPOCHS = 800, 10, 30


def network_for(
    dataset: Dataset, choice: FeatureChoice, target: Column | None, parts: Values, paradigm: Paradigm, name: str
) -> FilterStack | Known | None:
    column = dataset.column(name)
    if choice.image_features == "pretrained":
        return _pretrained(dataset, choice, column, parts)
    if choice.image_features != "learned":
        return None
    if paradigm == "semi-supervised":
        raise InputError("Learned features would give away the labels that are hidden. Choose other features.")
    if target is None or len(target.levels) < 2:
        raise InputError("Learned features are learned from classes, so they need a target that holds some.")
    rows = np.flatnonzero((parts == Part.TRAIN) & ~target.missing)
    if len(rows) < 2:
        raise InputError("Learned features need at least 2 training rows with a class.")
    key = "learned", name, choice.image_color, choice.image_size, rows.tobytes(), target.values[rows].tobytes()
    return dataset.remember(key, lambda: _learned(column.take(rows), choice, target.take(rows)))


def known_features(dataset: Dataset, choice: FeatureChoice, name: str) -> Known:
    return dataset.remember(("pretrained", name, choice.image_color), dict)


def _pretrained(dataset: Dataset, choice: FeatureChoice, column: Column, parts: Values) -> Known:
    """Of every row in use, so that a project needs no weights. The network learns nothing from them."""
    rows, held_out = np.flatnonzero(parts != Part.UNUSED), np.isin(parts, (Part.VALIDATION, Part.TEST)).sum()
    if len(rows) > MOST_PRETRAINED:
        message = f"Pretrained features are found for up to {MOST_PRETRAINED:,} pictures, and there are {len(rows):,}."
        if held_out > MOST_PRETRAINED - 100:
            raise InputError(f"{message} Hold out fewer rows, and use a sample of the rest.")
        raise TooManyRowsError(message, MOST_PRETRAINED - int(held_out))
    known = known_features(dataset, choice, column.name)
    encoder = picture_encoder(column.take(rows[:1]), choice, True, known)
    assert isinstance(encoder, Pretrained)
    encoder.extract(column.values[rows], known)
    return known


def _learned(column: Column, choice: FeatureChoice, target: Column) -> FilterStack:
    pixels = picture_encoder(column, choice.edit(image_features="pixels"), True)
    x = pixels.encode({column.name: column.values}) / 255
    space = FeatureSpace(pixels.names, np.zeros(x.shape[1]), np.full(x.shape[1], 255.0), pixels.shape)
    task = Samples(x, target.values, space, target.levels)
    _TEACHER.check(task)
    learner = _TEACHER.settled(task)
    state, steps = learner.start(task, 0), min(_STEPS, _MOST_EPOCHS * learner.steps_per_epoch(task))
    while state.step < steps:
        report_progress(state.step / steps)
        state = learner.advance(state, task, _STEPS_AT_ONCE)
    p = learner.layout(task).named(state.parameters.astype(np.float32))
    return FilterStack(tuple((p[f"w{n}"], p[f"b{n}"]) for n in range(1, len(learner.filters) + 1)))
