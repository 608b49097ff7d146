"""Showing and editing a learner's code."""
