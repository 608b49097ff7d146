"""Gradient boosting, and AdaBoost."""
