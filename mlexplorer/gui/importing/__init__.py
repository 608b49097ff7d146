"""The import preview: how a table is read, and the controls that change it."""
