"""Guided lessons. docs/lesson-format.md describes them. They are plain data: nothing in one is executed or fetched."""
