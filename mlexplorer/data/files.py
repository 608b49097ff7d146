"""Reads whatever a path holds."""

from pathlib import Path

from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.folders import is_media, read_media
from mlexplorer.data.plain_text import read_text
from mlexplorer.data.tables.options import ReadOptions


def read_path(path: Path, options: ReadOptions, progress: Progress = unwatched) -> Dataset:
    from mlexplorer.data.tables.reader import read_table  # a twentieth of the start, if it were imported above

    if is_media(path):
        return read_media(path, options.encoding, progress)
    return (
        read_text(path, options.encoding, progress)
        if options.read_as == "text"
        else read_table(path, options, progress)
    )
