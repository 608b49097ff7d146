"""Answering a lesson, handing that in, and grading it. docs/homework.md describes it. Nothing here imports Qt."""
