"""Reads a comma-separated file, or takes a DataFrame."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.settings import Settings
from mlexplorer.data.dataset import Column, Dataset


class ReadOptions(Settings):
    """Overrides for what the reader would decide by itself."""


def from_frame(frame: Any, title: str) -> Dataset:
    columns = []
    for name, series in frame.items():
        if series.dtype.kind in "iuf":
            column = Column.of_numbers(str(name), series.to_numpy(float, na_value=np.nan))
            counts_rows = np.array_equal(np.diff(column.values), np.ones(len(series) - 1))
            if not (counts_rows and str(name).startswith("Unnamed")):
                columns.append(column)
        else:
            column = Column.of_labels(str(name), series.astype("string").fillna("").str.strip().tolist())
            columns.append(replace(column, is_identifier=len(column.levels) == len(series)))
    return Dataset(title, tuple(columns))


def read_table(path: Path, options: ReadOptions, progress: Progress = unwatched) -> Dataset:
    import pandas as pd

    try:
        return from_frame(pd.read_csv(path), path.name)
    except (OSError, ValueError) as error:
        raise InputError(f"'{path.name}' cannot be read: {error}") from None
