"""DataFrames from the Python API. Every row stays, and a column's dtype is believed."""

import datetime
import numbers
from decimal import Decimal
from typing import Any

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.tables import limits
from mlexplorer.data.tables.assembly import distinct_names, shortened
from mlexplorer.data.tables.cells import Cell, Collector, as_text
from mlexplorer.data.tables.columns import Typist
from mlexplorer.data.tables.draft import Draft
from mlexplorer.data.tables.identifiers import mark_identifiers
from mlexplorer.data.tables.markers import without_missing_codes
from mlexplorer.data.tables.options import ColumnKind, ReadOptions


def from_frame(frame: Any, title: str, is_for_training: bool = True, keeps_codes: bool = False) -> Dataset:
    limits.check_shape(*frame.shape)
    names, notes = distinct_names([str(name) for name in frame.columns])
    typist = Typist(ReadOptions(), np.arange(1, len(frame) + 1), lambda: None)
    series = dict(zip(names, (values for _, values in frame.items()), strict=True))
    typed = [_column(name, values, typist) for name, values in series.items()]
    if is_for_training and not keeps_codes:
        typed, coded = without_missing_codes(typed)
        notes += coded
    settled = [name for name, values in series.items() if values.dtype == "category"]
    columns, said = mark_identifiers(typed, settled)
    return Dataset(title, tuple(columns), shortened([*notes, *typist.notes, *(said if is_for_training else ())]))


def _column(name: str, series: Any, typist: Typist) -> Column:
    import pandas as pd

    if series.dtype.kind == "c":
        raise InputError(f"'{name}' holds complex numbers, which cannot be used.")
    if series.dtype == "category" or series.dtype.kind == "b":
        coded = series.astype("category").cat
        levels = [as_text(_cell(level)) for level in coded.categories]
        return Column.of_labels(name, np.array([*levels, ""], dtype=object)[coded.codes.to_numpy()])
    if series.dtype.kind == "M":
        moments = pd.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy()
        return Column(name, "date", (moments - np.datetime64(0, "s")) / np.timedelta64(1, "D"))
    if series.dtype.kind == "m":
        return Column.of_numbers(name, series.dt.total_seconds().to_numpy(float, na_value=np.nan), unit="s")
    collector = Collector()
    kind: ColumnKind | None = None
    if series.dtype.kind in "iuf":
        collector.add_numbers(series.to_numpy(float, na_value=np.nan))
    else:
        cells = ["" if gap else _cell(value) for value, gap in zip(series, series.isna(), strict=True)]
        collector.add_cells(cells)
        labels = set(cells) - {""}
        if 0 < len(labels) <= 10 and all(isinstance(label, str) and label.isdecimal() for label in labels):
            kind = "category"  # "0", "1" and "2" were made strings on purpose
    return typist.column(Draft.of(name, collector.finish(lambda: None), kind, lambda: None))


def _cell(value: object) -> Cell:
    if isinstance(value, bool | np.bool_ | datetime.date) or not isinstance(value, numbers.Real | Decimal):
        return str(value)
    try:
        return float(value)
    except OverflowError:
        return np.inf
