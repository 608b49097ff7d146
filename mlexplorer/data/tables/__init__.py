"""Tables from files and DataFrames."""

from mlexplorer.data.tables.reader import ReadOptions, from_frame, read_table

__all__ = ["ReadOptions", "from_frame", "read_table"]
