"""Learners that see a few labels, and the shape of all the rows."""
