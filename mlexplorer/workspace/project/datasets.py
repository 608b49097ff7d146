"""A dataset as a description for the manifest, and one or two arrays for each column."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Literal

import numpy as np

from mlexplorer.core.arrays import Values
from mlexplorer.core.settings import Settings
from mlexplorer.data.builtin import catalog
from mlexplorer.data.dataset import NO_LEVEL, Column, Dataset
from mlexplorer.data.notes import shareable
from mlexplorer.data.pictures import stacked
from mlexplorer.data.sources import Builtin, Source
from mlexplorer.data.tables.limits import check_shape
from mlexplorer.workspace.project import version_1
from mlexplorer.workspace.project.archive import Json, Reader, Writer, require


class _StoredColumn(Settings):
    name: str
    kind: Literal["number", "category", "date", "text", "image"]
    values: str
    ends: str | None = None
    """For text: where each row ends in `values`, which holds them all as UTF-8."""
    levels: tuple[str, ...] = ()
    unit: str = ""
    identifier: bool = False
    missing_codes: tuple[float, ...] = ()


class _StoredDataset(Settings):
    title: str
    columns: tuple[_StoredColumn, ...]
    notes: tuple[str, ...] = ()
    target: str | None = None
    features: tuple[str, ...] | None = None
    extent: tuple[float, float] | None = None
    worked: bool = False


def store_dataset(archive: Writer, dataset: Dataset) -> Json:
    stored = _StoredDataset(
        title=dataset.title,
        columns=tuple(_store_column(archive, column) for column in dataset.columns),
        notes=tuple(map(shareable, dataset.notes)),
        target=dataset.target,
        features=dataset.features,
        extent=dataset.extent,
        worked=dataset.is_worked,
    )
    return stored.model_dump(exclude_defaults=True)


def restore_dataset(archive: Reader, description: Json, source: Source | None = None) -> Dataset:
    """If `source` is one of the program's simulations, the dataset gets its noiseless truth back from there."""
    stored = _StoredDataset.model_validate(description)
    check_shape(0, len(stored.columns))
    columns: list[Column] = []
    for column in stored.columns:
        rows = len(archive.array(column.ends or column.values))
        check_shape(rows, len(stored.columns))
        require(not columns or rows == len(columns[0].values), "its columns differ in length")
        values = _values(archive, column)
        columns.append(
            Column(
                column.name, column.kind, values, column.levels, column.unit, column.identifier, column.missing_codes
            )
        )
    notes = tuple(map(version_1.note, stored.notes)) if archive.version == 1 else stored.notes
    dataset = Dataset(
        stored.title, tuple(columns), notes, stored.target, stored.features, None, stored.extent, stored.worked
    )
    require(len(set(dataset.names)) == len(columns), "two columns have one name")
    if isinstance(source, Builtin) and (recipe := source.recipe()):
        simulated = catalog()[source.name].load(replace(recipe, points=10))
        return replace(dataset, truth=simulated.truth) if simulated.names == dataset.names else dataset
    return dataset


def store_texts(archive: Writer, texts: Iterable[str]) -> tuple[str, str]:
    """Two arrays: all of them as UTF-8, and where each ends."""
    encoded = [text.encode(errors="surrogatepass") for text in texts]
    ends = np.cumsum([len(text) for text in encoded], dtype=np.int64)
    return archive.add(np.frombuffer(b"".join(encoded), np.uint8)), archive.add(ends)


def restore_texts(archive: Reader, values: str, ends: str) -> list[str]:
    content, bounds = archive.array(values, "u", 1).data, [0, *archive.array(ends, "i", 1).tolist()]
    require(bounds == sorted(bounds) and bounds[-1] == len(content), "a text column is cut wrongly")
    return [str(content[a:b], "utf-8", "surrogatepass") for a, b in pairwise(bounds)]


def _store_column(archive: Writer, column: Column) -> _StoredColumn:
    values, ends = store_texts(archive, column.values) if column.kind == "text" else (archive.add(column.values), None)
    return _StoredColumn(
        name=column.name,
        kind=column.kind,
        values=values,
        ends=ends,
        levels=column.levels,
        unit=column.unit,
        identifier=column.is_identifier,
        missing_codes=column.missing_codes,
    )


def _values(archive: Reader, column: _StoredColumn) -> Values:
    require((column.kind == "text") == bool(column.ends), "a column is of the wrong kind")
    if column.ends:
        return np.array(restore_texts(archive, column.values, column.ends), dtype=object)
    if column.kind == "image":
        return stacked(archive.array(column.values, "u", 4))
    if column.kind == "category":
        codes = archive.array(column.values, "iu", 1).astype(np.intp, copy=False)
        require(((codes >= NO_LEVEL) & (codes < len(column.levels))).all(), "a category has values without a name")
        return codes
    return archive.array(column.values, "f", 1).astype(float, copy=False)
