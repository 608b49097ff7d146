"""Reads whatever a path holds."""

from pathlib import Path

from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.folders import is_media, read_media
from mlexplorer.data.tables import ReadOptions, read_table


def read_path(path: Path, options: ReadOptions, progress: Progress = unwatched) -> Dataset:
    return read_media(path, options.encoding, progress) if is_media(path) else read_table(path, options, progress)
