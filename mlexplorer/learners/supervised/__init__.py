"""Learners that are shown the right answers."""
