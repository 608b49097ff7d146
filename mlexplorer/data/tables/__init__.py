"""Tables from files, pasted cells and DataFrames. docs/tables.md gives the rules."""

from mlexplorer.data.tables.doubts import Doubt, doubts_among
from mlexplorer.data.tables.frames import from_frame
from mlexplorer.data.tables.options import ReadOptions
from mlexplorer.data.tables.preview import Preview, preview_pasted, preview_table
from mlexplorer.data.tables.reader import SUFFIXES, read_pasted, read_table

__all__ = [
    "SUFFIXES",
    "Doubt",
    "Preview",
    "ReadOptions",
    "doubts_among",
    "from_frame",
    "preview_pasted",
    "preview_table",
    "read_pasted",
    "read_table",
]
