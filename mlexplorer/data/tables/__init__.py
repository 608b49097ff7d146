"""Tables from files, pasted cells and DataFrames. Begin at `reader.py`; docs/reference/tables.md gives the rules."""
