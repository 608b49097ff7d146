"""Learners that never see a label."""
