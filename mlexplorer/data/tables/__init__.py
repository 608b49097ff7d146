"""Tables from files, pasted cells and DataFrames. Begin at `reader.py`; docs/tables.md gives the rules."""
