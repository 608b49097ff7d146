"""A table's split and fitted features, as they are stored. Opening a project decides nothing about them again."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from mlexplorer.core import limits
from mlexplorer.core.settings import Settings
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.features import ColorHistogram, FeatureChoice, Features, Pixels, Term, Words
from mlexplorer.data.features.encoders import Encoder, Numbers, OneHot
from mlexplorer.data.features.extracted import Known, Learned, Pretrained
from mlexplorer.data.features.fitted import space_of
from mlexplorer.data.features.images import OrientedGradients, PictureEncoder
from mlexplorer.data.pictures import LARGEST_SIDE
from mlexplorer.data.split import Part, Split
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.picture_networks import known_features
from mlexplorer.engine.table_problem import TableProblem, filtered, with_classes
from mlexplorer.engine.text_problem import TextProblem, table_of
from mlexplorer.numerics.extractors import FilterStack, ResNet18
from mlexplorer.workspace.project.archive import Json, Reader, Writer, require
from mlexplorer.workspace.project.datasets import restore_texts, store_texts
from mlexplorer.workspace.project.records import ANY, Record

_MISFIT = "its features do not fit its data"
_FINGERPRINT, _FILTERS = 32, range(1, 65)
_Side = Annotated[int, Field(ge=1, le=LARGEST_SIDE)]
_Shape = tuple[_Side, _Side, Literal[1, 3]]


class _Numbers(Settings):
    kind: Literal["numbers"] = "numbers"
    terms: Annotated[tuple[Term, ...], Field(min_length=1)]


class _Levels(Settings):
    kind: Literal["levels"] = "levels"
    column: str
    seen: tuple[int, ...]
    encoded: tuple[int, ...]
    commonest: int


class _Picture(Settings):
    kind: Literal["picture"] = "picture"
    column: str
    prefix: str
    mean: str
    shape: _Shape
    bins: Annotated[int | None, Field(ge=2, le=16)]
    """Of a histogram."""
    channel: Annotated[int | None, Field(ge=0, le=2)] = None
    gradients: bool = False
    layers: Annotated[tuple[tuple[str, str], ...], Field(max_length=6)] = ()
    """Of learned features: the filters and the biases of each."""
    known: tuple[str, str] | None = None
    """Of pretrained features: the pictures' fingerprints, and their features."""


class _Words(Settings):
    kind: Literal["words"] = "words"
    column: str
    prefix: str
    vocabulary: tuple[str, str]
    idf: str | None
    distinct: int


_Encoder = _Numbers | _Levels | _Picture | _Words


class _StoredProblem(Settings):
    choice: FeatureChoice
    split: Split
    target: str | None
    classes: Annotated[tuple[str, ...] | None, Field(max_length=limits.CLASSES)]
    """None for a target of numbers."""
    parts: str
    notes: tuple[str, ...]
    inputs: tuple[str, ...]
    typical: dict[str, float]
    encoders: tuple[Annotated[_Encoder, Field(discriminator="kind")], ...]
    kept: str
    offset: str
    scale: str
    image_shape: _Shape | None


class _StoredText(Settings):
    choice: FeatureChoice
    split: Split
    parts: str
    ends: str
    """Of its rows, counted in characters."""
    notes: tuple[str, ...]


def store_problem(archive: Writer, problem: TableProblem) -> Json:
    """As it was before any hand edit, since the experiment replays those."""
    if isinstance(problem, TextProblem):
        parts, ends = (
            archive.add(problem.parts),
            archive.add(np.cumsum([*map(len, problem.column.values)], dtype=np.int64)),
        )
        text = _StoredText(choice=problem.choice, split=problem.split, parts=parts, ends=ends, notes=problem.notes)
        return text.model_dump(mode="json")
    problem = problem.unedited
    features, target = problem.features, problem.target
    return _StoredProblem(
        choice=problem.choice,
        split=problem.split,
        target=problem.target_name,
        classes=target.levels if target and target.kind == "category" else None,
        parts=archive.add(problem.dealt),
        notes=problem.notes,
        inputs=features.inputs,
        typical=dict(features.typical),
        encoders=tuple(_store_encoder(archive, encoder) for encoder in features.encoders),
        kept=archive.add(features.kept),
        offset=archive.add(features.space.offset),
        scale=archive.add(features.space.scale),
        image_shape=features.space.image_shape,  # type: ignore[arg-type]
    ).model_dump(mode="json")


def restore_problem(archive: Reader, description: Json, experiment: Experiment, dataset: Dataset) -> TableProblem:
    if experiment.learner.paradigm == "language":
        return _restore_text(archive, _StoredText.model_validate(description), dataset)
    stored, arrays = _StoredProblem.model_validate(description), Record(archive, description, _MISFIT)
    choice, paradigm = stored.choice.spelled_out(dataset), experiment.learner.paradigm
    table = with_classes(dataset, choice, stored.target, stored.classes)
    parts = archive.array(stored.parts, "i", 1)
    require(len(parts) == table.rows and np.isin(parts, list(Part)).all(), "its split does not fit its data")
    parts, set_aside = filtered(parts, is_kept := choice.kept_rows(dataset))
    if stored.target and paradigm == "supervised":
        require(not table.column(stored.target).missing[parts != Part.UNUSED].any(), "a row in use has no target")
    cells = {name for name in stored.inputs if table.column(name).kind not in ("image", "text")}
    require(set(stored.inputs) <= set(choice.inputs) and stored.typical.keys() == cells, _MISFIT)
    encoders = tuple(_restore_encoder(archive, each, stored, table, dataset) for each in stored.encoders)
    width = sum(len(encoder.names) for encoder in encoders)
    kept = arrays.indices("kept", range(width + 1), below=width)
    offset, scale = (arrays.floats(key, len(kept)) for key in ("offset", "scale"))
    require((np.diff(kept) > 0).all() and np.isfinite(offset).all() and (scale > 0).all(), _MISFIT)
    require(not stored.image_shape or np.prod(stored.image_shape) == len(kept), _MISFIT)
    space = space_of(encoders, kept, offset, scale, stored.image_shape)
    features = Features(stored.inputs, stored.typical, encoders, kept, space, notes=())
    return TableProblem(
        table,
        choice,
        stored.split,
        parts,
        features,
        stored.target,
        paradigm,
        stored.notes,
        fewest_rows=experiment.learner.fewest_rows,
        filtered_out=np.flatnonzero(~is_kept),
        set_aside=set_aside,
    )


