"""Learners made from the classes of `mlexplorer.learn`, which may be a student's."""
