"""Pictures or texts, one to a file, from a folder of class folders."""

from mlexplorer.data.folders.picture_files import PICTURE_ENDINGS
from mlexplorer.data.folders.reader import is_media, read_media

__all__ = ["PICTURE_ENDINGS", "is_media", "read_media"]