def _restore_text(archive: Reader, stored: _StoredText, dataset: Dataset) -> TextProblem:
    parts, ends = archive.array(stored.parts, "i", 1), archive.array(stored.ends, "i", 1)
    require(stored.choice.text_as is not None and (np.diff(ends, prepend=0) >= 0).all(), _MISFIT)
    table = table_of(dataset, stored.choice, stored.split, ends)
    require(len(parts) == table.rows and np.isin(parts, list(Part)).all(), "its split does not fit its data")
    problem = TextProblem.of(table, stored.choice, stored.split, parts.astype(np.int8), stored.notes)
    require(len(problem.alphabet) - 1 <= limits.ALPHABET, _MISFIT)
    return problem


def _store_encoder(archive: Writer, encoder: Encoder) -> _Encoder:
    if isinstance(encoder, Numbers):
        return _Numbers(terms=encoder.terms)
    if isinstance(encoder, OneHot):
        seen, encoded = encoder.seen.tolist(), encoder.encoded.tolist()
        return _Levels(column=encoder.column.name, seen=seen, encoded=encoded, commonest=encoder.commonest)
    if isinstance(encoder, PictureEncoder):
        return _store_picture(archive, encoder)
    assert isinstance(encoder, Words)
    return _Words(
        column=encoder.column,
        prefix=encoder.prefix,
        vocabulary=store_texts(archive, encoder.vocabulary),
        idf=None if encoder.idf is None else archive.add(encoder.idf),
        distinct=encoder.distinct,
    )


def _restore_encoder(
    archive: Reader, stored: _Encoder, problem: _StoredProblem, table: Dataset, dataset: Dataset
) -> Encoder:
    if isinstance(stored, _Numbers):
        names = [name for term in stored.terms for name in term.columns]
        require(all(name in problem.inputs and table.column(name).is_numeric for name in set(names)), _MISFIT)
        return Numbers(stored.terms, {name: problem.typical[name] for name in names})
    column, arrays = table.column(stored.column), Record(archive, stored.model_dump(mode="json"), _MISFIT)
    kind = {"levels": "category", "picture": "image", "words": "text"}[stored.kind]
    require(column.name in problem.inputs and column.kind == kind, _MISFIT)
    if isinstance(stored, _Levels):
        require({stored.commonest, *stored.encoded} <= set(stored.seen) <= set(range(len(column.levels))), _MISFIT)
        return OneHot(column, np.array(stored.seen, np.intp), np.array(stored.encoded, np.intp), stored.commonest)
    if isinstance(stored, _Picture):
        known = known_features(dataset, problem.choice, column.name)
        return _restore_picture(stored, arrays, column.values.shape[1:], known)
    vocabulary = tuple(restore_texts(archive, *stored.vocabulary))
    idf = None if stored.idf is None else arrays.floats("idf", len(vocabulary))
    return Words(column.name, stored.prefix, vocabulary, idf, stored.distinct)


def _store_picture(archive: Writer, encoder: PictureEncoder) -> _Picture:
    own: dict[str, object] = {"bins": encoder.bins if isinstance(encoder, ColorHistogram) else None}
    if isinstance(encoder, Learned):
        own["layers"] = [[archive.add(array) for array in layer] for layer in encoder.stack.layers]
    elif isinstance(encoder, Pretrained):
        known = dict(encoder.known)
        own["known"] = archive.add(np.array(list(map(list, known)), np.uint8)), archive.add(np.array([*known.values()]))
    return _Picture.create(
        column=encoder.column,
        prefix=encoder.prefix,
        mean=archive.add(encoder.mean_picture),
        shape=encoder.shape,
        channel=encoder.channel,
        gradients=isinstance(encoder, OrientedGradients),
        **own,
    )


def _restore_picture(stored: _Picture, arrays: Record, shape: tuple[int, ...], known: Known) -> PictureEncoder:
    common, channel = (stored.column, stored.prefix, arrays.floats("mean", *shape), stored.shape), stored.channel
    if stored.known:
        keys = arrays.record("known").indices(0, ANY, _FINGERPRINT, below=256).astype(np.uint8)
        features = arrays.record("known").floats(1, len(keys), ResNet18.FEATURES).astype(np.float32)
        require(np.isfinite(features).all(), _MISFIT)
        known.update(zip(map(bytes, keys), features, strict=True))
        return Pretrained(*common, known, channel=channel)
    if stored.layers:
        layers, channels = [], int(stored.shape[2])
        for layer in map(arrays.record("layers").record, range(len(stored.layers))):
            w = layer.floats(0, 3, 3, channels, _FILTERS).astype(np.float32)
            layers.append((w, layer.floats(1, channels := w.shape[3]).astype(np.float32)))
        return Learned(*common, FilterStack(tuple(layers)), channel=channel)
    if stored.bins:
        return ColorHistogram(*common, stored.bins, channel=channel)
    return (OrientedGradients if stored.gradients else Pixels)(*common, channel=channel)
