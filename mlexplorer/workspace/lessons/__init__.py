"""Guided lessons. See docs/reference/lesson-format.md. They are plain data: nothing in one is executed or fetched."""
